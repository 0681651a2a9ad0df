#include "config/schedule.h"

#include "config/dispersal.h"
#include "config/interventions.h"
#include "config/maps.h"
#include "config/measures.h"
#include "config/migrate.h"
#include "config/scenario.h"
#include "config/task.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

/* Checking goes through the generations at which a value is listed, until it has read this many values of
 * configs, counting those that take their defaults. */
enum { VALUES_CHECKED = 200000, VALUES_AT_THE_TOP = 80 };

/* The last waypoint at or before `at`, which counts from the start of the period; or SK_NONE. */
static int last_passed(const sk_change *change, int at) {
    int low = SK_NONE, high = change->count;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (change->waypoints[middle].generation <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static int within_period(const sk_change *change, int generation) {
    return change->period ? generation % change->period : generation;
}

/* The waypoint last passed, with the number that a ramp has reached since. It has no `value` where the change
 * has not begun. */
static sk_waypoint value_at(const sk_change *change, int island, int generation) {
    const int at = within_period(change, generation), last = last_passed(change, at);
    if (last == SK_NONE || (change->islands && !change->islands[island])) return (sk_waypoint){0};
    sk_waypoint now = change->waypoints[last];
    if (!change->ramp || last == change->count - 1) return now;
    const sk_waypoint next = change->waypoints[last + 1];
    const double number =
        now.number + (next.number - now.number) * (at - now.generation) / (next.generation - now.generation);
    now.number = change->is_whole ? floor(number + 0.5) : number;
    return now;
}

bool sk_change_is_due(const sk_change *change, int island, int generation) {
    const int at = within_period(change, generation), last = last_passed(change, at);
    return last != SK_NONE && change->waypoints[last].generation == at &&
           (!change->islands || change->islands[island]);
}

/* A hash of what the schedule sets for an island in a generation; 0 where no change has begun. */
static uint64_t stamp_at(const sk_config *config, int island, int generation) {
    uint64_t stamp = 0;
    for (int c = 0; c < config->schedule.count; c++) {
        const sk_waypoint now = value_at(&config->schedule.changes[c], island, generation);
        if (!now.value) continue;
        stamp = sk_hash(sk_hash(sk_hash(stamp, (uint64_t)config->scenario_of[island]), (uint64_t)c),
                        (uint64_t)now.generation);
        stamp = sk_hash_bytes(stamp, &now.number, sizeof now.number) | 1;
    }
    return stamp;
}

/* A world that persists keeps each thing in its slot, and at its coordinates. */
static const char *layout_misfit(const sk_scenario *a, const sk_scenario *b) {
    if (!sk_scenario_persists(a)) return NULL;
    for (int k = 0; k < a->kind_count; k++)
        if (sk_kind_slots(&a->kinds[k]) != sk_kind_slots(&b->kinds[k]))
            return "count or max_count in a world that persists";
    for (int m = 0; m < a->map_count; m++) { /* or it would go back to how it started */
        const int same = sk_map_named(b, a->maps[m].name);
        if (a->maps[m].scent_of == SK_NONE && same != SK_NONE && sk_map_changes(&a->maps[m]) &&
            !sk_map_changes(&b->maps[same]))
            return "a map into one that never changes, in a world that persists: leave it a tiny fade";
    }
    return a->boundary_mode != b->boundary_mode ? "boundary_mode in a world that persists" : NULL;
}

/* A setting that differs though ranks must know it without looking at the generation; or NULL. */
static const char *timing_misfit(const sk_scenario *a, const sk_scenario *b) {
    for (int k = 0; k < a->kind_count; k++)
        if (a->kinds[k].migration.delay != b->kinds[k].migration.delay) return "migration.delay";
    return sk_scenario_has_target(a) != sk_scenario_has_target(b) ? "whether there is a target_fitness"
                                                                  : sk_dispersal_misfit(a, b);
}

/* Later changes win. */
static sk_scenario *make_scenario(const sk_reading *reading, const sk_config *config, int island,
                                  int generation) {
    const sk_scenario *base = sk_config_island(config, island);
    const int errors_before = reading->error->count;
    cJSON *changes = cJSON_CreateObject();
    bool moves_own_barriers = false;
    for (const sk_change *change = config->schedule.changes;
         change < config->schedule.changes + config->schedule.count; change++) {
        const sk_waypoint now = value_at(change, island, generation);
        if (!now.value) continue;
        cJSON *value = change->ramp ? sk_json_real(now.number) : cJSON_Duplicate(now.value, true);
        value->valueint = sk_json_line(now.value);
        cJSON_AddItemToObject(changes, change->setting, value);
        moves_own_barriers |= change->islands && !strncmp(change->setting, "barriers", strlen("barriers"));
    }
    sk_scenario *scenario =
        sk_scenario_derive(reading, base, changes, config->islands, "a schedule cannot change it");
    cJSON_Delete(changes);
    const char *misfit = reading->error->count == errors_before ? sk_scenario_misfit(base, scenario) : NULL;
    if (!misfit && reading->error->count == errors_before) misfit = layout_misfit(base, scenario);
    if (!misfit && reading->error->count == errors_before) misfit = timing_misfit(base, scenario);
    if (!misfit && reading->error->count == errors_before && !sk_measures_match(base, scenario))
        misfit = "the names of the measures";
    if (!misfit && reading->error->count == errors_before && moves_own_barriers &&
        !sk_dispersal_keeps_barriers(base, scenario))
        misfit = "the barriers near a border on only some tiles, since creatures could then cross them";
    if (misfit) sk_reading_fail(reading, config->schedule_json, "a schedule cannot change %s", misfit);
    if (reading->error->count == errors_before && base->format >= SK_EXPANDED_FORMAT &&
        (misfit = sk_scenario_founding_change(base, scenario)))
        sk_reading_fail(reading, config->schedule_json,
                        "a schedule cannot change %s, which only founding reads", misfit);
    if (reading->error->count > errors_before)
        sk_reading_fail(reading, config->schedule_json,
                        "schedule leads to that in generation %d, on island %d", generation, island);
    return scenario;
}

const sk_scenario *sk_schedule_at(const sk_config *config, int island, int generation, sk_scheduled *held) {
    const uint64_t stamp = stamp_at(config, island, generation);
    if (!stamp) return sk_config_island(config, island);
    if (stamp == held->stamp) return held->now;
    sk_error error = {0};
    if (held->before) sk_scenario_free(held->before);
    *held = (sk_scheduled){
        stamp,
        make_scenario(&(sk_reading){.file = "the config", .error = &error}, config, island, generation),
        held->now};
    if (error.count) sk_fatal("%s", error.lines.data); /* beyond what was checked */
    return held->now;
}

int sk_schedule_end_of_alike(const sk_config *config, int island) {
    int end = config->scenario_count > 1 ? island + 1 : config->islands;
    while (end < config->islands && config->scenario_of[end] == config->scenario_of[island]) end++;
    for (int c = 0; c < config->schedule.count; c++) {
        const bool *chosen = config->schedule.changes[c].islands;
        for (int other = island; chosen && other < end; other++)
            if (chosen[other] != chosen[island]) end = other;
    }
    return end;
}

void sk_scheduled_free(sk_scheduled *held) {
    if (held->now) sk_scenario_free(held->now);
    if (held->before) sk_scenario_free(held->before);
    *held = (sk_scheduled){0};
}

/* Whether a setting takes whole numbers, going by the last word of its key. Within `fitness` that word is the
 * user's own name for a food or a trait, and the weight is never whole. */
static bool is_whole(const sk_scenario *scenario, const char *key) {
    if (strstr(key, ".fitness.")) return false;
    const char *word = strrchr(key, '.') ? strrchr(key, '.') + 1 : key;
    const sk_section *own = strstr(key, "task_settings.") ? sk_tasks[scenario->task]->settings : NULL,
                     **sections = sk_all_settings();
    const sk_setting *setting = own ? sk_setting_find(own, word) : NULL;
    for (const sk_section **s = sections; *s && !setting; s++) setting = sk_setting_find(*s, word);
    free(sections);
    return setting && setting->type == SK_INT;
}

static bool read_waypoints(const sk_reading *reading, sk_change *change) {
    const cJSON *when = sk_json_first(change->generations_json), *value = sk_json_first(change->values_json);
    change->waypoints = SK_NEW(sk_waypoint, cJSON_GetArraySize(change->generations_json) + 1);
    for (; when && (value || !change->setting);
         when = sk_json_next(change->generations_json, when),
         value = value ? sk_json_next(change->values_json, value) : NULL) {
        sk_waypoint *point = &change->waypoints[change->count++];
        double generation;
        if (!when->valuestring || !sk_parse_real(when->valuestring, &generation) ||
            generation != floor(generation) || generation > SK_MOST_GENERATIONS ||
            generation <= (change->count > 1 ? point[-1].generation : -1))
            return sk_reading_fail(reading, when,
                                   "generations must list whole numbers from 0 to %d, in ascending order",
                                   SK_MOST_GENERATIONS);
        *point = (sk_waypoint){(int)generation, value, 0};
        if (value && change->ramp &&
            !(value->valuestring && sk_parse_real(value->valuestring, &point->number) &&
              fabs(point->number) <= SK_BIG))
            return sk_reading_fail(reading, value, "values must be numbers between %g and %g, for a ramp",
                                   -SK_BIG, SK_BIG);
    }
    if (when || value || !change->count)
        return sk_reading_fail(reading, change->values_json,
                               "values and generations must be lists of one length, and not empty");
    if (change->period && !change->setting)
        return change->waypoints[change->count - 1].generation < change->period ||
               sk_reading_fail(reading, change->generations_json,
                               "generations must be below the period, which is %d", change->period);
    return !change->period ||
           (!change->waypoints->generation &&
            change->waypoints[change->count - 1].generation <= change->period) ||
           sk_reading_fail(reading, change->generations_json,
                           "generations must start at 0 and end within the period, which is %d",
                           change->period);
}

/* An item does one of three things, and each has keys of its own. */
static void check_keys(const sk_reading *reading, const sk_change *change) {
    static const char *const own[][3] = {
        {"setting", "values", "ramp"}, {"remove", "fraction", "ids"}, {"introduce", "genomes", "count"}};
    if ((change->setting != NULL) + (change->remove != NULL) + (change->introduce != NULL) != 1) {
        sk_reading_fail(reading, change->item, "setting is missing, or else one of remove and introduce");
        return;
    }
    if (change->setting && !change->values_json) sk_reading_fail(reading, change->item, "values is missing");
    for (int i = 0; i < SK_COUNT(own); i++)
        for (int key = 1; key < SK_COUNT(own[i]) && !sk_json_get(change->item, own[i][0]); key++)
            if (sk_json_get(change->item, own[i][key]))
                sk_reading_fail(reading, change->item, "%s goes only with %s", own[i][key], own[i][0]);
}

static void read_change(const sk_reading *outer, const cJSON *item, const sk_config *config,
                        sk_change *change) {
    const sk_reading reading = sk_reading_within(outer, "schedule");
    const int errors_before = reading.error->count, islands = config->islands;
    sk_settings_load(&reading, &sk_change_settings, item, change);
    change->item = item;
    if (reading.error->count == errors_before) check_keys(&reading, change);
    if (reading.error->count > errors_before || !read_waypoints(&reading, change)) return;
    if (change->setting)
        change->is_whole = is_whole(config->scenarios[0], change->setting);
    else
        sk_intervention_read(&reading, config->scenarios[0], change);
    if (change->islands_json)
        sk_islands_mark(outer, "schedule", change->islands_json, islands,
                        change->islands = SK_NEW(bool, islands));
}

/* The next generation after this one at which some change lists a value or starts again, or INT64_MAX. */
static int64_t next_listed(const sk_schedule *schedule, int generation) {
    int64_t next = INT64_MAX;
    for (const sk_change *change = schedule->changes; change < schedule->changes + schedule->count;
         change++) {
        const int at = within_period(change, generation), coming = last_passed(change, at) + 1;
        const int then = coming < change->count ? change->waypoints[coming].generation : change->period;
        if (then) next = SK_MIN(next, (int64_t)generation - at + then);
    }
    return next;
}

/* After this generation, the schedule only repeats itself. */
static int horizon_of(const sk_schedule *schedule) {
    int64_t last = 0, cycle = 1;
    for (const sk_change *change = schedule->changes; change < schedule->changes + schedule->count;
         change++) {
        int64_t divisor = cycle;
        for (int64_t rest = change->period, held; rest; divisor = held) held = rest, rest = divisor % rest;
        if (change->period)
            cycle = SK_MIN(cycle / divisor * change->period, SK_MOST_GENERATIONS);
        else
            last = SK_MAX(last, change->waypoints[change->count - 1].generation);
    }
    return (int)SK_MIN(last + cycle - 1, SK_MOST_GENERATIONS);
}

static double slots_of(const sk_scenario *scenario) {
    double slots = 0;
    for (int k = 0; k < scenario->kind_count; k++) slots += sk_kind_slots(&scenario->kinds[k]);
    return slots * scenario->worlds;
}

typedef struct {
    const sk_reading *reading;
    sk_config *config;
    sk_idle *idle;
    sk_buffer stamps; /* of the scenarios that were checked */
    int64_t work;
    double most_slots;
} checker;

static void check_generation(checker *c, int generation) {
    const int errors_before = c->reading->error->count;
    uint64_t last = 0;
    for (int island = 0;
         island < c->config->islands && c->work < VALUES_CHECKED && c->reading->error->count == errors_before;
         island++) {
        const uint64_t stamp = stamp_at(c->config, island, generation),
                       *seen = (const uint64_t *)c->stamps.data;
        bool is_new = stamp && stamp != last;
        for (size_t i = 0; is_new && i < c->stamps.size / sizeof stamp; i++) is_new = seen[i] != stamp;
        last = stamp;
        c->work += island % 64 == 0;
        if (!is_new) continue;
        SK_PUT(&c->stamps, stamp);
        sk_scenario *scenario = make_scenario(c->reading, c->config, island, generation);
        c->work += VALUES_AT_THE_TOP + sk_json_values(scenario->tree);
        if (c->reading->error->count == errors_before) sk_idle_note(c->idle, scenario);
        if (slots_of(scenario) > c->most_slots) {
            c->most_slots = slots_of(scenario);
            c->config->schedule.busiest = generation;
        }
        sk_scenario_free(scenario);
    }
}

/* Between two listed generations each value is constant or moves evenly, so both ends stand for all. */
static void check(const sk_reading *reading, sk_config *config, sk_idle *idle) {
    checker c = {reading, config, idle, {0}, 0, slots_of(config->scenarios[0])};
    const int horizon = horizon_of(&config->schedule), errors_before = reading->error->count;
    for (int64_t first = 0, next;
         first <= horizon && c.work < VALUES_CHECKED && reading->error->count == errors_before;
         first = next) {
        next = next_listed(&config->schedule, (int)first);
        check_generation(&c, (int)first);
        if (next <= SK_MOST_GENERATIONS && reading->error->count == errors_before)
            check_generation(&c, (int)next - 1);
    }
    sk_buffer_free(&c.stamps);
}

void sk_schedule_read(const sk_reading *reading, sk_config *config, sk_idle *idle) {
    sk_schedule *schedule = &config->schedule;
    const cJSON *list = config->schedule_json;
    const int errors_before = reading->error->count;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        if (schedule->count == SK_MOST_CHANGES) {
            sk_reading_fail(reading, item, "schedule lists more than %d", SK_MOST_CHANGES);
            return;
        }
        read_change(reading, item, config, &schedule->changes[schedule->count++]);
    }
    if (schedule->count && reading->error->count == errors_before) check(reading, config, idle);
}

void sk_schedule_free(sk_schedule *schedule) {
    for (sk_change *change = schedule->changes; change < schedule->changes + schedule->count; change++) {
        free(change->waypoints);
        free(change->islands);
        free(change->ids);
    }
}
