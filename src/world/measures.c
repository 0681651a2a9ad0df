#include "world/measures.h"

#include "config/measures.h"
#include "core/memory.h"

#define NEAREST "nearest."

/* The fields that hold bookkeeping, or that only some worlds have, are not offered. */
static bool is_measurable(const sk_plan *plan, int k, int row) {
    if (row < SK_FIXED_ROWS) return row != SK_EARNED_ROW && row != SK_STATUS_ROW && row != SK_DUE_ROW;
    return row >= plan->first_part_row && row < plan->first_tally_row && plan->field_kinds[row] >> k & 1 &&
           plan->fields[row].type != SK_COORDINATE_FIELD;
}

static const struct {
    const char *name;
    sk_source_sort sort;
} derived[] = {
    {"energy", SK_FROM_ENERGY}, {"alive", SK_FROM_ALIVE}, {"speed", SK_FROM_SPEED}, {"tick", SK_FROM_TICK}};

static sk_measure_source field_source(const sk_plan *plan, int row) {
    if (row == SK_X_ROW) return (sk_measure_source){SK_FROM_COORDINATE, row, plan->space.pixel_x};
    if (row == SK_Y_ROW) return (sk_measure_source){SK_FROM_COORDINATE, row, plan->space.pixel_y};
    return (sk_measure_source){plan->fields[row].type == SK_INT_FIELD ? SK_FROM_INT : SK_FROM_FLOAT, row,
                               row == plan->heading_row ? (float)(2 * SK_PI) : 1};
}

sk_measure_source sk_measure_source_of(const sk_scenario *scenario, const sk_plan *plan, int k,
                                       const char *of) {
    for (int i = 0; i < SK_COUNT(derived); i++)
        if (!strcmp(of, derived[i].name)) return (sk_measure_source){derived[i].sort, 0, 1};
    for (int other = 0; other < plan->kind_count && !strncmp(of, NEAREST, strlen(NEAREST)); other++)
        if (!strcmp(of + strlen(NEAREST), scenario->kinds[other].name))
            return (sk_measure_source){
                SK_FROM_NEAREST, other,
                (float)sqrt(plan->space.width * plan->space.width + plan->space.height * plan->space.height)};
    const int row = sk_plan_row(plan, of), zone = sk_measure_index(of, "zones."),
              input = sk_measure_index(of, "input."), output = sk_measure_index(of, "output.");
    if (row != SK_NONE && is_measurable(plan, k, row)) return field_source(plan, row);
    if (zone != SK_NONE && zone < scenario->zone_count) return (sk_measure_source){SK_FROM_ZONE, zone, 1};
    if (input != SK_NONE && input < plan->kinds[k].inputs)
        return (sk_measure_source){SK_FROM_INPUT, input, 1};
    if (output != SK_NONE && output < plan->kinds[k].outputs)
        return (sk_measure_source){SK_FROM_OUTPUT, output, 1};
    return (sk_measure_source){SK_FROM_NOTHING, 0, 1};
}

cJSON *sk_measurable_names(const sk_scenario *scenario, int k) {
    sk_plan plan;
    sk_plan_make(&plan, scenario);
    cJSON *names = cJSON_CreateArray();
    for (int row = 0; row < plan.rows; row++)
        if (row != plan.children_row && is_measurable(&plan, k, row))
            cJSON_AddItemToArray(names, cJSON_CreateString(plan.fields[row].name));
    for (int i = 0; i < SK_COUNT(derived); i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(derived[i].name));
    if (sk_kind_spawns(&scenario->kinds[k])) cJSON_AddItemToArray(names, cJSON_CreateString("children"));
    for (int other = 0; other < scenario->kind_count; other++) {
        char *name = sk_format(NEAREST "%s", scenario->kinds[other].name);
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
        free(name);
    }
    sk_plan_free(&plan);
    return names;
}
