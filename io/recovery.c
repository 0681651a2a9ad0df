#include "io/recovery.h"

#include "core/memory.h"
#include "io/checksum.h"

#include <string.h>
#include <unistd.h>

/* A file that may hold some of the run's generations. */
typedef struct {
    sk_record_part part;
    bool is_merged; /* it is run.h5, and no index */
    bool is_checked;
    sk_error damage;
} candidate;

typedef struct {
    sk_record *record;
    candidate *files;
    int count;
} search;

static sk_path path_of(const sk_record *record, const candidate *file) {
    return file->is_merged ? sk_path_in(record->folder, "run.h5")
                           : sk_record_part_path(record->folder, record->metadata, &file->part);
}

/* Lists run.h5, unless it is an index. If it does not name its generations, it may have held all. */
static void list_merged(const sk_record *record, sk_buffer *files) {
    const sk_metadata *metadata = record->metadata;
    candidate file = {.part = {metadata->first_generation, metadata->end_generation, {0}}, .is_merged = true};
    const sk_path path = path_of(record, &file);
    sk_error ignored = {0};
    sk_reader reader;
    if (sk_reader_open(&reader, path.text, &ignored) &&
        !strcmp(sk_reader_text(&reader, "run_id"), metadata->run_id))
        file.part = (sk_record_part){
            sk_reader_int(&reader, "first_generation"), sk_reader_int(&reader, "end_generation"), {0}};
    if (sk_file_exists(path.text) && !sk_json_get(reader.attributes, "parts")) SK_PUT(files, file);
    sk_reader_close(&reader);
    sk_error_clear(&ignored);
}

static void list_parts(const sk_record *record, sk_buffer *files) {
    sk_buffer list = sk_record_parts_list(record->folder);
    const sk_listed_part *all = (const sk_listed_part *)list.data;
    for (size_t i = 0; i < list.size / sizeof *all; i++) {
        const candidate file = {.part = all[i].part};
        if (!strcmp(sk_record_part_name(record->metadata, &file.part).text,
                    sk_path_in("parts", all[i].name).text))
            SK_PUT(files, file);
    }
    sk_buffer_free(&list);
}

/* Whether the file has this run's every island. A replay or a bundle has the run's id too. */
static void check_owner(const sk_record *record, const candidate *file, sk_reader *reader) {
    const sk_metadata *metadata = record->metadata;
    const int64_t rows = (int64_t)(file->part.end - file->part.first) * metadata->config->islands;
    const bool is_own = !strcmp(sk_reader_text(reader, "run_id"), metadata->run_id) &&
                        sk_reader_rows(reader, &sk_tables[SK_TIMING]) == rows;
    if (!is_own && !reader->failed)
        reader->failed = !sk_fail(reader->error, SK_BAD_INPUT,
                                  "%s is damaged: another record has taken its place", reader->path.text);
}

/* Collective. It also counts the file's rows up to the checkpoint. */
static bool is_sound(const sk_record *record, candidate *file) {
    if (file->is_checked) return !file->damage.count;
    const int limit = record->metadata->end_generation;
    sk_reader reader;
    (file->is_merged ? sk_reader_open : sk_reader_open_part)(&reader, path_of(record, file).text,
                                                             &file->damage);
    check_owner(record, file, &reader);
    sk_schema schema;
    sk_checksum_check_together(record->ranks, &reader, sk_schema_of_config(&schema, record->metadata->config),
                               SK_TABLE_COUNT);
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        file->part.rows[t] = file->part.end > limit ? sk_reader_seek(&reader, &sk_tables[t], limit, 0)
                                                    : sk_reader_rows(&reader, &sk_tables[t]);
    file->part.rows[SK_ANCESTORS] = 0; /* the checkpoint's are the ones that count */
    sk_reader_close(&reader);
    file->is_checked = true;
    return sk_ranks_agree(record->ranks, &file->damage);
}

/* The longest file that ends by the checkpoint is best, since a file that goes further must be cut. */
static int merit(const search *s, const candidate *file) {
    return file->part.end <= s->record->metadata->end_generation ? file->part.end : 0;
}

/* Collective: the best of the sound files that start at `first`, or NULL. */
static candidate *find_sound(const search *s, int first) {
    for (;;) {
        candidate *best = NULL;
        for (candidate *file = s->files; file < s->files + s->count; file++)
            if (file->part.first == first && file->part.end > first && !file->damage.count &&
                (!best || merit(s, file) > merit(s, best)))
                best = file;
        if (!best || is_sound(s->record, best)) return best;
    }
}

/* Collective: the first sound file that starts after `first` and before the checkpoint, or NULL. */
static const candidate *find_next_sound(const search *s, int first) {
    const int limit = s->record->metadata->end_generation;
    for (const candidate *found = NULL;;) {
        int next = limit;
        for (const candidate *file = s->files; file < s->files + s->count; file++)
            if (file->part.first > first) next = SK_MIN(next, file->part.first);
        if (next == limit || (found = find_sound(s, next))) return found;
        first = next;
    }
}

/* run.h5 is either all that is needed, or becomes a part again. A part that goes beyond the checkpoint is cut
 * there, in a copy. */
static bool take(sk_record *record, const candidate *file, sk_error *error) {
    const sk_metadata *metadata = record->metadata;
    const int limit = metadata->end_generation;
    record->merged = file->is_merged && !record->part_count && file->part.end == limit &&
                     limit == metadata->config->max_generations;
    if (record->merged) return true;
    const sk_path path = path_of(record, file),
                  as_part = sk_record_part_path(record->folder, metadata, &file->part);
    if (file->is_merged && !record->ranks->rank) sk_file_twin(path.text, as_part.text, error);
    sk_record_part *part = sk_record_add_part(record, file->part);
    part->end = SK_MIN(part->end, limit);
    return sk_ranks_agree(record->ranks, error) &&
           (part->end == file->part.end ||
            sk_record_parts_merge(record->ranks, record->folder, metadata, &file->part, 1,
                                  sk_record_part_path(record->folder, metadata, part).text, error));
}

static bool bridge(const search *s, int first, sk_gap_filler *fill, void *context, sk_error *error) {
    const sk_record *record = s->record;
    const candidate *next = find_next_sound(s, first);
    sk_gap gap = {.first = first, .end = next ? next->part.first : record->metadata->end_generation};
    if (next) gap.next = path_of(record, next);
    sk_buffer damaged = {0}, causes = {0};
    for (const candidate *file = s->files; file < s->files + s->count; file++) {
        if (!file->damage.count || file->part.end <= gap.first || file->part.first >= gap.end) continue;
        const sk_path path = path_of(record, file);
        SK_PUT(&damaged, path);
        gap.damaged_count++;
        sk_buffer_printf(&causes, "%.*s\n", (int)strcspn(file->damage.lines.data, "\n"),
                         file->damage.lines.data);
    }
    if (!gap.damaged_count)
        sk_buffer_printf(&causes, "%s is missing the file with generations %d to %d\n", record->folder,
                         gap.first, gap.end - 1);
    gap.damaged = (const sk_path *)damaged.data;
    gap.causes = causes.data;
    const bool filled = fill(context, &gap, error);
    sk_buffer_free(&damaged);
    sk_buffer_free(&causes);
    return filled;
}

bool sk_record_recover(sk_record *record, sk_gap_filler *fill, void *context, sk_error *error) {
    sk_buffer files = {0};
    if (!record->ranks->rank && sk_folder_make(sk_path_in(record->folder, "parts").text, error)) {
        list_merged(record, &files);
        list_parts(record, &files);
    }
    sk_ranks_share_buffer(record->ranks, &files);
    const search s = {record, (candidate *)files.data, (int)(files.size / sizeof(candidate))};
    record->merged = false;
    bool ok = sk_ranks_agree(record->ranks, error);
    for (int first;
         ok && !record->merged && (first = sk_record_written(record)) < record->metadata->end_generation;) {
        const candidate *file = find_sound(&s, first);
        ok = file ? take(record, file, error) : bridge(&s, first, fill, context, error);
    }
    for (int i = 0; i < s.count; i++) sk_error_clear(&s.files[i].damage);
    sk_buffer_free(&files);
    return ok && sk_record_settle(record, error);
}
