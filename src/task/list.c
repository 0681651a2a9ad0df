/* Every task. The build lists those from outside the tree. */
#include "config/task.h"

#ifdef SK_OUTSIDE_LIST
#include SK_OUTSIDE_LIST
#else
#define FROM_OUTSIDE(X)
#endif

/* The first two are SK_TASK_WORLD and SK_TASK_FUNCTION. */
#define TASKS(X) X(world) X(function) X(xor) X(double_pole) X(double_pole_no_velocity) FROM_OUTSIDE(X)

#define DECLARE(name) extern SK_TASK(name);
#define ADDRESS(name) &sk_task_##name,
#define NAME(name) #name,

TASKS(DECLARE)
const sk_task *const sk_tasks[] = {TASKS(ADDRESS) NULL};
const char *const sk_task_names[] = {TASKS(NAME) NULL};

/* A backend plays this one (world/backend.h). */
SK_TASK(world) = {.help = "to live in the world that the config describes"};

static void describe_function(const void *own, sk_buffer *text) {
    (void)own;
    sk_prose(text, "Each member is scored by a function of our own. [Describe the function, and its score.]");
}

/* The caller of the library scores this one (skerry_task in skerry.h). */
SK_TASK(function) = {.help = "a function of the user's own, given from Python or C",
                     .describe = describe_function,
                     .genomes = SK_BY_EITHER};
