#include "optimiser/breeder.h"

#include "optimiser/novelty.h"

static size_t state_size_of(const sk_kind *kind) {
    return sk_optimiser_of(kind)->state_size ? sk_optimiser_of(kind)->state_size(kind) : 0;
}

static void fit(sk_kept *kept, const sk_kind *kind) {
    const size_t size = state_size_of(kind);
    sk_niches_fit(&kept->niches, kind);
    if (kept->owner == sk_optimiser_names[kind->breeding] && kept->state_size == size) return;
    free(kept->state);
    kept->owner = sk_optimiser_names[kind->breeding];
    kept->state = size ? sk_alloc(size, 1) : NULL;
    kept->state_size = size;
}

sk_breeder sk_breeder_of(const sk_kind *kind, sk_population *population, sk_kept *kept,
                         sk_breeding breeding) {
    fit(kept, kind);
    return (sk_breeder){kind,        population,    breeding, sk_optimiser_settings(kind),
                        kept->state, &kept->niches, NULL,     0};
}

void sk_breeder_found(const sk_breeder *breeder) {
    if (breeder->state) memset(breeder->state, 0, state_size_of(breeder->kind));
    if (sk_optimiser_of(breeder->kind)->found) sk_optimiser_of(breeder->kind)->found(breeder);
}

void sk_breeder_tell(const sk_breeder *breeder) {
    breeder->niches->latest.size = 0;
    if (breeder->kind->fitness.novelty != 0) sk_novelty_archive(breeder);
    if (sk_optimiser_of(breeder->kind)->tell) sk_optimiser_of(breeder->kind)->tell(breeder);
}

void sk_breeder_breed(const sk_breeder *breeder) {
    if (sk_kind_persists(breeder->kind)) return;
    breeder->population->elites = breeder->kind->neat.evolve ? 0 : breeder->population->count;
    if (breeder->kind->neat.evolve) sk_optimiser_of(breeder->kind)->breed(breeder);
}

void sk_breeder_renew(const sk_breeder *breeder, int elites, sk_begetter *beget, const void *context) {
    sk_population *population = breeder->population;
    const int count = population->count;
    const int threads = sk_breeder_threads(breeder);
    const uint64_t key = sk_child_rng(&breeder->breeding, 0).key;
    sk_individual *next = SK_NEW(sk_individual, count);
    population->elites = elites = SK_MIN(elites, count);
    for (int i = 0; i < count; i++) {
        next[i] = i < elites ? *sk_population_nth_best(population, i) : sk_child_begin(&breeder->breeding);
        if (i < elites) next[i].genome = sk_genome_copy(next[i].genome);
    }
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int i = elites; i < count; i++) {
        sk_rng rng = sk_rng_make(key, breeder->breeding.generation, i);
        beget(breeder, context, &rng, &next[i]);
    }
    for (int i = 0; i < count; i++) free(population->members[i].genome);
    sk_population_set(population, next, count);
}

sk_occupant sk_breeder_describe(const sk_breeder *breeder, int member) {
    const float *measures = breeder->measures + (ptrdiff_t)member * breeder->measure_count;
    sk_occupant occupant = {.niche = SK_NONE, .elite = breeder->population->members[member]};
    occupant.elite.genome = NULL;
    for (int d = 0; d < breeder->kind->descriptor_count; d++) {
        const float value = measures[breeder->kind->descriptors[d].measure];
        occupant.point[d] = isnan(value) ? 0 : sk_clamp(value, 1e12f); /* so that no distance overflows */
    }
    return occupant;
}

uint64_t sk_kept_hash(uint64_t hash, const sk_kept *kept) {
    if (kept->state) hash = sk_hash_bytes(hash, kept->state, kept->state_size);
    return kept->niches.entered ? sk_hash(hash, kept->niches.hash) : hash;
}

void sk_kept_pack(const sk_kept *kept, sk_buffer *bytes) {
    sk_buffer niches = {0};
    sk_niches_pack(&kept->niches, &niches);
    sk_buffer_put_text(bytes, kept->state ? kept->owner : "");
    sk_buffer_put_sized(bytes, kept->state, kept->state_size);
    sk_buffer_put_sized(bytes, niches.data, niches.size);
    sk_buffer_free(&niches);
}

void sk_kept_unpack(sk_kept *kept, const sk_kind *kind, sk_cursor *bytes) {
    const char *owner = sk_cursor_take_text(bytes);
    sk_cursor state = sk_cursor_take_sized(bytes), niches = sk_cursor_take_sized(bytes);
    if (bytes->failed) return;
    fit(kept, kind);
    if (kept->state && !strcmp(owner, kept->owner) && state.left == kept->state_size)
        sk_cursor_get(&state, kept->state, kept->state_size);
    sk_niches_unpack(&kept->niches, kind, &niches);
    bytes->failed |= niches.failed;
}

void sk_kept_free(sk_kept *kept) {
    free(kept->state);
    sk_niches_free(&kept->niches);
    *kept = (sk_kept){0};
}
