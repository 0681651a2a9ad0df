#include "config/setting.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

sk_reading sk_reading_within(const sk_reading *outer, const char *name) {
    sk_reading inner = *outer;
    size_t used = strlen(inner.path);
    snprintf(inner.path + used, sizeof inner.path - used, "%s.", name);
    return inner;
}

bool sk_reading_fail(const sk_reading *reading, const cJSON *item, const char *format, ...) {
    sk_buffer text = {0};
    while (item && !sk_json_line(item) && item->child) item = item->child; /* objects made for a path */
    if (item && !sk_json_line(item))
        sk_buffer_printf(&text, "command line: %s", reading->path);
    else if (item && sk_json_line(item) == SK_STORED_LINE)
        sk_buffer_printf(&text, "%s: %s", reading->file, reading->path);
    else
        sk_buffer_printf(&text, "%s:%d: %s", reading->file, item ? sk_json_line(item) : 1, reading->path);
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(&text, format, values);
    va_end(values);
    sk_fail(reading->error, SK_BAD_INPUT, "%s", text.data);
    sk_buffer_free(&text);
    return false;
}

int sk_choice_find(const char *const *choices, const char *text) {
    for (int i = 0; choices[i]; i++)
        if (!strcasecmp(choices[i], text)) return i;
    return SK_NONE;
}

static bool in_range(const sk_setting *setting, double value) {
    bool high_enough = setting->flags & SK_ABOVE_LEAST ? value > setting->least : value >= setting->least;
    return high_enough && value <= setting->most;
}

/* Stores the value that `text` spells, if the setting allows it. */
static bool store(const sk_setting *setting, const char *text, void *field) {
    static const char *const truths[] = {"false", "true", "0", "1", NULL};
    double real;
    uint64_t whole;
    int choice;
    switch (setting->type) {
    case SK_INT:
        if (!sk_parse_real(text, &real) || !in_range(setting, real) || real != (int)real) return false;
        *(int *)field = (int)real;
        return true;
    case SK_REAL:
        if (!sk_parse_real(text, &real) || !in_range(setting, real)) return false;
        *(double *)field = real;
        return true;
    case SK_SEED:
        if (!sk_parse_whole(text, &whole)) return false;
        *(uint64_t *)field = whole;
        return true;
    case SK_BOOL:
        if ((choice = sk_choice_find(truths, text)) == SK_NONE) return false;
        *(bool *)field = choice % 2;
        return true;
    case SK_CHOICE:
        if ((choice = sk_choice_find(setting->choices, text)) == SK_NONE) return false;
        *(int *)field = choice;
        return true;
    case SK_TEXT:
        if (!*text || (double)strlen(text) > setting->most) return false;
        *(const char **)field = text;
        return true;
    case SK_NESTED:
    case SK_VALUES: break;
    }
    return false;
}

/* Appends what is allowed, such as "between 0 and 1", to end an error message. */
static void describe_allowed(const sk_setting *setting, sk_buffer *text) {
    switch (setting->type) {
    case SK_INT:
        sk_buffer_printf(text, "a whole number from %.0f to %.0f", setting->least, setting->most);
        break;
    case SK_REAL:
        sk_buffer_printf(text,
                         setting->flags & SK_ABOVE_LEAST ? "above %g and at most %g" : "between %g and %g",
                         setting->least, setting->most);
        break;
    case SK_SEED: sk_buffer_printf(text, "a whole number from 0 to 2^64 - 1"); break;
    case SK_BOOL: sk_buffer_printf(text, "true or false"); break;
    case SK_CHOICE:
        for (const char *const *choice = setting->choices; *choice; choice++)
            sk_buffer_printf(text, "%s%s",
                             choice == setting->choices ? ""
                             : choice[1]                ? ", "
                                                        : " or ",
                             *choice);
        break;
    case SK_TEXT: sk_buffer_printf(text, "text of 1 to %.0f bytes", setting->most); break;
    case SK_NESTED: sk_buffer_printf(text, "a list or an object"); break;
    case SK_VALUES: sk_buffer_printf(text, "a list"); break;
    }
}

void sk_settings_default(const sk_section *section, void *target) {
    for (const sk_setting *s = section->settings; s < section->settings + section->count; s++)
        if (s->flags & SK_OPTIONAL)
            *(double *)((char *)target + s->offset) = NAN;
        else if (s->fallback && !store(s, s->fallback, (char *)target + s->offset))
            sk_fatal("the default of %s is not among its allowed values", s->name);
}

void sk_settings_assume(const sk_reading *reading, const sk_section *section, void *target) {
    sk_settings_default(section, target);
    for (const sk_preset *preset = reading->presets; preset && preset->section; preset++) {
        if (preset->section != section) continue;
        const sk_setting *setting = sk_setting_find(section, preset->name);
        if (!setting || !store(setting, preset->value, (char *)target + setting->offset))
            sk_fatal("the preset of %s is not among its allowed values", preset->name);
    }
}

static void read_one(const sk_reading *reading, const sk_setting *setting, const cJSON *item, void *field) {
    const char *text = cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : item->valuestring;
    if (setting->flags & SK_OPTIONAL && cJSON_IsNull(item)) {
        *(double *)field = NAN;
    } else if (setting->type == SK_VALUES ||
               (setting->type == SK_NESTED && (cJSON_IsObject(item) || cJSON_IsArray(item)))) {
        *(const cJSON **)field = item;
    } else if (!text || !store(setting, text, field)) {
        sk_buffer allowed = {0};
        char *value = cJSON_PrintUnformatted(item);
        describe_allowed(setting, &allowed);
        sk_reading_fail(reading, item, "%s is %.60s, but must be %s", setting->name, value, allowed.data);
        cJSON_free(value);
        sk_buffer_free(&allowed);
    }
}

void sk_settings_read(const sk_reading *reading, const sk_section *section, const cJSON *object,
                      void *target) {
    for (const sk_setting *s = section->settings; s < section->settings + section->count; s++) {
        const cJSON *item = sk_json_get(object, s->name);
        if (item)
            read_one(reading, s, item, (char *)target + s->offset);
        else if (s->flags & SK_REQUIRED)
            sk_reading_fail(reading, object, "%s is missing", s->name);
    }
}

const sk_setting *sk_setting_find(const sk_section *section, const char *name) {
    for (int i = 0; i < section->count; i++)
        if (!strcmp(section->settings[i].name, name)) return &section->settings[i];
    return NULL;
}

bool sk_settings_check_keys(const sk_reading *reading, const sk_section *const *sections,
                            const cJSON *object) {
    if (!cJSON_IsObject(object))
        return sk_reading_fail(reading, object, "%s must be an object, like {\"%s\": ...}",
                               *reading->path ? "*" : "the file", sections[0]->settings[0].name);
    for (const cJSON *item = object->child; item && !sk_error_is_full(reading->error); item = item->next) {
        const char *nearest = NULL;
        bool known = false;
        for (const sk_section *const *s = sections; *s; s++)
            known |= sk_setting_find(*s, item->string) != NULL;
        if (known) continue;
        for (const sk_section *const *s = sections; *s; s++)
            for (int i = 0; i < (*s)->count; i++)
                sk_keep_nearest(item->string, (*s)->settings[i].name, &nearest);
        sk_reading_fail(reading, item, "%.60s is not a setting; the nearest is %s", item->string, nearest);
    }
    return true;
}

void sk_settings_load(const sk_reading *reading, const sk_section *section, const cJSON *object,
                      void *target) {
    sk_settings_assume(reading, section, target);
    if (sk_settings_check_keys(reading, (const sk_section *[]){section, NULL}, object))
        sk_settings_read(reading, section, object, target);
}

static cJSON *value_of(const sk_setting *setting, const void *field) {
    switch (setting->type) {
    case SK_INT: return sk_json_real(*(const int *)field);
    case SK_REAL:
        if (!isnan(*(const double *)field)) return sk_json_real(*(const double *)field);
        return setting->flags & SK_HARMLESS ? NULL : cJSON_CreateNull();
    case SK_SEED: return sk_json_whole(*(const uint64_t *)field);
    case SK_BOOL: return cJSON_CreateBool(*(const bool *)field);
    case SK_CHOICE: return cJSON_CreateString(setting->choices[*(const int *)field]);
    case SK_TEXT: return *(const char *const *)field ? cJSON_CreateString(*(const char *const *)field) : NULL;
    case SK_NESTED:
    case SK_VALUES: return cJSON_Duplicate(*(const cJSON *const *)field, true);
    }
    return NULL;
}

void sk_settings_write(const sk_section *section, const void *source, cJSON *object) {
    for (const sk_setting *s = section->settings; s < section->settings + section->count; s++) {
        const void *field = (const char *)source + s->offset;
        cJSON *value = value_of(s, field);
        if (value) cJSON_AddItemToObject(object, s->name, value);
    }
}

static void put_superscript(int exponent, sk_buffer *text) {
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const sk_word plain = sk_word_real(exponent);
    for (const char *c = plain.text; *c; c++)
        sk_buffer_printf(text, "%s", *c == '-' ? "⁻" : digits[*c - '0']);
}

/* Appends a bound, as a power where that is shorter to read: 10⁹, 2×10⁹, 10⁻⁶ or 2²⁴. */
static void put_bound(double bound, sk_buffer *text) {
    const double size = fabs(bound);
    const bool is_long = size >= 1e5 || (size > 0 && size < 1e-3);
    char rounded[16]; /* to one digit, like "2e+09" */
    snprintf(rounded, sizeof rounded, "%.0e", size);
    int exponent;
    if (bound < 0) sk_buffer_printf(text, "-");
    if (is_long && strtod(rounded, NULL) == size) {
        if (*rounded != '1') sk_buffer_printf(text, "%c×", *rounded);
        sk_buffer_printf(text, "10");
        put_superscript((int)strtol(rounded + 2, NULL, 10), text);
    } else if (is_long && frexp(size, &exponent) == 0.5) {
        sk_buffer_printf(text, "2");
        put_superscript(exponent - 1, text);
    } else {
        sk_buffer_printf(text, "%s", sk_word_real(size).text);
    }
}

/* Appends what is allowed, in the short form of a table's cell. */
static void put_allowed(const sk_setting *setting, sk_buffer *text) {
    const bool is_open = setting->flags & SK_ABOVE_LEAST;
    switch (setting->type) {
    case SK_INT:
    case SK_REAL:
        if (is_open) sk_buffer_printf(text, "above ");
        put_bound(setting->least, text);
        sk_buffer_printf(text, is_open ? ", up to " : " to ");
        put_bound(setting->most, text);
        if (setting->type == SK_INT) sk_buffer_printf(text, ", whole");
        break;
    case SK_SEED: sk_buffer_printf(text, "0 to 2⁶⁴ - 1, whole"); break;
    case SK_TEXT:
        sk_buffer_printf(text, "text, up to ");
        put_bound(setting->most, text);
        sk_buffer_printf(text, " bytes");
        break;
    case SK_BOOL:
    case SK_CHOICE: describe_allowed(setting, text); break;
    case SK_NESTED:
    case SK_VALUES: {
        const char *help = setting->help ? setting->help : "";
        if (!strcasestr(help, "a list") && !strcasestr(help, "an object")) describe_allowed(setting, text);
        break;
    }
    }
}

/* A row that the text already has is only named. */
void sk_settings_document(const sk_section *section, sk_buffer *text) {
    sk_buffer row = {0}, repeated = {0};
    sk_buffer_printf(text, "### %s\n\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n",
                     section->title);
    for (const sk_setting *s = section->settings; s < section->settings + section->count; s++) {
        const char *fallback = s->flags & SK_REQUIRED ? "required" : s->fallback ? s->fallback : "";
        row.size = 0;
        sk_buffer_printf(&row, "| `%s` | %s | ", s->name, fallback);
        put_allowed(s, &row);
        sk_buffer_printf(&row, " | %s%s%s |\n", s->help, s->flags & SK_HERITABLE ? ". Heritable" : "",
                         s->flags & SK_HARMLESS ? ". Changes no result"
                         : s->flags & SK_TIMED  ? ". Timed"
                                                : "");
        if (memmem(text->data, text->size, row.data, row.size))
            sk_buffer_printf(&repeated, "%s`%s`", repeated.size ? ", " : "", s->name);
        else
            sk_buffer_put(text, row.data, row.size);
    }
    if (repeated.size) sk_buffer_printf(text, "| %s | | | As above |\n", sk_buffer_text(&repeated));
    sk_buffer_printf(text, "\n");
    sk_buffer_free(&row);
    sk_buffer_free(&repeated);
}
