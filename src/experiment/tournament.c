#include "experiment/tournament.h"

#include "config/food_web.h"
#include "config/measures.h"
#include "core/memory.h"

bool sk_tournament_play(sk_tournament *t, const sk_ranks *ranks, sk_venue venue, sk_error *error) {
    const sk_arena arena = {t->rules.runs,
                            venue,
                            t->rules.seed,
                            t->rules.episodes,
                            t->kinds->kind_count,
                            t->rules.ticks,
                            (const char *const *)t->knock_outs.data};
    const int first = sk_ranks_first(ranks, ranks->rank, (int)t->lineup_count),
              end = sk_ranks_first(ranks, ranks->rank + 1, (int)t->lineup_count);
    sk_arena_play(&arena, t->lineups + first, (size_t)(end - first), &t->scores, error);
    if (!sk_ranks_agree(ranks, error)) return false;
    sk_ranks_gather(ranks, &t->scores);
    return true;
}

sk_score sk_tournament_score(const sk_tournament *t, const sk_trial *trial, int episode) {
    const size_t world = trial->lineup * (size_t)t->rules.episodes + (size_t)episode;
    sk_score score =
        ((const sk_score *)t->scores.data)[world * (size_t)t->kinds->kind_count + (size_t)trial->kind];
    if (score.count) return score;
    score.meals = score.age = score.alive = score.energy = score.fitness = NAN; /* it had died out */
    for (int target = 0; target < SK_MOST_TARGETS; target++) score.meals_of[target] = NAN;
    return score;
}

static const sk_scenario *world_of(const sk_tournament *t, const sk_lineup *lineup) {
    return sk_saved_scenario(&t->rules.runs[lineup->world_run], lineup->world);
}

float sk_tournament_measure(const sk_tournament *t, const sk_trial *trial, int episode, const char *name) {
    const sk_score score = sk_tournament_score(t, trial, episode);
    const int m = sk_measure_find(&world_of(t, &t->lineups[trial->lineup])->kinds[trial->kind], name);
    return score.count && m >= SK_STANDARD_MEASURES ? score.declared[m - SK_STANDARD_MEASURES] : NAN;
}

/* A new object whose keys are the names that any of the matches' worlds declares. */
static cJSON *list_measures(const sk_tournament *t) {
    cJSON *names = cJSON_CreateObject();
    for (const sk_lineup *lineup = t->lineups; lineup < t->lineups + t->lineup_count; lineup++) {
        const sk_measure_names declared = sk_declared_measures(world_of(t, lineup));
        for (int n = 0; n < declared.count; n++)
            if (!sk_json_get(names, declared.names[n])) cJSON_AddNullToObject(names, declared.names[n]);
    }
    return names;
}

unsigned sk_tournament_foods(const sk_tournament *t, int kind) {
    unsigned foods = 0;
    for (const sk_lineup *lineup = t->lineups; lineup < t->lineups + t->lineup_count; lineup++) {
        const sk_scenario *world = world_of(t, lineup);
        for (int k = 0; k < world->kind_count; k++)
            for (int i = 0; i < world->kinds[k].diet_count && (kind == SK_NONE || kind == k); i++)
                foods |= 1u << world->kinds[k].diet[i].kind;
    }
    return foods;
}

static void write_origin(const sk_tournament *t, sk_side side, sk_csv *csv) {
    const bool saved = side.run != SK_NONE;
    sk_csv_text(csv, saved ? t->rules.runs[side.run].path : "");
    for (int i = 0; i < 2; i++)
        if (saved)
            sk_csv_int(csv, i ? side.island : side.generation);
        else
            sk_csv_text(csv, "");
}

static void write_row(const sk_tournament *t, const sk_trial *trial, int episode, unsigned foods,
                      const cJSON *measures, sk_csv *csv) {
    const sk_lineup *lineup = &t->lineups[trial->lineup];
    const sk_score score = sk_tournament_score(t, trial, episode);
    write_origin(t, trial->entrant, csv);
    sk_csv_text(csv, t->kinds->kinds[trial->kind].name);
    sk_csv_text(csv, sk_entrant_names[trial->entrant.sort]);
    sk_csv_text(csv, trial->opponent.run != SK_NONE             ? "evolved"
                     : trial->opponent.sort == SK_SIDE_SCRIPTED ? "scripted"
                                                                : "unevolved");
    write_origin(t, trial->opponent, csv);
    sk_csv_text(csv, t->rules.runs[lineup->world_run].path);
    sk_csv_int(csv, lineup->world);
    sk_csv_int(csv, episode);
    sk_csv_int(csv, score.ticks);
    sk_csv_int(csv, score.count);
    sk_csv_real(csv, score.meals);
    sk_csv_real(csv, score.age);
    sk_csv_real(csv, score.alive);
    sk_csv_int(csv, (int64_t)score.captures);
    sk_csv_int(csv, (int64_t)score.prey_ticks);
    sk_csv_real(csv, score.prey_ticks > 0 ? score.captures / score.prey_ticks : NAN);
    sk_csv_real(csv, score.fitness);
    sk_csv_real(csv, score.energy);
    for (int target = 0; target < SK_MOST_TARGETS; target++)
        if (foods >> target & 1) sk_csv_float(csv, score.meals_of[target]);
    for (const cJSON *name = measures->child; name; name = name->next)
        sk_csv_float(csv, sk_tournament_measure(t, trial, episode, name->string));
    if (t->knock_outs.size) {
        sk_csv_text(csv, lineup->knock_out ? ((char **)t->knock_outs.data)[lineup->knock_out - 1] : "");
        sk_csv_float(csv, score.links_cut);
    }
    sk_csv_end_row(csv);
}

void sk_tournament_write(const sk_tournament *t, sk_csv *csv) {
    sk_csv_names(
        csv, "run,generation,island,kind,entrant,opponent,opponent_run,opponent_generation,opponent_island,"
             "world_run,world,episode,ticks,count,meals,age,alive,captures,prey_ticks,capture_rate,fitness,"
             "energy");
    const unsigned foods = sk_tournament_foods(t, SK_NONE);
    for (int target = 0; target < SK_MOST_TARGETS; target++)
        if (foods >> target & 1) sk_csv_text(csv, sk_meals_name_of(t->kinds, target, '_').text);
    cJSON *measures = list_measures(t);
    for (const cJSON *name = measures->child; name; name = name->next) sk_csv_text(csv, name->string);
    if (t->knock_outs.size) sk_csv_names(csv, "knocked_out,links_cut");
    sk_csv_end_row(csv);
    for (size_t i = 0; i < t->trial_count; i++)
        for (int episode = 0; episode < t->rules.episodes; episode++)
            write_row(t, &t->trials[i], episode, foods, measures, csv);
    cJSON_Delete(measures);
}

void sk_tournament_free(sk_tournament *t) {
    free(t->trials);
    free(t->lineups);
    for (size_t i = 0; i < t->knock_outs.size / sizeof(char *); i++) free(((char **)t->knock_outs.data)[i]);
    sk_buffer_free(&t->knock_outs);
    sk_buffer_free(&t->scores);
    *t = (sk_tournament){0};
}
