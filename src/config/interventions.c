#include "config/interventions.h"

#include "config/assembly.h"
#include "core/memory.h"
#include "core/text.h"

int sk_ids_compare(const void *left, const void *right) {
    return SK_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

int sk_ids_sort(int64_t *ids, int count) {
    qsort(ids, (size_t)count, sizeof *ids, sk_ids_compare);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!kept || ids[i] != ids[kept - 1]) ids[kept++] = ids[i];
    return kept;
}

int sk_intervention_kind(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                         const char *name, bool removes) {
    const char *key = removes ? "remove" : "introduce";
    const int k = sk_kind_find(reading, scenario, item, key, name);
    if (k == SK_NONE) return SK_NONE;
    const char *needs =
        !sk_kind_thinks(&scenario->kinds[k]) ? "a kind with a brain"
        : removes && !sk_kind_persists(&scenario->kinds[k])
            ? "a kind that persists, since any other is bred back to its size; a schedule can "
              "change its population"
            : NULL;
    if (needs) sk_reading_fail(reading, item, "%s is %s, but must be %s", key, name, needs);
    return needs ? SK_NONE : k;
}

static void read_ids(const sk_reading *reading, sk_change *item) {
    item->ids = SK_NEW(int64_t, cJSON_GetArraySize(item->ids_json) + 1);
    for (const cJSON *id = sk_json_first(item->ids_json); id; id = sk_json_next(item->ids_json, id)) {
        uint64_t whole = 0;
        if (!id->valuestring || !sk_parse_whole(id->valuestring, &whole) || whole > INT64_MAX)
            sk_reading_fail(reading, id, "ids must list whole numbers");
        item->ids[item->id_count++] = (int64_t)whole;
    }
    item->id_count = sk_ids_sort(item->ids, item->id_count);
}

void sk_intervention_read(const sk_reading *reading, const sk_scenario *scenario, sk_change *item) {
    const bool removes = item->remove != NULL;
    item->kind = sk_intervention_kind(reading, item->item, scenario, removes ? item->remove : item->introduce,
                                      removes);
    if (removes && isnan(item->fraction) == !item->ids_json)
        sk_reading_fail(reading, item->item, "remove needs either a fraction or ids");
    if (!removes && !item->genomes && !item->amount)
        sk_reading_fail(reading, item->item, "introduce needs genomes, or a count of random founders");
    if (item->ids_json) read_ids(reading, item);
}
