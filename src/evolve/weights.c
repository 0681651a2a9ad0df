#include "evolve/weights.h"

#include "core/wide.h"

/* Some weights that are to change, with the words drawn for each. */
enum { CHANGES = 48, MOST_WORDS = 4 };
typedef struct {
    _Alignas(32) float weight[CHANGES];
    uint32_t first[CHANGES], second[CHANGES];
    int replaced[CHANGES];
    float *place[CHANGES];
} changes;

SK_WIDE(change_weights, (changes * c, int count, sk_mutation how), (c, count, how)) {
#pragma omp simd
    for (int i = 0; i < SK_ROUND_UP(count, 8); i++)
        c->weight[i] = sk_weight_mutated(how, c->weight[i], c->replaced[i], c->first[i], c->second[i]);
}

void sk_weights_mutate(float *weights, ptrdiff_t stride, int count, sk_mutation how, sk_rng *rng) {
    changes c;
    while (count) {
        sk_rng_hold(rng, SK_MIN(MOST_WORDS + (how.all ? how.words : 1) * (count - 1), SK_RNG_MOST_AHEAD));
        const uint32_t *word = rng->held + rng->at, *last = rng->held + rng->end - MOST_WORDS;
        int n = 0;
        for (; count && word <= last && n < CHANGES; count--, weights += stride) {
            if (!how.all && *word++ >= how.chance) continue;
            const int replaced = c.replaced[n] = word[0] < how.replace;
            c.first[n] = word[1];
            c.second[n] = word[2];
            c.weight[n] = *weights;
            c.place[n++] = weights;
            word = replaced ? word + 2 : word + how.words;
        }
        rng->at = (int)(word - rng->held);
        for (int i = n; i % 8; i++) c.weight[i] = 0, c.first[i] = c.second[i] = 0, c.replaced[i] = 0;
        change_weights(&c, n, how);
        for (int i = 0; i < n; i++) *c.place[i] = c.weight[i];
    }
}

/* Box and Muller's transform gives two numbers for two words. */
SK_WIDE(make_normal, (const uint32_t *words, float *values), (words, values)) {
    enum { HALF = SK_RNG_BATCH / 2 };
#pragma omp simd
    for (int i = 0; i < HALF; i++) {
        const float radius = sqrtf(-2 * sk_log(sk_random_positive(words[i]))),
                    turns = sk_random_unit(words[HALF + i]);
        values[i] = radius * sk_cos_turns(turns);
        values[HALF + i] = radius * sk_cos_turns(turns - 0.25f);
    }
}

void sk_weights_draw_normal(float *values, int count, sk_rng *rng) {
    for (float last[SK_RNG_BATCH]; count > 0; count -= SK_RNG_BATCH, rng->at += SK_RNG_BATCH) {
        sk_rng_hold(rng, SK_RNG_BATCH);
        make_normal(rng->held + rng->at, count < SK_RNG_BATCH ? last : values);
        if (count < SK_RNG_BATCH) memcpy(values, last, (size_t)count * sizeof *values);
        values += SK_MIN(count, SK_RNG_BATCH);
    }
}

SK_WIDE(add_steps, (float *weights, const float *steps, float power, int count),
        (weights, steps, power, count)) {
#pragma omp simd
    for (int i = 0; i < count; i++) weights[i] = sk_clamp(fmaf(steps[i], power, weights[i]), SK_MOST_WEIGHT);
}

void sk_weights_step_all(float *weights, int count, float power, const sk_neat *neat, sk_rng *rng) {
    enum { AT_ONCE = 8 * SK_RNG_BATCH };
    float steps[AT_ONCE];
    for (int first = 0; first < count; first += AT_ONCE) {
        sk_weights_draw_normal(steps, SK_MIN(count - first, AT_ONCE), rng);
        add_steps(weights + first, steps, power, SK_MIN(count - first, AT_ONCE));
    }
    const double rate = neat->weight_replace_rate;
    for (int i = sk_rng_misses(rng, rate); i < count; i += 1 + sk_rng_misses(rng, rate))
        weights[i] = sk_rng_within(rng, neat->weight_replace_range);
}

SK_WIDE(take_by_coins, (float *ours, const float *theirs, uint32_t coins, int count),
        (ours, theirs, coins, count)) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const uint32_t own = sk_bits(ours[i]);
        ours[i] = sk_from_bits(own ^ ((own ^ sk_bits(theirs[i])) & -(coins >> i & 1)));
    }
}

/* A word holds the coins of 32 links. */
void sk_weights_cross(sk_genome *child, const sk_genome *other, sk_rng *rng) {
    const int outputs = child->shape->output_links;
    uint32_t coins = 0;
    for (int link = 0, count; link < child->link_count; link += count) {
        if (link % 32 == 0) coins = sk_rng_word(rng);
        count = SK_MIN(32 - link % 32, (link < outputs ? outputs : child->link_count) - link);
        take_by_coins(sk_genome_weight(child, link), sk_genome_weight(other, link), coins >> link % 32,
                      count);
    }
}

/* Sums in any order. `grain` is at most the lowest bit that is set in any term. */
SK_WIDE(sum_differences, (const float *a, const float *b, int count, double *total, float *grain),
        (a, b, count, total, grain)) {
    double sum = 0;
    uint32_t least = UINT32_MAX - 1; /* its bits, less 1, so that a term of 0 wraps round and is left out */
#pragma omp simd reduction(+ : sum) reduction(min : least)
    for (int i = 0; i < count; i++) {
        const float term = fabsf(a[i] - b[i]);
        const uint32_t lowest = sk_bits(term - sk_from_bits(sk_bits(term) & (sk_bits(term) - 1))) - 1;
        sum += term;
        least = SK_MIN(least, lowest);
    }
    *total = sum;
    *grain = sum > 0 ? sk_from_bits(least + 1) : 1;
}

/* While a double holds every partial sum exactly, which is nearly always, the order does not matter. */
double sk_weights_difference(const sk_genome *a, const sk_genome *b) {
    double sum;
    float grain;
    sum_differences(sk_genome_weights(a), sk_genome_weights(b), a->link_count, &sum, &grain);
    if (sum < 0x1p52 * grain) return sum;
    sum = 0;
    for (int i = 0; i < a->link_count; i++) sum += fabsf(*sk_genome_weight(a, i) - *sk_genome_weight(b, i));
    return sum;
}
