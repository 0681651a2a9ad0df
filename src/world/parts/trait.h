/* The sense `trait`: a trait of the nearest of a kind, or its own. */
#ifdef SK_PART
SK_PART(SENSE, trait)
#else

typedef struct {
    int row;    /* the field that holds the reading, or SK_NONE for a kind that lacks the trait */
    int d2_row; /* a temporary: the squared distance of the thing whose trait was read */
    int merges;
} sk_trait_reading;

SK_RULE void sk_trait_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING && phase != SK_ON_NEAREST) return;
    const sk_trait_reading c = SK_CONSTANTS(sk_trait_reading, op);
    float *input = sk_input(b, op, 0);
    if (phase == SK_ON_SENSING) {
        const float *own = sk_field_floats(b, c.row);
        SK_EACH (i, b->n) input[i] = sk_pick(sk_is_alive(sk_self(b), i), own[i], 0);
        return;
    }
    const float *d2 = b->locals->seen.d2, *sight2 = sk_body_row(b, SK_SIGHT2);
    float *best_d2 = sk_temporary(b, c.d2_row);
    if (!c.merges)
        SK_EACH (i, b->n) input[i] = 0, best_d2[i] = SK_FAR;
    SK_EACH_WHERE (i, b, (d2[i] <= sight2[i]) & (d2[i] < best_d2[i])) {
        input[i] = c.row == SK_NONE ? 0 : sk_float_of(b, sk_seen_slot(b, i), c.row);
        best_d2[i] = d2[i];
    }
}

#ifdef SK_PLANNING
#include "config/traits.h"

typedef struct {
    const char *trait;
} sk_appraising;

/* clang-format off */
static const sk_setting trait_keys[] = {
    {SK_KEY(sk_appraising, trait), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The name of the trait that is sensed", NULL},
};
/* clang-format on */
static const sk_section trait_settings = {"The sense `trait`", trait_keys, SK_COUNT(trait_keys)};

static sk_ports trait_ports(const sk_kind *kind, const void *own) {
    (void)kind;
    const sk_appraising *s = own;
    return (sk_ports){.width = 1, .labels = s->trait ? &s->trait : NULL};
}

/* The kind that has this sense. */
static const sk_kind *owner_of(const sk_scenario *scenario, const sk_sense *sense) {
    return scenario->kinds +
           ((const char *)sense - (const char *)scenario->kinds) / (ptrdiff_t)sizeof(sk_kind);
}

static void check_trait(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                        const sk_sense *sense) {
    const void *own = sense->own;
    const char *name = ((const sk_appraising *)own)->trait;
    const sk_kind *kind =
        sense->kind == SK_NONE ? owner_of(scenario, sense) : &scenario->kinds[sense->kind % SK_CORPSES];
    if (sense->corpses) sk_reading_fail(reading, item, "corpses is true, but corpses show no traits");
    if (name && sk_trait_find(kind, name) == SK_NONE)
        sk_reading_fail(reading, item, "trait is %s, but %s has no such trait", name, kind->name);
}

static void plan_trait(sk_planner *p, const void *own) {
    const int k = p->sense->kind == SK_NONE ? p->k : p->sense->kind;
    const int trait = sk_trait_find(&p->scenario->kinds[k], ((const sk_appraising *)own)->trait);
    sk_trait_reading c = {.row = trait == SK_NONE ? SK_NONE : sk_planner_trait(p, k, trait),
                          .merges = p->merges};
    if (p->sense->kind == SK_NONE) {
        SK_ADD(p, SK_ON_SENSING, NULL, c);
        return;
    }
    c.d2_row = sk_planner_temporaries(p, "trait d2", p->input, 1);
    SK_ADD(p, SK_ON_NEAREST, (&(sk_search){.target = k, .in_sight = true}), c);
}

static void describe_trait(const sk_subject *it) {
    const sk_phrase trait = sk_named(((const sk_appraising *)it->own)->trait);
    if (*it->target)
        sk_prose(it->text,
                 "It senses the trait %s of the nearest %s within %s pixels, scaled to the interval from −1 "
                 "to 1, or 0 if there is none.",
                 trait.text, it->target, sk_sight_of(it).text);
    else
        sk_prose(it->text, "It senses its own trait %s, scaled to the interval from −1 to 1.", trait.text);
}

static const sk_part trait_part = {
    .describe = describe_trait,
    .help = "The `trait` of the nearest creature of `kind` in sight, from -1 at the trait's `least` to 1 at "
            "its `most`, or 0 with none in sight. Without `kind`, the creature's own trait",
    .flags = SK_LOOKS,
    .settings = &trait_settings,
    .settings_size = sizeof(sk_appraising),
    .ports = trait_ports,
    .bounds = sk_signed_bounds,
    .plan = plan_trait,
    .check = check_trait};
#endif
#endif
