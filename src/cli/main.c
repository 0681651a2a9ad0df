#include "cli/command.h"
#include "cli/say.h"
#include "cli/stop.h"
#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"
#include "io/files.h"
#include "io/h5.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND(name) extern const sk_command sk_command_##name;
#include "commands.inc"
#undef COMMAND

static const sk_command *const commands[] = {
#define COMMAND(name) &sk_command_##name,
#include "commands.inc"
};

const sk_command *sk_command_find(const char *name) {
    for (int i = 0; i < SK_COUNT(commands); i++)
        if (!strcmp(commands[i]->name, name)) return commands[i];
    return NULL;
}

void sk_commands_list(void) {
    sk_say("Commands (each has --help):");
    for (int i = 0; i < SK_COUNT(commands); i++) sk_say("  %-12s%s", commands[i]->name, commands[i]->summary);
}

static sk_ranks job;

static void die(const char *message) {
    if (job.size > 1)
        fprintf(stderr, "skerry: %s (on rank %d)\n", message, job.rank);
    else
        fprintf(stderr, "skerry: %s\n", message);
    sk_ranks_abort(SK_FAILED);
}

/* `run` is the default, so the first word may be a flag or a config. NULL for a mistyped command. */
static const sk_command *choose(sk_arguments *arguments, sk_error *error) {
    const char *word = arguments->count ? arguments->words[0] : "-", *nearest = NULL;
    const sk_command *command = sk_command_find(word);
    if (command) {
        *arguments = (sk_arguments){arguments->count - 1, arguments->words + 1};
        return command;
    }
    if (*word == '-' || strpbrk(word, "./") || sk_file_exists(word)) return &sk_command_run;
    for (int i = 0; i < SK_COUNT(commands); i++) sk_keep_nearest(word, commands[i]->name, &nearest);
    sk_fail(error, SK_BAD_INPUT, "%s is neither a command nor a file; the nearest command is %s", word,
            nearest);
    return NULL;
}

int main(int argc, char **argv) {
    sk_fatal_handler(die);
    sk_memory_setup();
    sk_h5_setup();
    sk_arguments arguments = {argc - 1, argv + 1};
    sk_error error = {0};
    const sk_command *command = choose(&arguments, &error);
    if (command == &sk_command_run) sk_stop_listen(); /* a signal may come while MPI starts */
    const bool version = argc == 2 && !strcmp(argv[1], "--version");
    const sk_ranks ranks = *sk_ranks_join(command && command->parallel && !version);
    job = ranks;
    sk_say_setup(&ranks);
    sk_status status = SK_OK;
    if (version)
        sk_say("skerry %s\nformat_version %d, results_version %d", sk_build, SK_FORMAT_VERSION,
               SK_RESULTS_VERSION);
    else if (command && (command->parallel || !ranks.rank))
        status = command->run(command->parallel ? &ranks : &sk_lone_rank, arguments, &error);
    sk_say_finish(&error);
    if (error.count) status = error.status;
    sk_say_error(&error);
    sk_error_clear(&error);
    sk_ranks_leave();
    return (int)status;
}
