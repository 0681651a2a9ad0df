#include "io/collect.h"

#include "core/clones.h"
#include "core/hash.h"
#include "core/memory.h"
#include "io/genome_rows.h"
#include "island/persist.h"
#include "island/rounds.h"

/* Only the standard measures are hashed, so that declaring a measure changes no run's digest. */
static uint64_t hash_measures(const sk_island *island, int kind) {
    enum { HASHED = 5 };
    const int count = island->populations[kind].count;
    const size_t each = HASHED * sizeof(float);
    if (island->plan.measures == HASHED)
        return sk_hash_bytes(0, island->results[kind].measures, (size_t)count * each);
    char *hashed = sk_resize(NULL, (size_t)count, each);
    for (int i = 0; i < count; i++)
        memcpy(hashed + (size_t)i * each, sk_island_measures(island, kind, i), each);
    const uint64_t hash = sk_hash_bytes(0, hashed, (size_t)count * each);
    free(hashed);
    return hash;
}

static int64_t state_hash(const sk_island *island, int kind) {
    const sk_population *population = &island->populations[kind];
    uint64_t hash = hash_measures(island, kind);
    for (int i = 0; i < population->count; i++) {
        const sk_individual *one = &population->members[i];
        sk_population_prefetch(population, i);
        hash =
            sk_hash(sk_hash_bytes(hash, one, offsetof(sk_individual, genome)), sk_genome_hash(one->genome));
    }
    return (int64_t)(sk_kept_hash(hash, &island->kept[kind]) & SK_EXACT_MASK);
}

/* A member's status as the generation ends. In a world that persists, members may be culled after the last
 * tick. */
static int status_of(const sk_island *island, int k, int member) {
    const int slot = sk_kind_persists(&island->scenario->kinds[k])
                         ? sk_lives_slot(sk_island_lives(island, 0, k), member)
                         : SK_NONE;
    return slot != SK_NONE ? sk_persist_kind_state(island, k).status[slot]
                           : island->results[k].deaths[member];
}

static sk_episode_row count_deaths(const sk_island *island, int k, const sk_world *worlds, int episode) {
    const int *count = worlds[episode].status.count[k];
    int culled = 0, alive = count[SK_ALIVE];
    for (int i = 0; island->carried && !episode && i < island->populations[k].count; i++) {
        if (status_of(island, k, i) != SK_CULLED) continue;
        culled++;
        alive -= island->results[k].deaths[i] == SK_ALIVE;
    }
    return (sk_episode_row){sk_row_key_of(island, k),
                            episode,
                            worlds[episode].status.tick,
                            alive,
                            count[SK_EATEN],
                            count[SK_STARVED],
                            count[SK_KILLED],
                            count[SK_AGED],
                            culled};
}

/* Whether a member has a row in /population. A member that lives on, here or elsewhere, gets its row when it
 * dies. */
static bool is_listed(const sk_island *island, int k, int member) {
    if (!sk_kind_persists(&island->scenario->kinds[k])) return true;
    const int status = status_of(island, k, member);
    return status != SK_ALIVE && status != SK_VACANT;
}

/* Whether a member was born on this island, in this generation. */
static bool is_newborn(const sk_island *island, int k, int member) {
    return island->populations[k].members[member].born == island->generation &&
           !(sk_kind_persists(&island->scenario->kinds[k]) &&
             sk_lives_row(sk_island_lives(island, 0, k), member)->has_arrived);
}

sk_generation_row sk_collect_summary(const sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    const int n = population->count;
    if (!n) return (sk_generation_row){.key = sk_row_key_of(island, k)};
    sk_generation_row row = {.key = sk_row_key_of(island, k),
                             .count = n,
                             .species = population->species_count,
                             .best_fitness = sk_population_nth_best(population, 0)->fitness,
                             .median_fitness = (sk_population_nth_best(population, (n - 1) / 2)->fitness +
                                                sk_population_nth_best(population, n / 2)->fitness) /
                                               2,
                             .worst_fitness = sk_population_nth_best(population, n - 1)->fitness,
                             .state_hash = state_hash(island, k)};
    for (int i = 0; i < n; i++) {
        const sk_genome *genome = population->members[i].genome;
        row.born += is_newborn(island, k, i);
        row.mean_fitness += population->members[i].fitness;
        row.mean_complexity += sk_genome_nodes(genome) + island->results[k].links[i];
        row.mean_hidden_nodes += genome->hidden;
        row.mean_meals += sk_island_measures(island, k, i)[SK_MEASURE_MEALS];
        row.mean_age += sk_island_measures(island, k, i)[SK_MEASURE_AGE];
    }
    row.mean_fitness /= n;
    row.mean_complexity /= n;
    row.mean_hidden_nodes /= n;
    row.mean_meals /= n;
    row.mean_age /= n;
    return row;
}

static size_t member_row_size(const sk_island *island) {
    return SK_INDIVIDUAL_ROW_SIZE(sk_declared_measures(island->scenario).count);
}

/* The columns of the declared measures, as places among one kind's measures or SK_NONE. */
typedef struct {
    int count, own[SK_MOST_DECLARED];
} columns;

static columns columns_of(const sk_island *island, int k) {
    const sk_measure_names declared = sk_declared_measures(island->scenario);
    columns c = {.count = declared.count};
    for (int n = 0; n < c.count; n++)
        c.own[n] = sk_measure_find(&island->scenario->kinds[k], declared.names[n]);
    return c;
}

static void put_measures(float *row, const columns *declared, const float *measures) {
    memcpy(row, measures, SK_STANDARD_MEASURES * sizeof *measures);
    for (int n = 0; n < declared->count; n++)
        row[SK_STANDARD_MEASURES + n] = declared->own[n] == SK_NONE ? NAN : measures[declared->own[n]];
}

/* `as_recorded` leaves out the members who live on, and has the scored fitness and the deaths that came after
 * the last tick. */
static void list_members(const sk_island *island, int k, const sk_results *results, bool as_recorded,
                         char *rows) {
    const columns declared = columns_of(island, k);
    for (int member = 0; member < results->count; member++) {
        if (as_recorded && !is_listed(island, k, member)) continue;
        const sk_individual *one = &results->members[member];
        const float *measures = results->measures + (ptrdiff_t)member * island->plan.measures;
        sk_individual_row *row = (sk_individual_row *)rows;
        *row = (sk_individual_row){
            .key = sk_row_key_of(island, k),
            .id = one->id,
            .parent_a = one->parent_a,
            .parent_b = one->parent_b,
            .born = one->born,
            .birth = (int8_t)one->birth,
            .death = (int8_t)(as_recorded ? status_of(island, k, member) : results->deaths[member]),
            .origin = one->origin,
            .species = one->species,
            .fitness = as_recorded ? one->fitness : results->fitness[member],
            .nodes = sk_genome_nodes(one->genome),
            .links = results->links[member]};
        put_measures(row->measures, &declared, measures);
        rows += SK_INDIVIDUAL_ROW_SIZE(declared.count);
    }
}

void sk_collect_members(sk_buffer *rows, const sk_island *island, int k, const sk_results *results) {
    list_members(island, k, results, false,
                 sk_buffer_grow(rows, (size_t)results->count * member_row_size(island)));
}

/* A new array (members): the first world in which each played. */
static int *first_worlds(const sk_island *island, int k) {
    int *worlds = SK_NEW(int, island->populations[k].count);
    for (int w = island->dealt_worlds; w--;) {
        const sk_lives *lives = sk_island_lives(island, w, k);
        for (int row = 0; !lives->from_hall && row < sk_lives_count(lives); row++)
            worlds[sk_lives_row(lives, row)->member] = w;
    }
    return worlds;
}

static void add_niches(sk_rows *rows, const sk_island *island, int k) {
    const sk_buffer *latest = &island->kept[k].niches.latest;
    if (!latest->size) return;
    const columns declared = columns_of(island, k);
    int *worlds = first_worlds(island, k);
    for (size_t i = 0; i < latest->size / sizeof(sk_entry); i++) {
        const sk_entry entry = ((const sk_entry *)latest->data)[i];
        const sk_individual *one = &island->populations[k].members[entry.member];
        sk_niche_row *row = sk_buffer_grow(&rows->tables[SK_NICHES], SK_NICHE_ROW_SIZE(declared.count));
        *row = (sk_niche_row){sk_row_key_of(island, k), entry.niche, one->id, one->fitness,
                              worlds[entry.member]};
        put_measures(row->measures, &declared, sk_island_measures(island, k, entry.member));
    }
    free(worlds);
}

static void add_alleles(sk_rows *rows, const sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    for (int m = 0; m < island->scenario->kinds[k].neat.markers; m++) {
        sk_allele_row row = {sk_row_key_of(island, k), m, 0, population->count};
        for (int i = 0; i < population->count; i++)
            row.ones += (int)(population->members[i].markers >> m & 1);
        SK_PUT(&rows->tables[SK_ALLELES], row);
    }
}

static void add_given(sk_rows *rows, const sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    for (int i = 0; island->given[k].fitness.size && i < population->count; i++)
        *(sk_given_row *)sk_rows_add(rows, SK_GIVEN_FITNESS, 1) = (sk_given_row){
            sk_row_key_of(island, k), population->members[i].id, population->members[i].fitness};
    for (int w = 0; island->rounds && w < island->scenario->worlds; w++) {
        const sk_buffer *chosen = &island->rounds[w].kinds[k].chosen;
        for (size_t i = 0; i < chosen->size / sizeof(sk_given_parents); i++) {
            const sk_given_parents *one = (const sk_given_parents *)chosen->data + i;
            *(sk_given_parents_row *)sk_rows_add(rows, SK_GIVEN_PARENTS, 1) =
                (sk_given_parents_row){sk_row_key_of(island, k), w, one->tick, one->slots[0], one->slots[1]};
        }
    }
}

sk_birth_row sk_collect_birth(const sk_island *island, int k, const sk_individual *one) {
    return (sk_birth_row){{one->born, island->index, (int8_t)k},
                          one->origin,
                          one->id,
                          one->parent_a,
                          one->parent_b,
                          (int8_t)one->birth};
}

static void add_births(sk_rows *rows, const sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    for (const sk_individual *one = population->members; one < population->members + population->count; one++)
        if (is_newborn(island, k, (int)(one - population->members)))
            *(sk_birth_row *)sk_rows_add(rows, SK_BIRTHS, 1) = sk_collect_birth(island, k, one);
}

static void add_species_and_champion(sk_rows *rows, const sk_island *island, int k) {
    const sk_population *population = &island->populations[k];
    const sk_row_key key = sk_row_key_of(island, k);
    sk_species_row *row = sk_rows_add(rows, SK_SPECIES, (size_t)population->species_count);
    for (const sk_species *s = population->species; s < population->species + population->species_count; s++)
        *row++ = (sk_species_row){key, s->id, s->size, s->stagnation, s->mean_fitness, s->best_fitness};
    if (!population->count) return;
    const sk_individual *best = sk_island_nth_best(island, k, 0);
    const sk_heritage *heritage = &best->genome->heritage;
    *(sk_champion_row *)sk_rows_add(rows, SK_CHAMPIONS, 1) = (sk_champion_row){key,
                                                                               population->inputs,
                                                                               population->outputs,
                                                                               best->genome->link_count,
                                                                               heritage->trait_count,
                                                                               heritage->depth,
                                                                               best->id,
                                                                               best->fitness};
    sk_rows_add_links(rows, SK_CHAMPION_LINKS, key, best->id, best->genome);
    sk_rows_add_traits(rows, SK_CHAMPION_TRAITS, key, best->id, best->genome, island->scenario);
}

static void add_traits(sk_rows *rows, const sk_island *island, int k, bool detailed) {
    const sk_population *population = &island->populations[k];
    const sk_form *form = &island->scenario->kinds[k].neat.form;
    const int64_t n = population->count;
    for (int t = 0; t < form->trait_count && n; t++) {
        const sk_trait *trait = &form->traits[t];
        int64_t sum = 0, squares = 0, least = trait->levels, most = 0;
        for (int i = 0; i < n; i++) {
            const int64_t level = population->members[i].genome->heritage.traits[t];
            sum += level;
            squares += level * level;
            least = SK_MIN(least, level);
            most = SK_MAX(most, level);
        }
        const double mean = (double)sum / (double)n,
                     variance = SK_MAX((double)squares / (double)n - mean * mean, 0);
        *(sk_trait_summary_row *)sk_rows_add(rows, SK_TRAITS, 1) =
            (sk_trait_summary_row){sk_row_key_of(island, k),
                                   trait->number,
                                   sk_trait_value(trait, mean),
                                   sk_trait_value(trait, sqrt(variance)) - trait->least,
                                   sk_trait_value(trait, (double)least),
                                   sk_trait_value(trait, (double)most)};
    }
    for (int i = 0; i < n && detailed && form->trait_count; i++)
        if (is_listed(island, k, i))
            sk_rows_add_traits(rows, SK_POPULATION_TRAITS, sk_row_key_of(island, k),
                               population->members[i].id, population->members[i].genome, island->scenario);
}

enum { NOBODY_YET = -2 };

/* The rows of one kind in one tick. ids, samples: (count). */
SK_ALSO_WITH_FMA static void add_frame(sk_rows *rows, const sk_island *island, int k, int tick,
                                       const int64_t *ids, const sk_tick_sample *samples, int count) {
    const sk_kind_plan *kind = &island->plan.kinds[k];
    const sk_space space = island->plan.space;
    const sk_row_key key = sk_row_key_of(island, k);
    size_t present = 0;
    for (int i = 0; i < count; i++) present += ids[i] != NOBODY_YET;
    sk_tick_row *row = sk_rows_add(rows, SK_TICKS, present);
    for (int i = 0; i < count; i++) {
        const sk_tick_sample *seen = &samples[i];
        if (ids[i] == NOBODY_YET) continue;
        *row++ = (sk_tick_row){.key = key,
                               .tick = tick,
                               .agent = i,
                               .meals = seen->meals,
                               .id = ids[i],
                               .x = sk_space_pixels(&space, seen->x, space.width),
                               .y = sk_space_pixels(&space, seen->y, space.height),
                               .heading = sk_sample_heading(seen),
                               .energy = kind->thinks ? seen->energy : 0,
                               .alive = (int8_t)(seen->status == SK_ALIVE)};
        for (int channel = 0; channel < kind->signals; channel++)
            *(sk_signal_row *)sk_rows_add(rows, SK_SIGNALS, 1) =
                (sk_signal_row){key, tick, i, (int8_t)channel,
                                (float)(seen->signals[channel / 4] >> channel % 4 * 8 & 255) / 255};
    }
}

/* A past champion has no id, and neither has a thing with no brain. */
static void add_ticks(sk_rows *rows, const sk_island *island, int k, const sk_world *worlds, int logged) {
    const sk_world *world = &worlds[logged];
    const sk_kind_plan *kind = &island->plan.kinds[k];
    const sk_lives *lives = sk_island_lives(island, logged, k);
    const int every = world->setup.log_every,
              count = kind->thinks ? sk_lives_held(lives) : kind->count * island->config->tick_log_food;
    if (!every) return;
    const sk_individual *members = sk_island_players(island, logged, k)->members;
    int64_t *ids = SK_NEW(int64_t, count);
    for (int i = 0; i < count; i++) ids[i] = kind->thinks ? NOBODY_YET : SK_NONE;
    for (int tick = 0, row = 0; tick < world->status.tick; tick += every) {
        for (; row < sk_lives_count(lives) && sk_lives_row(lives, row)->first_tick <= tick; row++) {
            const sk_lifetime *life = sk_lives_row(lives, row);
            ids[life->slot] = lives->from_hall ? SK_NONE : members[life->member].id;
        }
        const sk_tick_sample *seen =
            world->frames + (size_t)(tick / every) * (size_t)island->plan.slots + kind->first;
        add_frame(rows, island, k, tick, ids, seen, count);
    }
    free(ids);
}

static void add_counts(sk_rows *rows, const sk_island *island, int k, const sk_world *world) {
    const sk_lives *lives = sk_island_lives(island, 0, k);
    const int interval = island->scenario->birth_interval,
              count = sk_frames_within(world->status.tick, interval);
    const int *alive = (const int *)island->rounds->alive.data;
    sk_count_row *row = sk_rows_add(rows, SK_COUNTS, (size_t)count);
    for (int i = 0; i + 1 < count; i++)
        row[i] = (sk_count_row){sk_row_key_of(island, k), (i + 1) * interval - 1,
                                alive[i * island->plan.kind_count + k], 0};
    row[count - 1] =
        (sk_count_row){sk_row_key_of(island, k), world->status.tick - 1, world->status.count[k][SK_ALIVE], 0};
    for (int i = 0; i < sk_lives_count(lives); i++)
        row[sk_lives_row(lives, i)->first_tick / interval].born +=
            !sk_kind_persists(&island->scenario->kinds[k]) || is_newborn(island, k, i);
}

/* A population whose larger rows have been set aside, to be filled in parallel. */
typedef struct {
    int island, kind;
    size_t generation, episodes, members; /* byte offsets into their tables */
} reservation;

static size_t reserve(sk_rows *rows, sk_table_id table, int count) {
    size_t offset = rows->tables[table].size;
    sk_rows_add(rows, table, (size_t)count);
    return offset;
}

static void fill(sk_rows *rows, const sk_batch *batch, const reservation *r, bool lives) {
    const sk_island *island = &batch->islands[r->island];
    const sk_world *worlds = batch->worlds[r->island];
    sk_episode_row *episodes = (sk_episode_row *)(rows->tables[SK_EPISODES].data + r->episodes);
    sk_generation_row summary = sk_collect_summary(island, r->kind);
    const bool persists = sk_kind_persists(&island->scenario->kinds[r->kind]);
    const int counted = persists ? 1 : island->scenario->worlds;
    for (int episode = 0; episode < island->scenario->worlds; episode++) {
        episodes[episode] = count_deaths(island, r->kind, worlds, episode);
        if (episode < counted) summary.alive += episodes[episode].alive;
        summary.ticks += worlds[episode].status.tick;
    }
    summary.alive /= counted;
    if (!persists) summary.alive *= (double)summary.count / island->plan.kinds[r->kind].count;
    summary.ticks /= island->scenario->worlds;
    *(sk_generation_row *)(rows->tables[SK_GENERATIONS].data + r->generation) = summary;
    if (lives)
        list_members(island, r->kind, &island->results[r->kind], true,
                     rows->tables[SK_POPULATION].data + r->members);
}

void sk_collect_batch(sk_rows *rows, const sk_batch *batch, bool detailed) {
    const bool pruned = sk_config_keeps_ancestors(batch->islands->config), lives = detailed || pruned;
    sk_buffer reserved = {0};
    for (int i = 0; i < batch->count; i++) {
        const sk_island *island = &batch->islands[i];
        for (int k = 0; k < island->plan.kind_count; k++) {
            add_ticks(rows, island, k, batch->worlds[i], batch->log_episode);
            if (island->scenario->birth_interval) add_counts(rows, island, k, batch->worlds[i]);
            if (!island->plan.kinds[k].thinks) continue;
            int listed = 0;
            for (int member = 0; lives && member < island->populations[k].count; member++)
                listed += is_listed(island, k, member);
            reservation r = {i, k, reserve(rows, SK_GENERATIONS, 1),
                             reserve(rows, SK_EPISODES, island->scenario->worlds),
                             rows->tables[SK_POPULATION].size};
            sk_buffer_grow(&rows->tables[SK_POPULATION], (size_t)listed * member_row_size(island));
            SK_PUT(&reserved, r);
            if (detailed) add_species_and_champion(rows, island, k);
            if (lives && sk_kind_persists(&island->scenario->kinds[k])) add_births(rows, island, k);
            if (detailed) add_alleles(rows, island, k);
            add_given(rows, island, k);
            add_niches(rows, island, k);
            add_traits(rows, island, k, detailed && !pruned);
        }
    }
    const int count = (int)(reserved.size / sizeof(reservation));
#pragma omp parallel for schedule(dynamic) num_threads(batch->threads) if (batch->threads > 1)
    for (int i = 0; i < count; i++) fill(rows, batch, (const reservation *)reserved.data + i, lives);
    sk_buffer_free(&reserved);
}

void sk_collect_migrant(sk_rows *rows, const sk_island *island, const sk_migrant *migrant) {
    const sk_row_key key = {island->generation - 1, island->index, (int8_t)migrant->route.kind};
    const sk_individual *original = &migrant->original;
    *(sk_migration_row *)sk_rows_add(rows, SK_MIGRATIONS, 1) =
        (sk_migration_row){key,
                           migrant->route.source,
                           original->origin,
                           original->genome->link_count,
                           original->genome->heritage.trait_count,
                           original->genome->heritage.depth,
                           original->id,
                           migrant->id,
                           original->fitness};
    sk_rows_add_links(rows, SK_MIGRATION_LINKS, key, migrant->id, original->genome);
    sk_rows_add_traits(rows, SK_MIGRATION_TRAITS, key, migrant->id, original->genome, island->scenario);
    if (original->markers)
        *(sk_marker_row *)sk_rows_add(rows, SK_MIGRATION_MARKERS, 1) =
            (sk_marker_row){key, migrant->id, original->markers};
}

void sk_collect_diversity(sk_rows *rows, const sk_island *island, const sk_migrant *samples, int count) {
    if (!island->populations[samples->route.kind].count) return;
    const sk_diversity diversity = sk_migrate_diversity(island, samples->route.kind, samples, count);
    *(sk_diversity_row *)sk_rows_add(rows, SK_DIVERSITY, 1) =
        (sk_diversity_row){sk_row_key_of(island, samples->route.kind), samples->route.source,
                           diversity.within, diversity.between};
}

void sk_collect_state(sk_buffer *archive, const sk_island *island) {
    const size_t start = sk_packed_begin(archive, island->generation, island->index);
    sk_island_pack(island, archive);
    sk_packed_end(archive, start);
}
