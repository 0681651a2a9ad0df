/* skerry.h: simulations and worlds as bytes, for copies. */
#include "library/copy.h"

#include "core/memory.h"
#include "island/rounds.h"
#include "library/packing.h"
#include "library/stepper.h"

/* The caller's arguments. */
typedef struct {
    const void *bytes;
    size_t size;
    const skerry_options *options;
    sk_run *run;
    sk_stepper *stepper;
} request;

static void put_island(sk_buffer *bytes, const sk_island *island) {
    sk_buffer packed = {0};
    sk_island_pack(island, &packed);
    sk_buffer_put_sized(bytes, packed.data, packed.size);
    sk_buffer_free(&packed);
}

static void finish(request *r, sk_buffer *bytes) {
    sk_packing_end(bytes);
    r->bytes = bytes->data;
    r->size = bytes->size;
}

static void pack_run(sk_run *run, void *argument, sk_error *error) {
    if (!sk_run_meet(run, error, "copies the simulation")) return;
    const sk_metadata *metadata = &run->metadata;
    sk_buffer *bytes = sk_call_result(), piece = {0};
    sk_packing_begin(bytes, "simulation");
    sk_buffer_put_text(bytes, run->progress.info.config);
    sk_buffer_put_text(bytes, metadata->parent ? metadata->parent : "");
    SK_PUT(bytes, metadata->first_generation);
    SK_PUT(bytes, metadata->end_generation);
    for (int i = 0; i < run->island_count; i++) put_island(&piece, &run->islands[i]);
    sk_ranks_gather(run->ranks, &piece);
    sk_ranks_share_buffer(run->ranks, &piece);
    sk_buffer_put_sized(bytes, piece.data, piece.size);
    for (int t = 0; t < SK_TABLE_COUNT; t++) {
        piece.size = 0;
        if (!sk_tables[t].is_packed) sk_run_read_rows(run, (sk_table_id)t, &piece, error);
        sk_buffer_put_sized(bytes, piece.data, piece.size);
    }
    sk_buffer_free(&piece);
    if (!error->count) finish(argument, bytes);
}

skerry_status skerry_pack(skerry_simulation *simulation, const void **bytes, size_t *size) {
    request r = {0};
    const skerry_status status = sk_run_call(simulation, pack_run, &r);
    *bytes = r.bytes;
    *size = r.size;
    return status;
}

bool sk_copy_plan(sk_run *run, sk_error *error) {
    const sk_original *original = run->request->original;
    run->metadata =
        sk_metadata_new(sk_config_parse(original->config, "the config", error), original->first_generation);
    run->metadata.end_generation = original->end_generation;
    if (*original->parent) run->metadata.parent = sk_copy_text(original->parent);
    return run->metadata.config;
}

void sk_copy_populate(sk_run *run) {
    sk_cursor islands = run->request->original->islands;
    for (int i = 0; i < run->island_count; i++)
        if (!sk_island_unpack(&run->islands[i], run->metadata.config, sk_cursor_take_sized(&islands)))
            sk_fatal("an island's own state does not unpack");
}

static bool check_copys_options(const skerry_options *options, sk_error *error) {
    return !(options->config || options->settings || options->output || options->from || options->comm ||
             options->flags & SKERRY_DATED_OUTPUT) ||
           sk_fail(error, SK_BAD_INPUT, "a copy takes no config, settings, folder or communicator");
}

static void unpack_run(void *argument, sk_error *error) {
    request *r = argument;
    const sk_node_place place = sk_node_find_in_job(&sk_lone_rank);
    sk_original original = {0};
    sk_request asked = {.original = &original, .place = &place};
    sk_cursor bytes;
    if (!sk_options_read(r->options, &asked.options, error) || !check_copys_options(&asked.options, error) ||
        !sk_packing_open(r->bytes, r->size, "simulation", &bytes, error))
        return;
    original.config = sk_cursor_take_text(&bytes);
    original.parent = sk_cursor_take_text(&bytes);
    SK_GET(&bytes, original.first_generation);
    SK_GET(&bytes, original.end_generation);
    original.islands = sk_cursor_take_sized(&bytes);
    r->run = sk_run_open(&sk_lone_rank, &asked, error);
    if (!r->run) return;
    for (int t = 0; t < SK_TABLE_COUNT; t++) {
        const sk_cursor rows = sk_cursor_take_sized(&bytes);
        if (t == SK_ANCESTORS)
            sk_pedigree_copy(&r->run->recording.record.pedigree, &r->run->metadata, rows);
        else
            sk_buffer_put(&r->run->shared.tables[t], rows.data, rows.left);
    }
    r->run->shared_end = original.end_generation;
}

skerry_status skerry_unpack(const void *bytes, size_t size, const skerry_options *options,
                            skerry_simulation **simulation) {
    request r = {.bytes = bytes, .size = size, .options = options};
    const skerry_status status = sk_call_exclusive(unpack_run, &r);
    *simulation = r.run;
    return status;
}

static void pack_world(void *argument, sk_error *error) {
    (void)error;
    const sk_stepper *s = ((request *)argument)->stepper;
    const sk_plan *plan = &s->worlds->island->plan;
    sk_buffer *bytes = sk_call_result();
    char *config = sk_config_text(s->config);
    sk_packing_begin(bytes, "world");
    sk_buffer_put_text(bytes, config);
    free(config);
    put_island(bytes, s->worlds->island);
    const int numbers[] = {s->is_reference, s->threads, s->count};
    SK_PUT(bytes, numbers);
    for (int k = 0; k < plan->kind_count; k++) {
        const size_t outputs =
            (size_t)s->count * (size_t)plan->kinds[k].count * (size_t)plan->kinds[k].outputs;
        sk_buffer_put_sized(bytes, s->kinds[k].outputs, s->kinds[k].outputs ? outputs * sizeof(float) : 0);
    }
    for (const sk_stepped *one = s->worlds; one < s->worlds + s->count; one++) {
        SK_PUT(bytes, one->episode);
        if (one->island->rounds) sk_rounds_pack(&one->island->rounds[one->number], bytes);
        SK_PUT(bytes, one->world->status);
        sk_buffer_put_sized(bytes, one->world->state.x, plan->words * sizeof(uint32_t));
    }
    finish(argument, bytes);
}

skerry_status skerry_world_pack(const skerry_world *world, const void **bytes, size_t *size) {
    request r = {.stepper = (sk_stepper *)world};
    const skerry_status status = sk_call_concurrent(pack_world, &r);
    *bytes = r.bytes;
    *size = r.size;
    return status;
}

static void unpack_place(sk_stepper *s, int place, sk_cursor *bytes) {
    sk_stepped *one = &s->worlds[place];
    const sk_plan *plan = &one->island->plan;
    int episode;
    sk_world_status status;
    SK_GET(bytes, episode);
    sk_stepper_load(s, place, episode);
    if (one->island->rounds) sk_rounds_unpack(&one->island->rounds[one->number], bytes);
    SK_GET(bytes, status);
    const sk_cursor state = sk_cursor_take_sized(bytes);
    if (bytes->failed || state.left != plan->words * sizeof(uint32_t))
        sk_fatal("a world's own state does not unpack");
    uint32_t *words = sk_copy(state.data, state.left);
    one->backend->patch(one->backend, 0, &status, sk_state_over(words, (size_t)plan->slots));
    free(words);
}

static void unpack_world(void *argument, sk_error *error) {
    request *r = argument;
    sk_cursor bytes;
    if (!sk_packing_open(r->bytes, r->size, "world", &bytes, error)) return;
    const char *config = sk_cursor_take_text(&bytes);
    const sk_cursor island = sk_cursor_take_sized(&bytes);
    struct {
        int is_reference, threads, count;
    } was;
    SK_GET(&bytes, was);
    sk_stepper *s = sk_stepper_create(config, island, was.is_reference ? SK_NONE : (int)sk_cpu_best_isa(),
                                      was.threads, was.count);
    for (int k = 0; k < s->worlds->island->plan.kind_count; k++) {
        sk_cursor outputs = sk_cursor_take_sized(&bytes);
        if (!outputs.left) continue;
        sk_stepper_control(s, k);
        sk_cursor_get(&outputs, s->kinds[k].outputs, outputs.left);
    }
    for (int place = 0; place < s->count; place++) unpack_place(s, place, &bytes);
    sk_stepper_advance(s, 0);
    r->stepper = s;
}

skerry_status skerry_world_unpack(const void *bytes, size_t size, skerry_world **world) {
    request r = {.bytes = bytes, .size = size};
    const skerry_status status = sk_call_concurrent(unpack_world, &r);
    *world = (skerry_world *)r.stepper;
    return status;
}
