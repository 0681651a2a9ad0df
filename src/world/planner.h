/* What a part uses to add itself to a plan. Senses and motions of all kinds are planned first, and then the
 * parts of the body, which can so see what fields were asked for. */
#ifndef SK_WORLD_PLANNER_H
#define SK_WORLD_PLANNER_H

#include "config/food_web.h"
#include "config/part.h"
#include "world/plan.h"

typedef struct sk_planner {
    const sk_scenario *scenario;
    const sk_kind *kind;
    const sk_sense *sense; /* the one being planned, or NULL */
    sk_plan *plan;         /* so far */
    int k;                 /* the kind's number */
    /* A sense is planned once for each target that looks like its own. After the first it merges: it adds to
     * the inputs that are there. */
    bool merges;
    bool continues; /* another target is still to come */

    /* The planner's own. */
    int part, input;
    sk_buffer ops, names;
} sk_planner;

/* What an operation needs to have been looked for. */
typedef struct {
    int target;
    float within;       /* pixels */
    bool in_sight;      /* also all that the creature can see, */
    float beyond_sight; /* and this many pixels more */
    int enough;         /* the count that it needs, at most */
    int ranked;         /* it needs only so many of the nearest in sight, and not their slots; 0 for all */
    double side_angle;  /* degrees from `facing` to the furthest edge of its field of view; 0 for all round */
    sk_facing facing;
} sk_search;

/* Each of these three gives the same row for the same name. */
int sk_planner_field(sk_planner *planner, sk_field field);
/* All 0 at first. A part that adds to a row must leave it 0 again by the end of the tick. */
int sk_planner_scratch(sk_planner *planner, const char *name);
/* Lasts from sensing to intending. */
int sk_planner_temporary(sk_planner *planner, const char *name);
/* `count` temporaries in a row, which go by a name and a number. Returns the last, which lies first in
 * memory. */
int sk_planner_temporaries(sk_planner *planner, const char *name, int number, int count);
bool sk_planner_has_temporary(const sk_planner *planner, const char *name);

/* Gives the kind scratch rows for local body parameters, by which it decides from the end of SK_ON_SENSING.
 * The first part to ask gets true, and must fill the rows. A local range of sight may be shorter than the
 * creature's own, but not longer. */
bool sk_planner_local_body(sk_planner *planner);

/* `search` is for the phases that look, and otherwise NULL. */
void sk_planner_add(sk_planner *planner, sk_phase phase, const sk_search *search, const void *constants,
                    size_t size);
#define SK_ADD(planner, phase, search, constants) \
    sk_planner_add(planner, phase, search, &(constants), sizeof(constants))

/* Says that these inputs of the sense are always 0, so that no operation need fill them. */
void sk_planner_silence(sk_planner *planner, int first, int count);
/* A setting that may be SK_HERITABLE, for a rule to read with sk_own_float or sk_own_int. `field` must lie
 * within the planner's kind. */
sk_number sk_planner_number(sk_planner *planner, const void *field, double value, sk_conversion as);
#define SK_NUMBER(planner, field, as) sk_planner_number(planner, &(field), field, as)
/* The row that holds a trait of a kind, from -1 at its lowest level to 1 at its highest. */
int sk_planner_trait(sk_planner *planner, int kind, int trait);
/* A body parameter of a kind, with each setting that a trait sets at its highest. */
float sk_planner_largest(const sk_planner *planner, int kind, int parameter);

/* All parts, by the number that an operation holds. */
extern const sk_part *const sk_numbered_parts[];

/* Plans every part of a plan whose kinds are laid out. */
void sk_planner_run(sk_plan *plan, const sk_scenario *scenario);

#endif
