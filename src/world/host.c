#include "world/host.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "world/all_pairs.h"
#include "world/births.h"
#include "world/compile.h"
#include "world/ground.h"
#include "world/tick.h"

enum { LINE_WORDS = 16, WORTH_THREADS = 10000 };

static size_t words_of(const sk_setup *setup) {
    return SK_ROUND_UP(setup->plan->words, LINE_WORDS); /* worlds share no cache line */
}

static size_t samples_of(const sk_setup *setup) {
    return (size_t)sk_frames_within(setup->plan->ticks, setup->log_every) * (size_t)setup->plan->slots;
}

static size_t scored_of(const sk_setup *setup) {
    return setup->measured ? (size_t)setup->plan->creatures : 0;
}

static void begin(void *context, int w) {
    const sk_host *host = context;
    sk_world *world = &host->worlds[w];
    const int threads = host->count > 1 ? 1 : host->threads;
    const sk_setup *setup = &world->setup;
    const sk_plan *plan = setup->plan;
    sk_births_restart(setup);
    const sk_tick tick = {.plan = plan,
                          .keys = &setup->keys,
                          .rows = world->state.x,
                          .scratch = world->state.x,
                          .stride = (unsigned)plan->slots};
    if (setup->carried) {
        memcpy(world->state.x, setup->carried, sk_carried_bytes(plan));
    } else {
        memset(world->state.x, 0, (size_t)plan->slots * (size_t)plan->rows * sizeof(uint32_t));
        sk_maps_begin(plan, world->state.x);
    }
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_kind_plan *kind = &plan->kinds[k];
        int alive = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : alive) if (threads > 1 && kind->count > WORTH_THREADS)
        for (int i = 0; i < kind->count; i++) {
            const int slot = kind->first + i;
            const sk_block b = sk_block_of(&tick, k, &slot, NULL);
            const sk_genome *genome = kind->thinks ? setup->genomes[kind->first_creature + i] : NULL;
            sk_bare_network room;
            alive += sk_begin(&b, sk_compile_bare(plan, kind, genome, &room), setup->carried);
            sk_begin_weights(kind, genome, world->state, slot);
        }
        world->status.count[k][SK_ALIVE] = alive;
    }
}

static void load(sk_backend *backend, const sk_setup *setups, int count) {
    sk_host *host = (sk_host *)backend;
    size_t words = 0, samples = 0, scored = 0, measures = 0;
    for (const sk_setup *setup = setups; setup < setups + count; setup++) {
        words += words_of(setup);
        samples += samples_of(setup);
        scored += scored_of(setup);
        measures += scored_of(setup) * (size_t)setup->plan->measures;
    }
    uint32_t *word = sk_buffer_reuse(&host->words, words * sizeof *word);
    sk_tick_sample *sample = sk_buffer_reuse(&host->frames, samples * sizeof *sample);
    float *measure = sk_buffer_reuse(&host->measures, measures * sizeof *measure + scored);
    int8_t *death = (int8_t *)(measure + measures);
    host->worlds = sk_resize(host->worlds, (size_t)count, sizeof(sk_world));
    host->count = count;
    host->cancelled = false;
    for (int w = 0; w < count; w++) {
        const sk_setup *setup = &setups[w];
        host->worlds[w] = (sk_world){.setup = *setup,
                                     .state = sk_state_over(word, (size_t)setup->plan->slots),
                                     .frames = sample,
                                     .measures = measure,
                                     .deaths = death};
        word += words_of(setup);
        sample += samples_of(setup);
        measure += scored_of(setup) * (size_t)setup->plan->measures;
        death += scored_of(setup);
    }
    sk_parallel_for(count, host->threads, begin, host);
}

static void take_measures(void *context, int w) {
    const sk_world *world = (const sk_world *)context + w;
    const sk_plan *plan = world->setup.plan;
    for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
        for (int i = 0; world->setup.measured && kind->thinks && i < kind->count; i++) {
            const ptrdiff_t creature = kind->first_creature + i;
            if (!world->setup.genomes[creature]) continue;
            sk_measures_of(plan, kind, world->state, kind->first + i,
                           world->measures + creature * plan->measures);
            world->deaths[creature] = (int8_t)world->state.status[kind->first + i];
        }
}

static const sk_world *read_worlds(sk_backend *backend, sk_cancel cancel) {
    (void)cancel;
    const sk_host *host = (sk_host *)backend;
    if (host->cancelled) return NULL;
    if (!backend->only_waits) sk_parallel_for(host->count, host->threads, take_measures, host->worlds);
    return host->worlds;
}

static void patch(sk_backend *backend, int index, const sk_world_status *status, sk_state state) {
    sk_world *world = &((sk_host *)backend)->worlds[index];
    world->status = *status;
    world->packed_by = NULL;
    memmove(world->state.x, state.x, world->setup.plan->words * sizeof(uint32_t));
}

void sk_host_destroy(sk_backend *backend) {
    sk_host *host = (sk_host *)backend;
    sk_buffer_free(&host->words);
    sk_buffer_free(&host->frames);
    sk_buffer_free(&host->measures);
    free(host->worlds);
    free(host);
}

void sk_host_init(sk_host *host, int threads) {
    *host =
        (sk_host){.backend = {.load = load, .read = read_worlds, .patch = patch, .destroy = sk_host_destroy},
                  .threads = threads};
}
