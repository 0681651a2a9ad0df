/* What a config needs for its creatures to move between islands. */
#ifndef SK_CONFIG_DISPERSAL_H
#define SK_CONFIG_DISPERSAL_H

#include "config/settings.h"

/* Ticks between two exchanges of the creatures that have crossed a border. */
enum { SK_LEG_TICKS = 10 };

/* The island that lies some steps across and down from one, on the squarest torus that the islands fill. */
int sk_torus_step(int islands, int island, int across, int down);
int sk_torus_columns(int islands);

/* Whether any kind crosses borders, which makes the islands the tiles of one landscape. */
bool sk_scenario_is_tiled(const sk_scenario *scenario);

/* Refuses a kind whose `migration` cannot move it. `item` is the kind's. */
void sk_dispersal_check(const sk_reading *reading, const sk_scenario *scenario, const cJSON *item,
                        const sk_kind *kind);
/* A setting that two scenarios of one run must agree on to exchange creatures, and do not; or NULL. */
const char *sk_dispersal_misfit(const sk_scenario *a, const sk_scenario *b);
/* Refuses tiles whose barriers a creature could cross as it goes from one tile to the next. */
void sk_dispersal_check_barriers(const sk_reading *reading, const sk_config *config);
/* Whether two scenarios of one tile have the same barriers along all of its borders. */
bool sk_dispersal_keeps_barriers(const sk_scenario *a, const sk_scenario *b);

#endif
