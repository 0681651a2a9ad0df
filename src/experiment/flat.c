#include "experiment/flat.h"

#include "config/dotted.h"

#include <string.h>

static bool repeats_the_top(const cJSON *all, const cJSON *item) {
    const char *dot = strncmp(item->string, "kinds.", strlen("kinds."))
                          ? NULL
                          : strchr(item->string + strlen("kinds."), '.');
    return dot && sk_json_same(item, sk_json_get(all, dot + 1));
}

sk_flat sk_flat_make(const sk_config *config) {
    cJSON *tree = sk_config_tree(config);
    cJSON_DeleteItemFromObjectCaseSensitive(tree, "typed");
    const sk_flat flat = {cJSON_CreateObject(), sk_dotted_flatten(tree)};
    for (const cJSON *item = flat.all->child; item; item = item->next)
        if (!repeats_the_top(flat.all, item))
            cJSON_AddStringToObject(flat.settings, item->string, item->valuestring);
    cJSON_Delete(tree);
    return flat;
}

const char *sk_flat_value(const sk_flat *flat, const char *key) {
    return cJSON_GetStringValue(sk_json_get(flat->all, key));
}

void sk_flat_free(sk_flat *flat) {
    cJSON_Delete(flat->settings);
    cJSON_Delete(flat->all);
}
