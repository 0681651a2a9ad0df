#include "experiment/arena.h"

#include "config/food_web.h"
#include "core/hash.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "experiment/knock_out.h"
#include "experiment/scripted.h"
#include "experiment/shelf.h"
#include "island/fitness.h"

/* A round is as many episodes as fill a GPU, or keep the threads busy. */
enum { CREATURES_PER_GPU = 1 << 18, CREATURES_PER_THREAD = 1 << 12, LEAST_WORLDS_PER_THREAD = 4 };

/* One lineup's plan and brains, for one or more episodes. */
typedef struct {
    sk_plan plan;                /* first, so that a setup's plan can be cast to its stage */
    const sk_scenario *scenario; /* the world as its run has it */
    sk_genome **genomes;         /* (plan.creatures) */
    double links_cut[SK_MOST_KINDS];
} stage;

typedef struct {
    const sk_arena *arena;
    sk_error *error;
    sk_shelf shelf;
    sk_buffer stages, setups; /* of stage * and sk_setup: the round under way */
    int64_t creatures;
} host;

/* A saved brain means what it meant only with the senses and activation that it evolved with. */
static void bring_senses(sk_kind *kind, const sk_kind *home) {
    memcpy(kind->senses, home->senses, sizeof kind->senses);
    kind->sense_count = home->sense_count;
    kind->life.sensors = home->life.sensors;
    kind->life.density_cap = home->life.density_cap;
    kind->life.activation_function = home->life.activation_function;
    kind->life.sigmoid_slope = home->life.sigmoid_slope;
    kind->neat.form = home->neat.form;
}

/* Where the world has more or fewer teams than the population, members are taken at even steps. For a kind
 * that is dealt, the choice moves on by one member in each episode. */
static const sk_genome *member_for(const sk_island *island, int k, const sk_kind *kind, sk_side side,
                                   int team, int episode) {
    const sk_population *population = &island->populations[k];
    if (side.sort == SK_SIDE_CHAMPION) return sk_island_nth_best(island, k, 0)->genome;
    const int64_t first = (int64_t)team * population->count / sk_kind_teams(kind);
    return population->members[(first + (sk_kind_is_dealt(kind) ? episode : 0)) % population->count].genome;
}

static bool fill_slots(host *h, stage *s, const sk_scenario *world, int k, const sk_lineup *lineup,
                       const sk_genome *script, int episode) {
    const sk_kind *kind = &world->kinds[k];
    const sk_kind_plan *plan = &s->plan.kinds[k];
    const sk_side side = lineup->sides[k];
    const sk_island *island = sk_side_is_saved(side) ? sk_shelf_island(&h->shelf, side, h->error) : NULL;
    if (sk_side_is_saved(side) && !island) return false;
    if (island &&
        (island->scenario->kinds[k].motion != kind->motion || island->plan.kinds[k].outputs != plan->outputs))
        return sk_fail(
            h->error, SK_BAD_INPUT,
            "the %s of %s has another motion, or other signals or marks, than the match's world gives it",
            kind->name, h->arena->runs[side.run].path);
    sk_knock_out cut;
    const bool is_cut = lineup->knock_out && lineup->knocked_kind == k &&
                        sk_knock_out_find(&cut, world, k, h->arena->knock_outs[lineup->knock_out - 1]);
    const uint64_t key = sk_random_key(h->arena->seed, 0, k, SK_FOR_TRIALS, episode);
    const int slots = island && !island->populations[k].count ? 0 : kind->count;
    for (int i = 0; i < slots; i++) {
        sk_rng rng = sk_rng_make(key, 0, i / kind->team);
        sk_genome *genome =
            island   ? sk_genome_copy(member_for(island, k, kind, side, i / kind->team, episode))
            : script ? sk_genome_copy(script)
                     : sk_vary_found(kind->neat.form.inputs, plan->outputs, &kind->neat, &rng);
        if (is_cut) s->links_cut[k] += sk_knock_out_apply(&cut, genome);
        s->genomes[plan->first_creature + i] = genome;
    }
    return true;
}

static const stage *set_stage(host *h, const sk_lineup *lineup, int episode) {
    const sk_saved *runs = h->arena->runs;
    const sk_scenario *home = sk_saved_scenario(&runs[lineup->world_run], lineup->world);
    sk_scenario world = *home;
    sk_genome *scripts[SK_MOST_KINDS] = {0};
    for (int k = 0; k < world.kind_count; k++) {
        const sk_side side = lineup->sides[k];
        if (!sk_kind_thinks(&world.kinds[k])) continue;
        if (side.sort == SK_SIDE_SCRIPTED) scripts[k] = sk_scripted_make(&world, k);
        if (sk_side_is_saved(side))
            bring_senses(&world.kinds[k], &sk_saved_scenario(&runs[side.run], side.island)->kinds[k]);
    }
    stage *s = SK_NEW(stage, 1);
    sk_buffer_put(&h->stages, &s, sizeof(stage *));
    sk_plan_make(&s->plan, &world);
    if (h->arena->ticks) { /* only now, so that the sense of age keeps its scale */
        s->plan.ticks = h->arena->ticks;
        s->plan.identity = sk_hash(s->plan.identity, (uint64_t)s->plan.ticks);
    }
    s->scenario = home;
    s->genomes = SK_NEW(sk_genome *, s->plan.creatures);
    bool ok = true;
    for (int k = 0; k < world.kind_count; k++) {
        if (ok && sk_kind_thinks(&world.kinds[k]))
            ok = fill_slots(h, s, &world, k, lineup, scripts[k], episode);
        free(scripts[k]);
    }
    return ok ? s : NULL;
}

static void add_prey(const sk_world *world, int k, sk_score *score) {
    const sk_kind_plan *kind = &world->setup.plan->kinds[k];
    for (int slot = kind->first; slot < kind->first + kind->count; slot++) {
        score->captures += world->state.status[slot] == SK_EATEN;
        score->prey_ticks += world->state.age[slot];
    }
}

/* The mean number of meals that kind k made of `target`. A kind with one food has no field for that food, so
 * its total is read. */
static float mean_meals_of(const sk_world *world, int k, int target, int count) {
    const stage *s = (const stage *)world->setup.plan;
    const sk_kind_plan *kind = &s->plan.kinds[k];
    if (!(kind->diet >> target & 1)) return NAN;
    const int row = kind->diet == 1u << target
                        ? SK_MEALS_ROW
                        : sk_plan_row(&s->plan, sk_meals_name_of(s->scenario, target, '.').text);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += sk_state_ints(world->state, row)[kind->first + i];
    return count ? (float)(sum / count) : 0;
}

/* The mean of a kind's measure m, over its first `count` slots. */
static double mean_of(const sk_world *world, int k, int m, int count) {
    const sk_plan *plan = world->setup.plan;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += sk_measure_of(plan, &plan->kinds[k], m, world->state, plan->kinds[k].first + i);
    return sum / count;
}

static sk_score score_of(const sk_world *world, int k) {
    const stage *s = (const stage *)world->setup.plan;
    const sk_plan *plan = &s->plan;
    const sk_kind_plan *kind = &plan->kinds[k];
    sk_score score = {.ticks = world->status.tick, .count = sk_setup_members(&world->setup, k)};
    for (int target = 0; target < SK_MOST_TARGETS; target++)
        score.meals_of[target] = mean_meals_of(world, k, target, score.count);
    if (!score.count) return score;
    for (int i = 0; i < score.count; i++)
        score.fitness += sk_fitness_in_world(s->scenario, world, k, i,
                                             sk_anatomy_of(s->genomes[kind->first_creature + i]));
    score.meals = mean_of(world, k, SK_MEASURE_MEALS, score.count);
    score.age = mean_of(world, k, SK_MEASURE_AGE, score.count);
    score.energy = mean_of(world, k, SK_MEASURE_ENERGY, score.count);
    for (int m = SK_STANDARD_MEASURES; m < sk_measure_count(kind); m++)
        score.declared[m - SK_STANDARD_MEASURES] = (float)mean_of(world, k, m, score.count);
    score.fitness /= score.count;
    score.links_cut = (float)(s->links_cut[k] / score.count);
    score.alive = (double)world->status.count[k][SK_ALIVE] / score.count;
    bool hunts = false;
    for (int other = 0; other < plan->kind_count; other++) {
        if (!plan->kinds[other].thinks || !(kind->diet >> other & 1)) continue;
        add_prey(world, other, &score);
        hunts = true;
    }
    if (!hunts) add_prey(world, k, &score);
    return score;
}

static void finish_round(host *h, sk_buffer *scores) {
    sk_backend *backend = h->arena->venue.backend;
    const int count = (int)(h->setups.size / sizeof(sk_setup));
    if (count && !h->error->count) {
        backend->load(backend, (const sk_setup *)h->setups.data, count);
        backend->advance(backend, SK_TO_THE_END, NULL);
        const sk_world *worlds = backend->read(backend, NULL);
        for (int w = 0; w < count; w++)
            for (int k = 0; k < h->arena->kinds; k++) {
                const sk_score score = score_of(&worlds[w], k);
                SK_PUT(scores, score);
            }
    }
    for (stage **s = (stage **)h->stages.data; h->stages.size; h->stages.size -= sizeof(stage *), s++) {
        for (int i = 0; i < (*s)->plan.creatures; i++) free((*s)->genomes[i]);
        free((*s)->genomes);
        sk_plan_free(&(*s)->plan);
        free(*s);
    }
    h->setups.size = 0;
    h->creatures = 0;
}

/* The unevolved are drawn afresh for each episode, so that no one draw colours all of the results. */
static bool changes_by_episode(const sk_arena *arena, const sk_lineup *lineup) {
    for (int k = 0; k < SK_MOST_KINDS; k++)
        if (lineup->sides[k].sort == SK_SIDE_UNEVOLVED) return true;
    return sk_saved_scenario(&arena->runs[lineup->world_run], lineup->world)->deals;
}

static bool round_is_full(const host *h) {
    const sk_venue *venue = &h->arena->venue;
    const size_t worlds = h->setups.size / sizeof(sk_setup);
    return h->creatures >= CREATURES_PER_GPU ||
           (!venue->is_gpu && h->creatures >= (int64_t)CREATURES_PER_THREAD * venue->threads &&
            (venue->threads == 1 || worlds >= (size_t)LEAST_WORLDS_PER_THREAD * (size_t)venue->threads));
}

bool sk_arena_play(const sk_arena *arena, const sk_lineup *lineups, size_t count, sk_buffer *scores,
                   sk_error *error) {
    enum { LEAST_WEIGHT = 64 }; /* a world costs memory even with few creatures */
    host h = {.arena = arena, .error = error, .shelf = sk_shelf_make(arena, lineups, count)};
    const uint64_t fresh = sk_random_key(arena->seed, SK_NONE, 0, SK_FOR_TRIALS, 0); /* no run's seed */
    for (size_t i = 0; i < count && !error->count; i++) {
        const stage *s = NULL;
        for (int episode = 0; episode < arena->episodes; episode++) {
            if (!s || !h.setups.size || changes_by_episode(arena, &lineups[i]))
                s = set_stage(&h, &lineups[i], episode);
            if (!s) break;
            const sk_setup setup = {.plan = &s->plan,
                                    .genomes = (const sk_genome *const *)s->genomes,
                                    .keys = sk_keys_make(fresh, 0, 0, episode, arena->kinds)};
            SK_PUT(&h.setups, setup);
            h.creatures += SK_MAX(s->plan.creatures, LEAST_WEIGHT);
            if (round_is_full(&h)) finish_round(&h, scores);
        }
        sk_shelf_tidy(&h.shelf, i + 1);
        if (arena->venue.progress) arena->venue.progress(i + 1, count);
    }
    finish_round(&h, scores);
    sk_shelf_free(&h.shelf);
    sk_buffer_free(&h.stages);
    sk_buffer_free(&h.setups);
    return !error->count;
}
