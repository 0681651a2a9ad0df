/* How a block of creatures obeys a caller in place of its brains; see sk_control. */
#ifndef SK_WORLD_CONTROL_H
#define SK_WORLD_CONTROL_H

#include "world/block.h"

/* Between thinking and intending: replaces the block's outputs, if the setup's caller controls its kind. */
SK_RULE void sk_obey(const sk_block *b, const sk_setup *setup) {
    if (!sk_is_controlled(setup, b->k)) return;
    const ptrdiff_t count = b->kind->outputs;
    for (int i = 0; i < b->n; i++) {
        const float *given = setup->controls[b->k].outputs + (b->slot[i] - b->kind->first) * count;
        for (ptrdiff_t n = 0; n < count; n++) b->outputs[n * SK_VALUE_STRIDE + i] = given[n];
    }
}

/* Sets a controlled kind's inputs to 0, which the dead then keep. */
SK_RULE void sk_clear_inputs(const sk_setup *setup, int k) {
    const sk_kind_plan *kind = &setup->plan->kinds[k];
    memset(setup->controls[k].inputs, 0, (size_t)kind->count * (size_t)sk_sensed_by(kind) * sizeof(float));
}

/* After perceiving: gives the caller the inputs of the block's living. No rule fills a silent input. */
SK_RULE void sk_report_inputs(const sk_block *b, const sk_setup *setup) {
    const ptrdiff_t count = sk_sensed_by(b->kind);
    SK_EACH_WHERE (i, b, sk_is_alive(sk_self(b), i)) {
        float *inputs = setup->controls[b->k].inputs + (b->slot[i] - b->kind->first) * count;
        for (ptrdiff_t n = 0; n < count; n++)
            inputs[n] = b->kind->silent[n] ? 0 : b->values[n * SK_VALUE_STRIDE + i];
    }
}

#endif
