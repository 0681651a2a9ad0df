#include "forecast/trial.h"

#include "core/memory.h"

#include <string.h>

/* A smaller gain is a tie, or rounding would push traits that make no difference. */
static const double least_gain = 1e-12;

static double score(sk_fc_web *web, int s, const double *start) {
    const sk_fc_evolution *evolution = &web->model->evolution;
    double sum = 0;
    sk_fc_web_refresh(web);
    for (int left = evolution->trial_steps; left > 0 && web->populations[s] > 0; left--) {
        sk_fc_web_step(web);
        if (left <= evolution->scored_steps) sum += web->populations[s];
    }
    memcpy(web->populations, start, (size_t)web->model->species_count * sizeof *start);
    return sum / evolution->scored_steps;
}

/* Scales the tissues other than `fixed` to fill the rest of the body, in their old proportions. */
static void rescale_tissues(sk_fc_traits *traits, const double *fixed) {
    double others = 0;
    for (const sk_fc_tissue *t = traits->tissues; t < traits->tissues + SK_FC_MOST_TISSUES; t++)
        if (&t->fraction != fixed) others += t->fraction;
    for (sk_fc_tissue *t = traits->tissues; t < traits->tissues + SK_FC_MOST_TISSUES; t++)
        if (&t->fraction != fixed && others > 0) t->fraction = t->fraction / others * (1 - *fixed);
}

/* Multiplies a trait, within its bounds. False if that changes nothing, or pushes another trait out of its
 * bounds. */
static bool vary(const sk_fc_gene *genes, int count, int g, double factor, sk_fc_traits *traits) {
    double *value = sk_fc_gene_value(&genes[g], traits);
    const double before = *value;
    *value = SK_MIN(SK_MAX(before * factor, genes[g].least), genes[g].most);
    if (genes[g].fraction) rescale_tissues(traits, value);
    for (const sk_fc_gene *other = genes; other < genes + count; other++)
        if (*sk_fc_gene_value(other, traits) < other->least || *sk_fc_gene_value(other, traits) > other->most)
            return false;
    return *value != before;
}

/* trials: (the species' genes). */
static void evolve_species(sk_fc_web *web, int s, const double *start, sk_fc_trial *trials) {
    const sk_fc_gene *genes = web->model->genes + web->model->species[s].first_gene;
    const int count = web->model->species[s].gene_count;
    const double change = web->model->evolution.change, original = score(web, s, start);
    sk_fc_traits *traits = &web->traits[s], before = *traits, fittest = *traits;
    double best = original;
    for (int g = 0; g < count; g++) {
        double scores[2];
        for (int v = 0; v < 2; v++, *traits = before) {
            const bool varied = vary(genes, count, g, v ? 1 + change : 1 - change, traits);
            scores[v] = varied && start[s] > 0 ? score(web, s, start) : original;
            if (scores[v] > best * (1 + least_gain)) best = scores[v], fittest = *traits;
        }
        trials[g] = (sk_fc_trial){*sk_fc_gene_value(&genes[g], &before), 0, original, scores[0], scores[1]};
    }
    *traits = fittest;
    for (int g = 0; g < count; g++) trials[g].value = *sk_fc_gene_value(&genes[g], traits);
}

void sk_fc_evolve(sk_fc_web *web, sk_fc_trial *trials) {
    double *start = sk_copy(web->populations, (size_t)web->model->species_count * sizeof *start);
    for (int s = 0; s < web->model->species_count; s++)
        if (web->model->species[s].gene_count)
            evolve_species(web, s, start, trials + web->model->species[s].first_gene);
    sk_fc_web_refresh(web);
    free(start);
}
