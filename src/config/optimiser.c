#include "config/optimiser.h"

#include "config/time_step.h"

#include <stdio.h>
#include <string.h>

static void *settings_of(const sk_optimiser *optimiser, const sk_kind *kind) {
    if (optimiser->settings_at) return (char *)kind + optimiser->settings_at;
    if (optimiser->settings_size > sizeof kind->optimiser_own)
        sk_fatal("an optimiser's settings take more than the %zu bytes that a kind has for them",
                 sizeof kind->optimiser_own);
    return (void *)kind->optimiser_own;
}

void *sk_optimiser_settings(const sk_kind *kind) {
    return settings_of(sk_optimiser_of(kind), kind);
}

static bool has_key(const sk_optimiser *optimiser, const char *key) {
    return optimiser->settings && sk_setting_find(optimiser->settings, key);
}

/* Names the optimisers that have `key`, or if it is NULL, any of the flags. */
static sk_optimiser_list list_of(int flags, const char *key) {
    sk_buffer names = {0};
    const char *last = NULL;
    for (int i = 0; sk_optimisers[i]; i++) {
        if (!(key ? has_key(sk_optimisers[i], key) : sk_optimisers[i]->flags & flags)) continue;
        if (last) sk_buffer_printf(&names, "%s%s", names.size ? ", " : "s ", last);
        last = sk_optimiser_names[i];
    }
    sk_optimiser_list list = {""};
    if (last)
        snprintf(list.text, sizeof list.text, "the breeding%s%s %s", sk_buffer_text(&names),
                 names.size ? " and" : "", last);
    sk_buffer_free(&names);
    return list;
}

sk_optimiser_list sk_optimisers_that(int flags) {
    return list_of(flags, NULL);
}

void sk_optimiser_read(const sk_reading *reading, const cJSON *item, double time_step, sk_kind *kind) {
    const sk_optimiser *own = sk_optimiser_of(kind);
    kind->breeding_flags = own->flags;
    for (const sk_optimiser *const *each = sk_optimisers; *each; each++) {
        const sk_section *section = (*each)->settings;
        if (!section || (*each != own && !(*each)->settings_at))
            continue; /* a field of the kind has defaults */
        sk_settings_assume(reading, section, settings_of(*each, kind));
        if (*each == own) sk_settings_read(reading, section, item, settings_of(own, kind));
        sk_time_step_apply(reading, item, section, time_step, settings_of(*each, kind));
    }
    for (const cJSON *key = item->child; key; key = key->next) {
        const sk_optimiser_list owners = list_of(0, key->string);
        if (*owners.text && !has_key(own, key->string) && sk_json_line(key) != SK_STORED_LINE)
            sk_reading_fail(reading, key, "%s goes only with %s", key->string, owners.text);
    }
}

void sk_optimiser_sections(sk_buffer *sections) {
    for (const sk_optimiser *const *each = sk_optimisers; *each; each++)
        if ((*each)->settings) sk_buffer_put(sections, &(*each)->settings, sizeof(const sk_section *));
}

void sk_optimiser_describe(const sk_kind *kind, sk_buffer *text) {
    if (sk_optimiser_of(kind)->describe)
        sk_optimiser_of(kind)->describe(kind, text);
    else
        sk_prose(text, "[Describe the optimiser `%s`.]", sk_optimiser_names[kind->breeding]);
}

void sk_optimisers_document(sk_buffer *text) {
    sk_buffer_printf(text,
                     "### The choices of `breeding`\n\nA migrant takes the place of a child and competes "
                     "like any member, unless the method says otherwise.\n\n| Name | Method |\n|---|---|\n");
    for (int i = 0; sk_optimisers[i]; i++) {
        const char *migrant = sk_optimisers[i]->migrant;
        if (migrant && strstr(sk_buffer_text(text), migrant)) migrant = "Migrants arrive as above.";
        sk_buffer_printf(text, "| `%s` | %s%s%s |\n", sk_optimiser_names[i],
                         sk_optimisers[i]->help ? sk_optimisers[i]->help : "", migrant ? ". " : "",
                         migrant ? migrant : "");
    }
    sk_buffer_printf(text, "\n");
}
