#include "cli/options.h"
#include "cli/say.h"
#include "core/memory.h"
#include "io/folder.h"
#include "library/again.h"

typedef struct {
    const char *path, *output;
    int generation, count, island, episode, every;
    bool food;
    sk_machine_options machine;
} command_options;

static void write_replay(const command_options *given, sk_error *error) {
    const skerry_recorded at = {.size = sizeof at,
                                .record = given->path,
                                .generation = given->generation,
                                .island = given->island,
                                .backend = given->machine.backend,
                                .threads = given->machine.threads,
                                .progress = sk_say_progress};
    sk_again again;
    const bool is_open = sk_again_open(&again, &at, error);
    if (given->generation == SK_NONE)
        again.at.generation =
            SK_MAX(again.metadata.end_generation - SK_MAX(given->count, 1), again.metadata.first_generation);
    char *name = sk_format("replay_%d_%d_%d", again.at.generation, given->island, given->episode);
    const sk_path folder =
        given->output ? sk_path_in("", given->output) : sk_path_in(sk_folder_of(given->path).text, name);
    free(name);
    again.messages = sk_say_messages;
    if (is_open)
        sk_again_write_ticks(&again, given->count, given->episode, given->every, given->food, folder.text);
    if (sk_again_close(&again))
        sk_say("generation %d of island %d matches the recorded fitness; %s in %s",
               again.at.generation + given->count - 1, given->island,
               given->every > 1 ? "its ticks are" : "every tick is", sk_path_in(folder.text, "run.h5").text);
}

static sk_status replay(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    command_options given = {.generation = SK_NONE, .count = 1, .every = 1};
    const sk_option options[] = {
        {"--generation", "-g", "G", "The generation; by default the last", .whole = &given.generation},
        {"--count", NULL, "N", "That many generations in a row, from G on; 1 by default",
         .whole = &given.count},
        {"--every", NULL, "N", "Keep every Nth tick; 1 by default", .whole = &given.every},
        {"--food", NULL, NULL, "Also keep the things with no brain, as tick_log_food does",
         .flag = &given.food},
        {"--island", NULL, "I", "The island; 0 by default", .whole = &given.island},
        {"--episode", NULL, "E", "The episode whose ticks are kept; 0 by default", .whole = &given.episode},
        {"--output", NULL, "DIR", "The new record's folder; by default DIR/replay_G_I_E",
         .text = &given.output},
        SK_MACHINE_OPTIONS(given.machine),
    };
    const sk_syntax syntax = {
        "replay DIR [OPTION]...",
        "Recomputes one generation of one island from a run's record, checks it against the recorded\n"
        "fitness, and writes a record with every tick.",
        options,
        SK_COUNT(options),
        &given.path,
        1,
        1};
    if (sk_options_parse(&syntax, arguments, error)) write_replay(&given, error);
    return SK_OK;
}

const sk_command sk_command_replay = {"replay", "Recompute one generation of one island, with every tick",
                                      false, replay};
