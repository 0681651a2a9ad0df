/* The interventions that a run's schedule lists. skerry.h has those that a caller makes. */
#ifndef SK_LIBRARY_INTERVENTIONS_H
#define SK_LIBRARY_INTERVENTIONS_H

#include "library/simulation.h"

/* Collective: reads the genomes of the items that are due in that generation or may be later. */
bool sk_scheduled_genomes_load(sk_run *run, int generation, sk_error *error);
void sk_scheduled_genomes_free(sk_run *run);

/* Applies the items that are due as an island's next generation begins, but for those that `done` lists too.
 * `done` is the config under which the island got there, or NULL. */
void sk_run_intervene(const sk_run *run, sk_island *island, const sk_config *done);
/* The same, as an sk_observer's `bred`. */
void sk_run_intervene_after_breeding(void *run, sk_island *island);

#endif
