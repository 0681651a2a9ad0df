#include "cpu/cpu.h"

#include "core/memory.h"
#include "cpu/engine.h"
#include "world/births.h"
#include "world/host.h"

#include <omp.h>

/* With fewer creatures than this, a thread spends more time at barriers than it saves. */
enum { CREATURES_PER_THREAD = 1500, CELLS_LIKE_A_CREATURE = 100 };
/* With fewer than this, an engine would take more memory than its world. */
enum { CREATURES_FOR_OWN_ENGINE = 100 };

const char *const sk_isa_names[SK_ISA_COUNT] = {"portable", "avx2", "avx512"};
const char *const sk_phase_names[SK_PHASE_COUNT] = {"decide", "eat", "move", "upkeep", "pack"};

static const sk_kernels *const tables[SK_ISA_COUNT] = {&sk_kernels_portable,
#ifdef __x86_64__
                                                       &sk_kernels_avx2, &sk_kernels_avx512
#endif
};

typedef struct {
    sk_host host;
    sk_engine **engines; /* (threads) */
    sk_grouping groups;
    sk_buffer kept; /* (worlds): sk_engine *, or NULL for a world that has had none of its own */
} cpu;

sk_isa sk_cpu_best_isa(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                       __builtin_cpu_supports("avx512dq")
                   ? SK_ISA_AVX512
                   : SK_ISA_AVX2;
#endif
    return SK_ISA_PORTABLE;
}

/* The threads that are worth giving to a group. */
static int team_for(const cpu *self, int g) {
    const int *start = self->groups.starts + g;
    const sk_plan *plan = self->groups.worlds[*start]->setup.plan;
    const int worth = (plan->creatures + plan->level_words / CELLS_LIKE_A_CREATURE) / CREATURES_PER_THREAD;
    return start[1] - *start > 1 ? 1 : SK_MAX(SK_MIN(self->host.threads, worth), 1);
}

/* A world that is played in parts, in turn with others, keeps an engine, so that it is not packed again for
 * each part. */
static sk_engine *engine_for(const cpu *self, int thread, int g, int ticks) {
    const int *start = self->groups.starts + g;
    const sk_world *world = self->groups.worlds[*start];
    if (self->groups.count == 1 || start[1] - *start > 1 || (ticks == SK_TO_THE_END && !world->status.tick) ||
        world->setup.plan->creatures < CREATURES_FOR_OWN_ENGINE)
        return self->engines[thread];
    sk_engine **own = (sk_engine **)self->kept.data + (world - self->host.worlds);
    if (!*own) *own = sk_engine_create(self->engines[0]->kernels, self->host.threads);
    return *own;
}

static bool play(const cpu *self, int thread, int g, int ticks, int threads, sk_cancel cancel) {
    const int *start = self->groups.starts + g;
    sk_engine *engine = engine_for(self, thread, g, ticks);
    const bool stays = start[1] - *start == 1 && (self->groups.count == 1 || engine != self->engines[thread]);
    return sk_engine_play(engine, self->groups.worlds + *start, start[1] - *start, ticks, threads,
                          !(stays && self->host.backend.only_waits), cancel);
}

/* Whole groups go to threads, which needs no barriers. Where that would leave threads idle, the
 * last worlds are played one by one, each by a team. */
static void advance(sk_backend *backend, int ticks, sk_cancel cancel) {
    cpu *self = (cpu *)backend;
    sk_host *host = &self->host;
    sk_grouping_make(&self->groups, host->worlds, host->count, self->engines[0]->kernels->width,
                     host->threads);
    while (self->kept.size < (size_t)host->count * sizeof(sk_engine *))
        *(sk_engine **)sk_buffer_grow(&self->kept, sizeof(sk_engine *)) = NULL;
    const int count = self->groups.count, left_over = count % host->threads;
    int solo = left_over && team_for(self, count - 1) > left_over ? count - left_over : count;
    for (int w = 0; w < host->count; w++)
        if (sk_births_call_back(&host->worlds[w])) solo = 0;
    bool cancelled = false;
#pragma omp parallel for schedule(dynamic) num_threads(host->threads) reduction(|| : cancelled) if (solo > 1)
    for (int g = 0; g < solo; g++)
        cancelled = cancelled || !play(self, omp_get_thread_num(), g, ticks, 1, cancel);
    for (int g = solo; g < count && !cancelled; g++)
        cancelled = !play(self, 0, g, ticks, team_for(self, g), cancel);
    host->cancelled |= cancelled;
}

static void destroy(sk_backend *backend) {
    cpu *self = (cpu *)backend;
    for (int t = 0; t < self->host.threads; t++) sk_engine_free(self->engines[t]);
    for (size_t w = 0; w < self->kept.size / sizeof(sk_engine *); w++)
        if (((sk_engine **)self->kept.data)[w]) sk_engine_free(((sk_engine **)self->kept.data)[w]);
    sk_buffer_free(&self->kept);
    free(self->engines);
    sk_buffer_free(&self->groups.memory);
    sk_host_destroy(backend);
}

sk_backend *sk_cpu_create(sk_isa isa, int threads) {
    return sk_cpu_create_with(tables[isa], threads);
}

sk_backend *sk_cpu_create_with(const sk_kernels *kernels, int threads) {
    cpu *self = SK_NEW(cpu, 1);
    sk_host_init(&self->host, threads);
    self->host.backend.advance = advance;
    self->host.backend.destroy = destroy;
    self->engines = SK_NEW(sk_engine *, threads);
    for (int t = 0; t < threads; t++) self->engines[t] = sk_engine_create(kernels, t ? 1 : threads);
    return &self->host.backend;
}

void sk_cpu_profile(sk_backend *backend, double *seconds) {
    ((cpu *)backend)->engines[0]->profile = seconds;
}
