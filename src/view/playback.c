#include "view/playback.h"

#include "core/memory.h"
#include "cpu/cpu.h"
#include "io/replay.h"

bool sk_playback_advance(sk_playback *playback, int ticks, sk_cancel cancel) {
    if (ticks) playback->backend->advance(playback->backend, ticks, cancel);
    return (playback->world = playback->backend->read(playback->backend, cancel)) != NULL;
}

static bool load(sk_playback *playback, sk_replayer *replayer, sk_moment where, sk_error *error) {
    const int threads = replayer->batch.threads;
    playback->world = NULL;
    sk_island_free(&playback->island);
    if (!sk_replayer_reach(replayer, where, &playback->island, error)) return false;
    if (!playback->backend) playback->backend = sk_cpu_create(sk_cpu_best_isa(), threads);
    if (where.generation < replayer->source->recorded)
        sk_replay_given(&replayer->source->record, &playback->island);
    sk_island_compile(&playback->island, threads);
    const sk_setup setup = sk_island_lone_setup(&playback->island, 0);
    playback->backend->load(playback->backend, &setup, 1);
    if (!sk_playback_advance(playback, 0, replayer->cancel)) return false;
    free(playback->first_ages);
    playback->first_ages = sk_copy(playback->world->state.age, (size_t)setup.plan->slots * sizeof(int));
    return true;
}

sk_playback *sk_playbacks_find(sk_playbacks *playbacks, sk_replayer *replayer, sk_moment where, int tick,
                               sk_error *error) {
    sk_playback *nearest = NULL, *idlest = playbacks->all;
    for (sk_playback *playback = playbacks->all; playback < playbacks->all + SK_PLAYBACKS; playback++) {
        if (playback->used < idlest->used) idlest = playback;
        if (playback->world && playback->island.index == where.island &&
            playback->island.generation == where.generation && playback->world->status.tick <= tick &&
            (!nearest || playback->world->status.tick > nearest->world->status.tick))
            nearest = playback;
    }
    if (!nearest && !load(nearest = idlest, replayer, where, error)) return NULL;
    nearest->used = ++playbacks->clock;
    return sk_playback_advance(nearest, tick - nearest->world->status.tick, replayer->cancel) ? nearest
                                                                                              : NULL;
}

void sk_playbacks_free(sk_playbacks *playbacks) {
    for (sk_playback *playback = playbacks->all; playback < playbacks->all + SK_PLAYBACKS; playback++) {
        if (playback->backend) playback->backend->destroy(playback->backend);
        sk_island_free(&playback->island);
        free(playback->first_ages);
    }
}
