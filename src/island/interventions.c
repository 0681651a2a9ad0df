#include "island/interventions.h"

#include "config/interventions.h"
#include "core/memory.h"
#include "island/persist.h"
#include "island/traveller.h"

const sk_intervention *sk_interventions_next(const sk_buffer *interventions, size_t *at) {
    if (interventions->size - *at < sizeof(sk_intervention)) return NULL;
    const sk_intervention *act = (const sk_intervention *)(interventions->data + *at);
    if (act->size < (int)sizeof *act || act->size % sizeof(int64_t) ||
        (size_t)act->size > interventions->size - *at)
        return NULL;
    *at += (size_t)act->size;
    return act;
}

static void note(sk_island *island, sk_intervention act, const sk_genome *genome) {
    sk_buffer *notes = &island->interventions;
    const size_t start = notes->size;
    SK_PUT(notes, act);
    if (genome) sk_genome_pack(genome, notes);
    while (notes->size % sizeof(int64_t)) sk_buffer_put(notes, "", 1);
    ((sk_intervention *)(notes->data + start))->size = (int)(notes->size - start);
    island->still = false;
}

static bool is_living(const sk_island *island, int k, int member) {
    return !island->carried || sk_persist_kind_state(island, k).status[member] != SK_CULLED;
}

/* A creature that can be removed: a member, or a traveller that waits for a slot. */
typedef struct {
    int64_t id;
    int member;
    sk_traveller *traveller;
} creature;

/* A new list. A founder that waits has no body, and is not yet alive. */
static creature *list_the_living(const sk_island *island, int k, int *count) {
    sk_buffer list = {0};
    for (int member = 0; member < island->populations[k].count; member++)
        if (is_living(island, k, member))
            SK_PUT(&list, ((creature){island->populations[k].members[member].id, member, NULL}));
    SK_EACH_TRAVELLER (one, &island->incoming)
        if (one->kind == k && one->field_count && !one->is_removed)
            SK_PUT(&list, ((creature){one->id, SK_NONE, one}));
    *count = (int)(list.size / sizeof(creature));
    return (creature *)list.data;
}

/* The creature stays for one more generation, as a member that is culled, so that the record has its life. */
static void remove_creature(sk_island *island, int k, creature one) {
    if (!island->carried) sk_persist_begin(island);
    if (one.traveller)
        one.traveller->is_removed = true;
    else
        sk_persist_kind_state(island, k).status[one.member] = SK_CULLED;
    note(island, (sk_intervention){0, k, SK_REMOVED, one.member, one.id}, NULL);
}

static const int64_t *find(int64_t id, const int64_t *ids, int count) {
    return count ? bsearch(&id, ids, (size_t)count, sizeof *ids, sk_ids_compare) : NULL;
}

void sk_interventions_find(const sk_island *island, int k, const int64_t *ids, int count, double *found) {
    int living;
    creature *all = list_the_living(island, k, &living);
    for (int i = 0; i < living; i++) {
        const int64_t *id = find(all[i].id, ids, count);
        if (id) found[id - ids] = 1;
    }
    free(all);
}

int sk_interventions_remove_ids(sk_island *island, int k, const int64_t *ids, int count) {
    int living, removed = 0;
    creature *all = list_the_living(island, k, &living);
    for (int i = 0; i < living; i++)
        if (find(all[i].id, ids, count)) remove_creature(island, k, all[i]), removed++;
    free(all);
    return removed;
}

int sk_interventions_remove_share(sk_island *island, int k, double fraction) {
    int living;
    creature *all = list_the_living(island, k, &living);
    const int count = (int)(fraction * living + 0.5);
    sk_rng rng = sk_island_rng(island, k, SK_FOR_REMOVING, living, 0);
    for (int i = 0, left = count; left && i < living; i++)
        if (sk_rng_below(&rng, living - i) < left) remove_creature(island, k, all[i]), left--;
    free(all);
    return count;
}

/* Where no slot is free, the founder waits for one as a traveller does. */
static void settle(sk_island *island, int k, sk_individual founder) {
    if (!island->carried) sk_persist_begin(island);
    if (sk_persist_add_member(island, k)) {
        const int member = island->populations[k].count - 1;
        island->populations[k].members[member] = founder;
        sk_persist_welcome(island, k, member);
        return;
    }
    sk_traveller_pack(
        &island->incoming,
        (sk_traveller){.kind = (int16_t)k, .source = island->index, .destination = island->index},
        &(sk_leaver){.member = &founder});
    free(founder.genome);
}

/* An optimiser with a state of its own must know that it did not breed the founder, so the founder is then
 * marked as a migrant. */
static void introduce(sk_island *island, int k, const sk_genome *genome, int member) {
    const sk_kind *kind = &island->scenario->kinds[k];
    sk_population *population = &island->populations[k];
    sk_breeding breeding = sk_island_breeding(island, k, 1);
    breeding.tick = SK_NONE; /* for draws of its own */
    sk_individual founder =
        sk_population_founder(population, &kind->neat, &breeding, (int)(island->next_id / breeding.id_step));
    if (genome) sk_founder_take(&founder, genome);
    if (sk_optimiser_of(kind)->state_size) founder.birth = SK_MIGRANT;
    note(island, (sk_intervention){0, k, SK_INTRODUCED, member, founder.id}, genome);
    if (member == SK_NONE) {
        settle(island, k, founder);
    } else {
        free(population->members[member].genome);
        population->members[member] = founder;
    }
}

int sk_interventions_introduce(sk_island *island, int k, sk_genome *const *genomes, int genome_count,
                               int count) {
    const bool persists = sk_kind_persists(&island->scenario->kinds[k]);
    int room = island->populations[k].count;
    size_t at = 0;
    for (const sk_intervention *act; (act = sk_interventions_next(&island->interventions, &at));)
        room -= act->kind == k;
    if (!persists) count = SK_MAX(SK_MIN(count, room), 0);
    for (int i = 0; i < count; i++)
        introduce(island, k, genome_count ? genomes[i % genome_count] : NULL,
                  persists ? SK_NONE : room - 1 - i);
    return count;
}

static void repeat(sk_island *island, const sk_intervention *act) {
    const int k = act->kind;
    if (k < 0 || k >= island->plan.kind_count || !island->plan.kinds[k].thinks) return;
    const bool persists = sk_kind_persists(&island->scenario->kinds[k]),
               has_member = act->member >= 0 && act->member < island->populations[k].count;
    if (act->action == SK_REMOVED) {
        if (persists && has_member) remove_creature(island, k, (creature){act->id, act->member, NULL});
        if (persists && act->member == SK_NONE) sk_interventions_remove_ids(island, k, &act->id, 1);
        return;
    }
    sk_cursor rest = {.data = (const char *)(act + 1), .left = (size_t)act->size - sizeof *act};
    sk_genome *genome = rest.left ? sk_genome_unpack(&rest, &island->scenario->kinds[k].neat.form) : NULL;
    if (!rest.failed && (persists || has_member))
        introduce(island, k, genome, persists ? SK_NONE : act->member);
    free(genome);
}

void sk_interventions_apply(sk_island *island, const sk_change *item, sk_genome *const *genomes,
                            int genome_count) {
    if (item->introduce)
        sk_interventions_introduce(island, item->kind, genomes, genome_count,
                                   item->amount ? item->amount : genome_count);
    else if (item->ids)
        sk_interventions_remove_ids(island, item->kind, item->ids, item->id_count);
    else
        sk_interventions_remove_share(island, item->kind, item->fraction);
}

void sk_interventions_repeat(sk_island *island, const sk_buffer *interventions) {
    size_t at = 0;
    for (const sk_intervention *act; (act = sk_interventions_next(interventions, &at));) repeat(island, act);
}
