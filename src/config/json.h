/* JSON as people save it, read into cJSON trees that remember where each value came from.
 *
 * Accepted beyond the standard: a byte-order mark, UTF-16, comments, Markdown's fences, trailing
 * commas, True and False, and Python's NaN and Infinity.
 * Every number is held as a cJSON_Raw item with its source text in `valuestring`, because cJSON's
 * doubles would round a 64-bit seed. Callers free trees with cJSON_Delete. */
#ifndef SK_CONFIG_JSON_H
#define SK_CONFIG_JSON_H

#include "core/error.h"

#include <cjson/cJSON.h>

/* A value takes about 150 bytes of a tree, and a key is found by going through its object. */
enum {
    SK_JSON_MOST_BYTES = 16 << 20,
    SK_JSON_MOST_VALUES = 1000000,
    SK_JSON_MOST_KEYS = 10000,
    SK_JSON_MOST_DEPTH = 32
};

/* NULL on error. `name` is what messages call the text. */
cJSON *sk_json_parse(const char *text, size_t size, const char *name, sk_error *error);
cJSON *sk_json_load(const char *path, sk_error *error);
/* Appends the bytes of a file of at most SK_JSON_MOST_BYTES. */
bool sk_json_read_file(const char *path, sk_buffer *text, sk_error *error);

/* For a file that may be as large as memory allows: shows `visit` each item of its list in turn, or its lone
 * value, and keeps none. False on error, which may come after some visits. */
typedef void (*sk_json_visitor)(const cJSON *item, void *context);
bool sk_json_visit(const char *path, sk_json_visitor visit, void *context, sk_error *error);

/* The line of a parsed value, or 0 for one that was made or set afterwards. */
static inline int sk_json_line(const cJSON *item) {
    return item->valueint;
}
/* Stands for the line of a value that a run stored, or that the program wrote, and so no user just typed. */
enum { SK_STORED_LINE = -1 };
/* Gives SK_STORED_LINE to an item and all within it, and returns the item. */
cJSON *sk_json_as_stored(cJSON *item);

static inline cJSON *sk_json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

/* A list's first item and the next. A lone value counts as a list of one, as MATLAB writes it. */
static inline const cJSON *sk_json_first(const cJSON *list) {
    return list && cJSON_IsArray(list) ? list->child : list;
}
static inline const cJSON *sk_json_next(const cJSON *list, const cJSON *item) {
    return !item || item == list ? NULL : item->next;
}

/* Adds a member, or replaces the one with that key. The object then owns `value`. */
void sk_json_put(cJSON *object, const char *key, cJSON *value);
/* Whether both exist and say the same, however their numbers are spelt and their members ordered. */
bool sk_json_same(const cJSON *a, const cJSON *b);

/* Counts the item and all the values within it. */
int sk_json_values(const cJSON *item);

cJSON *sk_json_real(double value);
cJSON *sk_json_whole(uint64_t value);

/* Indented text that ends in a newline. The caller frees it. */
char *sk_json_print(const cJSON *item);

#endif
