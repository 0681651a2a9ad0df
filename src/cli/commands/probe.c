#include "cli/options.h"
#include "cli/say.h"
#include "library/again.h"

enum { USUAL_CELLS = 40 };

typedef struct {
    const char *path, *kind, *other, *output;
    int generation, island, cells;
    sk_machine_options machine;
} command_options;

static void write_response(const command_options *given, sk_error *error) {
    const skerry_recorded at = {.size = sizeof at,
                                .record = given->path,
                                .generation = given->generation,
                                .island = given->island,
                                .backend = given->machine.backend,
                                .threads = given->machine.threads,
                                .progress = sk_say_progress};
    sk_again again;
    if (sk_again_open(&again, &at, error)) {
        if (given->generation == SK_NONE) again.at.generation = again.metadata.end_generation - 1;
        sk_again_write_response(&again, given->kind, given->other, given->cells, given->output);
    }
    if (sk_again_close(&again)) sk_say("the table is in %s", given->output);
}

static sk_status probe(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    command_options given = {.generation = SK_NONE, .cells = USUAL_CELLS};
    const sk_option options[] = {
        {"--kind", NULL, "NAME", "The kind whose champion is probed", .text = &given.kind},
        {"--other", NULL, "NAME", "The kind of the thing that stands around it", .text = &given.other},
        {"--output", NULL, "FILE", "The table to write, as CSV", .text = &given.output},
        {"--generation", "-g", "G", "The generation; by default the last", .whole = &given.generation},
        {"--island", NULL, "I", "The island; 0 by default", .whole = &given.island},
        {"--cells", NULL, "N", "Places along each side of the square in its sight; 40 by default",
         .whole = &given.cells},
        SK_MACHINE_OPTIONS(given.machine),
    };
    const sk_syntax syntax = {"probe DIR --kind NAME --other NAME --output FILE.csv [OPTION]...",
                              "Puts a champion in an empty world, with one other thing at each place around "
                              "it in turn, and writes\n"
                              "its outputs and its first move.",
                              options,
                              SK_COUNT(options),
                              &given.path,
                              1,
                              1};
    if (!sk_options_parse(&syntax, arguments, error)) return SK_OK;
    if (!given.kind || !given.other || !given.output)
        sk_fail(error, SK_BAD_INPUT, "give --kind NAME, --other NAME and --output FILE.csv");
    else
        write_response(&given, error);
    return SK_OK;
}

const sk_command sk_command_probe = {"probe", "Map a champion's response to one thing around it", false,
                                     probe};
