#include "cli/options.h"
#include "cli/say.h"
#include "library/again.h"

enum { USUAL_CELLS = 40 };

typedef struct {
    const char *path, *kind, *other, *output;
    int generation, island, cells;
    sk_machine_wish machine;
} wishes;

static void write_response(const wishes *w, sk_error *error) {
    const skerry_recorded at = {sizeof at,          w->path, w->generation, w->island, w->machine.backend,
                                w->machine.threads, NULL};
    sk_again again;
    if (sk_again_open(&again, &at, error)) {
        if (w->generation == SK_NONE) again.at.generation = again.metadata.end_generation - 1;
        sk_again_write_response(&again, w->kind, w->other, w->cells, w->output);
    }
    if (sk_again_close(&again)) sk_say("the table is in %s", w->output);
}

static sk_status probe(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    wishes w = {.generation = SK_NONE, .cells = USUAL_CELLS};
    const sk_option options[] = {
        {"--kind", NULL, "NAME", "The kind whose champion is probed", .text = &w.kind},
        {"--other", NULL, "NAME", "The kind of the thing that stands around it", .text = &w.other},
        {"--output", NULL, "FILE", "The table to write, as CSV", .text = &w.output},
        {"--generation", "-g", "G", "The generation; by default the last", .whole = &w.generation},
        {"--island", NULL, "I", "The island; 0 by default", .whole = &w.island},
        {"--cells", NULL, "N", "Places along each side of the square in its sight; 40 by default",
         .whole = &w.cells},
        SK_MACHINE_OPTIONS(w.machine),
    };
    const sk_syntax syntax = {"probe DIR --kind NAME --other NAME --output FILE.csv [OPTION]...",
                              "Puts a champion in an empty world, with one other thing at each place around "
                              "it in turn, and writes\n"
                              "its outputs and its first move.",
                              options,
                              SK_COUNT(options),
                              &w.path,
                              1,
                              1};
    if (!sk_options_parse(&syntax, arguments, error)) return SK_OK;
    if (!w.kind || !w.other || !w.output)
        sk_fail(error, SK_BAD_INPUT, "give --kind NAME, --other NAME and --output FILE.csv");
    else
        write_response(&w, error);
    return SK_OK;
}

const sk_command sk_command_probe = {"probe", "Map a champion's response to one thing around it", false,
                                     probe};
