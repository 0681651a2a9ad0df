/* What a kind with descriptors keeps of the behaviours that it has found: a map of elites, or novelty's
 * archive. */
#ifndef SK_OPTIMISER_NICHES_H
#define SK_OPTIMISER_NICHES_H

#include "evolve/population.h"

typedef struct {
    int niche;
    float point[SK_MOST_DESCRIPTORS]; /* its descriptors */
    sk_individual elite;              /* in an archive it has no genome */
} sk_occupant;

/* A member that took a niche. */
typedef struct {
    int member, niche;
} sk_entry;

/* Zeroed is empty. */
typedef struct {
    uint64_t layout;     /* the sk_descriptors_hash that it was filled under */
    uint64_t hash;       /* of every occupant that has ever entered */
    int64_t entered;     /* how many occupants have ever entered */
    sk_buffer occupants; /* of sk_occupant, in the order in which their niches were first filled */
    int *places;         /* (kind->niches): 1 more than each niche's place among them, or 0 */
    sk_buffer latest;    /* of sk_entry: those of the generation last scored. It is not saved */
} sk_niches;

static inline int sk_niches_count(const sk_niches *niches) {
    return (int)(niches->occupants.size / sizeof(sk_occupant));
}
static inline sk_occupant *sk_niches_nth(const sk_niches *niches, int n) {
    return (sk_occupant *)niches->occupants.data + n;
}
/* NULL for an empty niche. */
static inline sk_occupant *sk_niches_find(const sk_niches *niches, int niche) {
    return niches->places[niche] ? sk_niches_nth(niches, niches->places[niche] - 1) : NULL;
}

/* Makes room for a kind's niches. Any that were filled under other descriptors are dropped. */
void sk_niches_fit(sk_niches *niches, const sk_kind *kind);
/* Takes the occupant, with any genome, in place of the one that its niche has. */
void sk_niches_enter(sk_niches *niches, int member, sk_occupant occupant);
void sk_niches_free(sk_niches *niches);

void sk_niches_pack(const sk_niches *niches, sk_buffer *bytes);
/* Into empty niches, which stay empty if the kind's descriptors are not those that they were packed under. */
void sk_niches_unpack(sk_niches *niches, const sk_kind *kind, sk_cursor *bytes);

#endif
