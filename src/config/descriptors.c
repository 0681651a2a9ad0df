#include "config/descriptors.h"

#include "config/measures.h"
#include "config/optimiser.h"
#include "core/hash.h"
#include "core/text.h"

/* clang-format off */
static const sk_setting descriptor[] = {
    {"measure", offsetof(sk_descriptor, name), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "One of the kind's measures. For novelty, the item may be just this name", NULL},
    {SK_KEY(sk_descriptor, least), SK_REAL, NULL, -SK_BIG, SK_BIG, SK_OPTIONAL, "Where the measure's first cell starts. A value beyond the range counts in the nearest cell", NULL},
    {SK_KEY(sk_descriptor, most), SK_REAL, NULL, -SK_BIG, SK_BIG, SK_OPTIONAL, "Where the measure's last cell ends. Novelty needs no range, but divides distances by the range if given", NULL},
    {SK_KEY(sk_descriptor, cells), SK_INT, "20", 1, SK_MOST_NICHES, 0, "Equal steps from `least` to `most`, in a map of elites", NULL},
};
static const sk_setting novelty[] = {
    {SK_KEY(sk_novelty, novelty_neighbours), SK_INT, "15", 1, SK_MOST_NEIGHBOURS, 0, "Novelty is the mean distance to this many nearest neighbours, among the other members and the archive", NULL},
    {SK_KEY(sk_novelty, novelty_archive_rate), SK_REAL, "0.02", 0, 1, 0, "Chance that a member enters the archive. A generation's fittest and its migrants always do", NULL},
    {SK_KEY(sk_novelty, novelty_archive), SK_INT, "2500", 0, SK_MOST_NICHES, 0, "The most entries that the archive holds; the oldest gives way", NULL},
};
/* clang-format on */

const sk_section sk_descriptor_settings = {"An item of `descriptors`", descriptor, SK_COUNT(descriptor)};
const sk_section sk_novelty_settings = {"A kind whose `fitness` has `novelty`", novelty, SK_COUNT(novelty)};

static bool has_map(const sk_kind *kind) {
    return kind->breeding_flags & SK_KEEPS_A_MAP;
}

static void find_measure(const sk_reading *reading, const cJSON *item, const sk_kind *kind,
                         sk_descriptor *d) {
    d->measure = sk_measure_find(kind, d->name);
    if (!strcmp(d->name, "niche")) {
        sk_reading_fail(reading, item, "measure is niche, which /niches has as a column; rename the measure");
    } else if (d->measure == SK_NONE) {
        sk_buffer names = {0};
        for (int m = 0; m < kind->measure_count; m++)
            sk_buffer_printf(&names, "%s%s", m ? ", " : "", kind->measures[m].name);
        sk_reading_fail(reading, item,
                        "measure is %s, but the kind has only these: %s. Declare others in measures", d->name,
                        sk_buffer_text(&names));
        sk_buffer_free(&names);
    }
}

static void read_one(const sk_reading *reading, const cJSON *item, const sk_kind *kind, sk_descriptor *d) {
    sk_settings_default(&sk_descriptor_settings, d);
    if (item->valuestring)
        d->name = item->valuestring;
    else
        sk_settings_load(reading, &sk_descriptor_settings, item, d);
    if (!d->name) return;
    find_measure(reading, item, kind, d);
    const bool has_range = !isnan(d->least) || !isnan(d->most);
    if ((has_range || has_map(kind)) && !(d->most - d->least >= SK_SMALL))
        sk_reading_fail(reading, item,
                        "least and most must give the range of %s, as in {\"measure\": \"%s\", \"least\": 0, "
                        "\"most\": 100}",
                        d->name, d->name);
}

static void check_use(const sk_reading *reading, const cJSON *item, const sk_kind *kind) {
    const bool novel = kind->fitness.novelty != 0;
    if (kind->descriptor_count && !novel && !has_map(kind))
        sk_reading_fail(reading, kind->descriptors_json,
                        "descriptors goes only with %s, or a fitness that has novelty",
                        sk_optimisers_that(SK_KEEPS_A_MAP).text);
    if (!kind->descriptor_count && (novel || has_map(kind)))
        sk_reading_fail(reading, item,
                        "descriptors is missing: list the measures that tell behaviours apart");
    if (novel && (has_map(kind) || sk_kind_persists(kind)))
        sk_reading_fail(
            reading, kind->fitness_json,
            "fitness has novelty, which compares the whole lives of one generation, so it cannot go "
            "with the breeding %s",
            sk_optimiser_names[kind->breeding]);
    for (const cJSON *key = item->child; key && !novel; key = key->next)
        if (key->string && sk_setting_find(&sk_novelty_settings, key->string))
            sk_reading_fail(reading, key, "%s goes only with a fitness that has novelty", key->string);
}

void sk_descriptors_read(const sk_reading *outer, const cJSON *owner, sk_kind *kind) {
    const sk_reading reading = sk_reading_within(outer, "descriptors");
    const cJSON *list = kind->descriptors_json;
    double cells = 1;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        if (kind->descriptor_count == SK_MOST_DESCRIPTORS) {
            sk_reading_fail(outer, item, "descriptors lists more than %d", SK_MOST_DESCRIPTORS);
            break;
        }
        sk_descriptor *d = &kind->descriptors[kind->descriptor_count++];
        read_one(&reading, item, kind, d);
        cells *= d->cells;
    }
    if (has_map(kind) && cells > SK_MOST_NICHES)
        sk_reading_fail(outer, list, "descriptors make %.0f cells, but a map has at most %d", cells,
                        SK_MOST_NICHES);
    sk_settings_default(&sk_novelty_settings, &kind->novelty);
    sk_settings_read(outer, &sk_novelty_settings, owner, &kind->novelty);
    kind->niches = has_map(kind)            ? (int)SK_MIN(cells, SK_MOST_NICHES)
                   : kind->descriptor_count ? kind->novelty.novelty_archive
                                            : 0;
    check_use(outer, owner, kind);
}

void sk_descriptors_write(const sk_kind *kind, cJSON *object) {
    if (!kind->descriptor_count) return;
    cJSON *list = cJSON_CreateArray();
    for (const sk_descriptor *d = kind->descriptors; d < kind->descriptors + kind->descriptor_count; d++) {
        cJSON *item = cJSON_CreateObject();
        sk_settings_write(&sk_descriptor_settings, d, item);
        if (!has_map(kind)) cJSON_DeleteItemFromObjectCaseSensitive(item, "cells");
        cJSON_AddItemToArray(list, item);
    }
    sk_json_put(object, "descriptors", list);
    if (!has_map(kind)) sk_settings_write(&sk_novelty_settings, &kind->novelty, object);
}

uint64_t sk_descriptors_hash(const sk_kind *kind) {
    if (!kind->descriptor_count) return 0;
    uint64_t hash = sk_hash(has_map(kind), (uint64_t)kind->niches);
    for (const sk_descriptor *d = kind->descriptors; d < kind->descriptors + kind->descriptor_count; d++) {
        hash = sk_hash(sk_hash(hash, (uint64_t)d->measure), has_map(kind) ? (uint64_t)d->cells : 0);
        if (!isnan(d->least)) hash = sk_hash_real(sk_hash_real(hash, d->least), d->most);
    }
    return hash | 1;
}
