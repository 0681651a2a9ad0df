#include "cuda/layout.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "world/births.h"
#include "world/measures.h"
#include "world/parts/numbers.h"

enum { ALIGNMENT = 16, WORDS_ALIGNMENT = 128, MOST_CELLS_ACROSS = 1 << 14 };
/* A mesh has a cell for every PER_CELL held slots, and at least one for every SLOTS_PER_CELL slots. These
 * only steer speed. */
#define PER_CELL 2.0
#define SLOTS_PER_CELL 32.0

static size_t take(size_t *used, size_t bytes, size_t alignment) {
    const size_t place = SK_ROUND_UP(*used, alignment);
    *used = place + bytes;
    return place;
}

static bool is_searched(const sk_plan *plan, int target) {
    for (int q = 0; q < plan->query_count; q++)
        if (plan->queries[q].target == target) return true;
    return false;
}

/* Creatures always have cells, since they decide in the order of their cells. */
static bool has_cells(const sk_plan *plan, int target) {
    return (target < plan->kind_count && plan->kinds[target].thinks) || is_searched(plan, target);
}

static bool shares_plan(const sk_setup *setups, int w) {
    return w && setups[w].plan->identity == setups[w - 1].plan->identity;
}

static bool shares_genomes(const sk_setup *setups, int w) {
    return shares_plan(setups, w) && setups[w].genomes == setups[w - 1].genomes;
}

/* The setups of a batch, with their `held` filled in. */
typedef struct {
    const sk_setup *setups;
    sk_device_setup *placed;
    int count;
} batch;

/* The most held slots of kind k in world `first` and the later worlds that share its plan. */
static int most_held(const batch *all, int first, int k) {
    int held = all->placed[first].held[k];
    for (int w = first + 1; w < all->count && shares_plan(all->setups, w); w++)
        held = SK_MAX(held, all->placed[w].held[k]);
    return held;
}

static void make_meshes(sk_device_plan *made, const batch *all, int w) {
    const sk_plan *plan = all->setups[w].plan;
    made->segments = made->entries = 0;
    for (int target = 0; target < SK_MOST_TARGETS; target++) {
        sk_mesh mesh = {.first_cell = made->segments * SK_SEGMENT, .first_entry = made->entries};
        if (has_cells(plan, target)) {
            const int count = plan->kinds[target % SK_CORPSES].count,
                      held = most_held(all, w, target % SK_CORPSES);
            const double cells = SK_MAX(SK_MAX(held / PER_CELL, count / SLOTS_PER_CELL), 1),
                         side = sqrt(plan->space.width * plan->space.height / cells);
            mesh.cols = (int)SK_MAX(1, SK_MIN(plan->space.width / side, SK_MIN(cells, MOST_CELLS_ACROSS)));
            mesh.rows = (int)SK_MAX(1, SK_MIN(cells / mesh.cols, MOST_CELLS_ACROSS));
            made->segments += (mesh.cols * mesh.rows + SK_SEGMENT - 1) / SK_SEGMENT;
            made->entries += count;
        }
        mesh.end_segment = made->segments;
        made->meshes[target] = mesh;
    }
}

static unsigned searched_kinds(const sk_plan *plan) {
    unsigned kinds = 0;
    for (int q = 0; q < plan->query_count; q++) kinds |= 1u << plan->queries[q].target % SK_CORPSES;
    return kinds;
}

static void note_searches(sk_device_plan *made, const sk_plan *plan) {
    const sk_space *space = &plan->space;
    made->scales =
        (sk_scales){(float)(1.0001 * 0x1p24 / space->width), (float)(1.0001 * 0x1p24 / space->height),
                    space->walls, (float)(space->width * space->height / SK_PI)};
    made->only_the_living_act = plan->remains_row == SK_NONE;
    made->looking_kinds = made->seeking_kinds = made->touching_kinds = 0;
    made->searched_kinds = searched_kinds(plan);
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_kind_plan *kind = &plan->kinds[k];
        for (const sk_query *query = plan->queries + kind->queries.first;
             query < plan->queries + kind->queries.end; query++) {
            made->looking_kinds |= (unsigned)!sk_is_empty(query->neighbours) << k;
            made->seeking_kinds |= (unsigned)!sk_is_empty(query->nearest) << k;
        }
        made->only_the_living_act &= kind->acts == kind->thinks;
        made->touching_kinds |= (unsigned)!sk_is_empty(kind->contacts) << k;
    }
}

static void note_kinds(sk_layout *layout, const sk_plan *plan, const sk_brain_plan *brains) {
    int thinking = 0, actors = 0;
    for (int k = 0; k < plan->kind_count; k++) {
        thinking += plan->kinds[k].thinks;
        actors += plan->kinds[k].acts ? plan->kinds[k].count : 0;
        layout->counts[k] = SK_MAX(layout->counts[k], plan->kinds[k].count);
        layout->inputs = SK_MAX(layout->inputs, plan->kinds[k].inputs);
        layout->wide_cost = SK_MAX(layout->wide_cost, sk_tiling_cost(&plan->kinds[k]));
        if (brains->wide_kinds >> k & 1)
            layout->wide_rows = SK_MAX(layout->wide_rows, brains->tilings[k].values / SK_LANES_OF_THINKER);
    }
    layout->creatures = SK_MAX(layout->creatures, actors);
    layout->thinking_kinds = SK_MAX(layout->thinking_kinds, thinking);
    layout->searched_kinds |= searched_kinds(plan);
    layout->brain_floats = SK_MAX(layout->brain_floats, brains->floats);
}

/* Also fills in the meshes and the brains of `made`. */
static size_t place_plan(sk_layout *layout, const batch *all, int w, sk_device_plan *made) {
    const sk_plan *plan = all->setups[w].plan;
    make_meshes(made, all, w);
    sk_brain_plan_make(&made->brains, plan);
    note_kinds(layout, plan, &made->brains);
    layout->plans++;
    for (int q = 0; q < plan->query_count; q++)
        layout->largest_target =
            SK_MAX(layout->largest_target, plan->kinds[plan->queries[q].target % SK_CORPSES].count);
    for (int q = 0; q < plan->query_count; q++) layout->full |= plan->queries[q].target >= SK_CORPSES;
    for (int k = 0; k < plan->kind_count; k++)
        layout->full |= plan->kinds[k].layers.count || plan->kinds[k].inherited_count;
    int ruled = 0; /* operations of parts that are not lean. Those that say where a measure is run no rule */
    for (int op = 0; op < plan->op_count; op++) ruled += !sk_part_is_lean(plan->ops[op].part);
    for (int k = 0; k < plan->kind_count; k++)
        ruled -= sk_measure_count(&plan->kinds[k]) - SK_STANDARD_MEASURES;
    layout->full |= ruled > 0 || plan->map_count;
    layout->slots = SK_MAX(layout->slots, plan->slots);
    layout->segments = SK_MAX(layout->segments, made->segments);
    layout->entries = SK_MAX(layout->entries, made->entries);
    layout->state_words = SK_MAX(layout->state_words, (size_t)plan->slots * (size_t)plan->rows);
    layout->map_words = SK_MAX(layout->map_words, (size_t)plan->map_words);
    layout->scratch_words = SK_MAX(layout->scratch_words, (size_t)plan->slots * (size_t)plan->scratch_rows);
    return take(&layout->up_bytes,
                sizeof *made + (size_t)plan->op_count * sizeof(sk_op) +
                    (size_t)plan->query_count * sizeof(sk_query) + (size_t)plan->ground_words * sizeof(float),
                ALIGNMENT);
}

/* A layout under way. */
typedef struct {
    batch all;
    sk_brain_needs *needs;  /* (all.count), where a setup has networks of its own */
    sk_round_needs *rounds; /* (all.count), where the device holds a setup's rounds */
    int threads;            /* for one setup */
    sk_layout_options options;
    sk_device_plan plan; /* of the last setup */
    sk_tiled_set tiled;
    size_t far_bytes; /* what the teams may need for their rows of weights */
} placing;

/* How many of a kind's first slots hold a member, or a corpse that was carried over without one. */
static int count_held(const sk_setup *setup, int k) {
    const sk_plan *plan = setup->plan;
    const int members = sk_setup_members(setup, k);
    if (!setup->carried) return members;
    const sk_state carried = sk_state_over((uint32_t *)setup->carried, (size_t)plan->slots);
    int held = plan->kinds[k].count;
    while (held > members && !sk_remains_of(plan, carried, plan->kinds[k].first + held - 1)) held--;
    return held;
}

static void measure_setup(void *context, int w) {
    const placing *p = context;
    const sk_setup *setup = &p->all.setups[w];
    const sk_plan *plan = setup->plan;
    sk_device_setup *at = &p->all.placed[w];
    *at = (sk_device_setup){.keys = setup->keys,
                            .log_every = setup->log_every,
                            .measured = setup->measured,
                            .birth_interval = setup->births ? setup->births->interval : 0,
                            .brief = setup->brief};
    for (int k = 0; k < plan->kind_count; k++)
        at->held[k] =
            plan->kinds[k].thinks && !p->options.patched ? count_held(setup, k) : plan->kinds[k].count;
    if (p->options.holds_rounds && setup->births) p->rounds[w] = sk_handover_measure(setup);
    if (shares_genomes(p->all.setups, w)) return;
    sk_brain_plan brains;
    sk_brain_plan_make(&brains, plan);
    p->needs[w] = sk_brains_measure(setup, &brains, p->threads);
}

static void place_networks(sk_layout *layout, placing *p, int w) {
    const sk_setup *setup = &p->all.setups[w];
    const sk_plan *plan = setup->plan;
    const sk_brain_needs needs = p->needs[w];
    sk_device_setup *at = &p->all.placed[w];
    int members = 0;
    at->networks = take(&layout->up_bytes, needs.bytes, ALIGNMENT);
    at->first_tiled = sk_tiled_set_add(&p->tiled, setup, &p->plan.brains, NULL);
    at->cloned_kinds = p->rounds[w].bytes ? 0 : needs.cloned_kinds;
    for (int k = 0; k < plan->kind_count; k++) {
        if (!plan->kinds[k].thinks) continue;
        /* The networks of children that the device makes lie elsewhere. */
        if (!plan->kinds[k].layers.count && !p->rounds[w].bytes) at->network_bytes = needs.bytes;
        members += at->held[k];
    }
    layout->members = SK_MAX(layout->members, members);
    layout->network_bytes = SK_MAX(layout->network_bytes, at->network_bytes);
    layout->value_rows = SK_MAX(layout->value_rows, needs.value_rows);
}

static void place_rounds(sk_layout *layout, const placing *p, int w) {
    const sk_round_needs needs = p->rounds[w];
    sk_device_setup *at = &p->all.placed[w];
    const bool shares_kinds = w && p->rounds[w - 1].settings == needs.settings;
    at->births.kinds =
        shares_kinds ? at[-1].births.kinds : take(&layout->up_bytes, needs.kind_bytes, ALIGNMENT);
    at->births.rounds = take(&layout->up_bytes, needs.bytes, ALIGNMENT);
    at->births.work = take(&layout->round_work_bytes, needs.work_bytes, ALIGNMENT);
    layout->round_warps = SK_MAX(layout->round_warps, needs.warps);
    layout->has_mates |= needs.has_mates;
    layout->round_slots += (size_t)needs.slots;
    layout->log_bytes += needs.log_bytes;
    layout->value_rows = SK_MAX(layout->value_rows, needs.value_rows);
}

static size_t bytes_of(const sk_layout *layout) {
    return layout->up_bytes + layout->down_bytes + layout->kept_bytes + layout->round_work_bytes +
           layout->round_slots * sizeof(size_t) + 2 * layout->log_bytes;
}

static void place_setup(sk_layout *layout, placing *p, int w) {
    const sk_setup *setup = &p->all.setups[w];
    const sk_plan *plan = setup->plan;
    const size_t samples = (size_t)sk_frames_within(plan->ticks, setup->log_every) * (size_t)plan->slots;
    const size_t scored = setup->measured ? (size_t)plan->creatures : 0;
    sk_device_setup *at = &p->all.placed[w];
    at->plan = shares_plan(p->all.setups, w) ? at[-1].plan : place_plan(layout, &p->all, w, &p->plan);
    if (shares_genomes(p->all.setups, w)) {
        at->networks = at[-1].networks;
        at->network_bytes = at[-1].network_bytes;
        at->first_tiled = at[-1].first_tiled;
        at->cloned_kinds = at[-1].cloned_kinds;
    } else {
        place_networks(layout, p, w);
    }
    if (p->rounds[w].bytes) place_rounds(layout, p, w);
    p->far_bytes += p->plan.brains.floats * sizeof(float);
    if (setup->carried) at->carried = take(&layout->up_bytes, sk_carried_bytes(plan), ALIGNMENT);
    at->words = take(setup->brief ? &layout->kept_bytes : &layout->down_bytes, plan->words * sizeof(uint32_t),
                     WORDS_ALIGNMENT);
    at->frames = take(&layout->down_bytes, samples * sizeof(sk_tick_sample), sizeof(float));
    at->measures = take(&layout->down_bytes, scored * (size_t)plan->measures * sizeof(float), sizeof(float));
    at->deaths = take(&layout->down_bytes, scored, 1);
    layout->worlds = w + 1;
}

sk_layout sk_layout_make(const sk_setup *setups, int count, size_t budget, sk_layout_options options,
                         sk_device_setup *placed) {
    const int threads = options.threads;
    placing p = {.all = {setups, placed, count},
                 .needs = SK_NEW(sk_brain_needs, count),
                 .rounds = SK_NEW(sk_round_needs, count),
                 .options = options,
                 .threads = count >= threads ? 1 : threads};
    sk_parallel_for(count, threads / p.threads, measure_setup, &p);
    sk_layout layout = {.up_bytes = (size_t)count * sizeof *placed,
                        .down_bytes = sizeof(sk_launch_status) + (size_t)count * sizeof(sk_device_status)};
    size_t tiled_bytes = 0;
    while (layout.worlds < count) {
        sk_layout more = layout;
        place_setup(&more, &p, layout.worlds);
        if (layout.worlds && bytes_of(&more) + p.tiled.end + p.far_bytes > budget) break;
        layout = more;
        tiled_bytes = p.tiled.end;
    }
    free(p.needs);
    free(p.rounds);
    free(p.tiled.known);
    layout.tiled = take(&layout.up_bytes, tiled_bytes, WORDS_ALIGNMENT);
    if (layout.full) layout.value_rows += SK_WARP_ROWS + layout.wide_rows;
    return layout;
}

typedef struct {
    batch all;
    char *up;
    const char *device_up;
    int threads;
} packing;

static sk_device_plan *plan_of(const packing *p, int w) {
    return (sk_device_plan *)(p->up + p->all.placed[w].plan);
}

static void pack_plan(void *context, int w) {
    const packing *p = context;
    if (shares_plan(p->all.setups, w)) return;
    const sk_plan *plan = p->all.setups[w].plan;
    sk_device_plan *made = plan_of(p, w);
    const size_t ops = p->all.placed[w].plan + sizeof *made,
                 queries = ops + (size_t)plan->op_count * sizeof(sk_op),
                 ground = queries + (size_t)plan->query_count * sizeof(sk_query);
    made->plan = *plan;
    made->plan.ops = (sk_op *)(p->device_up + ops);
    made->plan.queries = (sk_query *)(p->device_up + queries);
    made->plan.ground = (float *)(p->device_up + ground);
    made->plan.fields = NULL;
    note_searches(made, plan);
    make_meshes(made, &p->all, w);
    sk_brain_plan_make(&made->brains, plan);
    memcpy(p->up + ops, plan->ops, queries - ops);
    if (plan->query_count) memcpy(p->up + queries, plan->queries, ground - queries);
    if (plan->ground) memcpy(p->up + ground, plan->ground, (size_t)plan->ground_words * sizeof(float));
}

static void pack_setup(void *context, int w) {
    const packing *p = context;
    const sk_setup *setup = &p->all.setups[w];
    const sk_device_setup *at = &p->all.placed[w];
    if (!shares_genomes(p->all.setups, w))
        sk_brains_pack(setup, &plan_of(p, w)->brains, p->up + at->networks, p->threads);
    if (at->births.rounds)
        sk_handover_pack(setup, at->births, !w || at[-1].births.kinds != at->births.kinds, p->up,
                         p->device_up);
    if (setup->carried) memcpy(p->up + at->carried, setup->carried, sk_carried_bytes(setup->plan));
}

void sk_layout_pack(const sk_layout *layout, const sk_setup *setups, const sk_device_setup *placed, char *up,
                    const char *device_up, int threads) {
    const int count = layout->worlds;
    packing p = {{setups, memcpy(up, placed, (size_t)count * sizeof *placed), count},
                 up,
                 device_up,
                 count >= threads ? 1 : threads};
    sk_parallel_for(count, layout->plans > 1 ? threads : 1, pack_plan, &p);
    sk_parallel_for(count, threads / p.threads, pack_setup, &p);
    sk_tiled_set tiled = {.end = layout->tiled};
    for (int w = 0; layout->wide_rows && w < count; w++)
        if (!shares_genomes(setups, w))
            sk_tiled_set_add(&tiled, &setups[w], &plan_of(&p, w)->brains,
                             (uint32_t *)(up + placed[w].networks));
    sk_tiled_set_pack(&tiled, up, threads);
    free(tiled.known);
}

typedef struct {
    size_t first_tiled;
    int number;
} ranked_world;

static int by_wide_network(const void *a, const void *b) {
    const ranked_world *x = a, *y = b;
    return x->first_tiled != y->first_tiled ? SK_ORDER(x->first_tiled, y->first_tiled)
                                            : SK_ORDER(x->number, y->number);
}

/* The episodes of one wide network come together, so that a warp reads its weights once for several. */
int sk_layout_bundle(const sk_layout *layout, const sk_device_setup *placed, int size, int *numbers) {
    ranked_world *order = numbers ? SK_NEW(ranked_world, layout->worlds) : NULL;
    int bundles = 0;
    for (int first = 0, end = 0; first < layout->worlds; first = end) {
        while (end < layout->worlds && placed[end].plan == placed[first].plan) end++;
        const int count = end - first;
        bundles += (count + size - 1) / size;
        if (!numbers) continue;
        for (int i = 0; i < count; i++) order[i] = (ranked_world){placed[first + i].first_tiled, first + i};
        if (layout->wide_rows) qsort(order, (size_t)count, sizeof *order, by_wide_network);
        for (int i = 0; i < SK_ROUND_UP(count, size); i++) *numbers++ = i < count ? order[i].number : SK_NONE;
    }
    free(order);
    return bundles;
}
