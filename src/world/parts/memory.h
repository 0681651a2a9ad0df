/* A recurrent brain's memory: some of its values are kept, and are its last inputs in the next tick. They are
 * 0 at birth. */
#ifdef SK_PART
SK_PART(BODY, memory)
#else

typedef struct {
    int first_row;
    int first_remembered; /* for layers */
} sk_memory;

/* Keeps `count` rows of values. With `hidden`, lane i keeps only its first hidden[i] rows, since the rest
 * belong to other lanes' larger networks. */
SK_RULE void sk_memory_keep(const sk_block *b, int first_row, const float *values, int count,
                            const int *hidden) {
    const sk_state self = sk_self(b);
    for (int n = 0; n < count; n++, values += SK_VALUE_STRIDE) {
        float *kept = sk_field_floats(b, first_row + n);
        SK_EACH (i, b->n)
            kept[i] = sk_pick(sk_is_alive(self, i) & (!hidden || n < hidden[i]), values[i], kept[i]);
    }
}

SK_RULE void sk_memory_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    const sk_memory c = SK_CONSTANTS(sk_memory, op);
    const sk_kind_plan *kind = b->kind;
    for (int n = 0; phase == SK_ON_SENSING && n < kind->memory; n++) {
        const float *kept = sk_field_floats(b, c.first_row + n);
        float *input = b->values + (ptrdiff_t)(kind->inputs - kind->memory + n) * SK_VALUE_STRIDE;
        SK_EACH (i, b->n) input[i] = kept[i];
    }
    if (phase != SK_ON_INTENDING) return;
    if (kind->layers.count) {
        sk_memory_keep(b, c.first_row, b->values + (ptrdiff_t)c.first_remembered * SK_VALUE_STRIDE,
                       kind->memory, NULL);
        return;
    }
    const float *hidden = b->values + (ptrdiff_t)(kind->inputs + 1) * SK_VALUE_STRIDE;
    sk_memory_keep(b, c.first_row, b->outputs, kind->outputs, NULL);
    sk_memory_keep(b, c.first_row + kind->outputs, hidden, (int)((b->outputs - hidden) / SK_VALUE_STRIDE),
                   sk_field_ints(b, kind->hidden_row));
}

#ifdef SK_PLANNING
/* Kinds share the rows, which must lie together. */
static int plan_memory_rows(sk_planner *p) {
    int most = 0, last = 0;
    for (int k = 0; k < p->plan->kind_count; k++) most = SK_MAX(most, p->plan->kinds[k].memory);
    for (int n = 0; n < most; n++) {
        sk_field field = {.type = SK_FLOAT_FIELD, .least = -SK_MOST_SUM, .most = SK_MOST_SUM};
        snprintf(field.name, sizeof field.name, "memory.%d", n);
        last = sk_planner_field(p, field);
    }
    return last + 1 - most;
}

static void plan_memory(sk_planner *p, const void *own) {
    (void)own;
    const sk_form *form = &p->kind->neat.form;
    if (!form->memory) return;
    const sk_memory c = {plan_memory_rows(p), form->first_remembered};
    if (sk_form_loops(form))
        p->plan->kinds[p->k].hidden_row =
            sk_planner_field(p, (sk_field){"hidden_nodes", SK_INT_FIELD, 0, SK_MOST_HIDDEN});
    SK_ADD(p, SK_ON_SENSING, NULL, c);
    SK_ADD(p, SK_ON_INTENDING, NULL, c);
}

static void describe_memory(const sk_subject *it) {
    if (it->kind->neat.form.memory)
        sk_prose(it->text, "The values that its network carries from one tick to the next are 0 at birth.");
}

static const sk_part memory_part = {.describe = describe_memory, .plan = plan_memory};
#endif
#endif
