#include "config/dotted.h"

#include "config/setting.h"
#include "core/memory.h"
#include "core/text.h"

#include <string.h>

static const char *name_of(const cJSON *item) {
    return cJSON_GetStringValue(sk_json_get(item, "name"));
}

/* Whether an object stands where a list of one is meant, and `key` names that one item. */
static bool is_lone_item(const cJSON *object, const char *key) {
    if (!object->string || sk_json_get(object, key)) return false;
    if (name_of(object) && !strcmp(name_of(object), key)) return true;
    for (const char *const *needed =
             SK_CHOICES("name", "kind", "sense", "x", "x1", "map", "setting", "set", "layers");
         *needed; needed++)
        if (sk_json_get(object, *needed)) return !strcmp(key, "0");
    return false;
}

static cJSON *child_called(const cJSON *parent, const char *key) {
    if (!cJSON_IsArray(parent)) return sk_json_get(parent, key);
    for (cJSON *item = parent->child; item; item = item->next)
        if (name_of(item) && !strcmp(name_of(item), key)) return item;
    uint64_t index;
    return sk_parse_whole(key, &index) && index < INT32_MAX ? cJSON_GetArrayItem(parent, (int)index) : NULL;
}

static bool set(cJSON *parent, const char *path, const char *rest, cJSON *value, sk_error *error);

static bool merge(cJSON *into, cJSON *members, sk_error *error) {
    bool ok = true;
    for (const cJSON *member = members->child; member; member = member->next)
        ok &= set(into, member->string, member->string, cJSON_Duplicate(member, true), error);
    cJSON_Delete(members);
    return ok;
}

static bool set(cJSON *parent, const char *path, const char *rest, cJSON *value, sk_error *error) {
    const bool has_dotted_keys = parent->string && !strcmp(parent->string, "fitness");
    size_t length = strcspn(rest, has_dotted_keys ? "" : ".");
    char *key = sk_format("%.*s", (int)length, rest);
    cJSON *child = child_called(parent, key);
    bool ok = true;
    if (!length || (!child && !cJSON_IsObject(parent))) {
        ok = sk_fail(error, SK_BAD_INPUT, "cannot set %s: there is no \"%s\" there", path, key);
        cJSON_Delete(value);
    } else if (rest[length] && is_lone_item(parent, key)) {
        ok = set(parent, path, rest + length + 1, value, error);
    } else if (rest[length]) {
        ok = set(child ? child : cJSON_AddObjectToObject(parent, key), path, rest + length + 1, value, error);
    } else if (cJSON_IsObject(value) && (cJSON_IsObject(child) || cJSON_IsArray(child))) {
        ok = merge(child, value, error);
    } else if (!child) {
        cJSON_AddItemToObject(parent, key, value);
    } else if (cJSON_IsObject(parent)) {
        cJSON_ReplaceItemInObjectCaseSensitive(parent, key, value);
    } else {
        cJSON_ReplaceItemViaPointer(parent, child, value);
    }
    free(key);
    return ok;
}

bool sk_dotted_set(cJSON *root, const char *path, cJSON *value, sk_error *error) {
    int depth = 0;
    for (const char *at = path; *at; at++) depth += *at == '.';
    if (depth < SK_JSON_MOST_DEPTH) return set(root, path, path, value, error);
    cJSON_Delete(value);
    return sk_fail(error, SK_BAD_INPUT, "cannot set %.60s...: it is nested too deep", path);
}

static void forget_lines(cJSON *item) {
    item->valueint = 0;
    for (cJSON *child = item->child; child; child = child->next) forget_lines(child);
}

/* Whether text survives being written as JSON and read back, as it must once a run has saved it. */
static bool can_be_saved(const char *text) {
    sk_error ignored = {0};
    cJSON *string = cJSON_CreateString(text);
    char *saved = cJSON_PrintUnformatted(string);
    cJSON *again = sk_json_parse(saved, strlen(saved), "", &ignored);
    const bool same = again != NULL;
    cJSON_Delete(again);
    cJSON_free(saved);
    cJSON_Delete(string);
    sk_error_clear(&ignored);
    return same;
}

bool sk_dotted_assign(cJSON *root, const char *assignment, sk_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals) return sk_fail(error, SK_BAD_INPUT, "--set %s: write it as KEY=VALUE", assignment);
    if (!can_be_saved(assignment))
        return sk_fail(error, SK_BAD_INPUT, "--set %.*s: this is not UTF-8 text", (int)(equals - assignment),
                       assignment);
    const char *text = equals + 1;
    bool must_be_json = *text == '{' || *text == '[';
    sk_error ignored = {0};
    cJSON *value = NULL;
    /* Part of a file's name would pass for a comment, unless it is in quotes. */
    if (must_be_json || *text == '"' || !strpbrk(text, "/#"))
        value = sk_json_parse(text, strlen(text), "--set", must_be_json ? error : &ignored);
    sk_error_clear(&ignored);
    if (!value && must_be_json) return false;
    if (!value) value = cJSON_CreateString(text);
    forget_lines(value);
    char *path = sk_format("%.*s", (int)(equals - assignment), assignment);
    bool ok = sk_dotted_set(root, path, value, error);
    free(path);
    return ok;
}

static void flatten(const cJSON *item, const char *path, cJSON *flat) {
    int index = 0;
    if (!cJSON_IsObject(item) && !(cJSON_IsArray(item) && cJSON_IsObject(item->child))) {
        char *text = cJSON_IsString(item) ? sk_copy_text(item->valuestring) : cJSON_PrintUnformatted(item);
        cJSON_AddStringToObject(flat, path, text);
        free(text);
        return;
    }
    for (const cJSON *child = item->child; child; child = child->next, index++) {
        const char *key = cJSON_IsObject(item) ? child->string : name_of(child);
        char *below =
            key ? sk_format("%s%s%s", path, *path ? "." : "", key) : sk_format("%s.%d", path, index);
        flatten(child, below, flat);
        free(below);
    }
}

cJSON *sk_dotted_flatten(const cJSON *root) {
    cJSON *flat = cJSON_CreateObject();
    flatten(root, "", flat);
    return flat;
}
