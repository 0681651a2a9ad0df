/* The driver with two batches, as on a GPU: against one batch, and for what it does while the device plays.
 */
#include "core/hash.h"
#include "core/memory.h"
#include "run/loop.h"
#include "support/support.h"

enum { ISLANDS = 4, GENERATIONS = 7 };

/* A reference backend that knows whether it has been set going and not yet read. */
typedef struct {
    sk_backend backend, *inner;
    bool is_playing;
    int loads, cancelled_load; /* the read after that load fails */
} spy;

static void load(sk_backend *backend, const sk_setup *setups, int count) {
    spy *self = (spy *)backend;
    self->loads++;
    self->inner->load(self->inner, setups, count);
}

static void advance(sk_backend *backend, int ticks, sk_cancel cancel) {
    spy *self = (spy *)backend;
    self->is_playing = true;
    self->inner->advance(self->inner, ticks, cancel);
}

static const sk_world *read_worlds(sk_backend *backend, sk_cancel cancel) {
    spy *self = (spy *)backend;
    self->is_playing = false;
    return self->loads == self->cancelled_load ? NULL : self->inner->read(self->inner, cancel);
}

typedef struct {
    sk_config *config;
    sk_island islands[ISLANDS];
    spy spies[SK_MOST_BATCHES];
    sk_batch batches[SK_MOST_BATCHES];
    sk_loop loop;
    uint64_t diversity, migrants; /* hashes of what was reported, in order */
    int recorded_while_idle, drops;
} trial;

static void scored(void *context, const sk_batch *batch) {
    trial *t = context;
    const bool is_last_of_all = batch->islands->generation == GENERATIONS - 1 && batch != t->batches;
    t->recorded_while_idle += !t->spies[batch == t->batches].is_playing && !is_last_of_all;
}

static void sampled(void *context, const sk_island *island, const sk_migrant *samples, int count) {
    trial *t = context;
    const sk_diversity found = sk_migrate_diversity(island, samples->route.kind, samples, count);
    t->diversity = sk_hash_real(sk_hash_real(t->diversity, found.within), found.between);
}

static void admitted(void *context, const sk_island *island, const sk_migrant *migrant) {
    trial *t = context;
    t->migrants = sk_hash(sk_hash(t->migrants, (uint64_t)island->index), (uint64_t)migrant->original.id);
}

static void dropped(void *context) {
    ((trial *)context)->drops++;
}

static trial *begin(int batch_count, int migration_interval) {
    trial *t = SK_NEW(trial, 1);
    t->config = config_from("{'islands': %d, 'predator_count': 5, 'prey_count': 9, 'food_count': 9, "
                            "'grid_width': 200, 'grid_height': 200, 'generation_ticks': 20, "
                            "'diversity_interval': 3, 'migration': {'interval': %d}}",
                            ISLANDS, migration_interval);
    for (int i = 0; i < ISLANDS; i++) sk_island_found(&t->islands[i], t->config, i);
    for (int b = 0; b < batch_count; b++) {
        t->spies[b] =
            (spy){{.load = load, .advance = advance, .read = read_worlds}, .inner = sk_reference_create()};
        t->batches[b] = (sk_batch){.backend = &t->spies[b].backend,
                                   .islands = &t->islands[b * ISLANDS / batch_count],
                                   .count = ISLANDS / batch_count,
                                   .threads = 1};
    }
    t->loop.driver = (sk_driver){
        .batches = t->batches,
        .batch_count = batch_count,
        .recorder = {
            .context = t, .scored = scored, .sampled = sampled, .admitted = admitted, .dropped = dropped}};
    t->loop.observer.every_generation = true;
    sk_loop_begin(&t->loop);
    return t;
}

static void run_until(trial *t, int generation) {
    sk_error error = {0};
    ck_assert_int_eq(sk_loop_run(&t->loop, generation, &error), SK_OK);
    ck_assert_int_eq(t->islands[0].generation, generation);
}

/* Frees the trial, and gives a hash of its islands and of what was reported. */
static uint64_t end(trial *t) {
    sk_buffer state = {0};
    ck_assert(t->diversity && t->migrants);
    for (int i = 0; i < ISLANDS; i++) sk_island_pack(&t->islands[i], &state);
    const uint64_t hash = sk_hash_bytes(sk_hash(t->diversity, t->migrants), state.data, state.size);
    sk_driver_free(&t->loop.driver);
    for (int b = 0; b < t->loop.driver.batch_count; b++) {
        t->spies[b].inner->destroy(t->spies[b].inner);
        sk_batch_free(&t->batches[b]);
    }
    for (int i = 0; i < ISLANDS; i++) sk_island_free(&t->islands[i]);
    sk_buffer_free(&state);
    sk_config_free(t->config);
    free(t);
    return hash;
}

static uint64_t in_one_batch(int migration_interval) {
    trial *t = begin(1, migration_interval);
    run_until(t, GENERATIONS);
    return end(t);
}

START_TEST(one_half_is_recorded_while_the_other_plays_whatever_migrates_or_syncs) {
    trial *t = begin(2, _i);
    run_until(t, GENERATIONS);
    ck_assert_int_eq(t->recorded_while_idle, 0);
    ck_assert_int_eq(t->spies[0].loads + t->spies[1].loads, GENERATIONS + GENERATIONS);
    ck_assert_uint_eq(end(t), in_one_batch(_i));
}

START_TEST(a_generation_cancelled_in_either_half_leaves_no_trace) {
    static const sig_atomic_t never = 0;
    trial *t = begin(2, 2);
    t->loop.observer.cancel = &never;
    run_until(t, _i / 2);
    t->loop.is_quick = false;
    t->spies[_i % 2].cancelled_load = _i / 2 + 1;
    run_until(t, GENERATIONS);
    ck_assert_int_eq(t->drops, 1);
    ck_assert_uint_eq(end(t), in_one_batch(2));
}

void tests(TCase *all) {
    tcase_add_loop_test(all, one_half_is_recorded_while_the_other_plays_whatever_migrates_or_syncs, 1, 4);
    tcase_add_loop_test(all, a_generation_cancelled_in_either_half_leaves_no_trace, 0, 6);
}
