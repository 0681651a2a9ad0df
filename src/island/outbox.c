#include "island/outbox.h"

#include "core/memory.h"

#include <string.h>

typedef struct {
    int arrival;
    sk_route route;
    sk_individual leaver;
} entry;

static entry *entries_of(const sk_outbox *outbox, size_t *count) {
    *count = outbox->entries.size / sizeof(entry);
    return (entry *)outbox->entries.data;
}

static int by_arrival(const void *left, const void *right) {
    const entry *a = left, *b = right;
    const sk_route *x = &a->route, *y = &b->route;
    return a->arrival != b->arrival           ? SK_ORDER(a->arrival, b->arrival)
           : x->destination != y->destination ? SK_ORDER(x->destination, y->destination)
           : x->kind != y->kind               ? SK_ORDER(x->kind, y->kind)
           : x->is_sample != y->is_sample     ? SK_ORDER(x->is_sample, y->is_sample)
                                              : SK_ORDER(x->pick, y->pick);
}

void sk_outbox_add(sk_outbox *outbox, int arrival, sk_route route, const sk_individual *leaver) {
    entry added = {arrival, route, *leaver};
    added.leaver.genome = sk_genome_copy(leaver->genome);
    SK_PUT(&outbox->entries, added);
}

const sk_individual *sk_outbox_find(const sk_outbox *outbox, int arrival, sk_route route) {
    size_t count;
    const entry *all = entries_of(outbox, &count), wanted = {.arrival = arrival, .route = route};
    const entry *found = count ? bsearch(&wanted, all, count, sizeof wanted, by_arrival) : NULL;
    return found ? &found->leaver : NULL;
}

void sk_outbox_list(const sk_outbox *outbox, sk_buffer *ids) {
    size_t count;
    const entry *all = entries_of(outbox, &count);
    for (size_t i = 0; i < count; i++)
        if (!all[i].route.is_sample) SK_PUT(ids, all[i].leaver.id);
}

void sk_outbox_expire(sk_outbox *outbox, int generation) {
    size_t count, gone = 0;
    entry *all = entries_of(outbox, &count);
    while (gone < count && all[gone].arrival <= generation) free(all[gone++].leaver.genome);
    if (gone) memmove(all, all + gone, outbox->entries.size -= gone * sizeof *all);
}

void sk_outbox_free(sk_outbox *outbox) {
    sk_outbox_expire(outbox, INT32_MAX);
    sk_buffer_free(&outbox->entries);
}

void sk_outbox_pack(const sk_outbox *outbox, const sk_config *config, sk_buffer *bytes) {
    size_t count;
    const entry *all = entries_of(outbox, &count);
    const int delay = sk_config_delay(config);
    if (count) SK_PUT(bytes, delay);
    for (size_t i = 0; i < count; i++) {
        SK_PUT(bytes, all[i].arrival);
        SK_PUT(bytes, all[i].route);
        sk_individual_pack(&all[i].leaver, bytes);
    }
}

void sk_outbox_unpack(sk_outbox *outbox, const sk_config *config, sk_cursor *bytes) {
    const sk_scenario *scenario = config->scenarios[0];
    int delay;
    SK_GET(bytes, delay);
    while (bytes->left && !bytes->failed) {
        entry read;
        SK_GET(bytes, read.arrival);
        SK_GET(bytes, read.route);
        bytes->failed |= read.route.kind < 0 || read.route.kind >= scenario->kind_count;
        if (bytes->failed) break;
        read.leaver = sk_individual_unpack(bytes, &scenario->kinds[read.route.kind].neat.form);
        SK_PUT(&outbox->entries, read);
    }
    if (delay != sk_config_delay(config)) sk_outbox_free(outbox);
}
