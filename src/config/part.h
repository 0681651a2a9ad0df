/* What a part of a world tells the rest of the program. The parts themselves are in src/world/parts. */
#ifndef SK_CONFIG_PART_H
#define SK_CONFIG_PART_H

#include "config/prose.h"
#include "config/setting.h"

/* How the viewer draws a sense's inputs. */
typedef enum { SK_UNDRAWN, SK_ARROW, SK_WEDGES, SK_BEAMS, SK_RANGES } sk_drawing;

/* The inputs that a sense fills, or the outputs that a motion or a part of the body takes. */
typedef struct {
    int width;
    const char *const *labels;  /* (width); with NULL they go by the part's name */
    const char *const *symbols; /* shorter ones for the viewer, or NULL */
    sk_drawing drawing;
    double first, step; /* of wedges, beams or ranges: degrees from the heading to the first, and between */
    double range;       /* of that drawing, in pixels; 0 for the range of sight */
    int group;          /* where it is not 0, there are only this many labels, which repeat with a number */
} sk_ports;

/* What a sense's inputs never go beyond, but for rounding. */
typedef struct {
    float least, most;
} sk_bounds;

enum {
    SK_LOOKS = 1,       /* a sense that may be given a kind */
    SK_NEEDS_KIND = 2,  /* a sense that must be given a kind */
    SK_REWARDS = 4,     /* a sense that gives a direction to learn from */
    SK_NEEDS_DISC = 8,  /* a sense that finds only things with a radius */
    SK_STEERS = 16,     /* a motion whose creatures sense directions from their heading */
    SK_TAKES_SUMS = 32, /* a motion whose outputs have no activation */
    SK_CONSTANT = 64,   /* a sense that tells nothing, and may stand in for any other of its width */
    SK_READS_MAP = 128  /* a sense that needs either a kind or a map */
};

/* The two usual values of a part's `bounds`. */
static inline sk_bounds sk_unit_bounds(const void *own) {
    (void)own;
    return (sk_bounds){0, 1};
}
static inline sk_bounds sk_signed_bounds(const void *own) {
    (void)own;
    return (sk_bounds){-1, 1};
}

struct sk_planner;

/* The kind that a part is asked to describe. */
typedef struct {
    const sk_scenario *world;
    const sk_kind *kind;
    const void *own;    /* what the part's `settings` filled */
    const char *target; /* for a sense that looks at a kind: that kind's name, as Markdown */
    sk_buffer *text;
    bool reads_map; /* `target` is then the name of that map */
} sk_subject;

/* The subject's range of sight and its top speed, as sk_figure gives them. */
static inline sk_phrase sk_sight_of(const sk_subject *it) {
    return SK_FIGURE(it->kind, it->kind->life.vision_range);
}
static inline sk_phrase sk_speed_of(const sk_subject *it) {
    return SK_FIGURE(it->kind, it->kind->speed);
}

/* The `describe` of a part that only keeps accounts, and is no rule of the model. */
static inline void sk_describe_nothing(const sk_subject *it) {
    (void)it;
}

typedef struct sk_part {
    const char *help;
    /* Says what it does, for a paper's methods, in sentences that call the creature "it" (see prose.h). A
     * part of the body is asked for every kind, and says nothing of a kind that it leaves alone. With NULL,
     * the text asks its author to describe the part. */
    void (*describe)(const sk_subject *it);
    int flags;
    /* Its own keys, or NULL. A sense's stand in its item of `senses`, and any other part's in the kind. */
    const sk_section *settings;
    size_t settings_size;
    /* `own` is what `settings` filled. Without this function a sense has one input, and a part of the body no
     * output. */
    sk_ports (*ports)(const sk_kind *kind, const void *own);
    /* The range of a sense's inputs; NULL if they are unbounded. */
    sk_bounds (*bounds)(const void *own);
    /* Adds its fields and operations for one kind. A part of the body is asked for every kind. */
    void (*plan)(struct sk_planner *planner, const void *own);
    /* The measures that it gives a kind, or NULL for none. A NULL name ends the list, which must be static.
     */
    const sk_measure *(*measures)(const sk_kind *kind, const void *own);
    /* For a sense, or NULL: refuses what its settings' ranges do not. `item` is the sense's, for the line. */
    void (*check)(const sk_reading *reading, const cJSON *item, const sk_scenario *scenario,
                  const sk_sense *sense);
} sk_part;

typedef enum { SK_SENSES, SK_MOTIONS, SK_BODY_PARTS, SK_ROLES } sk_role;

/* The parts of one role, in the order of src/world/parts/list.h. NULL ends each array. */
extern const sk_part *const *const sk_parts[SK_ROLES];
extern const char *const sk_sense_names[], *const sk_motion_names[], *const sk_body_part_names[];

/* The number of the part with this name, which must be among `names`. */
int sk_part_number(const char *const *names, const char *name);
/* Where a kind keeps the settings of a motion or a part of the body. */
void *sk_part_settings(const sk_kind *kind, const sk_part *part);
/* Appends a `const sk_section *` for each section that the parts of a role have, once. */
void sk_part_sections(sk_role role, sk_buffer *sections);

static inline const sk_part *sk_sense_part(const sk_sense *sense) {
    return sk_parts[SK_SENSES][sense->sense];
}
static inline const sk_part *sk_motion_part(const sk_kind *kind) {
    return sk_parts[SK_MOTIONS][kind->motion];
}
/* Whether it may have a turn_reward or a move_reward. */
static inline bool sk_sense_can_teach(const sk_kind *kind, const sk_sense *sense) {
    return sk_sense_part(sense)->flags & SK_REWARDS && sense->kind_name && kind->brain != SK_BRAIN_NEAT;
}
sk_ports sk_sense_ports(const sk_kind *kind, const sk_sense *sense);
/* The outputs that a motion or a part of the body takes. */
sk_ports sk_output_ports(const sk_kind *kind, const sk_part *part);
/* The inputs that its senses fill, or its task. */
int sk_input_count(const sk_kind *kind);
/* Whether its outputs have no activation. */
static inline bool sk_kind_gives_sums(const sk_kind *kind) {
    return kind->is_bodiless ? kind->linear_outputs : sk_motion_part(kind)->flags & SK_TAKES_SUMS;
}
/* The motion's outputs come first, and then those of the parts of the body. */
int sk_output_count(const sk_kind *kind);

/* A new list of a kind's input labels, like "prey closeness". */
cJSON *sk_input_labels(const sk_scenario *scenario, const sk_kind *kind);
/* The same for its outputs. */
cJSON *sk_output_labels(const sk_kind *kind, bool as_symbols);
/* Appends a Markdown table of the senses and one of the motions. */
void sk_parts_document(sk_buffer *text);

#endif
