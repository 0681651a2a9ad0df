#include "island/saved_world.h"

#include "config/maps.h"
#include "core/memory.h"
#include "island/persist.h"
#include "world/ground.h"
#include "world/maps.h"

/* Each field follows: the length of its name, that name, and its row, in runs. Then comes each map that
 * changes: its header, its name unless it is a scent, and its levels. */
typedef struct {
    int fields, walls, still, slots[SK_MOST_KINDS];
} header;

typedef struct {
    int scent_of, cols, rows;
} map_header;

/* Format 1 stored only the rows, and always these. */
static const char *const format_1_fields[] = {
    "x",       "y",      "vx",      "vy",          "earned",    "distance",  "age",
    "meals",   "status", "due",     "heading",     "pace",      "health",    "remains",
    "species", "speed",  "step_x",  "step_y",      "sight2",    "per_sight", "drain",
    "radius",  "attack", "defence", "full_health", "nutrients", "max_energy"};

/* Until this format a row was only its words. */
enum { RUNS_FORMAT = 3 };

/* A row is stored in runs, so that empty slots and bodies that are all alike take no room. A run is a count
 * and that many words, or a negative count and one word to repeat. */
static void pack_row(const uint32_t *words, int count, sk_buffer *bytes) {
    enum { STRETCH = 32 };
    for (int first = 0, end; first < count; first = end) {
        for (end = first; end + STRETCH <= count && words[end] == words[first] &&
                          !memcmp(words + end, words + end + 1, (STRETCH - 1) * sizeof *words);)
            end += STRETCH;
        const bool repeats = end > first;
        while (!repeats && end < count &&
               (end + STRETCH > count ||
                memcmp(words + end, words + end + 1, (STRETCH - 1) * sizeof *words) != 0))
            end = SK_MIN(end + STRETCH, count);
        const int run = repeats ? first - end : end - first;
        SK_PUT(bytes, run);
        sk_buffer_put(bytes, words + first, (size_t)(repeats ? 1 : run) * sizeof *words);
    }
}

static header header_of(const sk_island *island) {
    header head = {island->plan.rows, island->plan.space.walls, island->still, {0}};
    for (int k = 0; k < island->plan.kind_count; k++) head.slots[k] = island->plan.kinds[k].count;
    return head;
}

static float *levels_of(const sk_island *island, const sk_map_plan *map) {
    return sk_map_plane(&island->plan, sk_maps_of(&island->plan, island->carried), map, 0);
}

static void pack_maps(const sk_island *island, sk_buffer *bytes) {
    for (int m = 0; m < island->plan.map_count; m++) {
        const sk_map_plan *map = &island->plan.maps[m];
        const map_header head = {island->scenario->maps[m].scent_of, map->cols, map->rows};
        if (!map->changes) continue;
        SK_PUT(bytes, head);
        if (head.scent_of == SK_NONE) sk_buffer_put_text(bytes, island->scenario->maps[m].name);
        sk_buffer_put(bytes, levels_of(island, map), (size_t)head.cols * (size_t)head.rows * sizeof(float));
    }
}

/* A map whose grid has changed starts anew. */
static void unpack_maps(const sk_island *island, sk_cursor *bytes) {
    sk_maps_begin(&island->plan, island->carried);
    while (bytes->left && !bytes->failed) {
        map_header head;
        SK_GET(bytes, head);
        bytes->failed |= head.scent_of < SK_NONE || head.scent_of >= island->plan.kind_count ||
                         head.cols < 1 || head.rows < 1;
        if (bytes->failed) return;
        const char *name = head.scent_of == SK_NONE ? sk_cursor_take_text(bytes)
                                                    : island->scenario->kinds[head.scent_of].name;
        const sk_cursor saved = sk_cursor_take(bytes, (size_t)head.cols * (size_t)head.rows * sizeof(float));
        const int m = bytes->failed ? SK_NONE : sk_map_named(island->scenario, name);
        const sk_map_plan *map = &island->plan.maps[SK_MAX(m, 0)];
        if (m == SK_NONE || !map->changes || head.cols != map->cols || head.rows != map->rows) continue;
        const float *levels = memcpy(levels_of(island, map), saved.data, saved.left);
        for (int cell = 0; cell < head.cols * head.rows; cell++)
            bytes->failed |= signbit(levels[cell]) || !(levels[cell] <= SK_LARGE);
    }
}

void sk_saved_world_pack(const sk_island *island, sk_buffer *bytes) {
    const sk_plan *plan = &island->plan;
    const header head = header_of(island);
    uint64_t size = 0;
    SK_PUT(bytes, size);
    if (!island->carried) return;
    const size_t start = bytes->size;
    SK_PUT(bytes, head);
    for (int row = 0; row < plan->rows; row++) {
        const uint8_t length = (uint8_t)strlen(plan->fields[row].name);
        SK_PUT(bytes, length);
        sk_buffer_put(bytes, plan->fields[row].name, length);
        for (const sk_kind_plan *kind = plan->kinds; kind < plan->kinds + plan->kind_count; kind++)
            pack_row((const uint32_t *)sk_state_ints(sk_persist_state(island), row) + kind->first,
                     kind->count, bytes);
    }
    pack_maps(island, bytes);
    size = bytes->size - start;
    memcpy(bytes->data + start - sizeof size, &size, sizeof size);
}

bool sk_field_holds(const sk_plan *plan, const sk_field *field, uint32_t word) {
    if (field->type == SK_COORDINATE_FIELD) return !(plan->space.walls && word >> 31);
    const double value = field->type == SK_FLOAT_FIELD ? (double)sk_from_bits(word) : (int32_t)word;
    return value >= field->least && value <= field->most;
}

/* Whether some words are numbers that the rules could have made. Most equal the one before. */
static bool are_sound(const sk_plan *plan, int row, const uint32_t *words, int count) {
    bool sound = true;
    for (int i = 0; i < count; i++)
        if (!i || words[i] != words[i - 1]) sound &= sk_field_holds(plan, &plan->fields[row], words[i]);
    return sound;
}

/* The rules rely on each living creature having a member, and each member a creature. */
static bool only_members_live(const sk_island *island) {
    const sk_plan *plan = &island->plan;
    bool sound = true;
    for (int k = 0; k < plan->kind_count; k++) /* the other kinds are about to be placed afresh */
        for (int i = 0; sk_kind_persists(&island->scenario->kinds[k]) && i < plan->kinds[k].count; i++) {
            const int status = sk_persist_kind_state(island, k).status[i];
            const bool is_member = i < island->populations[k].count;
            sound &= (status == SK_ALIVE || status >= SK_UNBORN) == is_member || status == SK_CULLED;
        }
    return sound;
}

static int next_row(const sk_plan *plan, int format, int number, sk_cursor *bytes) {
    char name[UINT8_MAX + 1] = "";
    uint8_t length;
    if (format == 1)
        return number < SK_COUNT(format_1_fields) ? sk_plan_row(plan, format_1_fields[number]) : SK_NONE;
    SK_GET(bytes, length);
    sk_cursor_get(bytes, name, length);
    return sk_plan_row(plan, name);
}

/* Reads a row of `count` words, of which `words` keeps the first `kept`. */
static void unpack_words(sk_cursor *bytes, int format, int count, uint32_t *words, int kept) {
    for (int first = 0, run = count; first < count; first += abs(run)) {
        if (format >= RUNS_FORMAT) SK_GET(bytes, run);
        bytes->failed |= !run || run > count - first || run < first - count;
        const sk_cursor stored = sk_cursor_take(bytes, (size_t)SK_MAX(run, 1) * sizeof *words);
        if (bytes->failed) return;
        if (first >= kept) continue;
        const int wanted = SK_MIN(abs(run), kept - first);
        memcpy(words + first, stored.data, (size_t)(run > 0 ? wanted : 1) * sizeof *words);
        for (int i = 1; run < 0 && i < wanted; i++) words[first + i] = words[first];
    }
}

/* Each kind keeps its first slots, as far as it still has them. Coordinates have a bit less between walls.
 * `row` is SK_NONE for a field that this world lacks. */
static void unpack_row(const sk_island *island, const header *saved, int format, int row, sk_cursor *bytes) {
    const sk_plan *plan = &island->plan;
    for (int k = 0; k < plan->kind_count; k++) {
        uint32_t *own = (uint32_t *)sk_state_ints(sk_persist_kind_state(island, k), SK_MAX(row, 0));
        const int kept = row == SK_NONE ? 0 : SK_MIN(saved->slots[k], plan->kinds[k].count);
        unpack_words(bytes, format, saved->slots[k], own, kept);
        if (kept && plan->fields[row].type == SK_COORDINATE_FIELD && !saved->walls != !plan->space.walls)
            for (int i = 0; i < kept; i++) own[i] = plan->space.walls ? own[i] >> 1 : own[i] << 1;
        bytes->failed |= !are_sound(plan, row, own, kept);
    }
}

/* In slots that the saved world lacked, things with no brain appear as the generation begins. Such slots of
 * creatures stay vacant. */
static void open_new_slots(sk_island *island, const header *saved) {
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_kind_plan *kind = &island->plan.kinds[k];
        for (int i = saved->slots[k]; i < kind->count; i++)
            sk_persist_kind_state(island, k).status[i] = kind->thinks ? SK_VACANT : SK_UNBORN;
        island->still &= saved->slots[k] == kind->count;
    }
}

void sk_saved_world_unpack(sk_island *island, int format, sk_cursor *bytes) {
    const sk_plan *plan = &island->plan;
    header head;
    sk_cursor own = sk_cursor_take_sized(bytes);
    SK_GET(&own, head);
    if (own.failed || !plan->persists) return;
    for (int k = 0; k < plan->kind_count; k++) bytes->failed |= head.slots[k] < 0;
    if (bytes->failed) return;
    island->carried = sk_alloc_aligned(sk_carried_bytes(plan), 1);
    island->still = head.still;
    for (int number = 0; number < head.fields && !own.failed; number++)
        unpack_row(island, &head, format, next_row(plan, format, number, &own), &own);
    open_new_slots(island, &head);
    unpack_maps(island, &own);
    bytes->failed |= own.failed || !only_members_live(island);
}
