/* Command lines, described by tables. Flags are never abbreviated, so a new one breaks no script. */
#ifndef SK_CLI_OPTIONS_H
#define SK_CLI_OPTIONS_H

#include "cli/command.h"
#include "library/request.h"

/* Exactly one of the targets is set. */
typedef struct {
    const char *name;  /* "--seed" */
    const char *brief; /* "-s", or NULL */
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    int *whole; /* from 0 */
    sk_words *list;
} sk_option;

typedef struct {
    const char *usage; /* after "skerry " */
    const char *about;
    const sk_option *options;
    int option_count;
    const char **operands; /* (most_operands): receives the words that are not options */
    int least_operands, most_operands;
} sk_syntax;

/* True if the command should go on: not after an error, nor after printing --help. */
bool sk_options_parse(const sk_syntax *syntax, sk_arguments arguments, sk_error *error);

/* Options that several commands have: for an sk_changes, and for an sk_machine_options. */
#define SK_CHANGE_OPTIONS(changes)                                                                   \
    {"--seed", "-s", "N", "The seed; 0 draws one", .text = &(changes).seed},                         \
        {"--generations", "-g", "N", "Generations in all, also on a resume; 0 runs until stopped",   \
         .text = &(changes).generations},                                                            \
        {"--islands", NULL, "N", "Islands; by default one per rank", .text = &(changes).islands},    \
        {"--checkpoint", NULL, "N", "Also write a checkpoint every N generations",                   \
         .text = &(changes).checkpoint},                                                             \
    {                                                                                                \
        "--set", NULL, "KEY=VALUE", "Change a setting; keys may be dotted, like migration.interval", \
            .list = &(changes).sets                                                                  \
    }

#define SK_MACHINE_OPTIONS(options)                                                                        \
    {"--backend", NULL, "B", "auto (the default), cpu, cuda or reference", .text = &(options).backend}, {  \
        "--threads", NULL, "N", "Threads per rank; by default OMP_NUM_THREADS, or its share of the cores", \
            .whole = &(options).threads                                                                    \
    }

#endif
