/* The sense `constant`, which holds the place of another so that saved genomes still fit. */
#ifdef SK_PART
SK_PART(SENSE, constant)
#else

typedef struct {
    int input;
    float value;
} sk_constant;

SK_RULE void sk_constant_rule(const sk_block *b, const sk_op *op, sk_phase phase) {
    if (phase != SK_ON_SENSING) return;
    const sk_constant c = SK_CONSTANTS(sk_constant, op);
    float *input = sk_input(b, op, c.input);
    SK_EACH (i, b->n) input[i] = c.value;
}

#ifdef SK_PLANNING
#include "core/text.h"

typedef struct {
    const cJSON *values;
} sk_constant_settings;

/* clang-format off */
static const sk_setting constant_keys[] = {
    {SK_KEY(sk_constant_settings, values), SK_VALUES, NULL, 0, 0, SK_REQUIRED, "The fixed value of each input", NULL},
};
/* clang-format on */
static const sk_section constant_section = {"The sense `constant`", constant_keys, SK_COUNT(constant_keys)};

static sk_ports constant_ports(const sk_kind *kind, const void *own) {
    (void)kind;
    const cJSON *list = ((const sk_constant_settings *)own)->values;
    return (sk_ports){.width = cJSON_IsArray(list) ? cJSON_GetArraySize(list) : 1};
}

static bool constant_value(const cJSON *item, double *value) {
    return item && item->valuestring && sk_parse_real(item->valuestring, value) &&
           fabs(*value) <= SK_MOST_WEIGHT;
}

static void check_constant(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                           const sk_sense *sense) {
    (void)scenario;
    const void *own = sense->own;
    const cJSON *list = ((const sk_constant_settings *)own)->values;
    bool sound = !list || sk_json_first(list);
    double value;
    for (const cJSON *one = sk_json_first(list); one; one = sk_json_next(list, one))
        sound &= constant_value(one, &value);
    if (!sound)
        sk_reading_fail(reading, item, "values must list numbers between %g and %g", -SK_MOST_WEIGHT,
                        SK_MOST_WEIGHT);
}

static void plan_constant(sk_planner *p, const void *own) {
    const cJSON *list = ((const sk_constant_settings *)own)->values;
    sk_constant c = {0};
    for (const cJSON *one = sk_json_first(list); one; one = sk_json_next(list, one), c.input++) {
        double value = 0;
        constant_value(one, &value);
        c.value = (float)value;
        if (c.value == 0)
            sk_planner_silence(p, c.input, 1);
        else
            SK_ADD(p, SK_ON_SENSING, NULL, c);
    }
}

/* The bounds always differ, so that an input can be scaled by them. */
static sk_bounds constant_bounds(const void *own) {
    const cJSON *list = ((const sk_constant_settings *)own)->values;
    sk_bounds bounds = {0, 1};
    double value;
    for (const cJSON *one = sk_json_first(list); one && constant_value(one, &value);
         one = sk_json_next(list, one))
        bounds = (sk_bounds){fminf(bounds.least, (float)value), fmaxf(bounds.most, (float)value)};
    return bounds;
}

static void describe_constant(const sk_subject *it) {
    const cJSON *list = ((const sk_constant_settings *)it->own)->values;
    const int count = constant_ports(it->kind, it->own).width;
    int index = 0;
    sk_prose(it->text, "It has %s held constant at ", sk_counted(count, "input").text);
    for (const cJSON *one = sk_json_first(list); one; one = sk_json_next(list, one))
        sk_buffer_printf(it->text, "%s%s", sk_list_joint(index++, count), one->valuestring);
    sk_buffer_printf(it->text, ".");
}

static const sk_part constant_part = {
    .help = "One fixed input for each of `values`. It holds the place of a sense that is knocked out",
    .flags = SK_CONSTANT,
    .settings = &constant_section,
    .settings_size = sizeof(sk_constant_settings),
    .ports = constant_ports,
    .bounds = constant_bounds,
    .describe = describe_constant,
    .plan = plan_constant,
    .check = check_constant};
#endif
#endif
