/* What a task tells the rest of the program, and the settings of the kinds that have no body. The tasks
 * themselves are in src/task. */
#ifndef SK_CONFIG_TASK_H
#define SK_CONFIG_TASK_H

#include "config/prose.h"
#include "config/settings.h"

/* What a task is done with. */
typedef enum { SK_BY_BRAINS, SK_BY_VECTORS, SK_BY_EITHER } sk_task_genomes;

struct sk_player;

typedef struct {
    const char *help; /* completes "The task is ..." */
    /* Says what it is and how it is scored, for a paper's methods (see prose.h). `own` is what `settings`
     * filled. With NULL, the text asks its author to describe the task. */
    void (*describe)(const void *own, sk_buffer *text);
    sk_task_genomes genomes;
    int inputs, outputs; /* of its brains; 0 where the kind states them */
    bool is_one_step;    /* it leaves a recurrent brain nothing to remember */
    /* The keys of `task_settings`, or NULL. They fill at most sizeof(sk_scenario.task_settings) bytes. */
    const sk_section *settings;
    /* The names of the measures that it gives, or NULL. NULL ends them. `solve` ends a run with the first
     * member whose measure `solved` is not 0. */
    const char *const *measures;
    /* Tries one member, on any thread, and returns its score. NULL for the two tasks that the engine does not
     * score member by member: a world, and the caller's function. */
    double (*score)(struct sk_player *player);
    /* A test that is too slow for every member, which `solve` gives to each new champion. */
    struct {
        const char *name;                      /* of the mark */
        int (*mark)(struct sk_player *player); /* NULL where the task has no exam */
        int pass;
    } exam;
} sk_task;

/* Defines the task with this name, at the start of a line: SK_TASK(xor) = {...}; */
#define SK_TASK(name) const sk_task sk_task_##name

/* In the order of src/task/list.c. NULL ends each array. */
extern const sk_task *const sk_tasks[];
extern const char *const sk_task_names[];

static inline const sk_task *sk_scenario_task(const sk_scenario *scenario) {
    return sk_tasks[scenario->task];
}

extern const sk_section sk_task_settings;     /* fills sk_scenario */
extern const sk_section sk_bodiless_settings; /* sk_kind */

/* The defaults of a config that names a task and lists no kinds: those of the NEAT paper. */
extern const sk_preset sk_task_presets[];

/* Reads the task and its settings from the scenario's tree, before anything else is read. */
void sk_task_read(const sk_reading *reading, sk_scenario *scenario);
/* As sk_kind_assemble, for a kind with no body. */
void sk_bodiless_assemble(const sk_reading *top, const sk_reading *reading, const sk_scenario *scenario,
                          const cJSON *item, sk_kind *kind);
/* Whether a key of the top or of a kind means something only in a world. */
bool sk_key_needs_world(const char *key);
/* Turns the written-out settings of a scenario that has no world into those that apply to its task. */
void sk_task_expand(const sk_scenario *scenario, cJSON *object);
/* Fails unless the config's task is a world. In the message, `name` is the config or its run, and `use` is
 * what needs the world. */
bool sk_config_check_world(const sk_config *config, const char *name, const char *use, sk_error *error);
/* Appends a Markdown table of the tasks. */
void sk_tasks_document(sk_buffer *text);

#endif
