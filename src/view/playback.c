#include "view/playback.h"

#include "core/memory.h"
#include "cpu/cpu.h"
#include "island/traveller.h"

/* A kind's travellers get their slots in the order in which they came. */
static int age_on_arrival(sk_playback *playback, int k, int64_t id) {
    const sk_buffer *incoming = &playback->island.incoming;
    for (size_t *at = &playback->next_traveller[k]; *at < incoming->size;) {
        const sk_traveller *one = (const sk_traveller *)(incoming->data + *at);
        *at += (size_t)one->size;
        if (one->kind == k && one->id == id) return one->age;
    }
    return 0;
}

static void note_births(sk_playback *playback, int k) {
    const sk_island *island = &playback->island;
    const sk_lives *lives = sk_island_lives(island, 0, k);
    for (int row = SK_MAX(playback->lives_seen[k], lives->first_count); row < sk_lives_count(lives); row++) {
        const sk_lifetime *life = sk_lives_row(lives, row);
        const int64_t id = sk_island_players(island, 0, k)->members[life->member].id;
        playback->births[island->plan.kinds[k].first + life->slot] =
            life->first_tick - (life->has_arrived ? age_on_arrival(playback, k, id) : 0);
    }
    playback->lives_seen[k] = sk_lives_count(lives);
}

bool sk_playback_advance(sk_playback *playback, int ticks, sk_cancel cancel) {
    if (!ticks && playback->world) return true;
    if (ticks) playback->backend->advance(playback->backend, ticks, cancel);
    if (!(playback->world = playback->backend->read(playback->backend, cancel))) return false;
    for (int k = 0; ticks && k < playback->island.plan.kind_count; k++) note_births(playback, k);
    return true;
}

static void empty(sk_playback *playback) {
    sk_island_free(&playback->island);
    free(playback->births);
    *playback = (sk_playback){.backend = playback->backend};
}

static bool load(sk_playback *playback, sk_replayer *replayer, sk_moment where, sk_error *error) {
    const int threads = replayer->batch.threads;
    empty(playback);
    if (!sk_replayer_reach(replayer, where, &playback->island, error)) return false;
    if (!playback->backend) playback->backend = sk_cpu_create(sk_cpu_best_isa(), threads);
    sk_replayer_give(replayer, &playback->island);
    sk_island_deal(&playback->island);
    const sk_setup setup = sk_island_lone_setup(&playback->island, 0);
    playback->backend->load(playback->backend, &setup, 1);
    if (!sk_playback_advance(playback, 0, replayer->cancel)) return false;
    playback->births = SK_NEW(int, setup.plan->slots);
    for (int slot = 0; slot < setup.plan->slots; slot++)
        playback->births[slot] = -playback->world->state.age[slot];
    return true;
}

/* The playback of least worth is reused for `island`. A playback of that island that has ended goes before an
 * unused one, so that playing on through the generations takes no more memory. */
static uint64_t worth(const sk_playback *playback, int island) {
    const bool is_spent = playback->world ? playback->world->status.over && playback->island.index == island
                                          : playback->backend != NULL;
    return is_spent ? 0 : 1 + playback->used;
}

sk_playback *sk_playbacks_find(sk_playbacks *playbacks, sk_replayer *replayer, sk_moment where, int tick,
                               sk_error *error) {
    if (!playbacks->all) {
        playbacks->count = SK_PLAYBACKS * SK_MAX(sk_source_tiles(replayer->source), 1);
        playbacks->all = SK_NEW(sk_playback, playbacks->count);
    }
    sk_playback *nearest = NULL, *idlest = playbacks->all;
    for (sk_playback *playback = playbacks->all; playback < playbacks->all + playbacks->count; playback++) {
        if (worth(playback, where.island) < worth(idlest, where.island)) idlest = playback;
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
    for (int i = 0; i < playbacks->count; i++) {
        if (playbacks->all[i].backend) playbacks->all[i].backend->destroy(playbacks->all[i].backend);
        empty(&playbacks->all[i]);
    }
    free(playbacks->all);
    *playbacks = (sk_playbacks){0};
}
