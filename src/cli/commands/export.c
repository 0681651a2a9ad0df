#include "io/export.h"
#include "config/task.h"
#include "io/checksum.h"

#include "cli/options.h"
#include "cli/say.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/schema.h"
#include "library/machine.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

enum { CSV, H5, MOONAI, GENOMES, FORMATS, ATTEMPTS = 3 };

static const struct {
    const char *name;
    void (*write)(const sk_export *);
} formats[FORMATS] = {[CSV] = {"csv", sk_export_csv},
                      [H5] = {"h5", sk_export_h5},
                      [MOONAI] = {"moonai", sk_export_moonai},
                      [GENOMES] = {"genomes", sk_export_genomes}};

typedef struct {
    const char *path, *output, *format_name, *generations, *islands, *kind, *tables;
    int format;
    bool population;
    sk_machine machine; /* chosen only with `population` */
} command_options;

/* N, A-B or A-, which must lie within `all`. Without text the range stays as it is. */
static void read_range(const char *option, const char *text, sk_range all, sk_range *range, sk_error *error) {
    if (!text) return;
    char *from = sk_copy_text(text), *to = from;
    strsep(&to, "-");
    uint64_t first, last = (uint64_t)all.last;
    if (!sk_parse_whole(from, &first) || ((!to || *to) && !sk_parse_whole(to ? to : from, &last)))
        sk_fail(error, SK_BAD_INPUT, "%s is %s, but must be like 5, 5-9 or 5-", option, text);
    else if (first < (uint64_t)all.first || first > last || (double)last > all.last)
        sk_fail(error, SK_BAD_INPUT, "%s is %s, but must be a range within the record's: %d-%d", option, text,
                all.first, all.last);
    else
        *range = (sk_range){(int)first, (int)last};
    free(from);
}

static void read_kind(const char *name, const sk_scenario *world, sk_range *range, sk_error *error) {
    const char *nearest = NULL;
    for (int k = 0; name && k < world->kind_count; k++) {
        if (!sk_kind_thinks(&world->kinds[k])) continue;
        sk_keep_nearest(name, world->kinds[k].name, &nearest);
        if (strcmp(name, world->kinds[k].name) != 0) continue;
        *range = (sk_range){k, k};
        return;
    }
    if (name)
        sk_fail(error, SK_BAD_INPUT,
                "--kind is %s, but no kind with a brain has that name; the nearest is %s", name, nearest);
}

static int last_logged(sk_reader *record) {
    const sk_table *champions = &sk_tables[SK_CHAMPIONS];
    const int64_t rows = sk_reader_rows(record, champions);
    int32_t generation = 0;
    if (rows) sk_reader_column(record, champions, champions->columns, rows - 1, 1, &generation);
    return generation;
}

static void choose_rows(const command_options *given, sk_export *export, sk_error *error) {
    const sk_metadata *metadata = export->metadata;
    sk_choice *choice = &export->choice;
    *choice = (sk_choice){SK_WHOLE_RANGE, SK_WHOLE_RANGE, SK_WHOLE_RANGE};
    if (!metadata) {
        if (given->format > H5 || given->generations || given->islands || given->kind)
            sk_fail(error, SK_BAD_INPUT,
                    "%s is not a run's record, so it is exported only as csv or h5, with all of its rows",
                    given->path);
        return;
    }
    if (given->format == MOONAI &&
        !sk_config_check_world(metadata->config, given->path, "MoonAI's format", error))
        return;
    if (given->format == MOONAI) choice->islands.last = 0;
    if (given->format == GENOMES) choice->generations.first = last_logged(export->record);
    if (given->population)
        choice->generations = (sk_range){metadata->end_generation - 1, metadata->end_generation - 1};
    read_range("--generations", given->generations,
               (sk_range){metadata->first_generation, metadata->end_generation - 1}, &choice->generations,
               error);
    read_range("--islands", given->islands, (sk_range){0, metadata->config->islands - 1}, &choice->islands,
               error);
    read_kind(given->kind, metadata->config->scenarios[0], &choice->kinds, error);
    if (given->population && metadata->end_generation == metadata->first_generation)
        sk_fail(error, SK_BAD_INPUT, "%s has recorded no generation yet", given->path);
    if (given->population && choice->generations.first != choice->generations.last)
        sk_fail(error, SK_BAD_INPUT, "--generations is %s, but --population takes one generation",
                given->generations);
    if (given->format == MOONAI && choice->islands.first != choice->islands.last)
        sk_fail(error, SK_BAD_INPUT, "--islands is %s, but MoonAI's files hold one island", given->islands);
}

static void choose_tables(const command_options *given, const sk_catalogue *catalogue, bool *wanted,
                          sk_error *error) {
    for (int t = 0; t < catalogue->count; t++)
        wanted[t] = !given->tables && strcmp(catalogue->tables[t].name, sk_tables[SK_ARCHIVE].name) != 0 &&
                    strcmp(catalogue->tables[t].name, sk_tables[SK_JOURNAL].name) != 0;
    char *words = given->tables ? sk_copy_text(given->tables) : NULL, *rest = words;
    for (const char *name; (name = strsep(&rest, ","));) {
        const char *nearest = NULL;
        bool found = false;
        for (int t = 0; t < catalogue->count; t++) {
            sk_keep_nearest(name, catalogue->tables[t].name, &nearest);
            if (!strcmp(name, catalogue->tables[t].name)) found = wanted[t] = true;
        }
        if (!found)
            sk_fail(error, SK_BAD_INPUT,
                    "--tables names \"%s\", but there is no such table; the nearest is %s", name,
                    nearest ? nearest : "none");
    }
    free(words);
}

static void put_config(const command_options *given, const sk_export *export, sk_error *error) {
    const char *text = cJSON_GetStringValue(sk_json_get(export->record->attributes, "config"));
    if (text && given->format <= H5 && !error->count)
        sk_file_write(sk_path_in(given->output, "config.json").text, text, true, error);
}

/* Exports once. True if that failed on a record in parts, which its run may have merged in the meantime. */
static bool attempt(const command_options *given, sk_error *error) {
    sk_reader record;
    sk_metadata metadata = {0};
    const bool is_run = sk_reader_open_run(&record, given->path, error) &&
                        !strcmp(sk_reader_text(&record, "contents"), "run");
    record.progress = sk_say_progress;
    if (is_run) sk_metadata_read(&metadata, &record);
    sk_catalogue catalogue = sk_catalogue_read(&record);
    bool *wanted = SK_NEW(bool, catalogue.count);
    sk_export export = {&record, is_run ? &metadata : NULL, &catalogue, wanted, .folder = given->output};
    if (!record.failed) {
        choose_rows(given, &export, error);
        choose_tables(given, &catalogue, wanted, error);
    }
    for (int t = 0; t < catalogue.count && !error->count; t++)
        if (wanted[t] && (given->format != GENOMES || strstr(catalogue.tables[t].name, "champion")))
            sk_checksum_check(&record, &catalogue.tables[t], 1);
    if (!error->count && sk_folder_make(given->output, error)) {
        export.backend = given->population ? sk_machine_backend(&given->machine) : NULL;
        export.threads = given->machine.threads;
        formats[given->format].write(&export);
        if (export.backend) export.backend->destroy(export.backend);
        put_config(given, &export, error);
    }
    const bool in_parts = sk_json_get(record.attributes, "parts");
    free(wanted);
    sk_catalogue_free(&catalogue);
    sk_metadata_free(&metadata);
    return !sk_reader_close(&record) && in_parts;
}

static bool is_empty(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return !sk_file_exists(folder);
    int entries = 0;
    while (entries <= 2 && readdir(listing)) entries++;
    closedir(listing);
    return entries <= 2;
}

static bool check_options(command_options *given, const char *usage, sk_error *error) {
    if (!given->format_name || !given->output)
        return sk_fail(error, SK_BAD_INPUT, "%s is missing; usage: skerry %s",
                       given->output ? "--format" : "--output", usage);
    while (given->format < FORMATS && strcmp(formats[given->format].name, given->format_name) != 0)
        given->format++;
    if (given->format == FORMATS)
        return sk_fail(error, SK_BAD_INPUT, "--format is %s, but must be csv, h5, moonai or genomes",
                       given->format_name);
    if (given->tables && given->format > H5)
        sk_fail(error, SK_BAD_INPUT, "--tables goes only with csv and h5");
    if (given->population && given->format != GENOMES)
        sk_fail(error, SK_BAD_INPUT, "--population goes only with genomes");
    if (given->kind && given->format == H5)
        sk_fail(error, SK_BAD_INPUT, "--kind does not go with h5: a replay needs every kind");
    if (!is_empty(given->output))
        sk_fail(error, SK_BAD_INPUT, "--output is %s, but must be a new or empty folder", given->output);
    return !error->count;
}

static bool is_exported(const char *name, const void *unused) {
    (void)unused;
    const char *ending = strrchr(name, '.');
    return ending && (!strcmp(ending, ".csv") || !strcmp(ending, ".json") || !strcmp(ending, ".h5"));
}

static sk_status export(const sk_ranks *alone, sk_arguments arguments, sk_error *error) {
    command_options given = {0};
    const sk_option options[] = {
        {"--format", NULL, "F", "csv, h5, moonai or genomes", .text = &given.format_name},
        {"--output", NULL, "DIR", "A new or empty folder", .text = &given.output},
        {"--generations", "-g", "RANGE", "Like 5, 5-9 or 5-; by default all, or for genomes the last logged",
         .text = &given.generations},
        {"--islands", NULL, "RANGE", "The same; by default all, or for moonai island 0",
         .text = &given.islands},
        {"--kind", NULL, "NAME", "Only this kind; not for h5", .text = &given.kind},
        {"--tables", NULL, "A,B", "Only these tables, for csv and h5", .text = &given.tables},
        {"--population", NULL, NULL, "For genomes: every member of one generation, fittest first",
         .flag = &given.population},
    };
    const sk_syntax syntax = {"export DIR --format F --output DIR [OPTION]...",
                              "Writes a record, or some of it, in another form. The run may still be going.\n"
                              "  csv      a file per table, with exact numbers\n"
                              "  h5       a compressed record that still replays\n"
                              "  moonai   MoonAI's five files, for one island\n"
                              "  genomes  the champions, as JSON for a kind's founders setting",
                              options,
                              SK_COUNT(options),
                              &given.path,
                              1,
                              1};
    if (!sk_options_parse(&syntax, arguments, error) || !check_options(&given, syntax.usage, error))
        return SK_OK;
    if (given.population &&
        !sk_machine_choose(&given.machine, alone, (sk_machine_options){.backend = "cpu"}, error))
        return SK_OK;
    const bool existed = sk_file_exists(given.output);
    for (int left = ATTEMPTS; left--; sk_error_clear(error)) {
        const bool worth_another = attempt(&given, error);
        if (error->count) sk_folder_sweep(given.output, is_exported, NULL);
        if (!worth_another || !left) break;
    }
    if (error->count && !existed) rmdir(given.output);
    if (!error->count) sk_say("exported %s as %s into %s", given.path, given.format_name, given.output);
    return SK_OK;
}

const sk_command sk_command_export = {
    "export", "Write a record as CSV, MoonAI's files, genomes or a small bundle", false, export};
