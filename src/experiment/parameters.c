#include "experiment/parameters.h"

#include "config/prose.h"
#include "config/settings.h"
#include "config/task.h"
#include "core/memory.h"

#include <string.h>

static bool has_members(const cJSON *value) {
    return cJSON_IsObject(value) || cJSON_IsArray(value);
}

void sk_parameters_print(const cJSON *value, sk_buffer *text) {
    if (!has_members(value) || !value->child) {
        sk_markdown_text(text, value->valuestring     ? value->valuestring
                               : cJSON_IsTrue(value)  ? "true"
                               : cJSON_IsFalse(value) ? "false"
                                                      : "none");
        return;
    }
    for (const cJSON *member = value->child; member; member = member->next) {
        if (cJSON_IsObject(value)) {
            sk_markdown_text(text, member->string);
            sk_buffer_printf(text, " ");
        }
        sk_buffer_printf(text, "%s", has_members(member) ? "(" : "");
        sk_parameters_print(member, text);
        sk_buffer_printf(text, "%s%s", has_members(member) ? ")" : "", member->next ? ", " : "");
    }
}

/* Adds the rows of one setting to `rows`, by dotted key: one for each member of an object, one for each
 * object of a list, none for an empty list, and otherwise one. */
static void add_rows(cJSON *rows, const cJSON *value) {
    if (!cJSON_IsObject(value) &&
        !(cJSON_IsArray(value) && (!value->child || cJSON_IsObject(value->child)))) {
        sk_json_put(rows, value->string, cJSON_Duplicate(value, true));
        return;
    }
    int index = 0;
    for (const cJSON *member = value->child; member; member = member->next) {
        char *key = cJSON_IsObject(value) ? sk_format("%s.%s", value->string, member->string)
                                          : sk_format("%s.%d", value->string, index++);
        sk_json_put(rows, key, cJSON_Duplicate(member, true));
        free(key);
    }
}

/* A key can hold a user's name, which may have any character, and code in a table cannot. */
static void begin_row(const char *key, sk_buffer *text) {
    const bool is_plain = !key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_.")];
    sk_buffer_printf(text, is_plain ? "| `%s`" : "| ", key);
    if (!is_plain) sk_markdown_text(text, key);
}

/* columns: (count) objects of values by key. A key that only a later column has goes after the key that
 * precedes it in that column. */
static void add_table(cJSON *const *columns, int count, sk_buffer *text) {
    sk_buffer order = {0};
    for (int c = 0; c < count; c++) {
        size_t place = 0;
        for (const cJSON *row = columns[c]->child; row; row = row->next, place++) {
            const size_t known = order.size / sizeof(char *);
            size_t found = 0;
            while (found < known && strcmp(((const char **)order.data)[found], row->string) != 0) found++;
            if (found < known) {
                place = found;
                continue;
            }
            sk_buffer_grow(&order, sizeof(char *));
            const char **keys = (const char **)order.data;
            for (size_t i = known; i > place; i--) keys[i] = keys[i - 1];
            keys[place] = row->string;
        }
    }
    for (int c = 0; c <= count; c++) sk_buffer_printf(text, "|---");
    sk_buffer_printf(text, "|\n");
    for (size_t i = 0; i < order.size / sizeof(char *); i++) {
        const char *key = ((const char **)order.data)[i];
        begin_row(key, text);
        for (int c = 0; c < count; c++) {
            sk_buffer_printf(text, " | ");
            if (sk_json_get(columns[c], key)) sk_parameters_print(sk_json_get(columns[c], key), text);
        }
        sk_buffer_printf(text, " |\n");
    }
    sk_buffer_free(&order);
}

static bool changes_no_result(const char *key) {
    const sk_section *const sections[] = {&sk_run_settings, &sk_task_settings, &sk_life_settings};
    for (int i = 0; i < SK_COUNT(sections); i++) {
        const sk_setting *setting = sk_setting_find(sections[i], key);
        if (setting && setting->flags & SK_HARMLESS) return true;
    }
    return false;
}

/* Whether a key at the top of a config only passes a value on to the kinds, whose table has it. */
static bool is_told_by_kinds(const char *key) {
    return sk_setting_find(&sk_life_settings, key) || sk_setting_find(&sk_neat_settings, key) ||
           sk_setting_find(&sk_classic_settings, key) || !strcmp(key, "kinds") || !strcmp(key, "migration") ||
           !strcmp(key, "population");
}

static void tabulate_run(const cJSON *tree, sk_buffer *text) {
    cJSON *rows = cJSON_CreateObject();
    const cJSON *edges = sk_json_get(sk_json_get(tree, "migration"), "edges");
    for (const cJSON *value = tree->child; value; value = value->next)
        if (!changes_no_result(value->string) && !is_told_by_kinds(value->string)) add_rows(rows, value);
    if (edges) sk_json_put(rows, "migration.edges", cJSON_Duplicate(edges, true));
    sk_buffer_printf(text, "| Setting | Value |\n");
    add_table(&rows, 1, text);
    cJSON_Delete(rows);
}

static void tabulate_kinds(const sk_scenario *world, const cJSON *kinds, sk_buffer *text) {
    cJSON *columns[SK_MOST_KINDS];
    sk_buffer_printf(text, "\n| Setting |");
    for (int k = 0; k < world->kind_count; k++) {
        sk_buffer_printf(text, " %s |", sk_named(world->kinds[k].name).text);
        columns[k] = cJSON_CreateObject();
        for (const cJSON *value = cJSON_GetArrayItem(kinds, k)->child; value; value = value->next)
            if (strcmp(value->string, "name") != 0 && !changes_no_result(value->string))
                add_rows(columns[k], value);
        if (sk_json_get(columns[k], "population")) /* which is stored as 0 where it follows from the count */
            sk_json_put(columns[k], "population", sk_json_real(world->kinds[k].population));
    }
    sk_buffer_printf(text, "\n");
    add_table(columns, world->kind_count, text);
    for (int k = 0; k < world->kind_count; k++) cJSON_Delete(columns[k]);
}

void sk_parameters_tabulate(const sk_config *config, sk_buffer *text) {
    cJSON *tree = sk_config_tree(config);
    tabulate_run(tree, text);
    tabulate_kinds(config->scenarios[0], sk_json_get(tree, "kinds"), text);
    cJSON_Delete(tree);
}
