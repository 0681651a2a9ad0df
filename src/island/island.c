#include "island/island.h"

#include "core/memory.h"
#include "core/version.h"
#include "island/deal.h"
#include "island/dispersal.h"
#include "island/fitness.h"
#include "island/learning.h"
#include "island/persist.h"
#include "island/rivals.h"
#include "island/rounds.h"
#include "island/saved_world.h"
#include "island/trials.h"

sk_breeding sk_island_breeding(sk_island *island, int kind, int threads) {
    const sk_config *config = island->config;
    return (sk_breeding){config->seed,     island->index,   kind,    island->generation,
                         &island->next_id, config->islands, threads, 0};
}

sk_breeder sk_island_breeder(sk_island *island, int k, int threads) {
    sk_breeder breeder = sk_breeder_of(&island->scenario->kinds[k], &island->populations[k], &island->kept[k],
                                       sk_island_breeding(island, k, threads));
    breeder.measures = island->results[k].measures;
    breeder.measure_count = island->plan.measures;
    return breeder;
}

/* Frees all that follows from the scenario. */
static void free_plan(sk_island *island) {
    for (int i = 0; i < island->dealt_worlds * island->plan.kind_count; i++) sk_lives_free(&island->lives[i]);
    island->dealt_worlds = 0;
    sk_plan_free(&island->plan);
    free(island->lives);
    free(island->dealt);
    free(island->genomes_of);
    island->lives = NULL;
    island->dealt = NULL;
    island->genomes_of = NULL;
}

void sk_island_lay_out(sk_island *island, const sk_config *config, int index, int generation) {
    *island = (sk_island){.config = config, .index = index, .generation = generation, .next_id = index};
    island->scenario = sk_schedule_at(config, index, generation, &island->scheduled);
    sk_plan_make(&island->plan, island->scenario);
    for (int k = 0; k < SK_MOST_KINDS; k++) island->best[k] = NAN;
    for (int k = 0; k < island->plan.kind_count; k++)
        sk_population_init(&island->populations[k], island->scenario->kinds[k].neat.form.inputs,
                           island->plan.kinds[k].outputs);
}

void sk_island_populate(sk_island *island, bool founding) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind *kind = &island->scenario->kinds[k];
        const sk_breeder breeder = sk_island_breeder(island, k, 1);
        sk_population *population = &island->populations[k];
        const int slots = island->plan.kinds[k].count;
        const int count =
            sk_kind_persists(kind) && !founding ? SK_MIN(population->count, slots) : kind->population;
        if (!sk_kind_thinks(kind)) continue;
        if (island->carried && !sk_kind_persists(kind)) sk_persist_welcome_all(island, k);
        sk_population_resize(population, count, &kind->neat, &breeder.breeding);
        if (founding) sk_breeder_found(&breeder);
    }
}

void sk_island_found(sk_island *island, const sk_config *config, int index) {
    sk_island_lay_out(island, config, index, 0);
    sk_island_populate(island, true);
}

void sk_island_forget_given(sk_island *island) {
    island->incoming.size = sk_dispersal_waiting_bytes(island);
    island->borders = SK_CLOSED;
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        sk_buffer_free(&island->given[k].fitness);
        sk_buffer_free(&island->given[k].parents);
    }
}

void sk_island_free(sk_island *island) {
    sk_rounds_end(island);
    for (int k = 0; k < island->plan.kind_count; k++) {
        sk_population_free(&island->populations[k]);
        sk_kept_free(&island->kept[k]);
        sk_hall_free(&island->halls[k]);
        sk_results_free(&island->results[k]);
        sk_learning_forget(&island->learnt[k]);
    }
    sk_island_forget_given(island);
    sk_trials_free(&island->trials);
    sk_outbox_free(&island->outbox);
    sk_buffer_free(&island->incoming);
    sk_buffer_free(&island->interventions);
    free_plan(island);
    sk_scheduled_free(&island->scheduled);
    free(island->carried);
    *island = (sk_island){0};
}

static bool has_trials(const sk_island *island, int k) {
    return island->plan.kinds[k].thinks && !sk_kind_persists(&island->scenario->kinds[k]);
}

/* In each episode after the first, one kind plays the others' halls, in turn. A kind that persists always
 * plays itself. */
bool sk_island_plays_hall(const sk_island *island, int world, int kind) {
    if (!island->halls[kind].count || !has_trials(island, kind)) return false;
    const int episode = world / (island->scenario->worlds / island->scenario->episodes);
    int tried[SK_MOST_KINDS] = {0}, count = 0;
    for (int k = 0; k < island->plan.kind_count; k++)
        if (has_trials(island, k)) tried[count++] = k;
    const int64_t turn = (int64_t)island->generation * (island->scenario->episodes - 1) + episode - 1;
    return episode && count > 1 && tried[turn % count] != kind;
}

void sk_island_deal(sk_island *island) {
    sk_rounds_end(island);
    island->is_measured = false;
    sk_deal_lives(island);
    if (island->plan.persists) sk_rounds_begin(island);
}

sk_setup sk_island_setup(const sk_island *island, int world, int log_every) {
    const sk_plan *plan = &island->plan;
    sk_births *births = island->scenario->birth_interval ? &island->rounds[world].births : NULL;
    bool is_read = births || (plan->persists && !world) || sk_learning_needs_state(island, world) ||
                   island->scenario->hall_draw == SK_DRAW_WINNERS;
    for (int k = 0; k < plan->kind_count; k++)
        is_read |= sk_fitness_weighs_foods(&island->scenario->kinds[k]);
    return (sk_setup){.plan = plan,
                      .genomes = island->genomes_of[world],
                      .keys = sk_keys_make(island->config->seed, island->index, island->generation, world,
                                           plan->kind_count),
                      .log_every = log_every,
                      .carried = island->carried,
                      .measured = true,
                      .brief = !is_read,
                      .births = births};
}

sk_setup sk_island_lone_setup(const sk_island *island, int world) {
    sk_setup setup = sk_island_setup(island, world, 0);
    setup.measured = setup.brief = false;
    return setup;
}

void sk_island_score(sk_island *island, const sk_world *worlds, int threads) {
    const sk_scenario *scenario = island->scenario;
    sk_island_measure(island, worlds, threads);
    if (island->rounds) sk_rounds_adopt(island);
    island->steps = 0;
    for (int w = 0; w < scenario->worlds; w++) island->steps += sk_world_steps(&worlds[w]);
    for (int k = 0; k < island->plan.kind_count; k++) {
        sk_population *population = &island->populations[k];
        const sk_buffer *given = &island->given[k].fitness;
        if (!island->plan.kinds[k].thinks) continue;
        const double *fitness = given->size == (size_t)population->count * sizeof(double)
                                    ? (const double *)given->data
                                    : island->results[k].fitness;
        for (int i = 0; i < population->count; i++) population->members[i].fitness = fitness[i];
        island->results[k].members = population->members;
        sk_learning_inherit(island, k, worlds, threads);
        sk_population_rank(population, &scenario->kinds[k].neat, threads);
        sk_island_rank_by_rate(island, k);
        const sk_breeder breeder = sk_island_breeder(island, k, threads);
        sk_breeder_tell(&breeder);
        island->best[k] = population->count ? sk_population_nth_best(population, 0)->fitness : NAN;
    }
    sk_rivals_score(island, worlds);
    if (island->plan.persists) sk_persist_keep(island, worlds);
}

bool sk_island_is_on_target(const sk_island *island) {
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->best[k] >= island->scenario->kinds[k].life.target_fitness) return true;
    return false;
}

/* What depends on the plan is saved under the old one and read under the new, as in a branch of a run. */
static void follow_schedule(sk_island *island) {
    const sk_scenario *scenario =
        sk_schedule_at(island->config, island->index, island->generation, &island->scheduled);
    if (scenario == island->scenario) return;
    sk_buffer saved = {0};
    for (int k = 0; k < scenario->kind_count; k++) {
        sk_hall_pack(&island->halls[k], &saved);
        sk_hall_pack_wins(&island->halls[k], &saved);
        sk_hall_free(&island->halls[k]);
    }
    sk_saved_world_pack(island, &saved);
    free(island->carried);
    island->carried = NULL;
    free_plan(island);
    sk_plan_make(&island->plan, island->scenario = scenario);
    sk_cursor bytes = {.data = saved.data, .left = saved.size};
    for (int k = 0; k < scenario->kind_count; k++) {
        sk_hall_unpack(&island->halls[k], &bytes, &scenario->kinds[k].neat.form, scenario->hall_of_fame);
        sk_hall_unpack_wins(&island->halls[k], &bytes);
    }
    sk_saved_world_unpack(island, SK_FORMAT_VERSION, &bytes);
    if (bytes.failed) sk_fatal("an island's own state does not unpack");
    sk_buffer_free(&saved);
    sk_island_populate(island, false);
}

/* Species go on being numbered, so that the record tells the new from the old. */
static void found_again(sk_island *island) {
    for (sk_population *p = island->populations; p < island->populations + island->plan.kind_count; p++) {
        const sk_population was = *p;
        sk_population_free(p);
        sk_population_init(p, was.inputs, was.outputs);
        p->next_species = was.next_species;
    }
    sk_island_populate(island, true);
}

void sk_island_breed(sk_island *island, int threads) {
    sk_rivals_honour(island);
    island->generation++;
    const int interval = island->scenario->restart_interval;
    const bool restarts = interval && island->generation % interval == 0;
    if (restarts) found_again(island);
    for (int k = 0; k < island->plan.kind_count && !restarts; k++) {
        if (!sk_kind_thinks(&island->scenario->kinds[k])) continue;
        const sk_breeder breeder = sk_island_breeder(island, k, threads);
        sk_breeder_breed(&breeder);
        if (island->plan.persists) sk_persist_turn_over(island, k, &breeder.breeding);
    }
    sk_dispersal_keep_waiting(island);
    sk_island_forget_given(island);
    sk_buffer_free(&island->interventions);
    sk_rounds_end(island);
    follow_schedule(island);
}

sk_vitality sk_island_vitality(const sk_island *island) {
    const sk_schedule *schedule = &island->config->schedule;
    for (const sk_change *item = schedule->changes; item < schedule->changes + schedule->count; item++)
        if (item->introduce && sk_change_comes_from(item, island->generation)) return SK_LIVELY;
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->populations[k].count)
            return island->still && !island->config->schedule.count ? SK_STILL : SK_LIVELY;
    return SK_LIFELESS;
}
