/* A run's settings, resolved. settings.c describes each field. Lengths are in pixels, times in ticks. */
#ifndef SK_CONFIG_CONFIG_H
#define SK_CONFIG_CONFIG_H

#include "config/kind.h"
#include "core/error.h"

#include <math.h>

enum { SK_MOST_ISLANDS = 1 << 16, SK_MOST_WORLDS = 1 << 16, SK_MOST_GENERATIONS = 2000000000 };

/* Reading a config copies it several times, and once more for each scenario. */
enum { SK_MOST_SCENARIOS = 2048, SK_MOST_CONFIG_VALUES = 300000 };

enum { SK_TASK_WORLD, SK_TASK_FUNCTION }; /* the first of the tasks; see task.h */
enum { SK_WRAP, SK_CLAMP };
enum { SK_DRAW_EVENLY, SK_DRAW_WINNERS };

enum { SK_MOST_ZONES = 16, SK_MOST_BARRIERS = 256 };

typedef struct {
    double x, y, radius, width, height, speed, sight;
    bool outside, blocked;
    const struct cJSON *kinds_json, *grows_json;
    unsigned kinds, grows; /* a bit for each kind */
} sk_zone;

typedef struct {
    double x1, y1, x2, y2;
    const struct cJSON *kinds_json;
    unsigned kinds; /* a bit for each kind that it stops */
} sk_barrier;

/* MoonAI's shorthand for the three classic kinds. */
typedef struct {
    int predator_count, prey_count, food_count;
    double predator_speed, prey_speed, attack_range, food_pickup_range;
    double energy_gain_from_kill, energy_gain_from_food, food_respawn_rate;
} sk_classic;

/* All that one island lives under. */
typedef struct {
    int task, population, restart_interval, runs; /* task.c describes these */
    const struct cJSON *task_settings_json;
    double task_settings[32]; /* the task's own */
    double grid_width, grid_height, time_step;
    int boundary_mode, generation_ticks, birth_interval, episodes, hall_of_fame, hall_interval, hall_draw;
    bool hall_shared;
    bool stop_on_extinction;
    bool deals; /* some kind is dealt */
    int worlds; /* that a generation plays: a multiple of its episodes */
    const struct cJSON *kinds_json, *migration_json, *zones_json, *measures_json;
    sk_zone zones[SK_MOST_ZONES];
    int zone_count;
    const struct cJSON *barriers_json;
    sk_barrier barriers[SK_MOST_BARRIERS];
    int barrier_count;
    const struct cJSON *maps_json;
    sk_map maps[SK_MOST_MAPS + SK_MOST_KINDS]; /* those that are listed, and then the kinds' scents */
    int map_count;
    sk_kind kinds[SK_MOST_KINDS];
    int kind_count;
    struct {
        sk_life life;
        sk_neat neat;
        sk_migration migration;
    } top;                  /* what kinds inherit */
    bool has_implied_kinds; /* no kinds are listed: they are the classic ones, or a task's one */
    bool has_classic_kinds;
    sk_classic classic;
    int format;          /* the format whose defaults the scenario was read under */
    struct cJSON *given; /* the settings that were stated, which overrides and schedules change; owned */
    struct cJSON *tree;  /* `given` with its kinds listed, which the fields borrow text from; owned */
} sk_scenario;

enum { SK_MOST_CHANGES = 64 };

/* A value that a schedule gives a setting. */
typedef struct {
    int generation;
    const struct cJSON *value;
    double number; /* `value` as a number, in a ramp */
} sk_waypoint;

/* An item of a schedule: how one setting changes, or else an intervention. */
typedef struct {
    const struct cJSON *item;
    const char *setting; /* NULL for an intervention, whose waypoints have no values */
    const char *remove, *introduce, *genomes;
    int kind, amount, id_count;
    double fraction;
    const struct cJSON *ids_json;
    int64_t *ids; /* (id_count), ascending; or NULL. Owned */
    const struct cJSON *generations_json, *values_json, *islands_json;
    int period;
    bool ramp, is_whole;
    int count;
    sk_waypoint *waypoints; /* (count); owned */
    bool *islands;          /* (islands), or NULL for all; owned */
} sk_change;

typedef struct {
    sk_change changes[SK_MOST_CHANGES];
    int count;
    int busiest; /* a generation in which an island has the most slots, for estimates */
} sk_schedule;

enum { SK_LOG_ALL_LIVES, SK_LOG_ANCESTORS };

typedef struct {
    int format;
    const char *typed;
    uint64_t seed;
    int islands, max_generations;
    const char *output_dir;
    int log_interval, checkpoint_interval, archive_interval, diversity_interval;
    int log_lives;
    bool tick_log_enabled, tick_log_food;
    int tick_log_interval, target_fps;
    const struct cJSON *overrides_json, *schedule_json;
    sk_schedule schedule;
    sk_scenario **scenarios; /* (scenario_count); the first has no override */
    int scenario_count;
    int *scenario_of;      /* (islands) */
    char *island_settings; /* see sk_config_island_settings; owned */
} sk_config;

/* Reads and checks a whole config, reporting every error. `tree` is copied; `file` names it in messages.
 * Where the config leaves `islands` or `seed` at 0, the given values stand in. NULL on error. */
sk_config *sk_config_read(const struct cJSON *tree, const char *file, int islands, uint64_t seed,
                          sk_error *error);
/* As sk_config_read, from JSON text that states its `islands` and its `seed`. */
sk_config *sk_config_parse(const char *text, const char *file, sk_error *error);
void sk_config_free(sk_config *config);

/* An island's scenario before the schedule is applied, which changes no brain; see schedule.h. */
static inline const sk_scenario *sk_config_island(const sk_config *config, int island) {
    return config->scenarios[config->scenario_of[island]];
}

static inline bool sk_config_keeps_ancestors(const sk_config *config) {
    return config->log_lives == SK_LOG_ANCESTORS;
}

static inline int sk_config_delay(const sk_config *config) {
    return config->scenarios[0]->kinds[0].migration.delay;
}

/* Without a world, no kind has a body. */
static inline bool sk_scenario_has_world(const sk_scenario *scenario) {
    return scenario->task == SK_TASK_WORLD;
}

/* Whether the world goes on from one generation to the next. */
static inline bool sk_scenario_persists(const sk_scenario *scenario) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (sk_kind_persists(&scenario->kinds[k])) return true;
    return false;
}

static inline bool sk_scenario_has_target(const sk_scenario *scenario) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (!isnan(scenario->kinds[k].life.target_fitness)) return true;
    return false;
}

static inline bool sk_config_has_target(const sk_config *config) {
    for (int s = 0; s < config->scenario_count; s++)
        if (sk_scenario_has_target(config->scenarios[s])) return true;
    return false;
}

/* The format that a tree says it has, or else the present one. */
int sk_config_format(const struct cJSON *tree);

/* A new tree of the settings that were stated. Of the run's own settings, it has only `schedule` and
 * `overrides`. */
struct cJSON *sk_config_typed(const sk_config *config);
/* What overrides come to, as JSON text (see expand.h) that the config makes once, and owns. */
const char *sk_config_island_settings(sk_config *config);
/* Every setting as a new tree, or as new text (see stored.h). Reading it gives the same config. */
struct cJSON *sk_config_tree(const sk_config *config);
char *sk_config_text(const sk_config *config);

/* A new string naming the first setting that differs and changes results, or NULL. */
char *sk_config_first_change(const sk_config *before, const sk_config *after);

static inline bool sk_scenario_moves(const sk_scenario *scenario) {
    for (int k = 0; k < scenario->kind_count; k++)
        if (sk_kind_moves(&scenario->kinds[k])) return true;
    return false;
}

/* Whether a generation of one island can be played only with all the others, or from a record. */
static inline bool sk_config_couples_islands(const sk_config *config) {
    for (int c = 0; c < config->schedule.count; c++)
        if (!config->schedule.changes[c].setting) return true;
    return config->islands > 1 && sk_scenario_moves(config->scenarios[0]);
}

#endif
