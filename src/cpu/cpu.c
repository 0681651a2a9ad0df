#include "cpu/cpu.h"

#include "core/memory.h"
#include "cpu/engine.h"
#include "world/births.h"
#include "world/host.h"

#include <omp.h>

/* With fewer creatures than this, a thread spends more time at barriers than it saves. */
enum { CREATURES_PER_THREAD = 1500 };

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

static int team_for(const sk_host *host, int world) {
    return SK_MIN(host->threads, host->worlds[world].match.plan->creatures / CREATURES_PER_THREAD);
}

/* Whole worlds go to threads, which needs no barriers. Where that would leave threads idle, the
 * last worlds are played one by one, each by a team. */
static void advance(sk_backend *backend, int ticks, sk_cancel cancel) {
    cpu *self = (cpu *)backend;
    sk_host *host = &self->host;
    int left_over = host->count % host->threads, solo = host->count;
    if (left_over && team_for(host, host->count - 1) > left_over) solo -= left_over;
    for (int w = 0; w < host->count; w++)
        if (sk_births_call_back(&host->worlds[w])) solo = 0;
    bool cancelled = false;
#pragma omp parallel for schedule(dynamic) num_threads(host->threads) reduction(|| : cancelled) if (solo > 1)
    for (int w = 0; w < solo; w++)
        cancelled = cancelled ||
                    !sk_engine_play(self->engines[omp_get_thread_num()], &host->worlds[w], ticks, 1, cancel);
    for (int w = solo; w < host->count && !cancelled; w++)
        cancelled =
            !sk_engine_play(self->engines[0], &host->worlds[w], ticks, SK_MAX(team_for(host, w), 1), cancel);
    host->cancelled |= cancelled;
}

static void destroy(sk_backend *backend) {
    cpu *self = (cpu *)backend;
    for (int t = 0; t < self->host.threads; t++) sk_engine_free(self->engines[t]);
    free(self->engines);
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
