/* A round of births in every world that is due one, as three kernels between two launches of play. The first
 * marks the parents and the free slots. The second counts those, and logs the round with room for its
 * children. In the third a warp makes each child. Where some need mates, one more comes after the first. */
#include "evolve/population.h" /* before warp.cuh, which makes later rules device-only */

#include "cuda/pairs.cuh"
#include "cuda/weights.cuh"

#include "cuda/rounds.h"
#include "optimiser/spawning.h"
#include "world/delivery.h"
#include "world/measures.h"

/* One kind in one world. */
struct brood {
    char *up;
    sk_device_setup *setup;
    sk_device_rounds *rounds;
    sk_world_status *status;
    const sk_plan *plan;
    const sk_brain_plan *brains;
    sk_state all;
    /* The rest is the kind's. */
    int k;
    const sk_kind_plan *kind;
    const sk_device_kind *rules;
    sk_device_brood *own;
    sk_state state;
    sk_holder *holders;
    sk_slot_marks *marks;
    double *fitness;
    sk_suitors grid; /* its suitors lie by slot */
    int *mates;
    bool spawns, pairs;
};

SK_DEVICE sk_launch_status *launch_of(const sk_job &job) {
    return (sk_launch_status *)job.down;
}

SK_DEVICE bool is_due(const sk_job &job, int w) {
    const sk_device_setup *setup = (const sk_device_setup *)job.up + w;
    const sk_world_status *status = &sk_device_statuses(job.down)[w].status;
    return setup->birth_interval && !status->over &&
           status->tick - ((const sk_device_rounds *)(job.up + setup->births.rounds))->last_tick ==
               setup->birth_interval;
}

SK_DEVICE brood brood_of(const sk_job &job, int w, int k) {
    brood b;
    b.up = (char *)job.up;
    b.setup = (sk_device_setup *)b.up + w;
    b.rounds = (sk_device_rounds *)(b.up + b.setup->births.rounds);
    b.status = &sk_device_statuses(job.down)[w].status;
    const sk_device_plan *plan = (const sk_device_plan *)(b.up + b.setup->plan);
    b.plan = &plan->plan;
    b.brains = &plan->brains;
    b.all = sk_state_over((uint32_t *)(job.down + b.setup->words), (size_t)b.plan->slots);
    b.k = k;
    b.kind = &b.plan->kinds[k];
    b.rules = (const sk_device_kind *)(b.up + b.setup->births.kinds) + k;
    b.own = &b.rounds->broods[k];
    b.state = sk_state_from(b.all, b.kind->first);
    b.holders = (sk_holder *)(b.up + b.own->holders);
    char *work = b.up + job.round_work + b.setup->births.work;
    b.marks = (sk_slot_marks *)(work + b.own->marks);
    b.fitness = (double *)(work + b.own->fitness);
    b.spawns = b.rules->settings.breeding_flags & SK_SPAWNS;
    b.grid = b.own->grid;
    b.grid.space = &b.plan->space;
    b.grid.firsts = (int *)(work + b.own->firsts);
    b.grid.suitors = (sk_suitor *)(work + b.own->suitors);
    b.mates = (int *)(work + b.own->mates);
    b.pairs = b.grid.cols;
    return b;
}

SK_DEVICE sk_genome *genome_in(const brood &b, int slot) {
    return (sk_genome *)(b.up + b.holders[slot].genome);
}

SK_DEVICE sk_breeding breeding_of(const brood &b) {
    sk_breeding breeding = b.own->breeding;
    breeding.tick = b.status->tick;
    return breeding;
}

SK_DEVICE int words_for(int slots) {
    return (int)(((unsigned)slots + SK_WARP - 1) / SK_WARP);
}

SK_DEVICE double fitness_in(const brood &b, int slot) {
    const sk_genome *genome = genome_in(b, slot);
    float measures[SK_MOST_MEASURES];
    sk_measures_of(b.plan, b.kind, b.state, slot, measures);
    return sk_fitness_of(&b.rules->settings, measures,
                         sk_fitness_of_foods(&b.rules->settings, &b.rules->foods,
                                             (const int *)b.state.x + slot, b.plan->slots),
                         {sk_genome_nodes(genome), b.holders[slot].links, genome->heritage});
}

/* Each world has `round_warps` warps. If it is due a round, they share out the words of its held slots. */
template <class Step> SK_DEVICE void for_each_word(const sk_job &job, Step step) {
    const unsigned number = blockIdx.x * (blockDim.x / SK_WARP) + threadIdx.x / SK_WARP;
    const int warps = job.layout.round_warps, w = (int)(number / (unsigned)warps),
              rank = (int)number - w * warps;
    if (w >= job.layout.worlds || !is_due(job, w)) return;
    const brood world = brood_of(job, w, 0);
    for (int k = 0; k < world.plan->kind_count; k++) {
        const int words = world.rounds->broods[k].holders ? words_for(world.setup->held[k]) : 0;
        for (int word = rank; word < words; word += warps) step(brood_of(job, w, k), word);
    }
}

SK_DEVICE void mark_word(const brood &b, int word) {
    const int k = b.k, slot = word * SK_WARP + sk_lane();
    const bool is_held = slot < b.setup->held[k],
               is_parent = is_held &&
                           (b.spawns ? sk_is_ready_to_spawn(
                                           b.state, slot, sk_body_of(b.plan, b.kind, b.state, slot, SK_DRAIN),
                                           b.own->least_energy) &&
                                           sk_is_willing(&b.rules->settings, &genome_in(b, slot)->heritage,
                                                         sk_energy_of(b.plan, b.kind, b.state, slot))
                                     : sk_is_alive(b.state, slot));
    if (is_parent && !b.spawns && b.status->count[k][SK_ALIVE] + b.own->kept_free < b.kind->count)
        b.fitness[slot] = fitness_in(b, slot);
    if (is_parent && b.pairs) {
        sk_suitor one = sk_suitor_of(&b.rules->settings, b.state, slot, genome_in(b, slot));
        one.next = atomicExch(sk_suitors_list_of(&b.grid, &one), slot + 1);
        b.grid.suitors[slot] = one;
    }
    const uint32_t parents = sk_lanes_where(is_parent),
                   free = sk_lanes_where(is_held && sk_target_of(b.plan, k, b.state, slot) == SK_NONE);
    if (!sk_lane()) b.marks[word] = {{parents, free}, {}};
}

static __global__ void mark_slots(const sk_job job) {
    if (!blockIdx.x && !threadIdx.x) launch_of(job)->children = 0;
    for_each_word(job, [](const brood &b, int word) { mark_word(b, word); });
}

SK_DEVICE int choose_mate(const brood &b, int slot) {
    const sk_suitor *mate = sk_suitors_choose(&b.grid, b.grid.suitors[slot]);
    return b.mates[slot] = mate ? mate->slot : SK_NONE;
}

/* Each suitor chooses as if all were single, and stays marked only if it finds a mate. */
static __global__ void choose_mates(const sk_job job) {
    for_each_word(job, [](const brood &b, int word) {
        if (!b.pairs) return;
        uint32_t *marked = &b.marks[word].bits[SK_PARENTS];
        const uint32_t finders =
            sk_lanes_where(*marked >> sk_lane() & 1 && choose_mate(b, word * SK_WARP + sk_lane()) != SK_NONE);
        if (!sk_lane()) *marked = finders;
    });
}

/* Each lane has a word of marks, and the lanes take turns. A suitor whose choice has been taken chooses
 * again. Returns the marks of the suitors that have taken a mate. */
SK_DEVICE uint32_t settle_couples(const brood &b, int word, uint32_t marked) {
    for (uint32_t waiting = sk_lanes_where(marked); waiting; waiting &= waiting - 1, __syncwarp())
        for (uint32_t bits = sk_lane() == __ffs(waiting) - 1 ? marked : 0; bits; bits &= bits - 1) {
            const int bit = __ffs(bits) - 1, slot = word * SK_WARP + bit;
            int mate = b.grid.suitors[slot].slot == SK_NONE ? SK_NONE : b.mates[slot];
            if (mate != SK_NONE && b.grid.suitors[mate].slot == SK_NONE) mate = choose_mate(b, slot);
            if (mate == SK_NONE)
                marked ^= 1u << bit;
            else
                b.grid.suitors[mate].slot = SK_NONE;
        }
    return marked;
}

/* Sums the marks. Returns how many children the kind has in this round. */
SK_DEVICE int count_children(const brood &b) {
    const int held = b.setup->held[b.k];
    int totals[2] = {};
    for (int word = sk_lane(); word - sk_lane() < words_for(held); word += SK_WARP) {
        sk_slot_marks marks = word < words_for(held) ? b.marks[word] : sk_slot_marks{};
        if (b.pairs) marks.bits[SK_PARENTS] = settle_couples(b, word, marks.bits[SK_PARENTS]);
#pragma unroll
        for (int sort = 0; sort < 2; sort++) {
            const int through = sk_sum_up_to_lane(__popc(marks.bits[sort]));
            marks.before[sort] = totals[sort] + through - __popc(marks.bits[sort]);
            totals[sort] += sk_from_lane(through, SK_WARP - 1);
        }
        if (word < words_for(held)) b.marks[word] = marks;
    }
    if (!sk_lane()) b.own->held = held, b.own->parents = totals[SK_PARENTS], b.own->free = totals[SK_FREE];
    __syncwarp();
    const int room = max(totals[SK_FREE] + b.kind->count - held - b.own->kept_free, 0);
    return b.spawns || !totals[SK_PARENTS] ? min(room, totals[SK_PARENTS]) : room;
}

/* Gives `count` children their parents, by lot. Each lane tries one parent, and only a winner changes the
 * odds. */
SK_DEVICE void draw_lots(const brood &b, char *children, int child_bytes, int count) {
    const sk_breeding breeding = breeding_of(b);
    sk_rng lots = sk_child_rng(&breeding, SK_NONE);
    for (int parent = sk_lane(), room = count; room; parent += SK_WARP) {
        const int left = b.own->parents - parent;
        lots.at = (uint32_t)parent;
        const uint32_t word = sk_rng_word(&lots);
        for (uint32_t untried = SK_ALL_LANES, winners;
             room && (winners = untried & sk_lanes_where(left > 0 && sk_wins_lot(word, room, left)));
             room--) {
            const int winner = __ffs(winners) - 1;
            untried = ~1u << winner;
            if (sk_lane() == winner)
                ((sk_logged_child *)(children + (size_t)(count - room) * child_bytes))->parent_number =
                    parent;
        }
    }
}

/* Runs with a warp for each world, whose lane k keeps the counts of kind k. A round that does not fit is left
 * to the host. */
static __global__ void log_rounds(const sk_job job) {
    const int w = (int)blockIdx.x, lane = sk_lane();
    if (!is_due(job, w)) return;
    const brood world = brood_of(job, w, 0);
    sk_launch_status *launch = launch_of(job);
    int children = 0, child_bytes = 0;
    unsigned long long bytes = sizeof(sk_logged_round);
    bool fits = true;
    for (int k = 0; k < world.plan->kind_count; k++) {
        if (!world.rounds->broods[k].holders) continue;
        const brood b = brood_of(job, w, k);
        const int count = count_children(b), each = sk_child_bytes(b.plan, b.brains, k, &b.rules->settings,
                                                                   b.own->most_links, b.own->most_hidden);
        if (lane == k) children = count, child_bytes = each;
        bytes += (unsigned long long)count * each;
        fits &= !count || b.own->most_hidden < b.own->hidden_limit;
    }
    const size_t first = sk_from_lane(fits && !lane ? atomicAdd(&launch->wanted_bytes, bytes) : 0, 0);
    if (!fits || first + bytes > job.log_room) {
        if (!lane) launch->halted = 1;
        return;
    }
    sk_logged_round *round = (sk_logged_round *)(world.up + job.log + first);
    if (lane < SK_MOST_KINDS)
        round->alive[lane] = world.status->count[lane][SK_ALIVE], round->children[lane] = children,
        round->child_bytes[lane] = child_bytes;
    if (!lane) {
        round->world = w, round->tick = world.rounds->last_tick = world.status->tick;
        atomicMax(&launch->logged_bytes, first + bytes);
    }
    char *at = (char *)(round + 1);
    for (int k = 0; k < world.plan->kind_count; k++) {
        const int count = sk_from_lane(children, k), each = sk_from_lane(child_bytes, k);
        if (!count) continue;
        const brood b = brood_of(job, w, k);
        size_t *queue =
            (size_t *)(b.up + job.children) + sk_from_lane(lane ? 0 : atomicAdd(&launch->children, count), 0);
        if (!lane)
            b.own->first_id = b.rounds->next_id,
            b.rounds->next_id += (int64_t)count * b.own->breeding.id_step;
        for (int i = lane; i < count; i += SK_WARP) {
            *(sk_logged_child *)(at + (size_t)i * each) = {w, i, i, {k}};
            queue[i] = (size_t)(at - b.up) + (size_t)i * each;
        }
        __syncwarp();
        if (b.spawns && count < b.own->parents) draw_lots(b, at, each, count);
        at += (size_t)count * each;
    }
}

/* The held slot that has the n-th mark of a sort. */
SK_DEVICE int nth_marked(const brood &b, int sort, int n) {
    int word = 0;
    for (int count = words_for(b.own->held); count > 1; count -= count / 2)
        if (b.marks[word + count / 2].before[sort] <= n) word += count / 2;
    return word * SK_WARP + (int)__fns(b.marks[word].bits[sort], 0, n - b.marks[word].before[sort] + 1);
}

/* The creatures that were alive as the round began: all of them, or one species. */
struct pool {
    bool is_all;
    int species;
};

#define EACH_IN_POOL(slot, b, of)                                                    \
    for (int slot = sk_lane(); slot < (b).own->held; slot += SK_WARP)                \
        if ((b).marks[(unsigned)slot / SK_WARP].bits[SK_PARENTS] >> sk_lane() & 1 && \
            ((of).is_all || (b).holders[slot].species == (of).species))

/* A place in the order of sk_population_order. */
struct standing {
    uint64_t key, id;
    int slot;

    __device__ bool operator<(const standing &other) const {
        return key != other.key ? key < other.key : id != other.id ? id < other.id : slot < other.slot;
    }
};

SK_DEVICE standing standing_of(const brood &b, int slot) {
    return {sk_fitness_key(b.fitness[slot]), (uint64_t)b.holders[slot].id, slot};
}

/* The slot with this rank, by Hoare's selection. Each pivot is the candidate whose slot hashes highest. */
SK_DEVICE int nth_best(const brood &b, pool of, int n) {
    standing above = {0, 0, SK_NONE}, below = {UINT64_MAX, UINT64_MAX, INT32_MAX};
    for (;;) {
        uint64_t pick = 0;
        EACH_IN_POOL(slot, b, of) {
            const standing one = standing_of(b, slot);
            if (above < one && one < below)
                pick = SK_MAX(pick, (uint64_t)(slot * 0x9e3779b9u) << 32 | (unsigned)slot);
        }
        for (int step = SK_WARP / 2; step; step /= 2) {
            const uint64_t other = __shfl_xor_sync(SK_ALL_LANES, pick, step);
            pick = SK_MAX(pick, other);
        }
        const standing pivot = standing_of(b, (int)(uint32_t)pick);
        int better = 0;
        EACH_IN_POOL(slot, b, of) better += standing_of(b, slot) < pivot;
        better = sk_sum_of_lanes(better);
        if (better == n) return pivot.slot;
        if (better < n)
            above = pivot;
        else
            below = pivot;
    }
}

/* What is settled of a child before it has a genome. */
struct conception {
    sk_birth_note note;
    sk_rng rng;
    sk_newborn newborn;
};

/* As optimiser/spawn.c does. */
SK_DEVICE conception spawn(const brood &b, int slot, int parent) {
    const sk_breeding breeding = breeding_of(b);
    const sk_kind *settings = &b.rules->settings;
    sk_rng rng = sk_child_rng(&breeding, parent);
    const int mate = b.pairs ? b.mates[parent] : parent;
    const bool swaps = b.pairs && sk_rng_below(&rng, 2);
    const int first = swaps ? mate : parent, second = swaps ? parent : mate;
    sk_newborn newborn = sk_spawn_beside(b.plan, b.k, settings, &genome_in(b, first)->heritage, b.state,
                                         first, sk_rng_word(&rng));
    __syncwarp();
    if (!sk_lane())
        newborn.energy +=
            sk_spawn_charge(b.plan, b.k, settings, &genome_in(b, first)->heritage, b.state, first);
    if (!sk_lane() && b.pairs)
        newborn.energy +=
            sk_spawn_charge(b.plan, b.k, settings, &genome_in(b, second)->heritage, b.state, second);
    return {{b.k, slot, parent, first, settings->neat.evolve ? second : first}, rng, newborn};
}

/* As optimiser/replace.c chooses. */
SK_DEVICE conception replace(const brood &b, int slot) {
    const sk_breeding breeding = breeding_of(b);
    const sk_kind *settings = &b.rules->settings;
    const bool had_one = b.state.status[slot] != SK_VACANT;
    conception c = {{b.k, slot, slot, SK_NONE, SK_NONE},
                    sk_founder_rng(&breeding, slot),
                    {had_one, b.state.x[slot], b.state.y[slot], 0}};
    pool kin = {false, b.holders[slot].genome ? b.holders[slot].species
                                              : sk_state_ints(b.state, b.plan->species_row)[slot]};
    int count = 0;
    EACH_IN_POOL(other, b, kin) count += had_one;
    count = sk_sum_of_lanes(count);
    if (!count && settings->persistence.regrow_lost_species) return c;
    kin.is_all = !count;
    c.rng = sk_child_rng(&breeding, slot);
    const sk_winners won =
        sk_hold_tournaments(count ? count : b.own->parents, b.own->parents, &settings->neat, &c.rng);
    const int first = nth_best(b, kin, won.a),
              second = !settings->neat.evolve || (won.b == won.a && !won.b_is_of_all)
                           ? first
                           : nth_best(b, {kin.is_all || won.b_is_of_all, kin.species}, won.b);
    const bool swaps =
        sk_is_fitter(b.fitness[second], b.holders[second].id, b.fitness[first], b.holders[first].id);
    c.note.fitter = swaps ? second : first;
    c.note.other = swaps ? first : second;
    return c;
}

/* Where learning is inherited, a parent's genome first takes in what it has learnt. Its other children of the
 * round write the same words. */
SK_DEVICE const sk_genome *parent_in(const brood &b, int slot, int inherited) {
    sk_genome *genome = genome_in(b, slot);
    if (inherited)
        sk_warp_copy(sk_genome_weights(genome), sk_weights_of(b.kind, b.all, b.kind->first + slot),
                     inherited * sizeof(float));
    return genome;
}

SK_DEVICE void make_genome(const brood &b, conception &c, int inherited, sk_genome *genome, sk_walk *walk) {
    const sk_neat *neat = &b.rules->settings.neat;
    const bool is_founder = c.note.fitter == SK_NONE;
    const sk_genome *fitter =
        is_founder ? (const sk_genome *)(b.up + b.own->blank) : parent_in(b, c.note.fitter, inherited);
    sk_warp_copy(genome, fitter, sk_genome_bytes(fitter));
    if (is_founder) sk_vary_draw(genome, neat, &c.rng);
    if (c.note.other != c.note.fitter)
        sk_vary_mix(genome, fitter, parent_in(b, c.note.other, inherited), neat, &c.rng, walk);
    if (!is_founder && neat->evolve) sk_vary_change(genome, neat, b.own->breeding.generation, &c.rng, walk);
}

/* Only the first lane may read the network afterwards. */
SK_DEVICE void compile(const brood &b, const sk_genome *genome, sk_network *network, sk_walk *walk) {
    if (b.brains->wide_kinds >> b.k & 1) {
        const sk_tiling *tiling = &b.brains->tilings[b.k];
        float *tiled = (float *)sk_network_weights(network);
        for (int i = sk_lane(); i < tiling->weights; i += SK_WARP) tiled[i] = 0;
        __syncwarp();
        sk_tile_weights(b.kind, tiling, sk_genome_weights(genome), tiled, sk_lane(), SK_WARP);
        if (sk_lane()) return;
        *network = *sk_genome_network(genome);
        network->bytes = (int)(sk_tiled_bytes(b.kind, tiling) - sk_tail_bytes(b.kind));
    } else if (b.kind->layers.count) {
        sk_warp_copy(network, sk_genome_network(genome), sk_layers_room(&b.kind->layers));
    } else if (!sk_lane()) {
        sk_compile_links(b.kind, genome, network, walk);
    }
    if (!sk_lane()) sk_compile_tail(b.plan, b.kind, genome, network);
}

/* One thread gives a child its slot. */
SK_DEVICE void admit(const brood &b, const conception &c, int number, const sk_genome *genome,
                     const sk_network *network) {
    const int slot = c.note.slot;
    const size_t place = (size_t)((const char *)network - b.up);
    b.holders[slot] = {(size_t)((const char *)genome - b.up),
                       b.own->first_id + (int64_t)number * b.own->breeding.id_step,
                       c.note.fitter == SK_NONE ? SK_NONE : b.holders[c.note.fitter].species,
                       b.spawns ? 0 : sk_genome_enabled_links(genome)};
    ((uint32_t *)(b.up + b.setup->networks))[b.kind->first_creature + slot] =
        (uint32_t)(b.brains->wide_kinds >> b.k & 1 ? place / 16 : (place - b.setup->networks) / 8);
    atomicMax(&b.own->most_links, genome->link_count);
    atomicMax(&b.own->most_hidden, genome->hidden);
    atomicMax(&b.setup->held[b.k], slot + 1);
    sk_newborn_place(c.newborn, b.plan, b.state, slot);
    if (sk_deliver(b.plan, b.setup->keys, b.status->tick, b.all, b.k, b.kind->first + slot, network))
        atomicAdd(&b.status->count[b.k][SK_ALIVE], 1);
}

SK_DEVICE void make_child(const sk_job &job, sk_logged_child *child, sk_walk *walk) {
    const brood b = brood_of(job, child->world, child->note.k);
    const int number = child->number, inherited = sk_inherited_weights(b.kind, &b.rules->settings),
              slot =
                  number < b.own->free ? nth_marked(b, SK_FREE, number) : b.own->held + number - b.own->free;
    uint32_t *left = (uint32_t *)(child + 1);
    float *weights = sk_weights_of(b.kind, b.all, b.kind->first + slot);
    for (int row = sk_lane(); row < b.plan->rows; row += SK_WARP)
        left[row] = sk_state_ints(b.state, row)[slot];
    sk_warp_copy(left + b.plan->rows, weights, inherited * sizeof(float));
    conception c =
        b.spawns ? spawn(b, slot, nth_marked(b, SK_PARENTS, child->parent_number)) : replace(b, slot);
    sk_genome *genome = sk_logged_genome(child, b.plan, inherited);
    sk_network *network = (sk_network *)((char *)child + job.log_room);
    make_genome(b, c, inherited, genome, walk);
    compile(b, genome, network, walk);
    if (b.kind->learns)
        sk_warp_copy(weights, sk_genome_weights(genome), b.kind->layers.weights * sizeof(float));
    if (!sk_lane()) child->note = c.note, admit(b, c, number, genome, network);
    __syncwarp();
}

/* Each block is one warp, and makes one child at a time. The kernel also resets the queue of bundles for the
 * next launch of play, unless a round has been left to the host. */
static __global__ void __launch_bounds__(SK_WARP) make_children(const sk_job job) {
    __shared__ sk_walk walk;
    sk_launch_status *launch = launch_of(job);
    if (!blockIdx.x && !threadIdx.x) {
        launch->next_bundle = launch->halted ? job.bundles : 0;
        if (!launch->halted) launch->unfinished = 0;
    }
    for (int i = (int)blockIdx.x; i < launch->children; i += (int)gridDim.x)
        make_child(job, (sk_logged_child *)(job.up + ((const size_t *)(job.up + job.children))[i]), &walk);
}

sk_round_kernels sk_birth_kernels(void) {
    return {mark_slots, choose_mates, log_rounds, make_children};
}
