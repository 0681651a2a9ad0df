#include "io/pedigree.h"

#include "core/hash.h"
#include "core/memory.h"
#include "io/collect.h"
#include "island/parents.h"

#include <math.h>

static size_t row_size_of(const sk_pedigree *pedigree) {
    return SK_ANCESTOR_ROW_SIZE(cJSON_GetArraySize(pedigree->measures));
}

static cJSON *list_of(sk_measure_names declared) {
    cJSON *names = cJSON_CreateArray();
    for (int n = 0; n < declared.count; n++)
        cJSON_AddItemToArray(names, cJSON_CreateString(declared.names[n]));
    return names;
}

static cJSON *measures_of(const sk_config *config) {
    return list_of(sk_declared_measures(config->scenarios[0]));
}

static sk_ancestor_end *end_of(void *row, size_t size) {
    return (sk_ancestor_end *)((char *)row + size) - 1;
}

static int place_among(const cJSON *names, const char *name) {
    int place = 0;
    for (const cJSON *item = names ? names->child : NULL; item; item = item->next, place++)
        if (!strcmp(item->valuestring, name)) return place;
    return SK_NONE;
}

/* A run may declare other measures than the one that it started from. Older rows get NaN for the new ones. */
static void fit_measures(sk_pedigree *pedigree, const sk_config *config) {
    sk_pedigree fitted = {.measures = measures_of(config), .end = pedigree->end};
    if (cJSON_Compare(fitted.measures, pedigree->measures, true)) {
        sk_pedigree_free(&fitted);
        return;
    }
    const size_t was = row_size_of(pedigree), size = row_size_of(&fitted);
    int sources[SK_MOST_DECLARED], count = 0;
    for (const cJSON *name = fitted.measures->child; name; name = name->next)
        sources[count++] = place_among(pedigree->measures, name->valuestring);
    for (size_t at = 0; at < pedigree->rows.size; at += was) {
        sk_individual_row *old = (sk_individual_row *)(pedigree->rows.data + at),
                          *row = memcpy(sk_buffer_grow(&fitted.rows, size), old, SK_INDIVIDUAL_ROW_SIZE(0));
        for (int n = 0; n < count; n++)
            row->measures[SK_STANDARD_MEASURES + n] =
                sources[n] == SK_NONE ? NAN : old->measures[SK_STANDARD_MEASURES + sources[n]];
        *end_of(row, size) = *end_of(old, was);
    }
    sk_pedigree_free(pedigree);
    *pedigree = fitted;
}

/* A pedigree while it is being updated. */
typedef struct {
    sk_pedigree *pedigree;
    const sk_ranks *ranks;
    const sk_metadata *metadata;
    size_t size;      /* of a row */
    int count;        /* of the rows */
    int *places;      /* (mask + 1): a hash table by id, of 1 more than each row's place, or 0 */
    uint64_t mask;    /* less than half of the table is ever filled */
    int *holds;       /* (count): the children and other reasons that keep each row, or FORGOTTEN */
    sk_buffer *mail;  /* (ranks): what is to be sent to each */
    sk_buffer posted; /* what the last exchange brought */
} update;

enum { FORGOTTEN = -1 };

static sk_individual_row *row_at(const update *u, int place) {
    return (sk_individual_row *)(u->pedigree->rows.data + (size_t)place * u->size);
}

static int home_of(const update *u, int64_t id) {
    return (int)(id % u->metadata->config->islands);
}

/* Where to put what concerns an individual, or NULL if this rank holds its row. */
static sk_buffer *mail_for(const update *u, int64_t id) {
    if (u->ranks->size == 1) return NULL;
    const int rank = sk_ranks_owner(u->ranks, home_of(u, id), u->metadata->config->islands);
    return rank == u->ranks->rank ? NULL : &u->mail[rank];
}

/* The entry of `places` that names an id's row, or else the empty one that would. */
static int *entry_of(const update *u, int64_t id) {
    uint64_t at = sk_hash(0, (uint64_t)id) & u->mask;
    while (u->places[at] && row_at(u, u->places[at] - 1)->id != id) at = (at + 1) & u->mask;
    return &u->places[at];
}

/* Leaves room in the hash table for so many rows in all. */
static void index_rows(update *u, size_t room) {
    if (u->places && 2 * room <= u->mask) return;
    if (room > INT32_MAX / 2) sk_fatal("a rank's islands have over a billion ancestors; use more ranks");
    while (2 * room > u->mask) u->mask = 2 * u->mask + 1;
    free(u->places);
    u->places = SK_NEW(int, u->mask + 1);
    for (int place = 0; place < u->count; place++) *entry_of(u, row_at(u, place)->id) = place + 1;
}

/* Keeps a row of /population, unless a later one of that individual is held. An individual that has only been
 * born has the generation SK_NONE. A creature may die far from home, and the row is then sent there. */
static void take(update *u, const sk_individual_row *life) {
    const size_t life_size = u->size - sizeof(sk_ancestor_end);
    sk_buffer *mail = mail_for(u, life->id);
    if (mail) {
        sk_buffer_put(mail, life, life_size);
        return;
    }
    index_rows(u, (size_t)u->count + 1);
    int *entry = entry_of(u, life->id);
    if (!*entry) {
        *end_of(sk_buffer_grow(&u->pedigree->rows, u->size), u->size) = (sk_ancestor_end){
            .last_generation = INT32_MIN, .pinned = (int8_t)(life->born < u->metadata->first_generation)};
        *entry = ++u->count;
    }
    sk_individual_row *row = row_at(u, *entry - 1);
    sk_ancestor_end *end = end_of(row, u->size);
    if (life->key.generation <= end->last_generation) return;
    memcpy(row, life, life_size);
    row->key.island = home_of(u, life->id);
    end->last_generation = life->key.generation;
    end->last_island = life->key.island;
}

static void take_lives(update *u, const sk_buffer *lives) {
    for (size_t at = 0; at < lives->size; at += u->size - sizeof(sk_ancestor_end))
        take(u, (const sk_individual_row *)(lives->data + at));
}

static void take_births(update *u, const sk_buffer *births) {
    const int measures = SK_STANDARD_MEASURES + cJSON_GetArraySize(u->pedigree->measures);
    sk_individual_row *life = sk_alloc(1, u->size);
    for (int m = 0; m < measures; m++) life->measures[m] = NAN;
    life->fitness = NAN;
    life->species = life->nodes = life->links = SK_NONE;
    for (size_t at = 0; at < births->size; at += sizeof(sk_birth_row)) {
        const sk_birth_row *birth = (const sk_birth_row *)(births->data + at);
        life->key = (sk_row_key){SK_NONE, home_of(u, birth->id), birth->key.kind};
        life->born = birth->key.generation;
        life->id = birth->id;
        life->parent_a = birth->parent_a;
        life->parent_b = birth->parent_b;
        life->origin = birth->origin;
        life->birth = birth->birth;
        take(u, life);
    }
    free(life);
}

/* The place of an id's row. It is SK_NONE if there is none, and also if another rank holds it: the id is then
 * put in that rank's mail. */
static int find_or_mail(const update *u, int64_t id) {
    if (id < 0) return SK_NONE;
    sk_buffer *mail = mail_for(u, id);
    if (mail) SK_PUT(mail, id);
    return mail ? SK_NONE : *entry_of(u, id) - 1;
}

static void hold(update *u, int64_t id) {
    const int place = find_or_mail(u, id);
    if (place != SK_NONE) u->holds[place]++;
}

/* Takes one hold off an individual, and forgets its line as far as nothing else holds that. */
static void let_go(update *u, int64_t id) {
    for (int place; (place = find_or_mail(u, id)) != SK_NONE && !--u->holds[place];) {
        u->holds[place] = FORGOTTEN;
        id = row_at(u, place)->parent_a;
    }
}

static void for_each_id(update *u, const sk_buffer *ids, void (*act)(update *, int64_t)) {
    for (size_t i = 0; i < ids->size / sizeof(int64_t); i++) act(u, ((const int64_t *)ids->data)[i]);
}

/* Collective: acts on mailed ids until no rank has any mail. */
static void deliver_ids(update *u, void (*act)(update *, int64_t)) {
    while (sk_ranks_exchange(u->ranks, u->mail, &u->posted)) for_each_id(u, &u->posted, act);
}

static void count_holds(update *u, const sk_island *islands, int count) {
    u->holds = SK_NEW(int, u->count);
    for (int place = 0; place < u->count; place++) {
        const sk_ancestor_end *end = end_of(row_at(u, place), u->size);
        u->holds[place] += end->pinned || end->last_generation == SK_NONE ||
                           end->last_generation == u->metadata->end_generation - 1;
        hold(u, row_at(u, place)->parent_a);
    }
    sk_buffer parents = {0};
    for (int i = 0; i < count; i++) sk_island_list_parents(&islands[i], &parents);
    for_each_id(u, &parents, hold);
    sk_buffer_free(&parents);
    deliver_ids(u, hold);
}

/* Lines are peeled from their dead ends, and not marked from the living. Ranks then exchange mail only as
 * often as a line that has just died out crossed between them, however long the living lines are. */
static void forget_dead_ends(update *u) {
    for (int place = 0; place < u->count; place++) {
        if (u->holds[place]) continue;
        u->holds[place] = FORGOTTEN;
        let_go(u, row_at(u, place)->parent_a);
    }
    deliver_ids(u, let_go);
}

static int by_island_and_id(const void *left, const void *right) {
    const sk_individual_row *a = left, *b = right;
    return a->key.island != b->key.island ? SK_ORDER(a->key.island, b->key.island) : SK_ORDER(a->id, b->id);
}

static void close_gaps(update *u) {
    int kept = 0;
    for (int place = 0; place < u->count; place++) {
        if (u->holds[place] == FORGOTTEN) continue;
        row_at(u, place)->key.generation = u->metadata->end_generation - 1;
        memmove(row_at(u, kept++), row_at(u, place), u->size);
    }
    u->pedigree->rows.size = (size_t)kept * u->size;
    if (kept) qsort(u->pedigree->rows.data, (size_t)kept, u->size, by_island_and_id);
}

static void take_and_prune(sk_pedigree *pedigree, const sk_ranks *ranks, const sk_metadata *metadata,
                           sk_buffer *births, sk_buffer *lives, const sk_island *islands, int count) {
    update u = {.pedigree = pedigree,
                .ranks = ranks,
                .metadata = metadata,
                .size = row_size_of(pedigree),
                .count = (int)(pedigree->rows.size / row_size_of(pedigree)),
                .mail = SK_NEW(sk_buffer, ranks->size)};
    index_rows(&u, (size_t)u.count + SK_MAX(lives->size / (u.size - sizeof(sk_ancestor_end)),
                                            births->size / sizeof(sk_birth_row)));
    take_lives(&u, lives);
    sk_buffer_free(lives);
    take_births(&u, births);
    sk_buffer_free(births);
    if (sk_ranks_exchange(ranks, u.mail, &u.posted)) take_lives(&u, &u.posted);
    count_holds(&u, islands, count);
    forget_dead_ends(&u);
    free(u.places);
    close_gaps(&u);
    pedigree->end = metadata->end_generation;
    for (int rank = 0; rank < ranks->size; rank++) sk_buffer_free(&u.mail[rank]);
    sk_buffer_free(&u.posted);
    free(u.mail);
    free(u.holds);
}

void sk_pedigree_update(sk_pedigree *pedigree, const sk_ranks *ranks, const sk_metadata *metadata,
                        sk_rows *rows, const sk_island *islands, int count) {
    if (!sk_config_keeps_ancestors(metadata->config)) return;
    fit_measures(pedigree, metadata->config);
    if (pedigree->end < metadata->end_generation)
        take_and_prune(pedigree, ranks, metadata, &rows->tables[SK_BIRTHS], &rows->tables[SK_POPULATION],
                       islands, count);
}

/* A kind that is bred afresh needs none of this: each of its members has a row in every generation. */
void sk_pedigree_add_living(sk_pedigree *pedigree, const sk_ranks *ranks, const sk_metadata *metadata,
                            const sk_island *islands, int count) {
    sk_buffer births = {0};
    for (const sk_island *island = islands; island < islands + count; island++)
        for (int k = 0; k < island->plan.kind_count; k++)
            for (int i = 0; sk_kind_persists(&island->scenario->kinds[k]) && i < island->populations[k].count;
                 i++) {
                const sk_individual *one = &island->populations[k].members[i];
                const sk_birth_row row = sk_collect_birth(island, k, one);
                if (one->born < island->generation) SK_PUT(&births, row);
            }
    fit_measures(pedigree, metadata->config);
    take_and_prune(pedigree, ranks, metadata, &births, &(sk_buffer){0}, islands, count);
}

void sk_pedigree_read(sk_pedigree *pedigree, sk_reader *reader, const sk_island *islands, int count) {
    sk_schema schema;
    const sk_table *table = &sk_schema_of_record(&schema, reader->attributes)[SK_ANCESTORS];
    const int64_t first = sk_reader_seek(reader, table, islands->generation - 1, islands->index),
                  end = sk_reader_seek(reader, table, islands->generation - 1, islands->index + count);
    *pedigree = (sk_pedigree){.measures = list_of(sk_measures_of_record(reader->attributes)),
                              .end = islands->generation};
    sk_reader_get(reader, table, first, end - first, &pedigree->rows);
    fit_measures(pedigree, islands->config);
}

void sk_pedigree_copy(sk_pedigree *pedigree, const sk_metadata *metadata, sk_cursor rows) {
    *pedigree = (sk_pedigree){.measures = measures_of(metadata->config), .end = metadata->end_generation};
    sk_buffer_put(&pedigree->rows, rows.data, rows.left);
}

void sk_pedigree_free(sk_pedigree *pedigree) {
    sk_buffer_free(&pedigree->rows);
    cJSON_Delete(pedigree->measures);
    *pedigree = (sk_pedigree){0};
}
