#include "island/traveller.h"

#include "core/hash.h"
#include "island/saved_world.h"

#include <stdlib.h>

/* A field of the body goes by a hash of its name, since islands may differ in their fields. */
typedef struct {
    uint32_t name, word;
} packed_field;

static uint32_t name_of(const sk_field *field) {
    return (uint32_t)sk_hash_bytes(0, field->name, strlen(field->name));
}

/* Fields that are 0 are left out, which leaves at least the body's parameters. */
static int pack_fields(const sk_leaver *leaver, sk_buffer *bytes) {
    int count = 0;
    for (int row = SK_VX_ROW; leaver->plan && row < leaver->plan->rows; row++) {
        const uint32_t word = (uint32_t)sk_state_ints(leaver->state, row)[leaver->slot];
        if (word) SK_PUT(bytes, ((packed_field){name_of(&leaver->plan->fields[row]), word}));
        count += word != 0;
    }
    return count;
}

void sk_traveller_pack(sk_buffer *travellers, sk_traveller head, const sk_leaver *leaver) {
    const size_t start = travellers->size;
    const bool has_learnt = leaver->learnt != NULL;
    SK_PUT(travellers, head);
    head.field_count = pack_fields(leaver, travellers);
    sk_individual_pack(leaver->member, travellers);
    SK_PUT(travellers, has_learnt);
    if (has_learnt) sk_genome_pack(leaver->learnt, travellers);
    while (travellers->size % sizeof(int64_t)) sk_buffer_put(travellers, "", 1);
    head.size = (int)(travellers->size - start);
    head.id = leaver->member->id;
    if (leaver->plan) {
        head.age = leaver->state.age[leaver->slot];
        head.energy =
            sk_energy_of(leaver->plan, &leaver->plan->kinds[head.kind], leaver->state, leaver->slot);
    }
    memcpy(travellers->data + start, &head, sizeof head);
}

static sk_birth unpack(const sk_traveller *traveller, const sk_scenario *scenario, bool *failed) {
    const sk_form *form = &scenario->kinds[traveller->kind].neat.form;
    sk_cursor bytes = {.data = (const char *)(traveller + 1),
                       .left = (size_t)traveller->size - sizeof *traveller};
    sk_birth birth = {.start = {.x = traveller->x, .y = traveller->y}, .beside = SK_NONE};
    if (traveller->field_count)
        birth.body = sk_cursor_take(&bytes, (size_t)traveller->field_count * sizeof(packed_field));
    birth.child = sk_individual_unpack(&bytes, form);
    char has_learnt;
    SK_GET(&bytes, has_learnt);
    if (has_learnt) birth.learnt = sk_genome_unpack(&bytes, form);
    *failed = bytes.failed;
    return birth;
}

bool sk_travellers_are_sound(const sk_buffer *travellers, const sk_scenario *scenario) {
    bool failed = false;
    for (size_t at = 0; at < travellers->size && !failed;) {
        const sk_traveller *one = (const sk_traveller *)(travellers->data + at);
        if (travellers->size - at < sizeof *one || one->size < (int)sizeof *one ||
            one->size % sizeof(int64_t) || (size_t)one->size > travellers->size - at || one->kind < 0 ||
            one->kind >= scenario->kind_count || !sk_kind_persists(&scenario->kinds[one->kind]) ||
            one->field_count < 0)
            return false;
        const sk_birth birth = unpack(one, scenario, &failed);
        free(birth.child.genome);
        free(birth.learnt);
        at += (size_t)one->size;
    }
    return !failed;
}

/* Species are each island's own. */
sk_birth sk_traveller_arrive(const sk_traveller *traveller, const sk_scenario *scenario, int generation) {
    bool failed;
    sk_birth birth = unpack(traveller, scenario, &failed);
    birth.child.species = SK_NONE;
    if (!traveller->field_count) birth.child.born = generation;
    return birth;
}

static void place_body(const sk_birth *birth, const sk_plan *plan, sk_state state, int slot) {
    const packed_field *fields = (const packed_field *)birth->body.data;
    for (int row = SK_VX_ROW; row < plan->rows; row++) {
        const uint32_t name = name_of(&plan->fields[row]);
        uint32_t word = 0;
        for (size_t i = 0; i < birth->body.left / sizeof *fields; i++)
            if (fields[i].name == name && sk_field_holds(plan, &plan->fields[row], fields[i].word))
                word = fields[i].word;
        sk_state_ints(state, row)[slot] = (int)word;
    }
    state.status[slot] = SK_ALIVE;
}

void sk_birth_place(const sk_birth *birth, const sk_plan *plan, sk_state state, int slot) {
    sk_newborn_place(birth->start, plan, state, slot);
    if (birth->body.left) place_body(birth, plan, state, slot);
}
