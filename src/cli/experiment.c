#include "cli/experiment.h"

#include "cli/say.h"

enum { LEAST_MATCH_TICKS = 500 };

/* Where a world persists a generation may be a few ticks, in which nothing can show. */
static void lengthen_short_matches(sk_tournament *t) {
    for (const sk_lineup *lineup = t->lineups; lineup < t->lineups + t->lineup_count; lineup++) {
        const sk_scenario *world =
            sk_config_island(t->rules.runs[lineup->world_run].metadata.config, lineup->world);
        if (sk_scenario_persists(world) && world->generation_ticks < LEAST_MATCH_TICKS)
            t->rules.ticks = LEAST_MATCH_TICKS;
    }
}

static void show_matches(size_t done, size_t count) {
    sk_say_count("match", done, count);
}

bool sk_hold_tournament(sk_tournament *t, const sk_ranks *ranks, const sk_machine *machine, sk_error *error) {
    if (!t->rules.ticks) lengthen_short_matches(t);
    sk_island sample;
    sk_island_found(&sample, t->rules.runs[0].metadata.config, 0);
    sk_machine_announce(machine, sk_say_messages,
                        (double)t->lineup_count * t->rules.episodes * sample.plan.creatures / ranks->size);
    sk_backend *backend = sk_machine_backend(machine);
    sk_machine_verify(machine, backend, &sample, error);
    const sk_venue venue = {backend, machine->threads, machine->backend == SK_CUDA, show_matches};
    const bool ok = sk_tournament_play(t, ranks, venue, error);
    backend->destroy(backend);
    sk_island_free(&sample);
    return ok;
}

bool sk_check_new_file(const char *path, sk_error *error) {
    return !path || !sk_file_exists(path) ||
           sk_fail(error, SK_BAD_INPUT, "%s already exists; give another --output", path);
}
