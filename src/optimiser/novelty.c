#include "optimiser/novelty.h"

#include "core/wide.h"

/* The members and then the archive, as a new array (descriptors, count), in units of any range. */
static float *points_of(const sk_breeder *b, int count) {
    const int members = b->population->count;
    float *points = SK_NEW(float, (size_t)count *(size_t)b->kind->descriptor_count);
    for (int i = 0; i < count; i++) {
        const sk_occupant one =
            i < members ? sk_breeder_describe(b, i) : *sk_niches_nth(b->niches, i - members);
        for (int d = 0; d < b->kind->descriptor_count; d++) {
            const double range = b->kind->descriptors[d].most - b->kind->descriptors[d].least;
            points[(ptrdiff_t)d * count + i] = isnan(range) ? one.point[d] : (float)(one.point[d] / range);
        }
    }
    return points;
}

SK_WIDE(add_squares, (float *squares, const float *values, float own, int count),
        (squares, values, own, count)) {
#pragma omp simd
    for (int i = 0; i < count; i++) squares[i] = fmaf(values[i] - own, values[i] - own, squares[i]);
}

/* The mean of the roots of the `wanted` least squares (count). */
static double mean_of_nearest(const float *squares, int count, int wanted) {
    float nearest[SK_MOST_NEIGHBOURS]; /* ascending */
    double sum = 0;
    for (int n = 0; n < wanted; n++) nearest[n] = INFINITY;
    for (int i = 0; i < count; i++) {
        if (!(squares[i] < nearest[wanted - 1])) continue;
        int at = wanted - 1;
        for (; at && nearest[at - 1] > squares[i]; at--) nearest[at] = nearest[at - 1];
        nearest[at] = squares[i];
    }
    for (int n = 0; n < wanted; n++) sum += sqrtf(nearest[n]);
    return sum / wanted;
}

void sk_novelty_add(const sk_breeder *b, double *fitness) {
    const int members = b->population->count, count = members + sk_niches_count(b->niches),
              wanted = SK_MIN(b->kind->novelty.novelty_neighbours, count - 1), threads = b->breeding.threads;
    if (b->kind->fitness.novelty == 0 || wanted < 1) return;
    float *points = points_of(b, count);
#pragma omp parallel num_threads(threads) if (threads > 1 && members >= SK_WORTH_THREADS)
    {
        float *squares = SK_NEW(float, count);
#pragma omp for
        for (int i = 0; i < members; i++) {
            memset(squares, 0, (size_t)count * sizeof *squares);
            for (const float *row = points; row < points + (ptrdiff_t)b->kind->descriptor_count * count;
                 row += count)
                add_squares(squares, row, row[i], count);
            squares[i] = INFINITY;
            fitness[i] += b->kind->fitness.novelty * mean_of_nearest(squares, count, wanted);
        }
        free(squares);
    }
    free(points);
}

/* The fittest member always enters, and so does a new migrant, which shows where another island has been. */
void sk_novelty_archive(const sk_breeder *b) {
    const sk_breeding *at = &b->breeding;
    sk_rng rng =
        sk_rng_make(sk_random_key(at->seed, at->island, at->kind, SK_FOR_NICHES, 0), at->generation, 0);
    for (int i = 0, room = b->kind->niches; i < b->population->count && room; i++) {
        const int member = b->population->ranked[i];
        const sk_individual *one = &b->population->members[member];
        const bool drawn = sk_rng_chance(&rng, b->kind->novelty.novelty_archive_rate);
        if (i && !drawn && !(one->birth == SK_MIGRANT && one->born == at->generation)) continue;
        sk_occupant occupant = sk_breeder_describe(b, member);
        occupant.niche = (int)(b->niches->entered % b->kind->niches);
        sk_niches_enter(b->niches, member, occupant);
        room--;
    }
}
