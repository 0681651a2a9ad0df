#undef SK_WIDTH
#define SK_WIDTH 8

#include "task/brains.h"

#include "brain/dense.h"
#include "core/memory.h"
#include "core/wide.h"
#include "task/player.h"

/* Brains of layers run in blocks of this many, a member to a lane. */
enum { LANES = 2 * SK_WIDTH };

static void lay_out_layers(sk_brains *brains) {
    const size_t blocks = SK_ROUND_UP((size_t)brains->count, LANES) / LANES,
                 weights = (size_t)brains->kind->neat.form.layers.weights;
    brains->bytes = blocks * (size_t)sk_network_values(*brains->networks) * LANES * sizeof(float);
    brains->values = sk_alloc_aligned(brains->bytes, 1);
    brains->weights = sk_alloc_aligned(blocks * weights * LANES, sizeof(float));
    for (size_t member = 0; member < (size_t)brains->count; member++) {
        const float *own = sk_network_weights(brains->networks[member]);
        float *lane = brains->weights + member / LANES * weights * LANES + member % LANES;
        for (size_t w = 0; w < weights; w++) lane[w * LANES] = own[w];
    }
}

SK_WIDE(step_layers, (sk_brains * brains, const float *inputs, float *outputs), (brains, inputs, outputs)) {
    const sk_kind *kind = brains->kind;
    const sk_form *form = &kind->neat.form;
    const ptrdiff_t first_output = form->inputs + 1 + form->layers.hidden;
    for (ptrdiff_t first = 0; first < brains->count; first += LANES) {
        const ptrdiff_t members = SK_MIN(brains->count - first, LANES);
        float *values = brains->values + first * (first_output + form->outputs);
        for (ptrdiff_t lane = 0; lane < members; lane++)
            for (ptrdiff_t i = 0; i < kind->inputs; i++) values[i * LANES + lane] = *inputs++;
        SK_EACH (lane, LANES) values[(ptrdiff_t)form->inputs * LANES + lane] = 1;
        sk_dense_run(&form->layers, form->inputs, (float)kind->life.sigmoid_slope,
                     brains->weights + first * form->layers.weights, LANES, values, LANES, LANES);
        memcpy(values + (ptrdiff_t)kind->inputs * LANES, values + (ptrdiff_t)form->first_remembered * LANES,
               (size_t)form->memory * LANES * sizeof *values);
        for (ptrdiff_t lane = 0; lane < members; lane++)
            for (ptrdiff_t i = 0; i < kind->outputs; i++)
                *outputs++ = values[(first_output + i) * LANES + lane];
    }
}

static void lay_out_neat(sk_brains *brains) {
    for (int member = 0; member < brains->count; member++)
        brains->bytes += (size_t)sk_network_values(brains->networks[member]) * sizeof(float);
    brains->values = sk_alloc(brains->bytes, 1);
}

static void step_neat(sk_brains *brains, const float *inputs, float *outputs) {
    const sk_kind *kind = brains->kind;
    float *values = brains->values;
    for (int member = 0; member < brains->count; values += sk_network_values(brains->networks[member++])) {
        for (int i = 0; i < kind->inputs; i++) values[i] = *inputs++;
        const float *own = sk_neat_step(kind, brains->networks[member], values);
        for (int i = 0; i < kind->outputs; i++) *outputs++ = own[i];
    }
}

void sk_brains_step(sk_brains *brains, const float *inputs, float *outputs) {
    const bool layered = brains->kind->neat.form.layers.count;
    if (!brains->values) (layered ? lay_out_layers : lay_out_neat)(brains);
    brains->steps += brains->count;
    (layered ? step_layers : step_neat)(brains, inputs, outputs);
}

void sk_brains_forget(sk_brains *brains) {
    if (brains->values) memset(brains->values, 0, brains->bytes);
}

void sk_brains_free(sk_brains *brains) {
    free(brains->values);
    free(brains->weights);
}
