#include "cuda/brains.h"

#include "brain/layers.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/memory.h"
#include "world/compile.h"

enum { WORTH_THREADS = 20000 };
/* A table entry counts units of 8 bytes in 32 bits, so it reaches no further. */
#define MOST_NETWORK_BYTES ((size_t)UINT32_MAX * 8)

static void check_reach(size_t bytes) {
    if (bytes > MOST_NETWORK_BYTES)
        sk_fatal("one island's networks take more than 32 GB; use more islands, each smaller");
}

void sk_brain_plan_make(sk_brain_plan *brains, const sk_plan *plan) {
    brains->wide_kinds = 0;
    brains->floats = 0;
    for (int k = 0; k < plan->kind_count; k++) {
        const sk_kind_plan *kind = &plan->kinds[k];
        brains->first_floats[k] = brains->floats;
        if (sk_tiling_cost(kind)) {
            brains->wide_kinds |= 1u << k;
            brains->tilings[k] = sk_tiling_of(kind);
        } else {
            brains->floats += (size_t)kind->count * (size_t)kind->layers.weights;
        }
    }
}

static size_t table_bytes(const sk_plan *plan) {
    return SK_ROUND_UP((size_t)plan->creatures * sizeof(uint32_t), 16);
}

static bool is_clone(const sk_genome *const *genomes, int i) {
    return i && genomes[i] == genomes[i - 1];
}

/* The bytes of a genome's network, unless some of its hidden nodes reach no output: it then has fewer. */
static size_t room_for(const sk_kind_plan *kind, const sk_genome *genome) {
    if (kind->layers.count) return sk_layers_room(&kind->layers) + sk_tail_bytes(kind);
    int terms = 0;
    for (const sk_gene *gene = genome->genes; gene < genome->genes + genome->link_count; gene++)
        terms += gene->enabled & !kind->silent[SK_MIN(gene->from, genome->inputs)];
    return sk_network_bytes_for(terms, genome->hidden + genome->outputs) + sk_tail_bytes(kind);
}

static void compile(const sk_plan *plan, const sk_kind_plan *kind, const sk_genome *genome,
                    sk_network *network) {
    sk_walk walk;
    if (kind->layers.count)
        memcpy(network, sk_genome_network(genome), sk_layers_room(&kind->layers));
    else
        sk_compile_links(kind, genome, network, &walk);
    sk_compile_tail(plan, kind, genome, network);
}

sk_brain_needs sk_brains_measure(const sk_setup *setup, const sk_brain_plan *brains, int threads) {
    sk_brain_needs needs = {.bytes = table_bytes(setup->plan)};
    for (int k = 0; k < setup->plan->kind_count; k++) {
        const sk_kind_plan *kind = &setup->plan->kinds[k];
        const sk_genome *const *genomes = setup->genomes + kind->first_creature;
        const bool is_wide = brains->wide_kinds >> k & 1;
        const int count = is_wide ? 0 : sk_setup_members(setup, k);
        int hidden = is_wide ? brains->tilings[k].first_output - kind->inputs - 1 : kind->layers.hidden,
            clones = 0;
        size_t bytes = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : bytes, clones) reduction(max : hidden) if (count > WORTH_THREADS)
        for (int i = 0; i < count; i++) {
            clones += is_clone(genomes, i);
            if (!genomes[i] || is_clone(genomes, i)) continue;
            bytes += room_for(kind, genomes[i]);
            hidden = SK_MAX(hidden, genomes[i]->hidden);
        }
        needs.bytes += bytes;
        needs.value_rows = SK_MAX(needs.value_rows, sk_plan_values(kind, hidden));
        needs.cloned_kinds |= (unsigned)(clones && clones == kind->count - 1 && !kind->learns) << k;
    }
    check_reach(needs.bytes);
    return needs;
}

void sk_brains_pack(const sk_setup *setup, const sk_brain_plan *brains, char *table, int threads) {
    size_t used = table_bytes(setup->plan);
    memset(table, 0, used);
    for (int k = 0; k < setup->plan->kind_count; k++) {
        const sk_kind_plan *kind = &setup->plan->kinds[k];
        const int first = kind->first_creature;
        const int count = brains->wide_kinds >> k & 1 ? 0 : sk_setup_members(setup, k);
        const sk_genome *const *genomes = setup->genomes + first;
        uint32_t *places = (uint32_t *)table + first;
#pragma omp parallel for num_threads(threads) if (count > WORTH_THREADS)
        for (int i = 0; i < count; i++) places[i] = genomes[i] ? (uint32_t)room_for(kind, genomes[i]) : 0;
        for (int i = 0; i < count; i++) {
            const size_t bytes = is_clone(genomes, i) ? 0 : places[i];
            places[i] = is_clone(genomes, i) ? places[i - 1] : bytes ? (uint32_t)(used / 8) : 0;
            used += bytes;
        }
#pragma omp parallel for num_threads(threads) if (count > WORTH_THREADS)
        for (int i = 0; i < count; i++)
            if (genomes[i] && !is_clone(genomes, i))
                compile(setup->plan, kind, genomes[i], (sk_network *)(table + (size_t)places[i] * 8));
    }
}

/* The genome's entry in the hash table, or the empty entry where it belongs. */
static sk_tiled_network *find(const sk_tiled_set *set, const sk_genome *genome) {
    size_t at = sk_hash(0, (uintptr_t)genome) % set->capacity;
    while (set->known[at].genome && set->known[at].genome != genome) at = (at + 1) % set->capacity;
    return &set->known[at];
}

static void make_room(sk_tiled_set *set, size_t more) {
    const sk_tiled_set old = *set;
    if (2 * (old.count + more) < old.capacity) return;
    set->capacity = 4 * (old.count + more) + 1;
    set->known = SK_NEW(sk_tiled_network, set->capacity);
    for (size_t at = 0; at < old.capacity; at++)
        if (old.known[at].genome) *find(set, old.known[at].genome) = old.known[at];
    free(old.known);
}

size_t sk_tiled_set_add(sk_tiled_set *set, const sk_setup *setup, const sk_brain_plan *brains,
                        uint32_t *table) {
    size_t first_place = SIZE_MAX;
    for (int k = 0; brains->wide_kinds >> k; k++) {
        const sk_kind_plan *kind = &setup->plan->kinds[k];
        const int count = brains->wide_kinds >> k & 1 ? sk_setup_members(setup, k) : 0;
        make_room(set, (size_t)count);
        for (int creature = kind->first_creature; creature < kind->first_creature + count; creature++) {
            if (!setup->genomes[creature]) continue;
            sk_tiled_network *entry = find(set, setup->genomes[creature]);
            if (!entry->genome) {
                *entry = (sk_tiled_network){setup->genomes[creature], setup->plan, kind, &brains->tilings[k],
                                            set->end};
                set->end += sk_tiled_bytes(kind, entry->tiling);
                set->count++;
            }
            if (table) table[creature] = (uint32_t)(entry->place / 16);
            if (first_place == SIZE_MAX) first_place = entry->place;
        }
    }
    return first_place;
}

void sk_tiled_set_pack(const sk_tiled_set *set, char *up, int threads) {
    check_reach(set->end / 2);
#pragma omp parallel for num_threads(threads) if (set->count > (size_t)threads)
    for (size_t at = 0; at < set->capacity; at++) {
        const sk_tiled_network *one = &set->known[at];
        if (one->genome)
            sk_tile(one->plan, one->kind, one->tiling, one->genome, (sk_network *)(up + one->place));
    }
}
