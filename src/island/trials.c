#include "island/trials.h"

#include "config/measures.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <float.h>

void sk_trials_begin(sk_island *island) {
    sk_trials *trials = &island->trials;
    sk_trials_free(trials);
    *trials = (sk_trials){.world.setup.plan = &island->plan};
    for (int k = 0; k < island->plan.kind_count; k++) {
        const int count = trials->world.status.count[k][SK_ALIVE] = island->populations[k].count;
        trials->scores[k] = SK_NEW(double, count);
        trials->measures[k] = SK_NEW(float, (size_t)count *(size_t)island->plan.measures);
    }
}

void sk_trials_score(sk_island *island, int kind, int member, double score) {
    island->trials.scores[kind][member] = score;
    sk_trials_measures(island, kind, member)[SK_MEASURE_SCORE] =
        (float)SK_MIN(SK_MAX(score, -FLT_MAX), FLT_MAX);
}

sk_rng sk_trials_rng(const sk_island *island, int kind) {
    return sk_island_rng(island, kind, SK_FOR_PLACING, 0, 0);
}

sk_player sk_trials_player(const sk_island *island, int kind, int member) {
    sk_buffer room = {0};
    const sk_network *network =
        sk_plan_network(&island->plan.kinds[kind], island->populations[kind].members[member].genome, &room);
    return sk_player_make(island->scenario, kind, network, room, sk_trials_rng(island, kind));
}

/* One kind's trials. */
typedef struct {
    sk_island *island;
    int kind;
    int columns[SK_MOST_MEASURES], count; /* where each of the task's measures lies among the kind's */
    sk_cancel cancel;
    bool is_cancelled, is_unsound;
} round_of_trials;

static void try_member(void *context, int member) {
    round_of_trials *r = context;
    sk_island *island = r->island;
    if (r->cancel && *r->cancel) {
#pragma omp atomic write
        r->is_cancelled = true;
        return;
    }
    sk_player player = sk_trials_player(island, r->kind, member);
    const double score = sk_scenario_task(island->scenario)->score(&player);
    bool is_sound = fabs(score) <= SK_MOST_FITNESS;
    for (int m = 0; m < r->count; m++)
        is_sound &=
            isfinite(sk_trials_measures(island, r->kind, member)[r->columns[m]] = player.measures[m]) != 0;
    sk_trials_score(island, r->kind, member, score);
    sk_player_free(&player);
    if (!is_sound) {
#pragma omp atomic write
        r->is_unsound = true;
    }
#pragma omp atomic
    island->trials.world.status.survivals += SK_MAX(player.steps, 1);
}

bool sk_trials_play(sk_island *island, int threads, sk_cancel cancel) {
    const char *const *names = sk_scenario_task(island->scenario)->measures;
    sk_trials_begin(island);
    for (int k = 0; k < island->plan.kind_count; k++) {
        round_of_trials r = {.island = island, .kind = k, .cancel = cancel};
        for (; names && names[r.count]; r.count++)
            r.columns[r.count] = sk_measure_find(&island->scenario->kinds[k], names[r.count]);
        sk_parallel_for(island->populations[k].count, threads, try_member, &r);
        if (r.is_cancelled) return false;
        if (r.is_unsound)
            sk_fatal("the task %s gave a score or a measure that is not finite, in generation %d",
                     sk_task_names[island->scenario->task], island->generation);
    }
    return true;
}

void sk_trials_free(sk_trials *trials) {
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        free(trials->scores[k]);
        free(trials->measures[k]);
    }
}
