#include "library/room.h"

#include "core/clock.h"
#include "core/text.h"
#include "io/checkpoint.h"
#include "library/estimate.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#define SECONDS_BETWEEN_ASKING 1.0

/* For the files' own headers, and for the small files. */
enum { SPARE_BYTES = 4 << 20 };

/* On the disk of `folder`, or of the nearest folder above it that exists. Infinite where it cannot be told.
 */
static double free_bytes(const char *folder) {
    sk_path path = sk_path_in("", *folder ? folder : ".");
    while (!sk_file_exists(path.text) && strcmp(path.text, sk_path_folder(path.text).text) != 0)
        path = sk_path_folder(path.text);
    struct statvfs disk;
    return statvfs(path.text, &disk) || !disk.f_blocks ? INFINITY
                                                       : (double)disk.f_bavail * (double)disk.f_frsize;
}

/* Three checkpoints exist for a moment, and the rows that are coming may hold a fourth as their archive. */
static double bytes_needed(double coming, double checkpoint) {
    return 2 * coming + 4 * checkpoint + SPARE_BYTES;
}

bool sk_room_plan(sk_room *room, const sk_metadata *metadata, const char *folder, bool is_new, sk_messages to,
                  sk_error *error) {
    const sk_config *config = metadata->config;
    const sk_estimate young = sk_estimate_make(config, 0, config->islands);
    *room = (sk_room){.per_generation = young.first_disk_per_generation, .checkpoint = young.checkpoint};
    if (!is_new) return true;
    const int first = metadata->end_generation, end = config->max_generations;
    const bool has_end = end && !sk_config_has_target(config);
    const int generations = has_end ? end - first : 1;
    const double least = bytes_needed(room->per_generation * generations, room->checkpoint),
                 at_hand = free_bytes(folder);
    if (least > at_hand)
        return sk_fail(
            error, SK_BAD_INPUT,
            "this run needs about %s of disk, which is twice its record, but %s has %s free; raise "
            "log_interval, log fewer ticks, or play fewer generations (with --generations 0 it stops in "
            "time)",
            sk_word_bytes(least).text, folder, sk_word_bytes(at_hand).text);
    if (!has_end) return true;
    const sk_estimate grown = sk_estimate_grown(config, first, end);
    const double most = bytes_needed(grown.disk_per_generation * generations, grown.checkpoint);
    if (most > at_hand)
        sk_warning(to,
                   "as genomes and populations grow, this run may need up to %s of disk, but %s is free; it "
                   "will save and stop in time",
                   sk_word_bytes(most).text, sk_word_bytes(at_hand).text);
    return true;
}

static void ask_disk(sk_room *room, const sk_record *record) {
    struct stat found;
    if (room->asked > 0 && room->written == sk_record_written(record) &&
        sk_clock() - room->asked < SECONDS_BETWEEN_ASKING)
        return;
    room->free = free_bytes(record->folder);
    room->asked = sk_clock();
    room->written = sk_record_written(record);
    if (!stat(sk_path_in(record->folder, SK_CHECKPOINT).text, &found))
        room->checkpoint = (double)found.st_size;
}

bool sk_room_is_short(sk_room *room, const sk_recording *recording, int ahead) {
    const sk_record *record = &recording->record;
    const sk_config *config = record->metadata->config;
    const int done = record->metadata->end_generation;
    ask_disk(room, record);
    sk_schema schema;
    const sk_table *tables = sk_schema_of_config(&schema, config);
    double unsaved = 0, saved = 0; /* this rank's islands stand for all */
    for (int t = 0; t < SK_TABLE_COUNT; t++)
        unsaved += (double)record->rows.tables[t].size / (double)tables[t].row_size *
                   (double)sk_table_stored_size(&tables[t]) * config->islands / recording->island_count;
    for (int p = 0; p < record->part_count; p++)
        saved += sk_record_part_bytes(record->metadata, &record->parts[p]);
    if (done > room->written) room->per_generation = unsaved / (done - room->written);
    if (config->max_generations) ahead = SK_MIN(ahead, config->max_generations - done);
    return room->free < SK_MAX(saved - record->stale_bytes, 0) +
                            bytes_needed(unsaved + ahead * room->per_generation, room->checkpoint);
}
