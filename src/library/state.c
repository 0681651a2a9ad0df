#include "library/state.h"

#include "island/fitness.h"
#include "library/simulation.h"

typedef struct {
    int64_t id;
    double x, y, fitness;
    float vx, vy, heading, energy, distance;
    int32_t age, meals;
    int8_t alive;
} row;

#define COLUMN(member, units, description) SK_COLUMN(row, member, units, description)
static const sk_column usual_columns[] = {
    COLUMN(id, "id", "The member that has the slot, or -1"),
    COLUMN(alive, "flag", "1 or 0"),
    COLUMN(x, "pixels", "From the left"),
    COLUMN(y, "pixels", "From the top"),
    COLUMN(vx, "top speeds", "The last move that it chose"),
    COLUMN(vy, "top speeds", "The last move that it chose"),
    COLUMN(heading, "radians", "As in /ticks"),
    COLUMN(energy, "energy", "The dead keep what they had"),
    COLUMN(age, "ticks", "Moves made"),
    COLUMN(meals, "meals", "So far"),
    COLUMN(distance, "pixels", "Travelled"),
    COLUMN(fitness, "fitness", "The config's, were the episode to end now"),
};
static const sk_table usual = SK_TABLE("state", "", row, usual_columns);

static row row_of(const sk_island *island, int number, int k, int own, const sk_world *world) {
    const sk_plan *plan = &island->plan;
    const int slot = plan->kinds[k].first + own;
    const sk_tick_sample seen = sk_sample_of(plan, &plan->kinds[k], world->state, slot);
    const sk_individual *member = sk_island_member(island, number, k, own);
    return (row){
        .id = member ? member->id : SK_NONE,
        .alive = (int8_t)(seen.status == SK_ALIVE),
        .x = sk_space_pixels(&plan->space, seen.x, plan->space.width),
        .y = sk_space_pixels(&plan->space, seen.y, plan->space.height),
        .vx = world->state.vx[slot],
        .vy = world->state.vy[slot],
        .heading = sk_sample_heading(&seen),
        .energy = seen.energy,
        .age = world->state.age[slot],
        .meals = seen.meals,
        .distance = world->state.distance[slot],
        .fitness =
            member ? sk_fitness_in_world(island->scenario, world, k, own, sk_anatomy_of(member->genome)) : 0};
}

skerry_table sk_state_table_fill(sk_state_table *table, const sk_island *island, int number, int k,
                                 const sk_world *world) {
    const sk_plan *plan = &island->plan;
    const sk_kind_plan *kind = &plan->kinds[k];
    const size_t field_bytes = (size_t)kind->count * sizeof(uint32_t);
    table->rows.size = 0;
    for (int slot = 0; slot < kind->count; slot++) {
        const row one = row_of(island, number, k, slot, world);
        SK_PUT(&table->rows, one);
    }
    skerry_table result = sk_table_publish(&usual, &table->rows, &table->columns, &table->values);
    table->fields.size = 0;
    char *values = sk_buffer_grow(&table->fields, field_bytes * (size_t)plan->rows);
    for (int r = plan->first_part_row; r < plan->first_tally_row; r++) {
        const sk_field *field = &plan->fields[r];
        if (r == plan->heading_row || field->type == SK_COORDINATE_FIELD) continue;
        const skerry_column column = {field->name, "", "A part's field",
                                      field->type == SK_FLOAT_FIELD ? SKERRY_FLOAT32 : SKERRY_INT32, values};
        if (field_bytes) memcpy(values, sk_state_ints(world->state, r) + kind->first, field_bytes);
        values += field_bytes;
        SK_PUT(&table->columns, column);
        result.column_count++;
    }
    result.columns = (const skerry_column *)table->columns.data;
    return result;
}

void sk_state_table_free(sk_state_table *table) {
    sk_buffer_free(&table->rows);
    sk_buffer_free(&table->columns);
    sk_buffer_free(&table->values);
    sk_buffer_free(&table->fields);
}
