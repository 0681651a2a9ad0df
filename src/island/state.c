/* An island's whole state as bytes, for checkpoints and the archive. */
#include "core/hash.h"
#include "core/version.h"
#include "island/dispersal.h"
#include "island/learning.h"
#include "island/saved_world.h"

typedef struct {
    int format, index, generation, kinds;
    int64_t next_id;
} header;

/* What only some islands have follows the rest, each under its number and its size. These numbers are stored.
 */
typedef enum { BEST, OUTBOX, MARKERS, WINS, LEARNT, KEPT, WAITING, INTERVENTIONS, EXTRAS } extra;

static void pack_markers(const sk_island *island, sk_buffer *bytes) {
    const sk_population *first = island->populations, *end = first + SK_MOST_KINDS;
    uint64_t any = 0;
    for (const sk_population *p = first; p < end; p++)
        for (int i = 0; i < p->count; i++) any |= p->members[i].markers;
    for (const sk_population *p = first; any && p < end; p++)
        for (int i = 0; i < p->count; i++) SK_PUT(bytes, p->members[i].markers);
}

static void unpack_markers(sk_island *island, sk_cursor *bytes) {
    for (sk_population *p = island->populations; p < island->populations + SK_MOST_KINDS; p++)
        for (int i = 0; i < p->count; i++) SK_GET(bytes, p->members[i].markers);
}

static bool keeps_wins(const sk_island *island) {
    bool differ = false;
    for (const sk_hall *hall = island->halls; hall < island->halls + SK_MOST_KINDS; hall++)
        for (int i = 0; i < hall->count; i++) differ |= hall->wins[i] != SK_FIRST_WINS;
    return differ;
}

static bool keeps_any(const sk_island *island) {
    for (int k = 0; k < island->plan.kind_count; k++)
        if (!sk_kept_is_empty(&island->kept[k])) return true;
    return false;
}

static void pack_extra(const sk_island *island, extra which, sk_buffer *bytes) {
    if (which == BEST && sk_scenario_has_target(island->scenario)) SK_PUT(bytes, island->best);
    if (which == OUTBOX) sk_outbox_pack(&island->outbox, island->config, bytes);
    if (which == MARKERS) pack_markers(island, bytes);
    if (which == LEARNT) sk_learning_pack(island, bytes);
    if (which == WAITING) sk_buffer_put(bytes, island->incoming.data, sk_dispersal_waiting_bytes(island));
    if (which == INTERVENTIONS) sk_buffer_put(bytes, island->interventions.data, island->interventions.size);
    for (int k = 0; which == KEPT && k < island->plan.kind_count && keeps_any(island); k++)
        sk_kept_pack(&island->kept[k], bytes);
    for (int k = 0; which == WINS && k < island->plan.kind_count && keeps_wins(island); k++)
        sk_hall_pack_wins(&island->halls[k], bytes);
}

static void unpack_extra(sk_island *island, extra which, sk_cursor *bytes) {
    if (which == BEST) SK_GET(bytes, island->best);
    if (which == OUTBOX) sk_outbox_unpack(&island->outbox, island->config, bytes);
    if (which == MARKERS) unpack_markers(island, bytes);
    if (which == LEARNT) sk_learning_unpack(island, bytes);
    if (which == WAITING || which == INTERVENTIONS) {
        const sk_cursor all = sk_cursor_take(bytes, bytes->left);
        sk_buffer_put(which == WAITING ? &island->incoming : &island->interventions, all.data, all.left);
    }
    if (which == WAITING && !sk_travellers_are_sound(&island->incoming, island->scenario)) {
        sk_buffer_free(&island->incoming);
        bytes->failed = true;
    }
    for (int k = 0; which == KEPT && k < island->plan.kind_count; k++)
        sk_kept_unpack(&island->kept[k], &island->scenario->kinds[k], bytes);
    for (int k = 0; which == WINS && k < island->plan.kind_count; k++)
        sk_hall_unpack_wins(&island->halls[k], bytes);
}

static void pack_extras(const sk_island *island, sk_buffer *bytes) {
    for (int which = 0; which < EXTRAS; which++) {
        sk_buffer own = {0};
        pack_extra(island, (extra)which, &own);
        const uint64_t head[2] = {(uint64_t)which, own.size};
        if (own.size) SK_PUT(bytes, head);
        sk_buffer_put(bytes, own.data, own.size);
        sk_buffer_free(&own);
    }
}

static void unpack_extras(sk_island *island, sk_cursor *bytes) {
    while (bytes->left && !bytes->failed) {
        uint64_t head[2];
        SK_GET(bytes, head);
        sk_cursor own = sk_cursor_take(bytes, head[1]);
        if (head[0] < EXTRAS) unpack_extra(island, (extra)head[0], &own);
        bytes->failed |= own.failed || own.left || !head[1];
    }
}

void sk_island_pack(const sk_island *island, sk_buffer *bytes) {
    const size_t start = bytes->size;
    const header head = {SK_FORMAT_VERSION, island->index, island->generation, island->plan.kind_count,
                         island->next_id};
    SK_PUT(bytes, head);
    for (int k = 0; k < island->plan.kind_count; k++) {
        if (!island->plan.kinds[k].thinks) continue;
        sk_population_pack(&island->populations[k], bytes);
        sk_hall_pack(&island->halls[k], bytes);
    }
    sk_saved_world_pack(island, bytes);
    pack_extras(island, bytes);
    uint64_t checksum = sk_hash_bytes(0, bytes->data + start, bytes->size - start);
    SK_PUT(bytes, checksum);
}

static void unpack_kinds(sk_island *island, sk_cursor *bytes) {
    int filled = 0, bred_afresh = 0;
    for (int k = 0; k < island->plan.kind_count; k++) {
        const sk_form *form = &island->scenario->kinds[k].neat.form;
        if (!island->plan.kinds[k].thinks) continue;
        sk_population_unpack(&island->populations[k], form, bytes);
        sk_hall_unpack(&island->halls[k], bytes, form, island->scenario->hall_of_fame);
        if (sk_kind_persists(&island->scenario->kinds[k])) continue;
        filled += island->halls[k].count > 0;
        bred_afresh++;
    }
    bytes->failed |= filled && filled < bred_afresh; /* their halls all fill at once */
}

/* What the checksum covers. The cursor has failed if that does not match. */
static sk_cursor checked_body(sk_cursor bytes) {
    uint64_t checksum;
    sk_cursor body = sk_cursor_take(&bytes, bytes.left - sizeof checksum);
    SK_GET(&bytes, checksum);
    body.failed = bytes.failed || checksum != sk_hash_bytes(0, body.data, body.left);
    return body;
}

bool sk_island_is_intact(sk_cursor bytes, int index, int generation) {
    header head;
    sk_cursor body = checked_body(bytes);
    SK_GET(&body, head);
    return !body.failed && head.index == index && head.generation == generation;
}

bool sk_island_unpack(sk_island *island, const sk_config *config, sk_cursor bytes) {
    header head;
    *island = (sk_island){0};
    sk_cursor body = checked_body(bytes);
    SK_GET(&body, head);
    if (body.failed || head.format < 1 || head.format > SK_FORMAT_VERSION || head.index < 0 ||
        head.index >= config->islands || head.generation < 0 || head.generation > SK_MOST_GENERATIONS)
        return false;
    sk_island_lay_out(island, config, head.index, head.generation);
    island->next_id = head.next_id;
    body.failed |= head.kinds != island->plan.kind_count || (uint64_t)head.next_id > SK_EXACT_MASK;
    unpack_kinds(island, &body);
    if (!body.failed) sk_saved_world_unpack(island, head.format, &body);
    unpack_extras(island, &body);
    if (body.failed) return false;
    sk_island_populate(island, false);
    return true;
}
