/* Small helpers for the JSON that the page is sent. page/types.d.ts describes its shapes. */
#ifndef SK_VIEW_REPLY_H
#define SK_VIEW_REPLY_H

#include "config/json.h"

/* Exactly, which cJSON's own numbers are not. */
static inline void sk_reply_number(cJSON *object, const char *name, double value) {
    cJSON_AddItemToObject(object, name, sk_json_real(value));
}

/* A new object at the end of a list. */
static inline cJSON *sk_reply_item(cJSON *list) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    return item;
}

/* Long lists of numbers are gathered as text. Zeroed is an empty list. */
static inline void sk_reply_append(sk_buffer *list, double value) {
    const char before = list->size ? ',' : '[';
    if (!(value >= 0 && value < 0x1p53 && value == (double)(int64_t)value)) {
        sk_buffer_printf(list, "%c%.17g", before, value);
        return;
    }
    char text[20], *first = text + sizeof text; /* most are whole, for which printf takes ten times as long */
    int64_t left = (int64_t)value;
    do *--first = (char)('0' + left % 10);
    while (left /= 10);
    *--first = before;
    sk_buffer_put(list, first, (size_t)(text + sizeof text - first));
}

/* Adds such a list, and frees it. */
static inline void sk_reply_list(cJSON *object, const char *name, sk_buffer *list) {
    sk_buffer_printf(list, "%s", list->size ? "]" : "[]");
    cJSON_AddRawToObject(object, name, sk_buffer_text(list));
    sk_buffer_free(list);
}

#endif
