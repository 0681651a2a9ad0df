#include "config/migration.h"

#include "core/memory.h"
#include "core/text.h"

#include <string.h>

static bool read_edge(const cJSON *pair, int islands, int edge[2]) {
    if (!cJSON_IsArray(pair) || cJSON_GetArraySize(pair) != 2) return false;
    for (int end = 0; end < 2; end++) {
        const char *text = cJSON_GetArrayItem(pair, end)->valuestring;
        uint64_t island;
        if (!text || !sk_parse_whole(text, &island) || island >= (uint64_t)islands) return false;
        edge[end] = (int)island;
    }
    return edge[0] != edge[1];
}

/* Sorts the edges by destination. Edges with the same destination keep their order, on which results depend.
 */
static void sort_edges(sk_migration *migration, int islands) {
    int(*sorted)[2] = sk_alloc((size_t)migration->edge_count, sizeof *sorted),
    *next = SK_NEW(int, islands + 1);
    for (int e = 0; e < migration->edge_count; e++) next[migration->edges[e][1] + 1]++;
    for (int island = 0; island < islands; island++) next[island + 1] += next[island];
    for (int e = 0; e < migration->edge_count; e++)
        memcpy(sorted[next[migration->edges[e][1]]++], migration->edges[e], sizeof *sorted);
    free(migration->edges);
    free(next);
    migration->edges = sorted;
}

void sk_migration_read_edges(const sk_reading *top, sk_migration *migration, int islands) {
    const cJSON *list = migration->edges_json;
    if (!list || migration->topology != SK_EDGES) return;
    bool lone_pair = list->child && !list->child->child;
    migration->edges = sk_alloc((size_t)cJSON_GetArraySize(list), sizeof(int[2]));
    for (const cJSON *pair = lone_pair ? list : list->child; pair; pair = sk_json_next(list, pair))
        if (!read_edge(pair, islands, migration->edges[migration->edge_count++]))
            sk_reading_fail(
                top, pair,
                "item %d of migration.edges must be [from, to]: two different islands from 0 to %d",
                migration->edge_count - 1, islands - 1);
    sort_edges(migration, islands);
}

void sk_migration_read(const sk_reading *outer, const cJSON *object, bool has_count,
                       sk_migration *migration) {
    sk_reading reading = sk_reading_within(outer, "migration");
    if (!object ||
        !sk_settings_check_keys(&reading, (const sk_section *[]){&sk_migration_settings, NULL}, object))
        return;
    sk_settings_read(&reading, &sk_migration_settings, object, migration);
    if (sk_json_get(object, "rate") && migration->rate > 0) { /* Wright's island model */
        if (!sk_json_get(object, "interval")) migration->interval = 1;
        if (!sk_json_get(object, "topology")) migration->topology = SK_RANDOM_SOURCES;
        if (!sk_json_get(object, "select")) migration->select = SK_SELECT_RANDOM;
        if (!sk_json_get(object, "replace")) migration->replace = SK_REPLACE_RANDOM;
    }
    if (sk_json_get(object, "rate") && migration->rate == 0 && !has_count && !sk_json_get(object, "count"))
        migration->count = 0;
    if (sk_json_get(object, "select") && migration->select == SK_SELECT_BORDER) {
        if (!sk_json_get(object, "move")) migration->move = true;
        if (!sk_json_get(object, "topology")) migration->topology = SK_TORUS;
    }
    if (sk_json_get(object, "edges") && !sk_json_get(object, "topology")) migration->topology = SK_EDGES;
    if (migration->topology == SK_EDGES && !migration->edges_json)
        sk_reading_fail(&reading, sk_json_get(object, "topology"),
                        "topology is edges, but there is no list of edges");
    if (migration->topology != SK_EDGES && sk_json_get(object, "edges"))
        sk_reading_fail(&reading, migration->edges_json, "edges needs the topology edges");
}
