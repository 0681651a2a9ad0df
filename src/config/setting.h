/* Settings described by tables. One row drives a setting's default, parsing, validation, printing
 * and documentation. */
#ifndef SK_CONFIG_SETTING_H
#define SK_CONFIG_SETTING_H

#include "config/json.h"

/* What a setting is, and the C type of the field that holds it. */
typedef enum {
    SK_INT,    /* int */
    SK_REAL,   /* double */
    SK_SEED,   /* uint64_t */
    SK_BOOL,   /* bool */
    SK_CHOICE, /* int: an index into `choices` */
    SK_TEXT,   /* const char *, borrowed from the JSON tree; `most` bounds its bytes */
    SK_NESTED, /* const cJSON *, borrowed, NULL when absent; its owner reads it further */
    SK_VALUES  /* the same, for a list of plain values, which may be a lone one */
} sk_setting_type;

enum {
    SK_ABOVE_LEAST = 1, /* `least` itself is not allowed */
    SK_REQUIRED = 2,
    SK_OPTIONAL = 16, /* a real with no default, which is NaN until it is given, or if it is null */
    SK_HARMLESS = 4,  /* changes no result, so a resume may change it */

    SK_HERITABLE = 32,   /* a trait may set it, so whatever uses it asks for each creature's own value */
    SK_ZERO_IS_OFF = 64, /* 0 turns the setting off, and so is no value for a trait */

    /* How a kind's setting follows `time_step`. */
    SK_RATE = 1 << 8,
    SK_RATE_OF_RATE = 1 << 9,
    SK_DURATION = 1 << 10,
    SK_HAZARD = 1 << 11, /* a chance per tick */
    SK_TIMED = SK_RATE | SK_RATE_OF_RATE | SK_DURATION | SK_HAZARD,
};

typedef struct {
    const char *name;
    size_t offset; /* of its field */
    sk_setting_type type;
    const char *fallback; /* the default as text; NULL leaves the field zero */
    double least, most;
    int flags;
    const char *help;
    const char *const *choices; /* NULL ends them */
} sk_setting;

/* For writing rows. The bounds keep every float that a world computes finite. */
#define SK_KEY(type, field) #field, offsetof(type, field)
#define SK_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SK_BIG 1e9
#define SK_SMALL 1e-6

/* The settings that fill one struct. */
typedef struct {
    const char *title;
    const sk_setting *settings;
    int count;
} sk_section;

/* A default in place of the one in a section's table. */
typedef struct {
    const sk_section *section; /* NULL ends a list of them */
    const char *name, *value;
} sk_preset;

/* Where a reader is, for its messages. */
typedef struct {
    const char *file;
    char path[160]; /* "" at the top, else like "kinds.prey." */
    sk_error *error;
    const sk_preset *presets; /* or NULL */
} sk_reading;

sk_reading sk_reading_within(const sk_reading *outer, const char *name);
/* Adds the error "FILE:LINE: PATH" + the message, about `item`. Returns false. */
bool sk_reading_fail(const sk_reading *reading, const cJSON *item, const char *format, ...) SK_PRINTF(3, 4);

void sk_settings_default(const sk_section *section, void *target);
/* As sk_settings_default, with the reading's presets laid over the defaults. */
void sk_settings_assume(const sk_reading *reading, const sk_section *section, void *target);
/* Reads the section's keys that `object` has. A bad value is reported and leaves its field alone. */
void sk_settings_read(const sk_reading *reading, const sk_section *section, const cJSON *object,
                      void *target);
/* Reports a non-object, and each key in none of the NULL-ended `sections`. True if it is an object. */
bool sk_settings_check_keys(const sk_reading *reading, const sk_section *const *sections,
                            const cJSON *object);
/* Checks the keys of an object that holds only this section, then reads it over the defaults. */
void sk_settings_load(const sk_reading *reading, const sk_section *section, const cJSON *object,
                      void *target);
void sk_settings_write(const sk_section *section, const void *source, cJSON *object);

const sk_setting *sk_setting_find(const sk_section *section, const char *name);
/* The place of `text` among `choices`, which NULL ends, without regard to case; or SK_NONE. */
int sk_choice_find(const char *const *choices, const char *text);
/* Appends the section as a Markdown table. */
void sk_settings_document(const sk_section *section, sk_buffer *text);

#endif
