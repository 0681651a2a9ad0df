#include "library/estimate.h"

#include "config/measures.h"
#include "io/schema.h"
#include "island/island.h"

enum {
    PROCESS_BYTES = 30 << 20,
    PACKED_LINK_BYTES = 7,
    PACKED_INDIVIDUAL_BYTES = 56,
    ENGINE_BYTES_PER_SLOT = 150
};

static double stored(sk_table_id table) {
    return (double)sk_table_stored_size(&sk_tables[table]);
}

static double first_links(const sk_kind_plan *kind) {
    return kind->layers.count ? kind->layers.weights : (kind->inputs - kind->memory + 1) * kind->outputs;
}

static int frames_of(const sk_config *config, const sk_plan *plan) {
    return config->tick_log_enabled ? sk_frames_within(plan->ticks, config->tick_log_interval) : 0;
}

/* In a saved world, empty slots take next to no room. */
static double packed_bytes(const sk_plan *plan, int k, double members, double links) {
    const sk_kind_plan *kind = &plan->kinds[k];
    const double held = kind->thinks ? SK_MIN(members, kind->count) : kind->count;
    return (members * (PACKED_INDIVIDUAL_BYTES +
                       links * (kind->layers.count ? (int)sizeof(float) : PACKED_LINK_BYTES)) +
            held * plan->persists * plan->rows * sizeof(uint32_t)) *
           stored(SK_ARCHIVE) / sizeof(uint64_t);
}

static int rounds_of(const sk_scenario *scenario) {
    return sk_frames_within(scenario->generation_ticks, scenario->birth_interval);
}

/* The lives that end in a generation, for each member. A creature is taken to live as long as it would unfed,
 * or for one generation if that is less. In the long run a kind loses no more than it can bear. */
static double turnover_of(const sk_scenario *scenario, const sk_kind *kind) {
    const double ticks = scenario->generation_ticks, rounds = SK_MAX(rounds_of(scenario), 1);
    const double most = sk_kind_spawns(kind) ? SK_MIN(ticks / kind->spawning.spawn_interval, rounds) : rounds;
    if (!sk_kind_persists(kind)) return 1;
    const double starved = ticks * kind->life.energy_drain_per_tick / kind->life.initial_energy,
                 aged = kind->body.max_age ? ticks / kind->body.max_age : 0;
    return fmin(fmax(fmax(starved, aged), 1), most);
}

typedef struct {
    double first, end;
} span;

/* A new node brings two links. Growth ends when a network has all its hidden nodes, and all are linked. */
static double mean_links(const sk_scenario *scenario, int k, const sk_kind_plan *kind, span generations) {
    const sk_neat *neat = &scenario->kinds[k].neat;
    const double first = first_links(kind), hidden = neat->add_node_rate > 0 ? neat->max_hidden_nodes : 0;
    const double rate = (2 * (neat->add_node_rate - neat->delete_node_rate) + neat->add_connection_rate -
                         neat->delete_connection_rate) *
                        turnover_of(scenario, &scenario->kinds[k]);
    if (kind->layers.count || !neat->evolve || rate <= 0 || generations.end <= generations.first)
        return first;
    const double sources = kind->inputs - kind->memory + 1 + hidden + neat->recurrent * kind->outputs;
    const double full = (sources * (kind->outputs + hidden) - first) / rate; /* the generation */
    const double until = fmin(fmax(full, generations.first), generations.end);
    return first + rate *
                       ((until - generations.first) * (until + generations.first) / 2 +
                        (generations.end - until) * full) /
                       (generations.end - generations.first);
}

static double measure_bytes(const sk_scenario *scenario) {
    return sk_declared_measures(scenario).count * (double)sizeof(float);
}

/* The rows that the lives of a generation make, as a mean over the generations. */
static double life_bytes(const sk_config *config, const sk_scenario *scenario, int k, double members) {
    const sk_kind *kind = &scenario->kinds[k];
    const double lives = members * turnover_of(scenario, kind),
                 rows = stored(SK_POPULATION) + measure_bytes(scenario) +
                        sk_kind_persists(kind) * stored(SK_BIRTHS);
    if (sk_config_keeps_ancestors(config)) return lives * rows;
    return lives * (rows + kind->neat.form.trait_count * stored(SK_POPULATION_TRAITS)) / config->log_interval;
}

/* Without selection, n members have about n / (1 + t / 2) ancestors t lifetimes ago, and at least one
 * (Kingman's coalescent). Selection makes that fewer. Those who died in the last generation count among the
 * living. */
static double ancestor_bytes(const sk_scenario *scenario, int k, double members, double generations) {
    const double turnover = turnover_of(scenario, &scenario->kinds[k]), lifetimes = generations * turnover;
    const double living = members * (1 + sk_kind_persists(&scenario->kinds[k]) * turnover);
    return (living + 2 * members * log1p(lifetimes / 2) + lifetimes) *
           (stored(SK_ANCESTORS) + measure_bytes(scenario));
}

/* What a generation of a kind with this many members adds to the record. */
static double disk_bytes(const sk_config *config, const sk_scenario *scenario, int k, const sk_plan *plan,
                         double members, double links) {
    const sk_kind *settings = &scenario->kinds[k];
    const sk_migration *migration = &settings->migration;
    const sk_kind_plan *kind = &plan->kinds[k];
    const double ticks = (scenario->deals ? kind->count : members) * frames_of(config, plan) *
                         (stored(SK_TICKS) + kind->signals * stored(SK_SIGNALS));
    const double counts = rounds_of(scenario) * stored(SK_COUNTS);
    if (!kind->thinks)
        return config->tick_log_food * ticks + counts +
               packed_bytes(plan, k, 0, 0) / config->archive_interval;
    const double genome_rows = links * stored(SK_CHAMPION_LINKS);
    const double lives = sk_config_keeps_ancestors(config) ? 0 : life_bytes(config, scenario, k, members);
    const double logged =
        stored(SK_SPECIES) + stored(SK_CHAMPIONS) + genome_rows + settings->neat.markers * stored(SK_ALLELES);
    const bool migrates = config->islands > 1 && migration->interval && migration->topology != SK_ISOLATED;
    const double arrivals =
        migration->rate > 0 ? migration->rate * members : SK_MIN(migration->count, members);
    const double migrants = migrates ? arrivals / migration->interval : 0;
    return stored(SK_GENERATIONS) + kind->trait_count * stored(SK_TRAITS) +
           scenario->worlds * stored(SK_EPISODES) + lives + logged / config->log_interval + ticks + counts +
           packed_bytes(plan, k, members, links) / config->archive_interval +
           migrants * (stored(SK_MIGRATIONS) + genome_rows);
}

static void add_kind(sk_estimate *sum, const sk_config *config, const sk_scenario *scenario, int k,
                     const sk_plan *plan, span generations) {
    const sk_kind_plan *kind = &plan->kinds[k];
    const double count = scenario->deals ? scenario->kinds[k].population : kind->count, slots = kind->count,
                 links = mean_links(scenario, k, kind, generations),
                 packed = packed_bytes(plan, k, count * kind->thinks, links);
    const double samples = slots * frames_of(config, plan) * sizeof(sk_tick_sample);
    const double networks = count * links * sizeof(float);
    sum->checkpoint += packed;
    sum->disk_per_generation += disk_bytes(config, scenario, k, plan, count, links);
    sum->first_disk_per_generation +=
        disk_bytes(config, scenario, k, plan, scenario->kinds[k].population, links);
    sum->memory += samples + packed * sizeof(uint64_t) / stored(SK_ARCHIVE); /* a checkpoint on its way out */
    sum->gpu_memory += samples;
    if (!kind->thinks) return;
    sum->lives_per_generation += life_bytes(config, scenario, k, count);
    const int soon =
        config->max_generations ? SK_MIN(config->max_generations, SK_PART_GENERATIONS) : SK_PART_GENERATIONS;
    if (sk_config_keeps_ancestors(config))
        sum->ancestors += ancestor_bytes(scenario, k, count, generations.end > 0 ? generations.end : soon);
    sum->creatures += slots * scenario->worlds;
    /* Genomes of two generations, or of all who live in one, and their weights in lanes. A bundle has about
     * as many zeros as weights. */
    const double genomes = 2 + (scenario->birth_interval ? turnover_of(scenario, &scenario->kinds[k]) : 0);
    const double gene = kind->layers.count ? sizeof(float) : sizeof(sk_gene);
    sum->memory +=
        count * genomes * (sizeof(sk_individual) + links * gene) + (kind->layers.count ? 1 : 2) * networks;
    const double lives = slots * scenario->worlds, dealt = scenario->deals ? lives : 0;
    sum->memory += lives * (double)(sizeof(sk_lifetime) + sizeof(int) + sizeof(sk_genome *) +
                                    2 * (size_t)plan->measures * sizeof(float));
    sum->gpu_memory += networks + dealt * links * sizeof(sk_term);
}

static sk_estimate estimate(const sk_config *config, int first, int end, span generations) {
    sk_estimate sum = {.memory = PROCESS_BYTES};
    sk_plan plan = {0};
    sk_scheduled scheduled = {0};
    const sk_scenario *planned = NULL;
    for (int island = first; island < end; island++) {
        const sk_scenario *scenario = sk_schedule_at(config, island, config->schedule.busiest, &scheduled);
        if (island == first || scenario != planned) {
            sk_plan_free(&plan);
            sk_plan_make(&plan, planned = scenario);
        }
        const double bodies = (double)plan.words * (scenario->worlds + plan.persists) * sizeof(uint32_t);
        const double ground = (double)plan.ground_words * sizeof(float),
                     saved_maps = (double)plan.level_words * plan.persists * sizeof(float);
        sum.memory += sizeof(sk_island) + bodies + ground + (double)scenario->worlds * sizeof(sk_world) +
                      (island == first ? (double)plan.slots * ENGINE_BYTES_PER_SLOT : 0);
        const double largest = sum.gpu_memory;
        sum.gpu_memory = 2.5 * bodies + ground;
        sum.checkpoint += saved_maps;
        sum.disk_per_generation += stored(SK_TIMING) + saved_maps / config->archive_interval;
        sum.first_disk_per_generation += stored(SK_TIMING) + saved_maps / config->archive_interval;
        for (int k = 0; k < plan.kind_count; k++) add_kind(&sum, config, scenario, k, &plan, generations);
        sum.gpu_memory = SK_MAX(sum.gpu_memory, largest);
    }
    sk_plan_free(&plan);
    sk_scheduled_free(&scheduled);
    const double pruned = sk_config_keeps_ancestors(config) * sum.lives_per_generation;
    const double rows = 1.2 * (sum.disk_per_generation + pruned); /* in memory they are padded */
    sum.part = SK_MIN(rows * SK_PART_GENERATIONS, SK_PART_BYTES);
    const double waiting =
        SK_MIN(sum.part + rows, rows * (config->max_generations ? config->max_generations : INFINITY));
    /* Lives are copied into the pedigree before they are pruned, and it has an index. */
    sum.memory += waiting + 1.5 * (sum.ancestors + waiting * pruned / rows);
    return sum;
}

sk_estimate sk_estimate_make(const sk_config *config, int first, int end) {
    return estimate(config, first, end, (span){0, 0});
}

sk_estimate sk_estimate_grown(const sk_config *config, int first, int end) {
    return estimate(config, 0, config->islands, (span){first, end});
}
