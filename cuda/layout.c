#include "cuda/layout.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "world/births.h"
#include "world/measures.h"
#include "world/parts/numbers.h"

enum { ALIGNMENT = 16, WORDS_ALIGNMENT = 128, MOST_CELLS_ACROSS = 1 << 14, WORTH_THREADS = 20000 };
#define PER_CELL 2.0
/* As far as a network's place reaches. */
#define MOST_NETWORK_BYTES ((size_t)UINT32_MAX * 8)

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

/* Creatures always have cells, since they decide in the order of those. */
static bool has_cells(const sk_plan *plan, int target) {
    return (target < plan->kind_count && plan->kinds[target].thinks) || is_searched(plan, target);
}

static void make_meshes(sk_device_plan *made, const sk_plan *plan) {
    made->segments = made->entries = 0;
    for (int target = 0; target < SK_MOST_TARGETS; target++) {
        sk_mesh mesh = {.first_cell = made->segments * SK_SEGMENT, .first_entry = made->entries};
        if (has_cells(plan, target)) {
            const int count = plan->kinds[target % SK_CORPSES].count;
            const double cells = SK_MAX(count / PER_CELL, 1),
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

static void add_masks(sk_device_plan *made, const sk_plan *plan, bool of_creatures, sk_mask_word *words) {
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_kind_plan *kind = &plan->kinds[k];
        const int groups =
            is_searched(plan, k) || is_searched(plan, SK_CORPSES + k) ? (kind->count + 63) / 64 : 0;
        if (kind->acts != of_creatures) continue;
        for (int at = 0; words && at < kind->count; at += 32)
            words[made->words + at / 32] = (sk_mask_word){kind->first + at, kind->first + kind->count,
                                                          groups ? 2 * made->groups + at / 32 : SK_NONE, k};
        made->words += (kind->count + 31) / 32;
        made->groups += groups;
        made->masks[k] = (sk_mask_range){kind->first, kind->first + 64 * groups, made->groups, kind->count};
    }
}

/* words: (made->words), or NULL. */
static void make_masks(sk_device_plan *made, const sk_plan *plan, sk_mask_word *words) {
    made->groups = made->words = 0;
    add_masks(made, plan, true, words);
    made->creature_words = made->words;
    add_masks(made, plan, false, words);
}

static void note_searches(sk_device_plan *made, const sk_plan *plan) {
    const sk_space *space = &plan->space;
    made->scales =
        (sk_scales){(float)(1.0001 * 0x1p24 / space->width), (float)(1.0001 * 0x1p24 / space->height),
                    space->walls, (float)(space->width * space->height / SK_PI)};
    made->only_the_living_act = plan->remains_row == SK_NONE;
    made->looking_kinds = made->seeking_kinds = made->touching_kinds = 0;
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

static bool shares_plan(const sk_match *matches, int w) {
    return w && matches[w].plan->identity == matches[w - 1].plan->identity;
}

static bool shares_networks(const sk_match *matches, int w) {
    return shares_plan(matches, w) && matches[w].networks == matches[w - 1].networks;
}

static size_t table_bytes(const sk_plan *plan) {
    return SK_ROUND_UP((size_t)plan->creatures * sizeof(uint32_t), ALIGNMENT);
}

typedef struct {
    size_t bytes;
    int value_rows;
} brains;

static brains measure_brains(const sk_match *match, int threads) {
    size_t bytes = table_bytes(match->plan);
    int rows = 0;
    for (const sk_kind_plan *kind = match->plan->kinds; kind < match->plan->kinds + match->plan->kind_count;
         kind++) {
        const sk_network *const *networks = match->networks + kind->first_creature;
        const int count = kind->thinks ? kind->count : 0;
        int hidden = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : bytes) reduction(max : hidden) if (count > WORTH_THREADS)
        for (int i = 0; i < count; i++) {
            if (!networks[i]) continue;
            bytes += (size_t)networks[i]->bytes;
            hidden = SK_MAX(hidden, networks[i]->hidden);
        }
        rows = SK_MAX(rows, sk_plan_values(kind, hidden));
    }
    if (bytes > MOST_NETWORK_BYTES)
        sk_fatal("one island's networks take more than 32 GB; use more islands, each smaller");
    return (brains){bytes, rows};
}

static size_t place_plan(sk_layout *layout, const sk_plan *plan) {
    sk_device_plan made;
    make_meshes(&made, plan);
    make_masks(&made, plan, NULL);
    for (int q = 0; q < plan->query_count; q++)
        layout->largest_target =
            SK_MAX(layout->largest_target, plan->kinds[plan->queries[q].target % SK_CORPSES].count);
    for (int q = 0; q < plan->query_count; q++) layout->full |= plan->queries[q].target >= SK_CORPSES;
    layout->groups = SK_MAX(layout->groups, made.groups);
    for (int k = 0; k < plan->kind_count; k++) layout->full |= plan->kinds[k].layers.count > 0;
    int ruled = 0; /* operations of parts that are not lean. Those that say where a measure is run no rule */
    for (int op = 0; op < plan->op_count; op++) ruled += !sk_part_is_lean(plan->ops[op].part);
    for (int k = 0; k < plan->kind_count; k++)
        ruled -= sk_measure_count(&plan->kinds[k]) - SK_STANDARD_MEASURES;
    layout->full |= ruled > 0;
    layout->slots = SK_MAX(layout->slots, plan->slots);
    int actors = 0;
    for (int k = 0; k < plan->kind_count; k++) actors += plan->kinds[k].acts ? plan->kinds[k].count : 0;
    layout->creatures = SK_MAX(layout->creatures, actors);
    layout->segments = SK_MAX(layout->segments, made.segments);
    layout->entries = SK_MAX(layout->entries, made.entries);
    layout->state_words = SK_MAX(layout->state_words, (size_t)plan->slots * (size_t)plan->rows);
    layout->words = SK_MAX(layout->words, plan->words);
    layout->scratch_words = SK_MAX(layout->scratch_words, (size_t)plan->slots * (size_t)plan->scratch_rows);
    return take(&layout->up_bytes,
                sizeof made + (size_t)made.words * sizeof(sk_mask_word) +
                    (size_t)plan->op_count * sizeof(sk_op) + (size_t)plan->query_count * sizeof(sk_query),
                ALIGNMENT);
}

static void place_match(sk_layout *layout, const sk_match *matches, int w, brains own,
                        sk_device_match *placed) {
    const sk_match *match = &matches[w];
    const sk_plan *plan = match->plan;
    const size_t samples = (size_t)sk_frames_within(plan->ticks, match->log_every) * (size_t)plan->slots;
    const size_t scored = match->measured ? (size_t)plan->creatures : 0;
    sk_device_match *at = &placed[w];
    *at = (sk_device_match){.keys = match->keys,
                            .log_every = match->log_every,
                            .measured = match->measured,
                            .birth_interval = match->births ? match->births->interval : 0,
                            .brief = match->brief};
    at->plan = shares_plan(matches, w) ? at[-1].plan : place_plan(layout, plan);
    at->networks =
        shares_networks(matches, w) ? at[-1].networks : take(&layout->up_bytes, own.bytes, ALIGNMENT);
    bool are_read = false;
    for (int k = 0; k < plan->kind_count; k++) are_read |= plan->kinds[k].thinks && !plan->kinds[k].learns;
    at->network_bytes = shares_networks(matches, w) ? at[-1].network_bytes : are_read ? own.bytes : 0;
    layout->network_bytes = SK_MAX(layout->network_bytes, at->network_bytes);
    if (match->carried) at->carried = take(&layout->up_bytes, sk_carried_bytes(plan), ALIGNMENT);
    at->words = take(match->brief ? &layout->kept_bytes : &layout->down_bytes, plan->words * sizeof(uint32_t),
                     WORDS_ALIGNMENT);
    at->frames = take(&layout->down_bytes, samples * sizeof(sk_tick_sample), sizeof(float));
    at->measures = take(&layout->down_bytes, scored * (size_t)plan->measures * sizeof(float), sizeof(float));
    at->deaths = take(&layout->down_bytes, scored, 1);
    layout->value_rows = SK_MAX(layout->value_rows, own.value_rows);
    layout->worlds = w + 1;
}

typedef struct {
    const sk_match *matches;
    brains *own;
    int threads;
} measuring;

static void measure_match(void *context, int w) {
    const measuring *m = context;
    if (!shares_networks(m->matches, w)) m->own[w] = measure_brains(&m->matches[w], m->threads);
}

sk_layout sk_layout_make(const sk_match *matches, int count, size_t budget, sk_device_match *placed,
                         int threads) {
    brains *own = SK_NEW(brains, count);
    const int within = count >= threads ? 1 : threads;
    sk_parallel_for(count, threads / within, measure_match, &(measuring){matches, own, within});
    sk_layout layout = {.up_bytes = (size_t)count * sizeof *placed,
                        .down_bytes = sizeof(sk_launch_status) + (size_t)count * sizeof(sk_device_status)};
    while (layout.worlds < count) {
        sk_layout more = layout;
        place_match(&more, matches, layout.worlds, own[layout.worlds], placed);
        if (layout.worlds && more.up_bytes + more.down_bytes + more.kept_bytes > budget) break;
        layout = more;
    }
    free(own);
    if (layout.full) layout.value_rows += SK_WARP_ROWS;
    return layout;
}

static void pack_plan(const sk_plan *plan, char *up, size_t place, const char *device_up) {
    sk_device_plan *made = (sk_device_plan *)(up + place);
    make_masks(made, plan, (sk_mask_word *)(made + 1));
    note_searches(made, plan);
    const size_t ops = place + sizeof *made + (size_t)made->words * sizeof(sk_mask_word),
                 queries = ops + (size_t)plan->op_count * sizeof(sk_op);
    made->plan = *plan;
    made->plan.ops = (sk_op *)(device_up + ops);
    made->plan.queries = (sk_query *)(device_up + queries);
    made->plan.fields = NULL;
    make_meshes(made, plan);
    memcpy(up + ops, plan->ops, queries - ops);
    if (plan->query_count) memcpy(up + queries, plan->queries, (size_t)plan->query_count * sizeof(sk_query));
}

static void pack_networks(const sk_match *match, char *up, size_t place, int threads) {
    const int count = match->plan->creatures;
    uint32_t *table = (uint32_t *)(up + place);
    size_t used = table_bytes(match->plan);
#pragma omp parallel for num_threads(threads) if (count > WORTH_THREADS)
    for (int i = 0; i < count; i++) table[i] = match->networks[i] ? (uint32_t)match->networks[i]->bytes : 0;
    for (int i = 0; i < count; i++)
        if (table[i]) table[i] = (uint32_t)(take(&used, table[i], 1) / 8);
#pragma omp parallel for num_threads(threads) if (count > WORTH_THREADS)
    for (int i = 0; i < count; i++)
        if (table[i])
            memcpy(up + place + (size_t)table[i] * 8, match->networks[i], (size_t)match->networks[i]->bytes);
}

typedef struct {
    const sk_match *matches;
    const sk_device_match *placed;
    char *up;
    const char *device_up;
    int threads;
} packing;

static void pack_match(void *context, int w) {
    const packing *p = context;
    const sk_match *match = &p->matches[w];
    const sk_device_match *at = &p->placed[w];
    if (!shares_plan(p->matches, w)) pack_plan(match->plan, p->up, at->plan, p->device_up);
    if (!shares_networks(p->matches, w)) pack_networks(match, p->up, at->networks, p->threads);
    if (match->carried) memcpy(p->up + at->carried, match->carried, sk_carried_bytes(match->plan));
}

void sk_layout_pack(const sk_layout *layout, const sk_match *matches, const sk_device_match *placed, char *up,
                    const char *device_up, int threads) {
    const int count = layout->worlds, within = count >= threads ? 1 : threads;
    memcpy(up, placed, (size_t)count * sizeof *placed);
    sk_parallel_for(count, threads / within, pack_match, &(packing){matches, placed, up, device_up, within});
}
