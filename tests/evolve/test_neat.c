#include "brain/links.h"
#include "core/memory.h"
#include "evolve/vary.h"
#include "optimiser/breeder.h"
#include "support/networks.h"
#include "support/support.h"

static sk_neat neat_from(const char *settings) {
    sk_config *config = config_from("{%s}", settings);
    const sk_neat neat = config->scenarios[0]->kinds[0].neat;
    sk_config_free(config);
    return neat;
}

/* Both split input 0's link in generation 2. Then a splits input 1's in 3, and b the bias's in 8. */
static void make_pair(sk_genome **a, sk_genome **b) {
    *a = sk_genome_split(sk_genome_split(sk_genome_full(2, 1), 0, 2), 1, 3);
    *b = sk_genome_split(sk_genome_split(sk_genome_full(2, 1), 0, 2), 2, 8);
    for (int i = 0; i < 3; i++) (*b)->genes[i].weight = (float)(i + 1);
}

START_TEST(distance_is_as_worked_by_hand) {
    const sk_neat neat = neat_from("'c1_excess': 10, 'c2_disjoint': 3, 'c3_weight': 0.5");
    sk_genome *a, *b;
    make_pair(&a, &b); /* 7 links each: 5 match and differ by 6 in all, 2 are excess, 2 disjoint */
    ck_assert_double_eq_tol(sk_vary_distance(a, b, &neat), (10. * 2 + 3 * 2) / 7 + 0.5 * 6 / 5, 1e-12);
    ck_assert_double_eq(sk_vary_distance(a, b, &neat), sk_vary_distance(b, a, &neat));
    ck_assert_double_eq(sk_vary_distance(a, a, &neat), 0);
    free(a);
    free(b);
}

START_TEST(a_child_has_the_fitter_structure_and_half_of_each_parents_weights) {
    const sk_neat neat = neat_from("");
    sk_genome *a, *b;
    make_pair(&a, &b);
    int from_b = 0, disabled = 0;
    for (int i = 0; i < 4000; i++) {
        sk_rng rng = sk_rng_make(1, 0, i);
        sk_genome *child = sk_vary_cross(a, b, &neat, &rng);
        for (int l = 0; l < a->link_count; l++)
            ck_assert_uint_eq(sk_gene_key(&child->genes[l]), sk_gene_key(&a->genes[l]));
        from_b += child->genes[1].weight == 2;
        disabled += !child->genes[2].enabled; /* only b has it disabled */
        free(child);
    }
    ck_assert_double_eq_tol(from_b, 2000, 120);
    ck_assert_double_eq_tol(disabled, 3000, 110);
    free(a);
    free(b);
}

START_TEST(mutations_come_at_their_rates) {
    const sk_neat neat = neat_from("'add_node_rate': 0.2, 'toggle_rate': 0.1, 'add_connection_rate': 0");
    double split = 0, toggled = 0, moved = 0, squares = 0;
    for (int i = 0; i < 20000; i++) {
        sk_rng rng = sk_rng_make(2, 0, i);
        sk_genome *genome = sk_vary_mutate(sk_genome_full(3, 1), &neat, 1, &rng);
        split += genome->hidden;
        toggled += sk_genome_enabled_links(genome) != 4 + genome->hidden;
        moved += genome->genes[0].weight != 0;
        squares += genome->genes[0].weight * genome->genes[0].weight;
        free(genome);
    }
    ck_assert_double_eq_tol(split / 20000, 0.2, 0.01);
    ck_assert_double_eq_tol(toggled / 20000, 0.1, 0.01);
    ck_assert_double_eq_tol(moved / 20000, 0.3, 0.012);
    ck_assert_double_eq_tol(squares / moved, 0.9 * 0.25 + 0.1 * 4 / 3, 0.03); /* N(0, 0.5) or U(-2, 2) */
}

START_TEST(children_go_by_largest_remainder) {
    int children[6]; /* quotas 4.7, 1.6, 1.58, 1.2, 0.61 and 0.31 */
    sk_apportion((const double[]){47000, 16000, 15800, 12000, 6100, 3100}, 6, 10, children);
    ck_assert_mem_eq(children, ((const int[]){5, 2, 1, 1, 1, 0}), sizeof children);
}

typedef struct {
    sk_population population;
    sk_breeding breeding;
    int64_t next_id;
} colony;

static void found(colony *c, int count, const sk_neat *neat) {
    *c = (colony){.breeding = {.seed = 1, .next_id = &c->next_id, .id_step = 1, .threads = 1}};
    sk_population_init(&c->population, 3, 2);
    sk_population_resize(&c->population, count, neat, &c->breeding);
}

static void turn(colony *c, const sk_neat *neat) {
    sk_population_rank(&c->population, neat, 1);
    c->breeding.generation++;
    const sk_kind kind = {.neat = *neat};
    const sk_breeder breeder = sk_breeder_of(&kind, &c->population, &(sk_kept){0}, c->breeding);
    sk_breeder_breed(&breeder);
}

/* 8 members of one species and 4 of another, with the given fitness. Returns the second's next size. */
static int second_species_after(double first, double second, int stagnant_turns) {
    sk_neat neat = neat_from("'initial_weight_range': 0, 'mutation_rate': 0, 'stagnation_limit': 3");
    colony c;
    found(&c, 12, &neat);
    for (int i = 0; i < 12; i++) {
        c.population.members[i].fitness = i < 8 ? first : second;
        if (i >= 8) c.population.members[i].genome->genes[0].weight = 1000;
    }
    for (int i = 0; i < stagnant_turns; i++) sk_population_rank(&c.population, &neat, 1);
    turn(&c, &neat);
    int size = 0;
    for (int i = 0; i < 12; i++) size += c.population.members[i].species == 1;
    sk_population_free(&c.population);
    return size;
}

START_TEST(species_share_fitness_and_stagnate) {
    ck_assert_int_eq(second_species_after(1, 3, 0), 9);    /* by mean fitness, not by size */
    ck_assert_int_eq(second_species_after(-5, -1, 0), 12); /* shifted, so the better is still preferred */
    ck_assert_int_eq(second_species_after(0, 0, 0), 4);
    ck_assert_int_eq(second_species_after(-2, -2, 0), 4);
    ck_assert_int_eq(second_species_after(3, 1, 2), 3);
    ck_assert_int_eq(second_species_after(3, 1, 3), 0); /* all are stagnant, and the champion's lives on */
}

static const char *const hard_cases[] = {
    "",
    "'compatibility_threshold': 0.01",
    "'weight_mutation_power': 12, 'mutation_rate': 1",
    "'elites': 50",
    "'stagnation_limit': 1, 'compatibility_threshold': 0.2",
    "'target_species': 5, 'interspecies_rate': 0.5, 'survival_fraction': 0.1",
    ("'add_node_rate': 1, 'add_connection_rate': 1, 'toggle_rate': 1, 'max_hidden_nodes': 6, "
     "'weight_mutation_power': 1e9")};

static void check_members(const sk_population *population, const sk_neat *neat) {
    for (int i = 0; i < population->count; i++) {
        const sk_genome *genome = population->members[i].genome;
        bool sound = is_as_its_links_make_it(genome, false) && genome->hidden <= neat->max_hidden_nodes;
        for (int j = 0; j < i; j++) sound &= population->members[i].id != population->members[j].id;
        if (!sound) ck_abort_msg("member %d is unsound", i);
    }
}

START_TEST(a_population_keeps_its_size_its_champion_and_sound_genomes) {
    const int count = (const int[]){1, 2, 37, 150}[_i % 4];
    const sk_neat neat = neat_from(hard_cases[_i / 4]);
    colony c;
    found(&c, count, &neat);
    sk_rng rng = sk_rng_make((uint64_t)_i, 0, 0);
    for (int generation = 0; generation < 25; generation++) {
        const sk_individual *best = c.population.members;
        for (sk_individual *one = c.population.members; one < c.population.members + count; one++) {
            one->fitness = generation % 3 ? sk_rng_normal(&rng) : (float)(generation % 2 - 1);
            if (one->fitness > best->fitness || (one->fitness == best->fitness && one->id < best->id))
                best = one;
        }
        const int64_t champion = best->id;
        const uint64_t genes = sk_genome_hash(best->genome);
        turn(&c, &neat);
        int kept = 0;
        for (int i = 0; i < count; i++)
            kept += c.population.members[i].id == champion &&
                    sk_genome_hash(c.population.members[i].genome) == genes;
        ck_assert(c.population.count == count && kept == 1 && c.population.species_count <= neat.max_species);
        check_members(&c.population, &neat);
    }
    sk_population_free(&c.population);
}

void tests(TCase *all) {
    tcase_add_test(all, distance_is_as_worked_by_hand);
    tcase_add_test(all, a_child_has_the_fitter_structure_and_half_of_each_parents_weights);
    tcase_add_test(all, mutations_come_at_their_rates);
    tcase_add_test(all, children_go_by_largest_remainder);
    tcase_add_test(all, species_share_fitness_and_stagnate);
    tcase_add_loop_test(all, a_population_keeps_its_size_its_champion_and_sound_genomes, 0,
                        4 * SK_COUNT(hard_cases));
}
