#include "cli/options.h"
#include "cli/say.h"
#include "core/memory.h"
#include "io/folder.h"
#include "library/again.h"

typedef struct {
    const char *path, *output;
    int generation, count, island, episode, every;
    bool food;
    sk_machine_wish machine;
} wishes;

static void write_replay(const wishes *w, sk_error *error) {
    const skerry_recorded at = {sizeof at,          w->path, w->generation, w->island, w->machine.backend,
                                w->machine.threads, NULL};
    sk_again again;
    const bool is_open = sk_again_open(&again, &at, error);
    if (w->generation == SK_NONE)
        again.at.generation =
            SK_MAX(again.metadata.end_generation - SK_MAX(w->count, 1), again.metadata.first_generation);
    char *name = sk_format("replay_%d_%d_%d", again.at.generation, w->island, w->episode);
    const sk_path folder =
        w->output ? sk_path_in("", w->output) : sk_path_in(sk_folder_of(w->path).text, name);
    free(name);
    again.messages = sk_say_messages;
    if (is_open) sk_again_write_ticks(&again, w->count, w->episode, w->every, w->food, folder.text);
    if (sk_again_close(&again))
        sk_say("generation %d of island %d matches the recorded fitness; %s in %s",
               again.at.generation + w->count - 1, w->island,
               w->every > 1 ? "its ticks are" : "every tick is", sk_path_in(folder.text, "run.h5").text);
}

static sk_status replay(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    wishes w = {.generation = SK_NONE, .count = 1, .every = 1};
    const sk_option options[] = {
        {"--generation", "-g", "G", "The generation; by default the last", .whole = &w.generation},
        {"--count", NULL, "N", "That many generations in a row, from G on; 1 by default", .whole = &w.count},
        {"--every", NULL, "N", "Keep every Nth tick; 1 by default", .whole = &w.every},
        {"--food", NULL, NULL, "Also keep the things with no brain, as tick_log_food does", .flag = &w.food},
        {"--island", NULL, "I", "The island; 0 by default", .whole = &w.island},
        {"--episode", NULL, "E", "The episode whose ticks are kept; 0 by default", .whole = &w.episode},
        {"--output", NULL, "DIR", "The new record's folder; by default DIR/replay_G_I_E", .text = &w.output},
        SK_MACHINE_OPTIONS(w.machine),
    };
    const sk_syntax syntax = {
        "replay DIR [OPTION]...",
        "Recomputes one generation of one island from a run's record, checks it against the recorded\n"
        "fitness, and writes a record with every tick.",
        options,
        SK_COUNT(options),
        &w.path,
        1,
        1};
    if (sk_options_parse(&syntax, arguments, error)) write_replay(&w, error);
    return SK_OK;
}

const sk_command sk_command_replay = {"replay", "Recompute one generation of one island, with every tick",
                                      false, replay};
