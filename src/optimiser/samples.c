#include "optimiser/samples.h"

#include "core/text.h"
#include "evolve/variation.h"
#include "evolve/vary.h"

void sk_samples_check(const sk_reading *reading, const cJSON *item, const sk_kind *kind, const cJSON *start,
                      int least_population) {
    const char *name = sk_optimiser_names[kind->breeding];
    if (!kind->neat.form.layers.count) {
        if (kind->brain == SK_BRAIN_NEAT)
            sk_reading_fail(reading, item,
                            "breeding is %s, which needs a brain of fixed shape: give it layers", name);
        return;
    }
    if (kind->population < least_population)
        sk_reading_fail(reading, item, "population is %d, but %s needs at least %d", kind->population, name,
                        least_population);
    if (start && kind->founders)
        sk_reading_fail(reading, start, "start_point and founders cannot both say where to start");
    int count = 0;
    for (const cJSON *value = sk_json_first(start); value; value = sk_json_next(start, value), count++) {
        double number;
        if (value->valuestring && sk_parse_real(value->valuestring, &number) &&
            fabs(number) <= SK_MOST_WEIGHT)
            continue;
        sk_reading_fail(reading, value, "start_point must list numbers between -1024 and 1024");
        return;
    }
    if (start && count != 1 && count != sk_samples_dimensions(kind))
        sk_reading_fail(reading, start, "start_point lists %d numbers, but there are %d weights to search",
                        count, sk_samples_dimensions(kind));
}

void sk_samples_read_start(const sk_kind *kind, const cJSON *start, float *point) {
    const cJSON *value = sk_json_first(start);
    double number = 0;
    for (int i = 0; i < sk_samples_dimensions(kind); i++) {
        if (value) sk_parse_real(value->valuestring, &number);
        if (value) value = sk_json_next(start, value);
        point[i] = (float)number;
    }
}

/* The genomes stay where they are, since all but a few of their bytes are about to be written. */
void sk_samples_renew(const sk_breeder *b) {
    const sk_neat *neat = &b->kind->neat;
    const sk_individual best = *sk_population_nth_best(b->population, 0);
    const sk_heritage heritage = best.genome->heritage;
    for (int i = 0; i < b->population->count; i++) {
        sk_individual child = sk_child_begin(&b->breeding);
        sk_rng rng = sk_child_rng(&b->breeding, i);
        sk_child_descend(&child, &best, &best, neat, &rng);
        child.genome = b->population->members[i].genome;
        child.genome->heritage = heritage;
        sk_vary_heritage(&child.genome->heritage, neat, &rng);
        memmove(sk_genome_weights(child.genome), sk_genome_weights(best.genome),
                (size_t)sk_layers_frozen(&neat->form.layers) * sizeof(float));
        b->population->members[i] = child;
    }
}

sk_rng sk_sample_rng(const sk_breeder *b, int member) {
    const sk_breeding *at = &b->breeding;
    return sk_rng_make(sk_random_key(at->seed, at->island, at->kind, SK_FOR_POINTS, 0), at->generation,
                       member);
}
