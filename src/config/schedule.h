/* Settings that change with the generation. An island's scenario is a function of the config and the
 * generation alone, so a run resumes and replays with no more state. */
#ifndef SK_CONFIG_SCHEDULE_H
#define SK_CONFIG_SCHEDULE_H

#include "config/config.h"
#include "config/idle.h"

/* Owns the scenarios that a schedule has made. Zeroed is empty. */
typedef struct {
    uint64_t stamp; /* a hash of what `now` was made from */
    sk_scenario *now, *before;
} sk_scheduled;

/* What an island lives under in a generation. It is the same pointer as long as the settings are, and stays
 * valid until they have changed twice more, so that what was played under it can still be recorded. */
const sk_scenario *sk_schedule_at(const sk_config *config, int island, int generation, sk_scheduled *held);
/* The next island whose overrides or schedule differ from this one's, or else the number of islands. */
int sk_schedule_end_of_alike(const sk_config *config, int island);
/* Whether an item lists that generation, for that island. */
bool sk_change_is_due(const sk_change *change, int island, int generation);
/* Whether an item lists that generation or a later one. */
static inline bool sk_change_comes_from(const sk_change *change, int generation) {
    return change->period || change->waypoints[change->count - 1].generation >= generation;
}
void sk_scheduled_free(sk_scheduled *held);

/* Reads and checks the schedule of a config that is otherwise sound, and shows `idle` what it checks. */
void sk_schedule_read(const sk_reading *reading, sk_config *config, sk_idle *idle);
void sk_schedule_free(sk_schedule *schedule);

#endif
