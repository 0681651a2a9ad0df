#include "cpu/group.h"

#include "cpu/brains.h"

#include <stdlib.h>

/* These only steer speed. Each was set by measurement. */
enum {
    ENOUGH_LANES = SK_MOST_GROUPED, /* of the smallest kind that thinks: more would save nothing */
    CACHE_BYTES = 384 << 10,        /* that a group may work on in a tick */
    NEAT_BYTES = 200                /* of a lane in a bundle */
};

void sk_group_set(sk_group *group, sk_world *const *worlds, int count) {
    group->plan = worlds[0]->setup.plan;
    group->count = group->running = count;
    for (group->slot_bits = 0; group->plan->slots >> group->slot_bits;) group->slot_bits++;
    for (int w = 0; w < count; w++) {
        group->worlds[w] = worlds[w];
        group->retired[w] = false;
    }
}

int sk_group_alive(const sk_group *group, int k) {
    int alive = 0;
    for (int w = 0; w < group->count; w++)
        alive += group->retired[w] ? 0 : group->worlds[w]->status.count[k][SK_ALIVE];
    return alive;
}

static bool may_join(const sk_world *a, const sk_world *b) {
    return a->setup.plan->identity == b->setup.plan->identity && a->status.tick == b->status.tick &&
           a->setup.log_every == b->setup.log_every && !a->setup.births && !b->setup.births &&
           !a->setup.controls && !b->setup.controls;
}

/* The genome that a world has most to gain from sharing with its neighbours in a group, or NULL. */
static const sk_genome *costliest_genome(const sk_world *world) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind_plan *costliest = NULL;
    for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
        if (sk_brains_gain_by_sharing(kind) &&
            (!costliest || kind->layers.weights > costliest->layers.weights))
            costliest = kind;
    return costliest ? world->setup.genomes[costliest->first_creature] : NULL;
}

static int by_genome(const void *first, const void *second) {
    const sk_world *a = *(sk_world *const *)first, *b = *(sk_world *const *)second;
    const int order = SK_ORDER((uintptr_t)costliest_genome(a), (uintptr_t)costliest_genome(b));
    return order ? order : SK_ORDER(a, b);
}

/* The bytes of a kind's brains in one of some worlds, on average. A genome counts once for a run of
 * neighbours that share it. */
static double brain_bytes(sk_world *const *worlds, int count, const sk_kind_plan *kind) {
    if (!kind->thinks) return 0;
    const double each = kind->layers.count ? (double)kind->layers.weights * sizeof(float) : NEAT_BYTES;
    if (!sk_brains_gain_by_sharing(kind)) return each * kind->count;
    const int sampled = SK_MIN(count, SK_MOST_GROUPED);
    const sk_genome *last = NULL;
    double runs = 0;
    for (int w = 0; w < sampled; w++)
        for (int i = kind->first_creature; i < kind->first_creature + kind->count; i++) {
            runs += worlds[w]->setup.genomes[i] != last;
            last = worlds[w]->setup.genomes[i];
        }
    return each * runs / sampled;
}

/* How many of these worlds should be played together. */
static int best_size(sk_world *const *worlds, int count) {
    const sk_plan *plan = worlds[0]->setup.plan;
    double bytes =
        ((double)plan->slots * (plan->rows + plan->scratch_rows) + plan->map_words) * sizeof(uint32_t);
    int fewest = ENOUGH_LANES;
    for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
        if (kind->thinks) fewest = SK_MIN(fewest, kind->count);
    if (count == 1 || fewest == ENOUGH_LANES) return 1;
    for (int k = 0; k < plan->kind_count; k++) bytes += brain_bytes(worlds, count, &plan->kinds[k]);
    const int wanted = (ENOUGH_LANES + fewest - 1) / fewest;
    return bytes * wanted <= CACHE_BYTES ? wanted : SK_MAX((int)(CACHE_BYTES / bytes), 1);
}

/* Cuts the worlds from `first` to `end`, which may all join, into even groups, and as many for each thread.
 * Large groups are cut at whole vectors of worlds. */
static void divide(sk_grouping *grouping, int first, int end, int width, int threads) {
    sk_world **worlds = grouping->worlds + first;
    const int count = end - first;
    if (costliest_genome(*worlds)) qsort(worlds, (size_t)count, sizeof(sk_world *), by_genome);
    const int size = best_size(worlds, count), unit = SK_MIN(size, count / threads) >= width ? width : 1;
    const int units = (count + unit - 1) / unit, fewest = (units + size / unit - 1) / (size / unit);
    const int groups = SK_MIN(SK_ROUND_UP(fewest, threads), units);
    for (int64_t g = 1; g <= groups; g++)
        grouping->starts[++grouping->count] = first + SK_MIN((int)(units * g / groups) * unit, count);
}

void sk_grouping_make(sk_grouping *grouping, sk_world *worlds, int count, int width, int threads) {
    sk_world **listed = grouping->worlds =
        sk_buffer_reuse(&grouping->memory, (size_t)(count + 1) * (sizeof(sk_world *) + sizeof(int)));
    grouping->starts = (int *)(listed + count);
    grouping->count = grouping->starts[0] = 0;
    int left = 0;
    for (sk_world *world = worlds; world < worlds + count; world++)
        if (!world->status.over || world->setup.controls) listed[left++] = world;
    for (int first = 0, end; first < left; first = end) {
        for (end = first + 1; end < left && may_join(listed[first], listed[end]);) end++;
        divide(grouping, first, end, width, (int)(((int64_t)threads * (end - first) + left - 1) / left));
    }
}
