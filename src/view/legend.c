#include "view/legend.h"

#include "config/food_web.h"
#include "config/part.h"
#include "view/reply.h"

/* Describes one sense's inputs, and returns how many they are. */
static int describe_inputs(const char *name, int target, int input, sk_ports ports, cJSON *sense) {
    static const char *const drawings[] = {[SK_UNDRAWN] = "none",
                                           [SK_ARROW] = "arrow",
                                           [SK_WEDGES] = "wedges",
                                           [SK_BEAMS] = "beams",
                                           [SK_RANGES] = "ranges"};
    cJSON_AddStringToObject(sense, "name", name);
    cJSON_AddStringToObject(sense, "drawing", drawings[ports.drawing]);
    sk_reply_number(sense, "kind", target == SK_NONE ? SK_NONE : target % SK_CORPSES);
    cJSON_AddBoolToObject(sense, "corpses", target >= SK_CORPSES);
    sk_reply_number(sense, "input", input);
    sk_reply_number(sense, "width", ports.width);
    sk_reply_number(sense, "first", remainder(ports.first, 360) * SK_PI / 180);
    sk_reply_number(sense, "step", ports.step * SK_PI / 180);
    sk_reply_number(sense, "range", ports.range);
    return ports.width;
}

void sk_legend_describe(const sk_island *island, int k, cJSON *kind) {
    const sk_kind *settings = &island->scenario->kinds[k];
    const sk_kind_plan *plan = &island->plan.kinds[k];
    cJSON_AddStringToObject(kind, "name", settings->name);
    cJSON_AddBoolToObject(kind, "thinks", plan->thinks);
    cJSON_AddBoolToObject(kind, "hunts",
                          settings->attack_count > 0 || sk_scenario_hunts(island->scenario, k));
    sk_reply_number(kind, "first", plan->first);
    sk_reply_number(kind, "count", plan->count);
    if (!plan->thinks) return;
    cJSON_AddBoolToObject(kind, "steers", sk_motion_part(settings)->flags & SK_STEERS);
    cJSON_AddItemToObject(kind, "outputs", sk_output_labels(settings, true));
    cJSON *senses = cJSON_AddArrayToObject(kind, "senses");
    int input = 0;
    for (const sk_sense *own = settings->senses; own < settings->senses + settings->sense_count; own++)
        input += describe_inputs(sk_sense_names[own->sense], own->kind, input, sk_sense_ports(settings, own),
                                 sk_reply_item(senses));
    if (plan->memory)
        describe_inputs("memory", SK_NONE, input, (sk_ports){.width = plan->memory}, sk_reply_item(senses));
}
