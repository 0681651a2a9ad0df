#include "config/map_files.h"

#include "config/image.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>

/* Of all data URLs together, which leaves a stored config within SK_JSON_MOST_BYTES. */
enum { MOST_BYTES = 12 << 20 };

/* A map's `file`, with its dotted key. */
typedef struct {
    cJSON *item;
    char *key;
} place;

static void find_within(const cJSON *item, const char *key, sk_buffer *places) {
    const char *last = strrchr(key, '.');
    if (*key && strncmp(key, "maps", strlen("maps")) != 0) return;
    if (cJSON_IsString(item) && last && !strcmp(last, ".file"))
        SK_PUT(places, ((place){(cJSON *)item, sk_copy_text(key)}));
    for (const cJSON *child = item ? item->child : NULL; child; child = child->next) {
        const char *name = child->string ? child->string : cJSON_GetStringValue(sk_json_get(child, "name"));
        if (!name && !cJSON_IsObject(child)) continue;
        char *below = sk_format("%s%s%s", key, *key && name ? "." : "", name ? name : "");
        find_within(child, below, places);
        free(below);
    }
}

/* The list ends with a place that has no item. */
static place *find_all(const cJSON *tree) {
    sk_buffer places = {0};
    const cJSON *overrides = sk_json_get(tree, "overrides"), *schedule = sk_json_get(tree, "schedule");
    find_within(tree, "", &places);
    for (const cJSON *item = sk_json_first(overrides); item; item = sk_json_next(overrides, item))
        find_within(sk_json_get(item, "set"), "", &places);
    for (const cJSON *item = sk_json_first(schedule); item; item = sk_json_next(schedule, item)) {
        const char *key = cJSON_GetStringValue(sk_json_get(item, "setting"));
        const cJSON *values = sk_json_get(item, "values");
        for (const cJSON *value = sk_json_first(values); key && value; value = sk_json_next(values, value))
            find_within(value, key, &places);
    }
    SK_PUT(&places, (place){0});
    return (place *)places.data;
}

static void free_all(place *places) {
    for (const place *at = places; at->item; at++) free(at->key);
    free(places);
}

static void set_text(cJSON *item, const char *text) {
    char *copy = cJSON_malloc(strlen(text) + 1);
    memcpy(copy, text, strlen(text) + 1);
    cJSON_free(item->valuestring);
    item->valuestring = copy;
}

static void embed(const sk_reading *reading, const place *at) {
    const char *path = at->item->valuestring, *fault = NULL;
    sk_buffer bytes = {0};
    sk_image image = {0};
    sk_error unread = {0};
    if (!sk_json_read_file(path, &bytes, &unread)) {
        const char *cause = sk_buffer_text(&unread.lines);
        sk_reading_fail(reading, at->item, "%s: %.*s", at->key, (int)strcspn(cause, "\n"), cause);
    } else if ((fault = sk_image_parse(sk_buffer_text(&bytes), bytes.size, &image))) {
        sk_reading_fail(reading, at->item, "%s is %s, which %s", at->key, path, fault);
    } else {
        char *url = sk_image_url(&image);
        set_text(at->item, url);
        free(url);
    }
    free(image.samples);
    sk_buffer_free(&bytes);
    sk_error_clear(&unread);
}

bool sk_map_files_embed(const sk_reading *reading, cJSON *tree) {
    const int errors_before = reading->error->count;
    place *places = find_all(tree);
    size_t bytes = 0;
    for (const place *at = places; at->item && bytes <= MOST_BYTES; at++) {
        if (!sk_image_is_url(at->item->valuestring)) embed(reading, at);
        if ((bytes += strlen(at->item->valuestring)) > MOST_BYTES)
            sk_reading_fail(reading, at->item,
                            "%s brings the config's images to %s, but it can hold %s: about 9 million "
                            "pixels of 8 bits, or 2 million of an array",
                            at->key, sk_word_bytes((double)bytes).text, sk_word_bytes(MOST_BYTES).text);
    }
    free_all(places);
    return reading->error->count == errors_before;
}

static sk_word abridged(const char *url) {
    sk_word word;
    snprintf(word.text, sizeof word.text, "image %016" PRIx64, sk_hash_bytes(0, url, strlen(url)));
    return word;
}

void sk_map_files_abridge(cJSON *tree) {
    place *places = find_all(tree);
    for (const place *at = places; at->item; at++)
        if (sk_image_is_url(at->item->valuestring)) set_text(at->item, abridged(at->item->valuestring).text);
    free_all(places);
}

void sk_map_files_restore(cJSON *tree, const cJSON *whole) {
    place *places = find_all(tree), *images = find_all(whole);
    for (const place *image = images; image->item; image++) {
        const sk_word word = abridged(image->item->valuestring);
        for (const place *at = places; at->item; at++)
            if (!strcmp(at->item->valuestring, word.text)) set_text(at->item, image->item->valuestring);
    }
    free_all(places);
    free_all(images);
}
