/* A creature between islands. Travellers lie packed one after another in a buffer, and in that form they are
 * sent to other ranks, wait in a checkpoint, and are kept for replays. */
#ifndef SK_ISLAND_TRAVELLER_H
#define SK_ISLAND_TRAVELLER_H

#include "optimiser/round.h"

/* The creature follows this header. The layout is stored. */
typedef struct {
    int size;                 /* in bytes, with the header; a multiple of 8 */
    int16_t kind, is_removed; /* an intervention removed it while it waited for a slot */
    int source, destination;
    int tick; /* after which it left; 0 if that was before this generation */
    int age;
    float energy;
    uint32_t x, y;   /* where it arrives */
    int field_count; /* 0 for a genome that has no body yet */
    int64_t id;
} sk_traveller;

// NOLINTBEGIN(bugprone-macro-parentheses): `one` is a name that the macro declares
#define SK_EACH_TRAVELLER(one, buffer)                                    \
    for (sk_traveller *one = (sk_traveller *)(buffer)->data;              \
         (buffer)->size && (char *)one < (buffer)->data + (buffer)->size; \
         one = (sk_traveller *)((char *)one + one->size))
// NOLINTEND(bugprone-macro-parentheses)

/* A creature that is about to be packed. */
typedef struct {
    const sk_individual *member;
    const sk_genome *learnt; /* its brain, where that is not its genome; or NULL */
    const sk_plan *plan;     /* NULL for a genome that has no body yet */
    sk_state state;
    int slot;
} sk_leaver;

/* Appends a traveller. `head` gives its kind, islands, tick and place. */
void sk_traveller_pack(sk_buffer *travellers, sk_traveller head, const sk_leaver *leaver);
/* Whether some bytes are a sound list of travellers of a scenario's kinds. */
bool sk_travellers_are_sound(const sk_buffer *travellers, const sk_scenario *scenario);
/* A sound traveller as a birth, which points into the traveller's bytes. A genome that has no body is born in
 * `generation`. */
sk_birth sk_traveller_arrive(const sk_traveller *traveller, const sk_scenario *scenario, int generation);

/* Writes the rows of a birth's slot. `state` starts where slots are counted from. */
void sk_birth_place(const sk_birth *birth, const sk_plan *plan, sk_state state, int slot);

#endif
