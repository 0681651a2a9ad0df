#include "run/metrics.h"

#include <float.h>
#include <math.h>

/* The header of one rank's share. That rank's standings follow it. */
typedef struct {
    int done, standings;
    int64_t agent_steps;
    double busy;
} share;

void sk_metrics_pack(const sk_driver *driver, int64_t agent_steps, double busy, sk_buffer *bytes) {
    const share mine = {sk_driver_generation(driver) + 1, (int)(driver->standings.size / sizeof(sk_standing)),
                        agent_steps, busy};
    SK_PUT(bytes, mine);
    sk_buffer_put(bytes, driver->standings.data, driver->standings.size);
}

sk_metrics sk_metrics_unpack(const sk_buffer *shares, int islands) {
    sk_metrics metrics = {0};
    double members[SK_MOST_KINDS] = {0};
    int rank = 0;
    for (sk_cursor unread = {.data = shares->data, .left = shares->size}; unread.left; rank++) {
        share theirs;
        SK_GET(&unread, theirs);
        metrics.done = theirs.done;
        metrics.agent_steps += theirs.agent_steps;
        metrics.mean_busy += theirs.busy;
        if (theirs.busy > metrics.slowest_busy) metrics.slowest_rank = rank;
        metrics.slowest_busy = SK_MAX(metrics.slowest_busy, theirs.busy);
        for (int i = 0; i < theirs.standings; i++) {
            sk_standing one;
            SK_GET(&unread, one);
            sk_kind_metrics *kind = &metrics.kinds[one.kind];
            kind->best_fitness = SK_MAX(members[one.kind] > 0 ? kind->best_fitness : -DBL_MAX, one.best);
            kind->mean_fitness += one.sum;
            kind->species += one.species;
            kind->alive += one.alive;
            members[one.kind] += one.count;
        }
    }
    metrics.mean_busy /= SK_MAX(rank, 1);
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        metrics.kinds[k].mean_fitness /= SK_MAX(members[k], 1);
        if (members[k] == 0) metrics.kinds[k].mean_fitness = metrics.kinds[k].best_fitness = NAN;
        metrics.kinds[k].species /= islands;
        metrics.kinds[k].alive /= islands;
    }
    return metrics;
}
