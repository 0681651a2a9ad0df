/* The sense `density`: how many of a kind are in sight. */
#ifdef SK_PART
SK_PART(SENSE, density)
#else

typedef struct {
    int cap, merges;
    float per_cap;
} sk_density;

SK_RULE void sk_density_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_NEAREST) return;
    const sk_density c = SK_CONSTANTS(sk_density, op);
    const int *count = b->locals->seen.count;
    float *input = sk_input(b, op, 0);
    SK_EACH (i, b->n) {
        const int earlier = (int)fmaf(sk_pick(c.merges, input[i], 0), (float)c.cap, 0.5f);
        input[i] = (float)SK_MIN(earlier + count[i], c.cap) * c.per_cap;
    }
}

#ifdef SK_PLANNING
static void plan_density(sk_planner *p, const void *own) {
    (void)own;
    const sk_density c = {p->kind->life.density_cap, p->merges, (float)(1.0 / p->kind->life.density_cap)};
    const sk_search search = {.target = p->sense->kind, .in_sight = true, .enough = c.cap};
    SK_ADD(p, SK_ON_NEAREST, &search, c);
}

static void describe_density(const sk_subject *it) {
    sk_prose(it->text, "It senses the number of %s within %s pixels, divided by %d and capped at 1.",
             it->target, sk_sight_of(it).text, it->kind->life.density_cap);
}

static const sk_part density_part = {.help = "How many of `kind` are in sight, over `density_cap`, up to 1",
                                     .flags = SK_LOOKS | SK_NEEDS_KIND,
                                     .bounds = sk_unit_bounds,
                                     .describe = describe_density,
                                     .plan = plan_density};
#endif
#endif
