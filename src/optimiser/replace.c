/* The breeding `replace`: a child of the fittest among the living takes the place of each creature that is
 * dead and gone. */
#include "optimiser/breeder.h"
#include "optimiser/round.h"

/* Best first. `members` has room for all the slots. */
static sk_pool rank_the_living(sk_birth_round *round, int *members) {
    int count = 0;
    for (int slot = 0; slot < round->held; slot++)
        if (round->state.status[slot] == SK_ALIVE) members[count++] = round->holders[slot];
    round->rate(round, members, count);
    sk_population_order(round->population, members, count, round->breeding.threads);
    return (sk_pool){members, count};
}

/* The living members of one species. Members that have not been given a species count as another. */
typedef struct {
    int species, count, *members;
} kinship;

static const kinship *kin_of(const sk_birth_round *round, sk_buffer *known, const int *living, int count,
                             int species) {
    for (size_t i = 0; i < known->size / sizeof(kinship); i++)
        if (((const kinship *)known->data)[i].species == species) return (const kinship *)known->data + i;
    kinship *kin = sk_buffer_grow(known, sizeof *kin);
    *kin = (kinship){species, 0, sk_resize(NULL, (size_t)count, sizeof(int))};
    for (int i = 0; i < count; i++) {
        kin->members[kin->count] = living[i];
        kin->count += round->population->members[living[i]].species == species;
    }
    kin->members = sk_resize(kin->members, (size_t)kin->count, sizeof(int));
    return kin;
}

static int species_in(const sk_birth_round *round, int slot) {
    const int member = slot < round->held ? round->holders[slot] : SK_NONE;
    return member != SK_NONE ? round->population->members[member].species
                             : sk_state_ints(round->state, round->plan->species_row)[slot];
}

/* A child comes from the species of the creature that it replaces, while any of that species lives. */
static void give_birth(sk_birth_round *round) {
    const sk_neat *neat = &round->kind->neat;
    int room = sk_round_room(round, round->slots);
    if (!room) return;
    int *living = sk_resize(NULL, (size_t)round->slots, sizeof *living);
    const sk_pool all = rank_the_living(round, living);
    sk_buffer known = {0};
    for (int slot = 0; room--; slot++) {
        slot = sk_round_next_free(round, slot);
        const bool had_one = round->state.status[slot] != SK_VACANT;
        const kinship *kin =
            had_one ? kin_of(round, &known, living, all.count, species_in(round, slot)) : NULL;
        const bool has_kin = kin && kin->count;
        sk_birth birth = {.start = {had_one, round->state.x[slot], round->state.y[slot], 0},
                          .beside = SK_NONE};
        if (!has_kin && round->kind->persistence.regrow_lost_species) {
            birth.child = sk_population_founder(round->population, neat, &round->breeding, slot);
        } else {
            sk_rng rng = sk_child_rng(&round->breeding, slot);
            const sk_pool pool = has_kin ? (sk_pool){kin->members, kin->count} : all;
            birth.child = sk_child_begin(&round->breeding);
            round->mate(round, &birth.child, sk_parents_by_tournament(pool, all, neat, &rng), &rng);
        }
        SK_PUT(round->births, birth);
    }
    for (size_t i = 0; i < known.size / sizeof(kinship); i++) free(((kinship *)known.data)[i].members);
    sk_buffer_free(&known);
    free(living);
}

static void describe(const sk_kind *kind, sk_buffer *text) {
    sk_prose(text, "Each creature that dies is replaced, in the same place, by a child of the living members "
                   "of its species.");
    sk_prose(text, "If none of that species is alive, %s.",
             kind->persistence.regrow_lost_species ? "a new random founder takes the place"
                                                   : "the parents come from the whole population");
}

SK_OPTIMISER(replace) = {.help = "A child of the fittest among the living replaces each of the dead",
                         .migrant = SK_MIGRANT_SETTLES,
                         .flags = SK_MUTATES | SK_CROSSES | SK_HOLDS_TOURNAMENTS | SK_PERSISTS,
                         .describe = describe,
                         .give_birth = give_birth};
