#include "evolve/population.h"

#include "core/memory.h"
#include "evolve/child.h"
#include "evolve/markers.h"
#include "evolve/vary.h"

void sk_population_init(sk_population *population, int inputs, int outputs) {
    *population = (sk_population){.inputs = inputs, .outputs = outputs, .threshold_scale = 1};
}

static void make_room(sk_population *population, int count) {
    population->members = sk_resize(population->members, (size_t)count, sizeof(sk_individual));
    population->ranked = sk_resize(population->ranked, (size_t)count, sizeof(int));
    population->grouped = sk_resize(population->grouped, (size_t)count, sizeof(int));
}

void sk_population_set(sk_population *population, sk_individual *members, int count) {
    free(population->members);
    population->members = members;
    make_room(population, population->count = count);
}

void sk_population_add(sk_population *population, sk_individual member) {
    make_room(population, population->count + 1);
    population->members[population->count++] = member;
}

sk_individual sk_population_founder(const sk_population *population, const sk_neat *neat,
                                    const sk_breeding *breeding, int member) {
    sk_rng rng = sk_founder_rng(breeding, member);
    sk_individual founder = sk_child_begin(breeding);
    founder.parent_a = founder.parent_b = SK_NONE;
    founder.species = SK_NONE;
    founder.birth = SK_FOUNDER;
    founder.genome = sk_vary_found(population->inputs, population->outputs, neat, &rng);
    founder.markers = sk_markers_found(neat, &rng);
    return founder;
}

void sk_founder_take(sk_individual *founder, const sk_genome *saved) {
    sk_genome *genome = sk_genome_copy(saved);
    if (!genome->heritage.trait_count) {
        genome->heritage = founder->genome->heritage;
        genome->heritage.depth = saved->heritage.depth;
    }
    free(founder->genome);
    founder->genome = genome;
}

static sk_individual clone_of(const sk_individual *parent, const sk_breeding *breeding) {
    sk_individual clone = sk_child_begin(breeding);
    clone.parent_a = parent->id;
    clone.parent_b = SK_NONE;
    clone.birth = SK_CLONE;
    clone.markers = parent->markers;
    clone.genome = sk_genome_copy(parent->genome);
    return clone;
}

void sk_population_resize(sk_population *population, int count, const sk_neat *neat,
                          const sk_breeding *breeding) {
    const int before = population->count;
    population->elites = SK_MIN(population->elites, count);
    for (int member = count; member < before; member++) free(population->members[member].genome);
    make_room(population, population->count = count);
    for (int member = before; member < count; member++)
        population->members[member] = before ? clone_of(&population->members[member % before], breeding)
                                             : sk_population_founder(population, neat, breeding, member);
}

void sk_population_free(sk_population *population) {
    for (int i = 0; i < population->count; i++) free(population->members[i].genome);
    for (int i = 0; i < population->species_count; i++) free(population->species[i].representative);
    free(population->members);
    free(population->species);
    free(population->ranked);
    free(population->grouped);
    *population = (sk_population){0};
}

/* Everything before the pointer is packed as it lies. */
#define INDIVIDUAL_BYTES offsetof(sk_individual, genome)
#define SPECIES_BYTES offsetof(sk_species, representative)
_Static_assert(INDIVIDUAL_BYTES == 48 && SPECIES_BYTES == 16, "these sizes are part of the stored format");

static void pack_member(const sk_individual *individual, sk_buffer *bytes) {
    sk_buffer_put(bytes, individual, INDIVIDUAL_BYTES);
    sk_genome_pack(individual->genome, bytes);
}

static sk_individual unpack_member(sk_cursor *bytes, const sk_form *form) {
    sk_individual individual = {0};
    sk_cursor_get(bytes, &individual, INDIVIDUAL_BYTES);
    bytes->failed |= !isfinite(individual.fitness);
    individual.genome = sk_genome_unpack(bytes, form);
    return individual;
}

void sk_individual_pack(const sk_individual *individual, sk_buffer *bytes) {
    pack_member(individual, bytes);
    SK_PUT(bytes, individual->markers);
}

sk_individual sk_individual_unpack(sk_cursor *bytes, const sk_form *form) {
    sk_individual individual = unpack_member(bytes, form);
    SK_GET(bytes, individual.markers);
    return individual;
}

void sk_population_pack(const sk_population *population, sk_buffer *bytes) {
    SK_PUT(bytes, population->count);
    SK_PUT(bytes, population->species_count);
    SK_PUT(bytes, population->next_species);
    SK_PUT(bytes, population->threshold_scale);
    for (int i = 0; i < population->count; i++) pack_member(&population->members[i], bytes);
    for (int i = 0; i < population->species_count; i++) {
        sk_buffer_put(bytes, &population->species[i], SPECIES_BYTES);
        SK_PUT(bytes, population->species[i].age);
        sk_genome_pack(population->species[i].representative, bytes);
    }
}

void sk_population_unpack(sk_population *population, const sk_form *form, sk_cursor *bytes) {
    int count, species_count;
    SK_GET(bytes, count);
    SK_GET(bytes, species_count);
    SK_GET(bytes, population->next_species);
    SK_GET(bytes, population->threshold_scale);
    bytes->failed |= count < 0 || (size_t)count > bytes->left / INDIVIDUAL_BYTES || species_count < 0 ||
                     (size_t)species_count > bytes->left / SPECIES_BYTES || population->next_species < 0 ||
                     !(population->threshold_scale > 0);
    if (bytes->failed) return;
    make_room(population, count);
    population->species = SK_NEW(sk_species, species_count);
    while (population->count < count && !bytes->failed)
        population->members[population->count++] = unpack_member(bytes, form);
    while (population->species_count < species_count && !bytes->failed) {
        sk_species *species = &population->species[population->species_count++];
        sk_cursor_get(bytes, species, SPECIES_BYTES);
        SK_GET(bytes, species->age);
        bytes->failed |=
            species->age < 0 || species->stagnation < 0 || species->stagnation > SK_MOST_GENERATIONS;
        species->representative = sk_genome_unpack(bytes, form);
    }
}
