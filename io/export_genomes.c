#include "core/keyed.h"
#include "core/memory.h"
#include "io/champions.h"
#include "io/export.h"
#include "io/genome_json.h"
#include "io/replay.h"

#include <string.h>

/* A genome a line, so that line tools can pick them and messages can point at them. */
static void add_line(sk_buffer *text, cJSON *genome) {
    char *line = cJSON_PrintUnformatted(genome);
    sk_buffer_printf(text, "%s\n%s", text->size ? "," : "[", line);
    cJSON_free(line);
    cJSON_Delete(genome);
}

static void write_lines(const sk_export *export, sk_buffer *text) {
    sk_buffer_printf(text, "%s\n]\n", text->size ? "" : "[");
    if (!export->record->error->count)
        sk_file_write(sk_path_in(export->folder, "genomes.json").text, text->data, true,
                      export->record->error);
    sk_buffer_free(text);
}

static void add_number(cJSON *object, const char *key, double value) {
    cJSON_AddItemToObject(object, key, sk_json_real(value));
}

/* Links or nodes (as links from 0), each once and in order. A place in it is a small id. */
typedef struct {
    sk_link *links;
    size_t count;
} register_of;

static size_t place_of(register_of *known, sk_link link) {
    size_t low = 0;
    for (size_t high = known->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sk_link_order(&known->links[middle], &link) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < known->count && !sk_link_order(&known->links[low], &link)) return low;
    known->links = sk_resize(known->links, known->count + 1, sizeof link);
    memmove(&known->links[low + 1], &known->links[low], (known->count++ - low) * sizeof link);
    known->links[low] = link;
    return low;
}

/* MoonAI's ids have 32 bits. The new ones keep the order of the old, and so the order of a network's sums. */
static sk_node small_id(register_of *nodes, const sk_genome *genome, sk_node node) {
    if (!sk_genome_is_hidden(genome, node)) return node;
    return (sk_node)sk_genome_fixed_nodes(genome) + place_of(nodes, (sk_link){.to = node});
}

/* The founders' links are numbered as MoonAI numbers them, and the others follow. */
static size_t innovation_of(register_of *links, const sk_genome *genome, sk_link link) {
    const size_t sources = (size_t)genome->inputs + 1, outputs = (size_t)genome->outputs;
    if (link.from >= sources || sk_genome_is_hidden(genome, link.to))
        return sources * outputs + place_of(links, link);
    return link.from * outputs + link.to - sources;
}

static void add_innovations(register_of *links, const sk_genome *genome, cJSON *object) {
    int link = 0;
    for (cJSON *item = sk_json_get(object, "connections")->child; item; item = item->next)
        add_number(item, "innovation", (double)innovation_of(links, genome, sk_genome_link(genome, link++)));
}

typedef struct {
    sk_row_key key;
    int64_t id;
    double fitness;
    sk_genome *genome; /* owned */
} saved;

static void list_champions(const sk_export *export, sk_buffer *list) {
    sk_champions champions = sk_champions_begin(export->record, export->choice);
    const sk_champion_row *row = &champions.row;
    while (sk_champions_next(&champions)) {
        const saved one = {row->key, row->id, row->fitness, sk_genome_copy(champions.genome)};
        SK_PUT(list, one);
    }
    sk_champions_free(&champions);
    if (!list->size && !export->record->failed)
        sk_fail(export->record->error, SK_BAD_INPUT,
                "%s has no champion among those chosen; it logs them every %d generations",
                export->record->path.text, export->metadata->config->log_interval);
}

/* A record holds only the champions' genomes, so the generation is played again. */
static void list_members(const sk_export *export, int index, sk_buffer *list) {
    const sk_choice *choice = &export->choice;
    sk_island island;
    sk_batch batch = {.backend = export->backend, .islands = &island, .count = 1, .threads = export->threads};
    sk_driver driver = {.batches = &batch, .batch_count = 1};
    const bool played = sk_replay(export->record, export->metadata, choice->generations.first, index,
                                  export->backend, export->threads, &island) &&
                        sk_replay_play(export->record, &driver);
    for (int k = choice->kinds.first; played && k <= choice->kinds.last && k < SK_MOST_KINDS; k++)
        for (int n = 0; n < island.populations[k].count; n++) {
            const sk_individual *member = sk_island_nth_best(&island, k, n);
            const saved one = {{island.generation, index, (int8_t)k},
                               member->id,
                               member->fitness,
                               sk_genome_copy(member->genome)};
            SK_PUT(list, one);
        }
    sk_driver_free(&driver);
    sk_batch_free(&batch);
    sk_island_free(&island);
}

static void write_saved(const sk_export *export, const saved *all, size_t count) {
    const cJSON *kinds = sk_json_get(export->record->attributes, "kinds");
    register_of links = {0};
    sk_buffer text = {0};
    for (size_t i = 0; i < count; i++) /* fills the register, after which no number moves */
        for (int link = 0; link < all[i].genome->link_count; link++)
            innovation_of(&links, all[i].genome, sk_genome_link(all[i].genome, link));
    for (size_t i = 0; i < count; i++) {
        const saved *one = &all[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToObject(object, "kind",
                              cJSON_Duplicate(cJSON_GetArrayItem(kinds, one->key.kind), false));
        add_number(object, "generation", one->key.generation);
        add_number(object, "island", one->key.island);
        cJSON_AddItemToObject(object, "id", sk_json_whole((uint64_t)one->id));
        add_number(object, "fitness", one->fitness);
        sk_genome_to_json(one->genome, false, object);
        add_innovations(&links, one->genome, object);
        add_line(&text, object);
    }
    write_lines(export, &text);
    free(links.links);
}

/* A creature that changed islands within the generation is a member of each, but is saved only once. */
static void drop_repeats(sk_buffer *list) {
    saved *all = (saved *)list->data;
    const int count = (int)(list->size / sizeof *all);
    sk_keyed *by_id = SK_NEW(sk_keyed, count);
    for (int i = 0; i < count; i++) by_id[i] = (sk_keyed){(double)all[i].id, i, i};
    sk_keyed_sort(by_id, count);
    for (int i = 1; i < count; i++) {
        saved *one = &all[by_id[i].index];
        if (by_id[i].key != by_id[i - 1].key) continue;
        free(one->genome);
        one->genome = NULL;
    }
    size_t kept = 0;
    for (int i = 0; i < count; i++)
        if (all[i].genome) all[kept++] = all[i];
    list->size = kept * sizeof *all;
    free(by_id);
}

void sk_export_genomes(const sk_export *export) {
    const sk_range islands = export->choice.islands;
    sk_buffer list = {0};
    if (export->backend) {
        for (int i = islands.first; i <= islands.last && i < export->metadata->config->islands; i++)
            list_members(export, i, &list);
        drop_repeats(&list);
    } else {
        list_champions(export, &list);
    }
    saved *all = (saved *)list.data;
    write_saved(export, all, list.size / sizeof *all);
    for (size_t i = 0; i < list.size / sizeof *all; i++) free(all[i].genome);
    sk_buffer_free(&list);
}

static cJSON *as_moonai(const sk_champions *champion, register_of *nodes, register_of *links) {
    const sk_genome *genome = champion->genome;
    sk_genome *small = sk_genome_with_links(genome);
    sk_node *ids = sk_genome_hidden_ids(small);
    for (int h = 0; h < small->hidden; h++) ids[h] = small_id(nodes, genome, ids[h]);
    cJSON *object = cJSON_CreateObject();
    add_number(object, "generation", champion->row.key.generation);
    add_number(object, "fitness", champion->row.fitness);
    add_number(object, "num_nodes", sk_genome_nodes(genome));
    add_number(object, "num_connections", genome->link_count);
    sk_genome_to_json(small, true, object);
    add_innovations(links, genome, object);
    free(small);
    return object;
}

/* Each generation's fittest, of whichever kind. */
static void list_fittest(const sk_export *export, register_of *nodes, register_of *links, sk_buffer *text) {
    sk_champions champions = sk_champions_begin(export->record, export->choice);
    for (bool more = sk_champions_next(&champions); more;) {
        const int generation = champions.row.key.generation;
        cJSON *fittest = NULL;
        for (double best = 0; more && champions.row.key.generation == generation;
             more = sk_champions_next(&champions)) {
            if (fittest && champions.row.fitness <= best) continue;
            best = champions.row.fitness;
            cJSON_Delete(fittest);
            fittest = as_moonai(&champions, nodes, links);
        }
        add_line(text, fittest);
    }
    sk_champions_free(&champions);
}

void sk_export_moonai_genomes(const sk_export *export) {
    register_of nodes = {0}, links = {0};
    sk_buffer text = {0};
    list_fittest(export, &nodes, &links, &text); /* only to fill the registers, after which no id moves */
    text.size = 0;
    list_fittest(export, &nodes, &links, &text);
    write_lines(export, &text);
    free(nodes.links);
    free(links.links);
}
