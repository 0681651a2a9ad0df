#include "library/spread.h"

#include "core/memory.h"

typedef struct {
    sk_backend backend;
    const sk_ranks *ranks;
    sk_backend *own;
    sk_world *worlds;
    int count, own_count;
    sk_buffer results; /* which the worlds point into */
} spread;

static void load(sk_backend *backend, const sk_setup *setups, int count) {
    spread *s = (spread *)backend;
    const int first = sk_ranks_first(s->ranks, s->ranks->rank, count);
    s->worlds = sk_resize(s->worlds, (size_t)count, sizeof *s->worlds);
    s->count = count;
    s->own_count = sk_ranks_first(s->ranks, s->ranks->rank + 1, count) - first;
    for (int w = 0; w < count; w++) s->worlds[w] = (sk_world){.setup = setups[w]};
    if (s->own_count) s->own->load(s->own, setups + first, s->own_count);
}

static void advance(sk_backend *backend, int ticks, sk_cancel cancel) {
    const spread *s = (spread *)backend;
    (void)cancel;
    if (s->own_count) s->own->advance(s->own, ticks, NULL);
}

enum { STATUS, MEASURES, DEATHS, STATE, PIECES };

static size_t bytes_of(const sk_setup *setup, int piece) {
    const sk_plan *plan = setup->plan;
    const size_t creatures = (size_t)plan->creatures,
                 bytes[PIECES] = {sizeof(sk_world_status), creatures * (size_t)plan->measures * sizeof(float),
                                  creatures, setup->brief ? 0 : plan->words * sizeof(uint32_t)};
    return bytes[piece];
}

static const sk_world *read_all(sk_backend *backend, sk_cancel cancel) {
    static const char padding[sizeof(int64_t)];
    spread *s = (spread *)backend;
    (void)cancel;
    const sk_world *own = s->own_count ? s->own->read(s->own, NULL) : NULL;
    s->results.size = 0;
    for (int w = 0; w < s->own_count; w++) {
        const void *const pieces[PIECES] = {&own[w].status, own[w].measures, own[w].deaths, own[w].state.x};
        for (int piece = 0; piece < PIECES; piece++) {
            sk_buffer_put(&s->results, pieces[piece], bytes_of(&own[w].setup, piece));
            sk_buffer_put(&s->results, padding, -s->results.size % sizeof padding);
        }
    }
    sk_ranks_gather(s->ranks, &s->results);
    sk_ranks_share_buffer(s->ranks, &s->results);
    char *at = s->results.data;
    for (sk_world *world = s->worlds; world < s->worlds + s->count; world++) {
        void *pieces[PIECES];
        for (int piece = 0; piece < PIECES;
             at += SK_ROUND_UP(bytes_of(&world->setup, piece), sizeof padding), piece++)
            pieces[piece] = at;
        world->status = *(sk_world_status *)pieces[STATUS];
        world->measures = pieces[MEASURES];
        world->deaths = pieces[DEATHS];
        if (!world->setup.brief)
            world->state = sk_state_over(pieces[STATE], (size_t)world->setup.plan->slots);
    }
    return s->worlds;
}

static void destroy(sk_backend *backend) {
    spread *s = (spread *)backend;
    sk_buffer_free(&s->results);
    free(s->worlds);
    free(s);
}

sk_backend *sk_spread_create(const sk_ranks *ranks, sk_backend *own) {
    spread *s = SK_NEW(spread, 1);
    *s = (spread){.backend = {.load = load, .advance = advance, .read = read_all, .destroy = destroy},
                  .ranks = ranks,
                  .own = own};
    return &s->backend;
}
