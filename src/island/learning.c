#include "island/learning.h"

#include "brain/layers.h"
#include "core/memory.h"
#include "island/persist.h"

void sk_learning_store(const sk_world *world, int k, int slot, sk_slot_source source, sk_genome *genome) {
    const sk_kind_plan *kind = &world->setup.plan->kinds[k];
    sk_source_fetch(&source, SK_FETCH_WEIGHTS, kind->first + slot);
    sk_layers_store(genome, &kind->layers, sk_weights_of(kind, world->state, kind->first + slot));
}

bool sk_learning_needs_state(const sk_island *island, int world) {
    for (int k = 0; k < island->plan.kind_count; k++)
        if (sk_learning_is_inherited(island, k) && sk_island_counts(island, world, k)) return true;
    return false;
}

/* A life that still has its slot. `earlier` is the same member's previous life in the list, or SK_NONE. */
typedef struct {
    int world, slot, earlier;
} place;

/* A mean is taken from the member's last life to its first. */
static void store_mean(const sk_world *worlds, int k, const place *places, int last, sk_genome *genome) {
    const sk_kind_plan *kind = &worlds->setup.plan->kinds[k];
    const ptrdiff_t count = kind->layers.weights;
    double *sums = SK_NEW(double, count);
    float *means = SK_NEW(float, count);
    int lives = 0;
    for (int i = last; i != SK_NONE; i = places[i].earlier, lives++) {
        const float *weights =
            sk_weights_of(kind, worlds[places[i].world].state, kind->first + places[i].slot);
        for (ptrdiff_t w = 0; w < count; w++) sums[w] += weights[w];
    }
    for (ptrdiff_t w = 0; w < count; w++) means[w] = (float)(sums[w] / lives);
    sk_layers_store(genome, &kind->layers, means);
    free(sums);
    free(means);
}

void sk_learning_inherit(sk_island *island, int k, const sk_world *worlds, int threads) {
    if (!sk_learning_is_inherited(island, k)) return;
    const sk_population *population = &island->populations[k];
    int *last = SK_NEW(int, population->count);
    for (int i = 0; i < population->count; i++) last[i] = SK_NONE;
    sk_buffer list = {0};
    for (int w = 0, count = 0; w < island->scenario->worlds; w++) {
        const sk_lives *lives = sk_island_lives(island, w, k);
        for (int slot = 0; sk_island_counts(island, w, k) && slot < sk_lives_held(lives); slot++) {
            const int row = sk_lives_in_slot(lives, slot);
            if (row == SK_NONE) continue;
            int *own = &last[sk_lives_row(lives, row)->member];
            SK_PUT(&list, ((place){w, slot, *own}));
            *own = count++;
        }
    }
    const place *places = (const place *)list.data;
#pragma omp parallel for num_threads(threads) if (threads > 1 && population->count >= SK_WORTH_THREADS)
    for (int i = 0; i < population->count; i++) {
        if (last[i] == SK_NONE) continue;
        const place *one = &places[last[i]];
        if (one->earlier == SK_NONE)
            sk_learning_store(&worlds[one->world], k, one->slot, (sk_slot_source){0},
                              population->members[i].genome);
        else
            store_mean(worlds, k, places, last[i], population->members[i].genome);
    }
    sk_buffer_free(&list);
    free(last);
}

static int count_of(const sk_buffer *learnt) {
    return (int)(learnt->size / sizeof(sk_genome *));
}

void sk_learning_keep(sk_buffer *learnt, int member, sk_genome *brain) {
    if (!brain) return;
    while (count_of(learnt) <= member) *(sk_genome **)sk_buffer_grow(learnt, sizeof(sk_genome *)) = NULL;
    free(((sk_genome **)learnt->data)[member]);
    ((sk_genome **)learnt->data)[member] = brain;
}

void sk_learning_forget(sk_buffer *learnt) {
    for (int i = 0; i < count_of(learnt); i++) free(((sk_genome **)learnt->data)[i]);
    sk_buffer_free(learnt);
}

/* Where a schedule or a branch has ended the learning, creatures still keep what they had learnt. */
void sk_learning_carry(sk_island *island, int k, const sk_world *world) {
    if (!island->plan.kinds[k].learns) return;
    sk_learning_forget(&island->learnt[k]);
    for (int i = 0; !sk_learning_is_inherited(island, k) && i < island->populations[k].count; i++) {
        const int slot = sk_lives_slot(sk_island_lives(island, 0, k), i);
        if (slot == SK_NONE || sk_persist_kind_state(island, k).status[slot] != SK_ALIVE) continue;
        sk_genome *brain = sk_genome_copy(island->populations[k].members[i].genome);
        sk_learning_store(world, k, slot, (sk_slot_source){0}, brain);
        sk_learning_keep(&island->learnt[k], i, brain);
    }
}

void sk_learning_pack(const sk_island *island, sk_buffer *bytes) {
    for (int k = 0; k < island->plan.kind_count; k++)
        for (int i = 0; i < count_of(&island->learnt[k]); i++) {
            const int whose[2] = {k, i};
            if (!sk_learning_kept(island, k, i)) continue;
            SK_PUT(bytes, whose);
            sk_genome_pack(sk_learning_kept(island, k, i), bytes);
        }
}

void sk_learning_unpack(sk_island *island, sk_cursor *bytes) {
    while (bytes->left && !bytes->failed) {
        int k, member;
        SK_GET(bytes, k);
        SK_GET(bytes, member);
        bytes->failed |= k < 0 || k >= island->plan.kind_count ||
                         !sk_kind_persists(&island->scenario->kinds[k]) || member < 0 ||
                         member >= island->populations[k].count;
        if (bytes->failed) return;
        sk_genome *brain = sk_genome_unpack(bytes, &island->scenario->kinds[k].neat.form);
        if (member < island->plan.kinds[k].count) /* a branch may have fewer slots */
            sk_learning_keep(&island->learnt[k], member, brain);
        else
            free(brain);
    }
}
