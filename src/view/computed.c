#include "view/computed.h"

#include "core/memory.h"
#include "io/collect.h"
#include "island/dispersal.h"

#include <string.h>

static int order(sk_computed_key a, sk_computed_key b) {
    return a.generation != b.generation ? SK_ORDER(a.generation, b.generation)
           : a.island != b.island       ? SK_ORDER(a.island, b.island)
                                        : SK_ORDER(a.part, b.part);
}

static sk_computed_key key_at(const sk_buffer *entries, size_t size, size_t index) {
    return *(const sk_computed_key *)(entries->data + index * size);
}

/* The first entry at or after a key. */
static size_t seek(const sk_buffer *entries, size_t size, sk_computed_key key) {
    size_t low = 0, high = entries->size / size;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (order(key_at(entries, size, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void *find(const sk_buffer *entries, size_t size, sk_computed_key key) {
    const size_t at = seek(entries, size, key);
    return at < entries->size / size && !order(key_at(entries, size, at), key) ? entries->data + at * size
                                                                               : NULL;
}

/* Room for an entry, or NULL if the key has one already. */
static void *insert(sk_buffer *entries, size_t size, sk_computed_key key) {
    if (find(entries, size, key)) return NULL;
    const size_t at = seek(entries, size, key) * size, later = entries->size - at;
    sk_buffer_grow(entries, size);
    memmove(entries->data + at + size, entries->data + at, later);
    return entries->data + at;
}

static const void *span(const sk_buffer *entries, size_t size, int first, int end, size_t *count) {
    const size_t at = seek(entries, size, (sk_computed_key){first, 0, 0});
    *count = first < end ? seek(entries, size, (sk_computed_key){end, 0, 0}) - at : 0;
    return *count ? entries->data + at * size : NULL;
}

const sk_fitness_range *sk_computed_fitness(const sk_computed *computed, int first, int end, size_t *count) {
    return span(&computed->standings, sizeof(sk_fitness_range), first, end, count);
}

const sk_computed_migration *sk_computed_migrations(const sk_computed *computed, int first, int end,
                                                    size_t *count) {
    return span(&computed->migrations, sizeof(sk_computed_migration), first, end, count);
}

const sk_computed_travellers *sk_computed_all_travellers(const sk_computed *computed, int first, int end,
                                                         size_t *count) {
    return span(&computed->travellers, sizeof(sk_computed_travellers), first, end, count);
}

/* A route's place among those to its destination, which is the same in any island's list. */
static int place_of(const sk_migrant *migrants, int m) {
    int first = 0;
    for (int last = m; first < last;) {
        const int middle = (first + last) / 2;
        if (migrants[middle].route.destination < migrants[m].route.destination)
            first = middle + 1;
        else
            last = middle;
    }
    return m - first;
}

void sk_computed_note(sk_computed *computed, const sk_island *island, const sk_migrant *migrants, int count) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_computed_key key = {island->generation, island->index, k};
        sk_fitness_range *standing =
            island->plan.kinds[k].thinks ? insert(&computed->standings, sizeof *standing, key) : NULL;
        if (!standing) continue;
        const sk_generation_row row = sk_collect_summary(island, k);
        *standing =
            (sk_fitness_range){key, row.worst_fitness, row.count ? row.mean_fitness : NAN, row.best_fitness};
    }
    for (int m = 0; m < count; m++) {
        const sk_migrant *leaver = &migrants[m];
        if (leaver->route.is_sample || !leaver->original.genome) continue;
        const sk_computed_key key = {island->generation, leaver->route.destination, place_of(migrants, m)};
        sk_computed_migration *migration = insert(&computed->migrations, sizeof *migration, key);
        if (!migration) continue;
        *migration = (sk_computed_migration){key, *leaver};
        migration->migrant.original.genome = sk_genome_copy(leaver->original.genome);
    }
}

bool sk_computed_knows(const sk_computed *computed, int generation, int island) {
    return seek(&computed->standings, sizeof(sk_fitness_range), (sk_computed_key){generation, island, 0}) <
           seek(&computed->standings, sizeof(sk_fitness_range), (sk_computed_key){generation, island + 1, 0});
}

int sk_computed_awaits(const sk_computed *computed, const sk_island *island) {
    sk_buffer listed = {0};
    sk_routes_list(island->config, island->generation, island->index, island->index + 1, &listed);
    const sk_route *routes = (const sk_route *)listed.data;
    int awaited = SK_NONE;
    for (size_t r = 0; r < listed.size / sizeof *routes && awaited == SK_NONE; r++)
        if (routes[r].destination == island->index && !routes[r].is_sample &&
            !sk_computed_knows(computed, island->generation, routes[r].source))
            awaited = routes[r].source;
    sk_buffer_free(&listed);
    return awaited;
}

void sk_computed_arrivals(const sk_computed *computed, int generation, int island, sk_migrant *migrants,
                          int count) {
    for (int m = 0; m < count; m++) {
        if (migrants[m].route.destination != island) continue;
        const sk_computed_key key = {generation, island, place_of(migrants, m)};
        const sk_computed_migration *found = find(&computed->migrations, sizeof *found, key);
        if (!found) continue;
        migrants[m].original = found->migrant.original;
        migrants[m].original.genome = sk_genome_copy(found->migrant.original.genome);
    }
}

void sk_computed_admit(sk_computed *computed, int generation, const sk_migrant *migrant) {
    const size_t size = sizeof(sk_computed_migration);
    const int island = migrant->route.destination;
    const size_t end = seek(&computed->migrations, size, (sk_computed_key){generation, island + 1, 0});
    for (size_t at = seek(&computed->migrations, size, (sk_computed_key){generation, island, 0}); at < end;
         at++) {
        sk_migrant *noted = &((sk_computed_migration *)computed->migrations.data)[at].migrant;
        if (!memcmp(&noted->route, &migrant->route, sizeof noted->route)) noted->id = migrant->id;
    }
}

void sk_computed_note_travellers(sk_computed *computed, const sk_island *island) {
    const sk_computed_key key = {island->generation, island->index, 0};
    const size_t waiting = sk_dispersal_waiting_bytes(island), came = island->incoming.size - waiting;
    sk_computed_travellers *entry = came ? insert(&computed->travellers, sizeof *entry, key) : NULL;
    if (!entry) return;
    *entry = (sk_computed_travellers){.key = key};
    sk_buffer_put(&entry->packed, island->incoming.data + waiting, came);
}

void sk_computed_give_travellers(const sk_computed *computed, sk_island *island) {
    const sk_computed_travellers *entry =
        find(&computed->travellers, sizeof *entry, (sk_computed_key){island->generation, island->index, 0});
    sk_island_forget_given(island);
    island->borders = SK_AS_RECORDED;
    if (entry) sk_buffer_put(&island->incoming, entry->packed.data, entry->packed.size);
}

static void drop_first(sk_buffer *entries, size_t bytes) {
    if (bytes) memmove(entries->data, entries->data + bytes, entries->size -= bytes);
}

void sk_computed_forget_before(sk_computed *computed, int generation) {
    size_t count;
    const sk_computed_migration *migrations = sk_computed_migrations(computed, 0, generation, &count);
    for (size_t i = 0; i < count; i++) free(migrations[i].migrant.original.genome);
    drop_first(&computed->migrations, count * sizeof(sk_computed_migration));
    const sk_computed_travellers *travellers = sk_computed_all_travellers(computed, 0, generation, &count);
    for (size_t i = 0; i < count; i++) free(travellers[i].packed.data);
    drop_first(&computed->travellers, count * sizeof *travellers);
    sk_computed_fitness(computed, 0, generation, &count);
    drop_first(&computed->standings, count * sizeof(sk_fitness_range));
}

void sk_computed_free(sk_computed *computed) {
    sk_computed_forget_before(computed, INT32_MAX);
    sk_buffer_free(&computed->standings);
    sk_buffer_free(&computed->migrations);
    sk_buffer_free(&computed->travellers);
}
