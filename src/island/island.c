#include "island/island.h"

#include "core/memory.h"
#include "core/version.h"
#include "island/deal.h"
#include "island/fitness.h"
#include "island/persist.h"
#include "island/rivals.h"
#include "island/rounds.h"
#include "island/saved_world.h"

sk_breeding sk_island_breeding(sk_island *island, int kind, int threads) {
    const sk_config *config = island->config;
    return (sk_breeding){config->seed,     island->index,   kind,    island->generation,
                         &island->next_id, config->islands, threads, 0};
}

/* Makes all that follows from the scenario. */
static void make_plan(sk_island *island) {
    sk_plan_make(&island->plan, island->scenario);
    int members = 0;
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind *kind = &island->scenario->kinds[k];
        if (sk_kind_thinks(kind)) members += island->scenario->deals ? kind->population : sk_kind_seats(kind);
        island->first_member[k + 1] = members;
    }
    island->networks = SK_NEW(const sk_network *, members);
    island->dealt = NULL;
    island->cast = NULL;
}

static void free_plan(sk_island *island) {
    sk_plan_free(&island->plan);
    free(island->networks);
    free(island->dealt);
    free(island->cast);
}

void sk_island_lay_out(sk_island *island, const sk_config *config, int index, int generation) {
    *island = (sk_island){.config = config, .index = index, .generation = generation, .next_id = index};
    island->scenario = sk_schedule_at(config, index, generation, &island->scheduled);
    make_plan(island);
    for (int k = 0; k < SK_MOST_KINDS; k++) island->best[k] = NAN;
    for (int k = 0; k < island->plan.kind_count; k++)
        sk_population_init(&island->populations[k], island->scenario->kinds[k].neat.form.inputs,
                           island->plan.kinds[k].outputs);
}

void sk_island_fill_seats(sk_island *island, bool founding) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind *kind = &island->scenario->kinds[k];
        const sk_breeding breeding = sk_island_breeding(island, k, 1);
        sk_population *population = &island->populations[k];
        const int count = sk_kind_persists(kind) && !founding ? SK_MIN(population->count, sk_kind_seats(kind))
                                                              : kind->population;
        if (!sk_kind_thinks(kind)) continue;
        for (int seat = population->count; island->carried && seat < count; seat++)
            sk_persist_welcome(island, k, seat);
        sk_population_resize(population, count, &kind->neat, &breeding);
    }
}

void sk_island_found(sk_island *island, const sk_config *config, int index) {
    sk_island_lay_out(island, config, index, 0);
    sk_island_fill_seats(island, true);
}

void sk_island_forget_given(sk_island *island) {
    for (int k = 0; k < SK_MOST_KINDS; k++) {
        free(island->given[k]);
        island->given[k] = NULL;
    }
}

void sk_island_free(sk_island *island) {
    sk_rounds_end(island);
    for (int k = 0; k < island->plan.kind_count; k++) {
        sk_population_free(&island->populations[k]);
        sk_hall_free(&island->halls[k]);
        free(island->results[k].measures);
        free(island->results[k].deaths);
        free(island->results[k].links);
        free(island->results[k].by_rate);
    }
    sk_island_forget_given(island);
    sk_outbox_free(&island->outbox);
    free_plan(island);
    sk_scheduled_free(&island->scheduled);
    sk_buffer_free(&island->compiled);
    free(island->carried);
    *island = (sk_island){0};
}

/* All halls fill at once. */
static bool has_halls(const sk_island *island) {
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->halls[k].count) return true;
    return false;
}

int sk_island_kind_on_trial(const sk_island *island, int world) {
    const int episode = world / (island->scenario->worlds / island->scenario->episodes);
    if (!episode || !has_halls(island)) return SK_NONE;
    int brains[SK_MOST_KINDS] = {0}, count = 0;
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->plan.kinds[k].thinks) brains[count++] = k;
    const int64_t turn = (int64_t)island->generation * (island->scenario->episodes - 1) + episode - 1;
    return count > 1 ? brains[turn % count] : SK_NONE;
}

/* Room is counted and networks are compiled in the same stretches, so that only a stretch needs a place. */
void sk_island_compile(sk_island *island, int threads) {
    const sk_plan *plan = &island->plan;
    sk_rounds_undo(island);
    size_t *start = SK_NEW(size_t, plan->kind_count * threads + 1);
    for (int compiling = 0; compiling < 2; compiling++) {
        for (int s = 0; compiling && s < plan->kind_count * threads; s++) start[s + 1] += start[s];
        char *memory =
            compiling ? sk_buffer_reuse(&island->compiled, start[plan->kind_count * threads]) : NULL;
#pragma omp parallel for num_threads(threads) schedule(static, 1) if (threads > 1)
        for (int s = 0; s < plan->kind_count * threads; s++) {
            const int k = s / threads;
            const sk_population *population = &island->populations[k];
            const sk_network **networks = island->networks + island->first_member[k];
            const int64_t count = island->first_member[k + 1] - island->first_member[k];
            const int first = (int)(count * (s % threads) / threads),
                      end = (int)(count * (s % threads + 1) / threads);
            size_t used = 0;
            for (int i = first; !compiling && i < SK_MIN(end, population->count); i++)
                used += sk_plan_network_room(&plan->kinds[k], population->members[i].genome);
            if (!compiling) start[s + 1] = used;
            for (int i = first; compiling && i < end; i++) {
                sk_population_prefetch(population, i);
                networks[i] = i < population->count ? sk_plan_compile(plan, k, population->members[i].genome,
                                                                      memory + start[s] + used)
                                                    : NULL;
                used += networks[i] ? (size_t)networks[i]->bytes : 0;
            }
        }
    }
    free(start);
    if (island->scenario->deals) sk_deal_genomes(island);
    sk_rivals_seat(island);
    if (island->scenario->birth_interval) sk_rounds_begin(island);
}

sk_match sk_island_match(const sk_island *island, int world, int log_every) {
    const sk_plan *plan = &island->plan;
    const int tried = sk_island_kind_on_trial(island, world);
    bool learns = false;
    for (int k = 0; k < plan->kind_count; k++) learns |= plan->kinds[k].learns;
    sk_match match = {.plan = plan,
                      .networks = island->networks,
                      .keys = sk_keys_make(island->config->seed, island->index, island->generation, world,
                                           plan->kind_count),
                      .log_every = log_every,
                      .carried = island->carried,
                      .episodes = world ? 0 : island->scenario->episodes,
                      .brief = (world || !(plan->persists || learns)) &&
                               !sk_fitness_needs_state(island->scenario) &&
                               island->scenario->hall_draw != SK_DRAW_WINNERS};
    if (island->rounds) {
        match.births = &island->rounds->births;
        match.networks = island->rounds->networks;
        match.episodes = 0;
    } else if (island->scenario->deals) {
        /* A slot holds another member in each world, so no backend can average them. */
        match.networks = island->dealt + (size_t)world * (size_t)plan->creatures;
        match.episodes = 1;
    } else if (tried != SK_NONE) {
        match.networks = island->dealt + (size_t)world * (size_t)plan->creatures;
        match.unscored = ~(1u << tried);
    }
    return match;
}

sk_match sk_island_lone_match(const sk_island *island, int world) {
    sk_match match = sk_island_match(island, world, 0);
    match.episodes = match.brief = 0;
    return match;
}

void sk_island_score(sk_island *island, const sk_world *worlds, int threads) {
    const sk_scenario *scenario = island->scenario;
    sk_island_measure(island, worlds, threads);
    island->steps = 0;
    for (int w = 0; w < scenario->worlds; w++) island->steps += sk_world_steps(&worlds[w]);
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind_plan *kind = &island->plan.kinds[k];
        sk_population *population = &island->populations[k];
        if (!kind->thinks) continue;
        double *own = sk_fitness_of_members(island, k, worlds, threads);
#pragma omp parallel for num_threads(threads) if (threads > 1 && population->count >= SK_WORTH_THREADS)
        for (int i = 0; i < population->count; i++) {
            sk_individual *one = &population->members[i];
            if (kind->learns) sk_population_prefetch(population, i);
            if (kind->learns && sk_island_slot(island, k, i) != SK_NONE)
                sk_island_keep_learnt(island, k, i, worlds, (sk_weight_source){0});
            one->fitness = island->given[k] ? island->given[k][i] : own[i];
        }
        free(own);
        sk_population_rank(population, &scenario->kinds[k].neat, threads);
        sk_island_rank_by_rate(island, k);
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
    island->scenario = scenario;
    make_plan(island);
    sk_cursor bytes = {.data = saved.data, .left = saved.size};
    for (int k = 0; k < scenario->kind_count; k++) {
        sk_hall_unpack(&island->halls[k], &bytes, &scenario->kinds[k].neat.form, &island->plan, k,
                       scenario->hall_of_fame);
        sk_hall_unpack_wins(&island->halls[k], &bytes);
    }
    sk_saved_world_unpack(island, SK_FORMAT_VERSION, &bytes);
    if (bytes.failed) sk_fatal("an island's own state does not unpack");
    sk_buffer_free(&saved);
    sk_island_fill_seats(island, false);
}

void sk_island_breed(sk_island *island, int threads) {
    sk_rivals_honour(island);
    sk_island_forget_given(island);
    island->generation++;
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_breeding breeding = sk_island_breeding(island, k, threads);
        const sk_kind *kind = &island->scenario->kinds[k];
        if (!sk_kind_thinks(kind)) continue;
        if (kind->breeding == SK_BREED_NEAT)
            sk_population_breed(&island->populations[k], &kind->neat, &breeding);
        if (kind->breeding == SK_BREED_ROULETTE)
            sk_population_breed_by_roulette(&island->populations[k], &kind->neat, &breeding);
        if (kind->breeding == SK_BREED_WRIGHT_FISHER)
            sk_population_breed_at_random(&island->populations[k], &kind->neat, &breeding);
        if (island->plan.persists) sk_persist_turn_over(island, k, &breeding);
    }
    sk_rounds_end(island);
    follow_schedule(island);
}

sk_vitality sk_island_vitality(const sk_island *island) {
    for (int k = 0; k < island->plan.kind_count; k++)
        if (island->populations[k].count)
            return island->still && !island->config->schedule.count ? SK_STILL : SK_LIVELY;
    return SK_LIFELESS;
}
