/* A round of births for one kind that persists, within a generation or at its end. The kind's breeding
 * chooses the parents and the places, and the island then gives the children their slots. */
#ifndef SK_OPTIMISER_ROUND_H
#define SK_OPTIMISER_ROUND_H

#include "evolve/child.h"
#include "world/births.h"

typedef struct {
    sk_individual child; /* owns its genome */
    sk_newborn start;
    int beside; /* the slot of the parent that it appears by, or SK_NONE */
    /* Only a creature that comes from another island has these. */
    sk_cursor body;    /* its packed fields */
    sk_genome *learnt; /* its brain, where that is not its genome; or NULL. Owned */
} sk_birth;

typedef struct sk_birth_round sk_birth_round;
struct sk_birth_round {
    const sk_plan *plan;
    const sk_kind *kind;
    sk_breeding breeding;
    sk_population *population; /* every member that has lived in this generation */
    sk_state state;            /* from the kind's first slot */
    sk_slot_source source;     /* says which of those rows are up to date */
    const int *holders;        /* (held): the latest member in each slot, or SK_NONE */
    int slots, held;           /* the slots beyond `held` have had no member */
    int kept_free;             /* slots that births must leave to migrants and travellers */
    sk_buffer *births;         /* sk_birth: the round's result */
    /* Brings the fitness of some living members up to date. */
    void (*rate)(sk_birth_round *round, const int *members, int count);
    /* Gives a child its genome and its ancestry. */
    void (*mate)(sk_birth_round *round, sk_individual *child, sk_parents parents, sk_rng *rng);
    /* To be called for a slot whose rows the breeding has changed. */
    void (*changed)(sk_birth_round *round, int slot);
};

static inline bool sk_round_is_free(const sk_birth_round *round, int slot) {
    return sk_target_of(round->plan, round->breeding.kind, round->state, slot) == SK_NONE;
}

/* The first free slot from `slot` on, of which there must be one. */
int sk_round_next_free(const sk_birth_round *round, int slot);

/* The slots that children may take, counted up to `enough`. */
int sk_round_room(const sk_birth_round *round, int enough);

/* A child with an id, and no genome yet. The pointer lasts until the next birth is added. */
static inline sk_birth *sk_round_add(const sk_birth_round *round) {
    sk_birth *birth = sk_buffer_grow(round->births, sizeof *birth);
    *birth = (sk_birth){.child = sk_child_begin(&round->breeding), .beside = SK_NONE};
    return birth;
}

/* The least energy with which a creature of this kind is ready to spawn, or infinity. */
float sk_spawning_energy(const sk_kind *kind);

#define SK_MIGRANT_SETTLES                                                                                   \
    "A migrant takes a free slot, or failing that a newborn's slot, and lives like any member. If there is " \
    "neither, it does not arrive."

#endif
