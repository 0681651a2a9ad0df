#include "library/state.h"

#include "core/clones.h"
#include "core/memory.h"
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

enum { ID, ALIVE, X, Y, VX, VY, HEADING, ENERGY, AGE, MEALS, DISTANCE, FITNESS, FIRST_FIELD };

static bool is_shown(const sk_plan *plan, int r) {
    return r != plan->heading_row && plan->fields[r].type != SK_COORDINATE_FIELD && plan->field_kinds[r];
}

/* Appends a column for each of the kind's traits, and one for its markers if it has any. */
static void add_inherited_columns(sk_state_table *table, const sk_neat *neat, size_t count) {
    sk_trait_columns_add(&table->traits, &neat->form, count, &table->columns);
    if (!neat->markers) return;
    table->markers = SK_NEW(int64_t, count);
    SK_PUT(&table->columns, ((skerry_column){"markers", "bits", "Its member's alleles, the first lowest",
                                             SKERRY_INT64, table->markers}));
}

skerry_table sk_state_table_make(sk_state_table *table, const sk_island *island, int k, int worlds) {
    const sk_plan *plan = &island->plan;
    const size_t count = (size_t)worlds * (size_t)plan->kinds[k].count;
    sk_buffer rows = {.data = (char *)SK_NEW(row, count), .size = count * sizeof(row)};
    skerry_table result = sk_table_publish(&usual, &rows, &table->columns, &table->values);
    free(rows.data);
    table->kind = k;
    table->anatomies = SK_NEW(sk_anatomy, plan->kinds[k].thinks ? count : 0);
    uint32_t *values = sk_buffer_grow(&table->fields, count * (size_t)plan->rows * sizeof *values);
    for (int r = plan->first_part_row; r < plan->first_tally_row; r++) {
        if (!is_shown(plan, r)) continue;
        const sk_field *field = &plan->fields[r];
        const skerry_column column = {field->name, "", "A part's field",
                                      field->type == SK_FLOAT_FIELD ? SKERRY_FLOAT32 : SKERRY_INT32, values};
        values += count;
        SK_PUT(&table->columns, column);
    }
    if (plan->kinds[k].thinks) add_inherited_columns(table, &island->scenario->kinds[k].neat, count);
    result.column_count = (int)(table->columns.size / sizeof(skerry_column));
    result.columns = (const skerry_column *)table->columns.data;
    return result;
}

/* A column, from row `first` on. */
static void *values_of(const sk_state_table *table, int c, size_t first) {
    const skerry_column *column = (const skerry_column *)table->columns.data + c;
    return (char *)column->values + first * sk_type_size((sk_type)column->type);
}

static void copy_rows(const sk_state_table *table, size_t first, int count, const sk_world *world) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind_plan *kind = &plan->kinds[table->kind];
    const size_t bytes = (size_t)count * sizeof(uint32_t);
    static const int rows[][2] = {{VX, SK_VX_ROW},
                                  {VY, SK_VY_ROW},
                                  {AGE, SK_AGE_ROW},
                                  {MEALS, SK_MEALS_ROW},
                                  {DISTANCE, SK_DISTANCE_ROW}};
    for (int n = 0; n < SK_COUNT(rows); n++)
        memcpy(values_of(table, rows[n][0], first), sk_state_ints(world->state, rows[n][1]) + kind->first,
               bytes);
    for (int r = plan->first_part_row, c = FIRST_FIELD; r < plan->first_tally_row; r++)
        if (is_shown(plan, r))
            memcpy(values_of(table, c++, first), sk_state_ints(world->state, r) + kind->first, bytes);
}

SK_RULE float heading_of(sk_vector way) {
    return sk_sample_heading(&(sk_tick_sample){.vx = way.x, .vy = way.y});
}

/* A loop for each column, so that each is vectorised. */
SK_ALSO_WITH_FMA static void fill_samples(const sk_state_table *table, size_t first, int count,
                                          const sk_world *world) {
    const sk_plan *plan = world->setup.plan;
    const sk_kind_plan *kind = &plan->kinds[table->kind];
    const sk_space space = plan->space;
    const sk_state state = world->state;
    int8_t *restrict alive = values_of(table, ALIVE, first);
    double *restrict x = values_of(table, X, first), *restrict y = values_of(table, Y, first);
    float *restrict heading = values_of(table, HEADING, first), *restrict energy =
                                                                    values_of(table, ENERGY, first);
    const int slot = kind->first;
    for (int i = 0; i < count; i++) alive[i] = (int8_t)(state.status[slot + i] == SK_ALIVE);
    for (int i = 0; i < count; i++) x[i] = sk_space_pixels(&space, state.x[slot + i], space.width);
    for (int i = 0; i < count; i++) y[i] = sk_space_pixels(&space, state.y[slot + i], space.height);
    for (int i = 0; i < count; i++) energy[i] = sk_energy_of(plan, kind, state, slot + i);
    if (!kind->faces) {
        for (int i = 0; i < count; i++)
            heading[i] = heading_of((sk_vector){state.vx[slot + i], state.vy[slot + i]});
        return;
    }
    const float *turns = sk_state_floats(state, plan->heading_row) + slot;
    for (int i = 0; i < count; i++) heading[i] = heading_of(sk_direction(turns[i]));
}

static void note_member(sk_state_table *table, size_t at, const sk_form *form, const sk_individual *member) {
    table->anatomies[at] = sk_anatomy_of(member->genome);
    sk_trait_columns_set(&table->traits, at, form, member->genome);
    if (table->markers) table->markers[at] = (int64_t)member->markers;
}

/* Only births give a slot another member within an episode. */
static void note_members(sk_state_table *table, size_t first, int count, const sk_island *island, int number,
                         int tick) {
    const sk_kind_plan *kind = &island->plan.kinds[table->kind];
    int64_t *ids = values_of(table, ID, first);
    for (int i = 0; (!tick || (island->rounds && kind->thinks)) && i < count; i++) {
        const sk_individual *member = sk_island_member(island, number, table->kind, i);
        if (member && (!tick || member->id != ids[i]))
            note_member(table, first + i, &island->scenario->kinds[table->kind].neat.form, member);
        ids[i] = member ? member->id : SK_NONE;
    }
}

/* The slots whose rows may have changed since tick 0. Corpses that were carried over lie in the last slots.
 */
static int slots_in_use(const sk_island *island, int number, int k) {
    const sk_kind *kind = &island->scenario->kinds[k];
    return sk_kind_persists(kind) && !kind->body.corpse_ticks
               ? sk_lives_held(sk_island_lives(island, number, k))
               : island->plan.kinds[k].count;
}

void sk_state_table_fill(sk_state_table *table, int place, const sk_island *island, int number,
                         const sk_world *world) {
    const int k = table->kind, slots = island->plan.kinds[k].count,
              count = world->status.tick ? slots_in_use(island, number, k) : slots;
    const size_t first = (size_t)place * (size_t)slots;
    if (!count) return;
    copy_rows(table, first, count, world);
    fill_samples(table, first, count, world);
    note_members(table, first, count, island, number, world->status.tick);
    if (!island->plan.kinds[k].thinks) return;
    const int64_t *ids = values_of(table, ID, first);
    double *fitness = values_of(table, FITNESS, first);
    sk_fitness_in_slots(island->scenario, world, k, 0, count, table->anatomies + first, fitness);
    for (int i = 0; i < count; i++) fitness[i] = ids[i] == SK_NONE ? 0 : fitness[i];
}

void sk_state_table_free(sk_state_table *table) {
    sk_trait_columns_free(&table->traits);
    free(table->markers);
    free(table->anatomies);
    sk_buffer_free(&table->columns);
    sk_buffer_free(&table->values);
    sk_buffer_free(&table->fields);
}
