#include "cli/options.h"
#include "cli/say.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/task.h"
#include "core/memory.h"
#include "experiment/manifest.h"
#include "experiment/methods.h"
#include "forecast/record.h"
#include "io/files.h"
#include "io/schema.h"

#include <string.h>

static void document_settings(sk_buffer *text) {
    const sk_section **sections = sk_all_settings();
    sk_buffer_printf(
        text,
        "A trait can set a setting that is marked *Heritable*. One that is marked *Timed* is "
        "a rate or a duration in a unit of time, which is a tick unless `time_step` says otherwise.\n\n");
    for (const sk_section **section = sections; *section; section++) sk_settings_document(*section, text);
    sk_parts_document(text);
    sk_optimisers_document(text);
    sk_tasks_document(text);
    free(sections);
}

static sk_status describe(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    (void)alone;
    const char *words[2] = {0};
    const sk_syntax syntax = {
        "describe settings|record|forecast|methods RUN",
        "Prints Markdown: every setting of a config, every dataset of a record, both for a forecast, or a\n"
        "run's model in the order of the ODD protocol, for a paper's methods section.",
        NULL,
        0,
        words,
        1,
        2};
    if (!sk_options_parse(&syntax, arguments, error)) return SK_OK;
    const char *topic = words[0], *run = words[1];
    sk_buffer text = {0};
    if (!strcmp(topic, "settings") && !run)
        document_settings(&text);
    else if (!strcmp(topic, "record") && !run)
        sk_tables_document(sk_tables, SK_TABLE_COUNT, &text);
    else if (!strcmp(topic, "forecast") && !run)
        sk_fc_document(&text);
    else if (!strcmp(topic, "methods") && run && sk_file_exists(sk_path_in(run, SK_SWEEP_FILE).text))
        sk_fail(error, SK_BAD_INPUT,
                "%s is a sweep, and methods describes one run; give one of its runs, as in %s", run,
                sk_path_in(run, "TREATMENT/seed_N").text);
    else if (!strcmp(topic, "methods") && run)
        sk_methods_describe(run, &text, error);
    else
        sk_fail(error, SK_BAD_INPUT, "there is no topic %s %s a run; usage: skerry %s", topic,
                run ? "with" : "without", syntax.usage);
    if (!error->count) sk_say_text(sk_buffer_text(&text));
    sk_buffer_free(&text);
    return SK_OK;
}

const sk_command sk_command_describe = {
    "describe", "List the settings or datasets, or describe a run's model", false, describe};
