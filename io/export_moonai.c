/* The files follow those that MoonAI writes, where they differ from its design document. MoonAI has one
 * population, so an island's kinds are pooled: one that eats a kind with a brain counts as `predator`, and
 * any other with a brain as `prey`.
 * - stats.csv: the counts are of those alive at the end, as a rounded mean over episodes. avg_complexity is
 * the mean of the enabled links.
 * - species.csv: species_id is the species' id times the number of kinds, plus its kind. best_fitness is its
 * best in any logged generation so far.
 * - genomes.json has each logged generation's fittest, with small ids and innovations that hold throughout.
 * - ticks.csv has only its header, if the run logged no ticks. */
#include "config/expand.h"
#include "config/food_web.h"
#include "core/memory.h"
#include "io/export.h"
#include "io/schema.h"
#include "world/plan.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { PREDATOR, PREY, FOOD, ROLES };

static const sk_scenario *world_of(const sk_export *export) {
    return sk_config_island(export->metadata->config, export->choice.islands.first);
}

static int role_of(const sk_scenario *world, int k) {
    return sk_scenario_hunts(world, k) ? PREDATOR : sk_kind_thinks(&world->kinds[k]) ? PREY : FOOD;
}

/* The keys that stand for kinds are taken from the kinds, since a config need not use that shorthand. */
static void add_kinds(const sk_scenario *world, cJSON *config) {
    sk_kind first[ROLES] = {0};
    double counts[ROLES] = {0};
    for (int k = world->kind_count; k--;) {
        first[role_of(world, k)] = world->kinds[k];
        counts[role_of(world, k)] += world->kinds[k].count;
    }
    const struct {
        const char *key;
        double value;
    } values[] = {{"predator_count", counts[PREDATOR]},
                  {"prey_count", counts[PREY]},
                  {"food_count", counts[FOOD]},
                  {"predator_speed", first[PREDATOR].speed},
                  {"prey_speed", first[PREY].speed},
                  {"attack_range", first[PREDATOR].diet->reach},
                  {"food_pickup_range", first[PREY].diet->reach},
                  {"energy_gain_from_kill", first[PREDATOR].diet->energy},
                  {"energy_gain_from_food", first[PREY].diet->energy},
                  {"food_respawn_rate", first[FOOD].respawn_rate}};
    for (int i = 0; i < SK_COUNT(values); i++)
        cJSON_AddItemToObject(config, values[i].key, sk_json_real(values[i].value));
}

static void put_config(const sk_export *export) {
    static const char keys[] =
        "seed max_generations output_dir log_interval tick_log_enabled tick_log_interval target_fps "
        "grid_width "
        "grid_height boundary_mode generation_ticks vision_range initial_energy energy_drain_per_tick "
        "activation_function fitness_survival_weight fitness_kill_weight fitness_energy_weight "
        "fitness_distance_weight complexity_penalty_weight mutation_rate weight_mutation_power add_node_rate "
        "add_connection_rate max_hidden_nodes crossover_rate compatibility_threshold c1_excess c2_disjoint "
        "c3_weight stagnation_limit";
    cJSON *all = sk_config_tree(export->metadata->config), *world = sk_scenario_expand(world_of(export)),
          *config = cJSON_CreateObject();
    char *words = sk_copy_text(keys), *rest = words;
    for (const char *key; (key = strsep(&rest, " "));) {
        const cJSON *own = sk_json_get(world, key);
        cJSON_AddItemToObject(config, key, cJSON_Duplicate(own ? own : sk_json_get(all, key), true));
    }
    add_kinds(world_of(export), config);
    char *text = sk_json_print(config);
    sk_file_write(sk_path_in(export->folder, "config.json").text, text, true, export->record->error);
    free(text);
    free(words);
    cJSON_Delete(config);
    cJSON_Delete(world);
    cJSON_Delete(all);
}

static void put_seed_and_names(const sk_export *export, sk_csv *csv, const char *names) {
    fprintf(csv->file, "# master_seed=%" PRIu64 "\n%s\n", export->metadata->config->seed, names);
}

/* MoonAI's files count connections as complexity, and no nodes. */
static void put_stats(const sk_export *export, sk_csv *csv) {
    sk_plan plan;
    sk_plan_make(&plan, world_of(export));
    put_seed_and_names(
        export, csv,
        "generation,predator_count,prey_count,best_fitness,avg_fitness,num_species,avg_complexity");
    sk_scan scan = sk_scan_begin(export->record, &sk_tables[SK_GENERATIONS], export->choice);
    for (const sk_generation_row *row; (row = sk_scan_next(&scan)); sk_csv_end_row(csv)) {
        const int generation = row->key.generation;
        double alive[ROLES] = {0}, best = NAN, count = 0, fitness = 0, links = 0;
        int species = 0;
        for (; row; row = sk_scan_next_of(&scan, generation)) {
            const double nodes = plan.kinds[row->key.kind].inputs + 1 + plan.kinds[row->key.kind].outputs +
                                 row->mean_hidden_nodes;
            alive[role_of(world_of(export), row->key.kind)] += row->alive;
            if (row->count) best = fmax(best, row->best_fitness);
            count += row->count;
            fitness += row->count * row->mean_fitness;
            links += round(row->count * (row->mean_complexity - nodes));
            species += row->species;
        }
        sk_csv_int(csv, generation);
        sk_csv_real(csv, round(alive[PREDATOR]));
        sk_csv_real(csv, round(alive[PREY]));
        sk_csv_real(csv, best);
        sk_csv_real(csv, count > 0 ? fitness / count : NAN);
        sk_csv_int(csv, species);
        sk_csv_real(csv, count > 0 ? links / count : NAN);
    }
    sk_plan_free(&plan);
    sk_scan_free(&scan);
}

typedef struct {
    int64_t id;
    double best;
} species_best;

static double best_ever(const sk_buffer *earlier, species_best now) {
    const species_best *known = (const species_best *)earlier->data;
    for (size_t i = 0; i < earlier->size / sizeof *known; i++)
        if (known[i].id == now.id) return SK_MAX(known[i].best, now.best);
    return now.best;
}

/* MoonAI's best_fitness is a species' best ever, so this reads from the start of the record. */
static void put_species(const sk_export *export, sk_csv *csv) {
    put_seed_and_names(export, csv, "generation,species_id,size,avg_fitness,best_fitness,stagnation_count");
    sk_choice from_start = export->choice;
    from_start.generations.first = 0;
    sk_scan scan = sk_scan_begin(export->record, &sk_tables[SK_SPECIES], from_start);
    sk_buffer bests[2] = {0}; /* of this logged generation and the last, by turns */
    int turn = 0;
    for (const sk_species_row *row; (row = sk_scan_next(&scan)); bests[turn ^= 1].size = 0)
        for (const int generation = row->key.generation; row; row = sk_scan_next_of(&scan, generation)) {
            species_best now = {(int64_t)row->species * world_of(export)->kind_count + row->key.kind,
                                row->best_fitness};
            now.best = best_ever(&bests[!turn], now);
            SK_PUT(&bests[turn], now);
            if (generation < export->choice.generations.first) continue;
            sk_csv_int(csv, generation);
            sk_csv_int(csv, now.id);
            sk_csv_int(csv, row->size);
            sk_csv_real(csv, row->mean_fitness);
            sk_csv_real(csv, now.best);
            sk_csv_int(csv, row->stagnation);
            sk_csv_end_row(csv);
        }
    sk_buffer_free(&bests[0]);
    sk_buffer_free(&bests[1]);
    sk_scan_free(&scan);
}

static int by_tick_kind_agent(const void *left, const void *right) {
    const sk_tick_row *a = left, *b = right;
    if (a->tick != b->tick) return SK_ORDER(a->tick, b->tick);
    return a->key.kind != b->key.kind ? SK_ORDER(a->key.kind, b->key.kind) : SK_ORDER(a->agent, b->agent);
}

static void put_tick(sk_csv *csv, const sk_tick_row *row, int first_agent, bool hunts) {
    sk_csv_int(csv, row->key.generation);
    sk_csv_int(csv, row->tick);
    sk_csv_int(csv, first_agent + row->agent);
    sk_csv_text(csv, hunts ? "predator" : "prey");
    sk_csv_int(csv, row->alive);
    sk_csv_real(csv, row->x);
    sk_csv_real(csv, row->y);
    sk_csv_float(csv, row->energy);
    sk_csv_int(csv, hunts ? row->meals : 0);
    sk_csv_int(csv, hunts ? 0 : row->meals);
    sk_csv_end_row(csv);
}

static void put_ticks(const sk_export *export, sk_csv *csv) {
    sk_plan plan;
    sk_plan_make(&plan, world_of(export));
    sk_csv_names(csv, "generation,tick,agent_id,type,alive,x,y,energy,kills,food_eaten");
    sk_csv_end_row(csv);
    sk_scan scan = sk_scan_begin(export->record, &sk_tables[SK_TICKS], export->choice);
    sk_buffer rows = {0};
    for (const sk_tick_row *row; (row = sk_scan_next(&scan)); rows.size = 0) {
        for (const int generation = row->key.generation; row; row = sk_scan_next_of(&scan, generation))
            if (plan.kinds[row->key.kind].thinks) SK_PUT(&rows, *row);
        const size_t count = rows.size / sizeof *row;
        if (count) qsort(rows.data, count, sizeof *row, by_tick_kind_agent);
        for (row = (const sk_tick_row *)rows.data; row < (const sk_tick_row *)rows.data + count; row++)
            put_tick(csv, row, plan.kinds[row->key.kind].first_creature,
                     role_of(world_of(export), row->key.kind) == PREDATOR);
    }
    sk_plan_free(&plan);
    sk_buffer_free(&rows);
    sk_scan_free(&scan);
}

void sk_export_moonai(const sk_export *export) {
    static const struct {
        const char *name;
        void (*put)(const sk_export *, sk_csv *);
    } files[] = {{"stats", put_stats}, {"species", put_species}, {"ticks", put_ticks}};
    sk_csv csv;
    put_config(export);
    for (int i = 0; i < SK_COUNT(files) && sk_export_open_csv(export, files[i].name, &csv); i++) {
        files[i].put(export, &csv);
        sk_csv_close(&csv, export->record->error);
    }
    sk_export_moonai_genomes(export);
}
