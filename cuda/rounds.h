/* What the device needs to hold rounds of births (optimiser/handover.h), and what it logs of them for the
 * host. Places are bytes into `up`, which the kernels of rounds.cu also write. */
#ifndef SK_CUDA_ROUNDS_H
#define SK_CUDA_ROUNDS_H

#include "cuda/brains.h"
#include "evolve/variation.h"
#include "optimiser/handover.h"
#include "optimiser/suitors.h"
#include "world/compile.h"

SK_BEGIN_C

/* A kind's settings. The pointers within them are the host's, and are never followed. */
typedef struct {
    sk_kind settings;
    sk_shape shape; /* the device's flat genomes point here */
    sk_food_rows foods;
} sk_device_kind;

/* The latest member in a slot. */
typedef struct {
    size_t genome; /* 0 for none */
    int64_t id;
    int species, links; /* the enabled ones, counted only where fitness selects */
} sk_holder;

/* For 32 slots in a round: a bit for each that may be a parent, and for each that is free. A couple is marked
 * at the lower of its two slots. */
enum { SK_PARENTS, SK_FREE };
typedef struct __attribute__((aligned(16))) {
    uint32_t bits[2];
    int before[2]; /* how many of each sort earlier words have */
} sk_slot_marks;

/* One kind in one world. It has no holders unless it persists. */
typedef struct {
    sk_breeding breeding;
    size_t holders;        /* (slots) */
    size_t blank;          /* a founder's genome, before its draws */
    size_t marks, fitness; /* in the world's work: (slots / 32), and doubles (slots) where fitness selects */
    /* Where the kind needs mates: a grid without its pointers, and the places in the world's work of the
     * grid's two arrays and of each slot's mate. */
    sk_suitors grid;
    size_t firsts, suitors, mates;
    int kept_free;
    float least_energy;
    int most_links, most_hidden; /* of any genome so far */
    int hidden_limit;            /* from here on, a child's network might not fit a warp's values */
    /* Of the round under way. */
    int held, parents, free; /* `free` counts only among the held slots */
    int64_t first_id;
} sk_device_brood;

typedef struct {
    int64_t next_id;
    int last_tick;
    sk_device_brood broods[SK_MOST_KINDS];
} sk_device_rounds;

/* The log is a list of rounds, each followed by its children, kind by kind. */
typedef struct __attribute__((aligned(16))) {
    int world, tick;
    int alive[SK_MOST_KINDS], children[SK_MOST_KINDS];
    int child_bytes[SK_MOST_KINDS];
} sk_logged_round;

/* A child is followed by what the last creature left in its slot: a word for each row, and then its weights
 * where learning is inherited. Its genome comes last. Its network has the same place in an area beside the
 * log. */
typedef struct __attribute__((aligned(16))) {
    int world, number; /* `number` counts among its kind's children in the round */
    int parent_number; /* where the kind spawns: the parent's rank among those that are ready */
    sk_birth_note note;
} sk_logged_child;

SK_RULE int sk_inherited_weights(const sk_kind_plan *kind, const sk_kind *settings) {
    return kind->learns && settings->learning.inherit_learning ? kind->layers.weights : 0;
}

SK_RULE sk_genome *sk_logged_genome(const sk_logged_child *child, const sk_plan *plan, int inherited) {
    return (sk_genome *)((const uint32_t *)(child + 1) + SK_ROUND_UP(plan->rows + inherited, 2));
}

/* Enough for the log's entry, and for the network, of a child whose parents have up to so many links and
 * hidden nodes. */
SK_RULE int sk_child_bytes(const sk_plan *plan, const sk_brain_plan *brains, int k, const sk_kind *settings,
                           int links, int hidden) {
    const sk_kind_plan *kind = &plan->kinds[k];
    const size_t flat = sk_layers_room(&kind->layers),
                 entry = sizeof(sk_logged_child) +
                         sizeof(float) * (size_t)(plan->rows + sk_inherited_weights(kind, settings) + 1) +
                         (kind->layers.count ? sizeof(sk_genome) + flat
                                             : sk_genome_bytes_with(links + SK_MOST_NEW_LINKS, hidden + 1)),
                 network = brains->wide_kinds >> k & 1 ? sk_tiled_bytes(kind, &brains->tilings[k])
                           : kind->layers.count
                               ? flat + sk_tail_bytes(kind)
                               : sk_network_bytes_for(links + SK_MOST_NEW_LINKS, hidden + 1 + kind->outputs) +
                                     sk_tail_bytes(kind);
    return (int)SK_ROUND_UP(SK_MAX(entry, network), 16);
}

SK_END_C

#endif
