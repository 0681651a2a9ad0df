#include "config/settings.h"

#include "config/descriptors.h"
#include "config/maps.h"
#include "config/optimiser.h"
#include "config/part.h"
#include "config/task.h"
#include "core/version.h"

#define WEIGHT 1024
#define SECTION(name, title, rows) const sk_section name = {title, rows, SK_COUNT(rows)}
#define KEY(field) SK_KEY(OWNER, field)
#define LIST(field) #field, offsetof(OWNER, field##_json), SK_NESTED, NULL, 0, 0
#define VALUES(field) #field, offsetof(OWNER, field##_json), SK_VALUES, NULL, 0, 0
#define KIND "kind", offsetof(OWNER, kind_name), SK_TEXT, NULL, 0, 60

/* clang-format off */
#define OWNER sk_config
static const sk_setting run[] = {
    {KEY(format), SK_INT, "3", 1, SK_FORMAT_VERSION, 0, "The format that the config is written for, whose defaults it takes", NULL},
    {KEY(seed), SK_SEED, "0", 0, 0, 0, "Decides every random draw; 0 draws a seed and records it", NULL},
    {KEY(islands), SK_INT, "0", 0, SK_MOST_ISLANDS, 0, "Islands in the run; 0 means one per rank", NULL},
    {KEY(max_generations), SK_INT, "0", 0, SK_MOST_GENERATIONS, SK_HARMLESS, "Generations in all; 0 runs until stopped", NULL},
    {KEY(output_dir), SK_TEXT, "output", 0, 4000, SK_HARMLESS, "Where run folders are made when `--output` is not given", NULL},
    {KEY(log_interval), SK_INT, "1", 1, SK_BIG, SK_HARMLESS, "Generations between rows of `/population`, `/species`, `/champions`, `/births` and `/alleles`", NULL},
    {KEY(log_lives), SK_CHOICE, "all", 0, 0, SK_HARMLESS, "Whose lives the record keeps: everyone's, or only those of [the living and their ancestors](record.md#keeping-only-ancestors). A resume cannot change it", SK_CHOICES("all", "ancestors")},
    {KEY(checkpoint_interval), SK_INT, "0", 0, SK_BIG, SK_HARMLESS, "Generations between checkpoints, besides the automatic ones; 0 adds none", NULL},
    {KEY(archive_interval), SK_INT, "50", 1, SK_BIG, SK_HARMLESS, "Generations between the saved states that replay starts from", NULL},
    {KEY(diversity_interval), SK_INT, "10", 0, SK_BIG, SK_HARMLESS, "Generations between rows of `/diversity`; 0 records none", NULL},
    {KEY(tick_log_enabled), SK_BOOL, "false", 0, 0, SK_HARMLESS, "Whether `/ticks` is recorded", NULL},
    {KEY(tick_log_interval), SK_INT, "10", 1, SK_BIG, SK_HARMLESS, "Ticks between rows of `/ticks`, from tick 0", NULL},
    {KEY(tick_log_food), SK_BOOL, "false", 0, 0, SK_HARMLESS, "Whether `/ticks` also has the kinds with no brain", NULL},
    {KEY(target_fps), SK_INT, "60", 1, SK_BIG, SK_HARMLESS, "MoonAI's frame rate; kept so that its files run", NULL},
    {LIST(schedule), 0, "A list of settings that change over the generations", NULL},
    {LIST(overrides), 0, "A list of settings for some islands only, each like `{\"islands\": \"0-3\", \"set\": {...}}`", NULL},
    {KEY(typed), SK_TEXT, NULL, 0, SK_JSON_MOST_BYTES, SK_HARMLESS, "In a [stored config](#a-stored-config), the text that it was resolved from", NULL},
};
#undef OWNER

#define OWNER sk_change
static const sk_setting change[] = {
    {KEY(setting), SK_TEXT, NULL, 0, 400, 0, "The key of the setting that changes, dotted as for `--set`", NULL},
    {KEY(remove), SK_TEXT, NULL, 0, 60, 0, "In place of `setting`: a kind that persists, which loses creatures at the start of each listed generation", NULL},
    {KEY(introduce), SK_TEXT, NULL, 0, 60, 0, "In place of `setting`: a kind that gains founders at the start of each listed generation", NULL},
    {VALUES(generations), SK_REQUIRED, "When the item acts, in ascending order. Before the first, the setting has the config's value", NULL},
    {VALUES(values), 0, "The setting's value in each of `generations`", NULL},
    {KEY(ramp), SK_BOOL, "false", 0, 0, 0, "Whether the setting moves linearly between values, and not in steps", NULL},
    {KEY(period), SK_INT, "0", 0, SK_BIG, 0, "Generations after which the item repeats; 0 means never", NULL},
    {VALUES(islands), 0, "The islands affected, like `\"0-3,8\"`; by default all", NULL},
    {KEY(fraction), SK_REAL, NULL, 0, 1, SK_OPTIONAL, "For `remove`: the share of each island's living creatures, drawn at random", NULL},
    {VALUES(ids), 0, "For `remove`, in place of `fraction`: the ids of the creatures. Any that have died are skipped", NULL},
    {KEY(genomes), SK_TEXT, NULL, 0, 4000, 0, "For `introduce`: a file of genomes, as for `founders`; by default the founders are random", NULL},
    {"count", offsetof(sk_change, amount), SK_INT, "0", 0, SK_MOST_PER_KIND, 0, "For `introduce`: founders on each island; 0 means one for each of `genomes`", NULL},
};
#undef OWNER

#define OWNER sk_scenario
static const sk_setting world[] = {
    {KEY(grid_width), SK_REAL, "800", SK_SMALL, SK_BIG, 0, "Width of the world, in pixels", NULL},
    {KEY(grid_height), SK_REAL, "600", SK_SMALL, SK_BIG, 0, "Height of the world, in pixels", NULL},
    {KEY(boundary_mode), SK_CHOICE, "wrap", 0, 0, 0, "A torus, or walls", SK_CHOICES("wrap", "clamp")},
    {KEY(generation_ticks), SK_INT, "500", 1, 1e7, 0, "Ticks in an episode", NULL},
    {KEY(birth_interval), SK_INT, NULL, 0, 1e7, 0, "Ticks between births, and between rows of `/counts`, within a generation of a world that persists; by default 1. With 0, births come only between generations", NULL},
    {KEY(time_step), SK_REAL, "1", 1e-3, 1e3, 0, "The time that a tick stands for. It scales the settings that are given per unit of time", NULL},
    {KEY(episodes), SK_INT, "1", 1, SK_MOST_WORLDS, 0, "Worlds that each generation's genomes are scored in; results are averaged", NULL},
    {KEY(hall_of_fame), SK_INT, "0", 0, 10000, 0, "Past champions kept per kind. In each episode after the first, one kind in turn plays the other kinds' past champions; 0 keeps none", NULL},
    {KEY(hall_interval), SK_INT, "10", 1, SK_BIG, 0, "Generations between entries to the hall of fame", NULL},
    {KEY(hall_shared), SK_BOOL, "false", 0, 0, 0, "Whether migrants also enter the hall of fame where they arrive", NULL},
    {KEY(hall_draw), SK_CHOICE, "even", 0, 0, 0, "With `even`, past champions play equally often, and the oldest leaves a full hall. With `winners`, those that still win play more, and the one that wins least leaves", SK_CHOICES("even", "winners")},
    {KEY(stop_on_extinction), SK_BOOL, "false", 0, 0, 0, "Whether an episode ends, for all kinds, when a kind with a brain dies out. Not in a world that persists", NULL},
    {LIST(kinds), 0, "A list of the world's kinds, or an object that adjusts the classic kinds by name", NULL},
    {LIST(migration), 0, "An object of migration settings for all kinds", NULL},
    {LIST(zones), 0, "A list of places that differ from the rest of the world", NULL},
    {LIST(barriers), 0, "A list of line segments that nothing crosses", NULL},
    {LIST(maps), 0, "A list of named grids of levels over the world", NULL},
    {LIST(measures), 0, "A list of numbers to take of each life, for every kind with a brain", NULL},
};
#undef OWNER

#define OWNER sk_zone
static const sk_setting zone[] = {
    {KEY(x), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The x of the zone's centre, in pixels", NULL},
    {KEY(y), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The y of the zone's centre, in pixels", NULL},
    {KEY(radius), SK_REAL, NULL, SK_SMALL, SK_BIG, 0, "Radius of a round zone, in pixels", NULL},
    {KEY(width), SK_REAL, NULL, SK_SMALL, SK_BIG, 0, "Width of a rectangular zone, in pixels", NULL},
    {KEY(height), SK_REAL, NULL, SK_SMALL, SK_BIG, 0, "Height of a rectangular zone, in pixels", NULL},
    {KEY(outside), SK_BOOL, "false", 0, 0, 0, "Whether the zone is everything outside its shape", NULL},
    {VALUES(grows), 0, "A list of kinds that appear and return only in the zones that name them here", NULL},
    {KEY(speed), SK_REAL, "1", 0, 1, 0, "Multiplies a move that starts in the zone", NULL},
    {KEY(sight), SK_REAL, "1", 0.01, 1, 0, "Multiplies the range of sight of a creature in the zone", NULL},
    {KEY(blocked), SK_BOOL, "false", 0, 0, 0, "Whether nothing appears in the zone, and a move that would end there is cancelled", NULL},
    {VALUES(kinds), 0, "The kinds that `speed`, `sight` and `blocked` apply to; by default all", NULL},
};
#undef OWNER

#define OWNER sk_barrier
static const sk_setting barrier[] = {
    {KEY(x1), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The x of one end, in pixels", NULL},
    {KEY(y1), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The y of one end, in pixels", NULL},
    {KEY(x2), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The x of the other end, in pixels", NULL},
    {KEY(y2), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The y of the other end, in pixels", NULL},
    {VALUES(kinds), 0, "The kinds that the barrier stops, and whose rangefinders see it; by default all", NULL},
};
#undef OWNER

#define OWNER sk_start
static const sk_setting start[] = {
    {KEY(x), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The x of the starting place, in pixels", NULL},
    {KEY(y), SK_REAL, NULL, 0, SK_BIG, SK_REQUIRED, "The y of the starting place, in pixels", NULL},
    {KEY(heading), SK_REAL, NULL, -360, 360, SK_OPTIONAL, "The starting heading, in degrees from +x toward +y; by default random", NULL},
};
#undef OWNER

#define OWNER sk_classic
static const sk_setting classic[] = {
    {KEY(predator_count), SK_INT, "50", 1, SK_MOST_PER_KIND, 0, "Predators on an island", NULL},
    {KEY(prey_count), SK_INT, "150", 1, SK_MOST_PER_KIND, 0, "Prey on an island", NULL},
    {KEY(food_count), SK_INT, "200", 0, SK_MOST_PER_KIND, 0, "Food items on an island", NULL},
    {KEY(predator_speed), SK_REAL, "3", 0, SK_BIG, SK_ABOVE_LEAST, "Predators' top speed, in pixels per tick", NULL},
    {KEY(prey_speed), SK_REAL, "3.5", 0, SK_BIG, SK_ABOVE_LEAST, "Prey's top speed, in pixels per tick", NULL},
    {KEY(attack_range), SK_REAL, "15", 0, SK_BIG, SK_ABOVE_LEAST, "Predators' reach, in pixels", NULL},
    {KEY(food_pickup_range), SK_REAL, "10", 0, SK_BIG, SK_ABOVE_LEAST, "Prey's reach, in pixels", NULL},
    {KEY(energy_gain_from_kill), SK_REAL, "50", 0, SK_BIG, 0, "Energy from one prey", NULL},
    {KEY(energy_gain_from_food), SK_REAL, "30", 0, SK_BIG, 0, "Energy from one food item", NULL},
    {KEY(food_respawn_rate), SK_REAL, "0.05", 0, 1, 0, "Chance per tick that eaten food returns", NULL},
};
#undef OWNER

#define OWNER sk_life
static const sk_setting life[] = {
    {KEY(vision_range), SK_REAL, "100", SK_SMALL, SK_BIG, SK_HERITABLE, "How far a creature sees, in pixels", NULL},
    {KEY(initial_energy), SK_REAL, "100", SK_SMALL, SK_BIG, 0, "Energy at the start of an episode", NULL},
    {KEY(energy_drain_per_tick), SK_REAL, "0.1", 0, SK_BIG, SK_RATE | SK_HERITABLE, "Energy lost each tick", NULL},
    {KEY(sensors), SK_CHOICE, "vector", 0, 0, 0, "How the sense `nearest` reports a thing: as closeness and angle (`polar`), a unit vector and closeness (`vector`), or x and y over the range of sight (`offset`)", SK_CHOICES("polar", "vector", "offset")},
    {KEY(density_cap), SK_INT, "10", 1, SK_BIG, 0, "Creatures in sight at which a density sensor reads 1", NULL},
    {KEY(activation_function), SK_CHOICE, "sigmoid", 0, 0, 0, "Activation of hidden and output nodes", SK_CHOICES("sigmoid", "tanh", "relu")},
    {KEY(sigmoid_slope), SK_REAL, "1", 0, WEIGHT, SK_ABOVE_LEAST, "The s in 1 / (1 + exp(-s x))", NULL},
    {KEY(fitness_survival_weight), SK_REAL, "100", 0, SK_BIG, 0, "Fitness for living through a whole episode", NULL},
    {KEY(fitness_kill_weight), SK_REAL, "5", 0, SK_BIG, 0, "Fitness per meal, whether a kill or food", NULL},
    {KEY(fitness_energy_weight), SK_REAL, "0.5", 0, SK_BIG, 0, "Fitness per `initial_energy` held at the end", NULL},
    {KEY(fitness_distance_weight), SK_REAL, "0.1", 0, SK_BIG, 0, "Fitness per diagonal of the world travelled", NULL},
    {KEY(complexity_penalty_weight), SK_REAL, "0.01", 0, SK_BIG, 0, "Fitness lost per node and enabled link", NULL},
    {KEY(target_fitness), SK_REAL, NULL, -1e100, 1e100, SK_HARMLESS | SK_OPTIONAL, "The run ends with the first generation in which a member, on any island, has at least this fitness", NULL},
};
#undef OWNER

#define OWNER sk_neat
static const sk_setting neat[] = {
    {KEY(evolve), SK_BOOL, "true", 0, 0, 0, "False is a control for evolution: the founders play every generation, and no migrant arrives. In a kind that persists, false only stops new variation: children are exact copies, and the founders' lines are still selected", NULL},
    {KEY(mutation_rate), SK_REAL, "0.3", 0, 1, SK_HERITABLE, "Chance that a child's weights mutate", NULL},
    {KEY(weight_mutation_chance), SK_REAL, "1", 0, 1, SK_HERITABLE, "Chance that each weight changes, in a child whose weights mutate", NULL},
    {KEY(weight_mutation), SK_CHOICE, "gaussian", 0, 0, 0, "A weight w becomes w + m N(0, 1) (`gaussian`), w + U(-m, m) (`uniform`) or w (1 + U(-m, m)) (`scale`), where m is the mutation power", SK_CHOICES("gaussian", "uniform", "scale")},
    {KEY(weight_mutation_power), SK_REAL, "0.5", 0, SK_BIG, SK_ABOVE_LEAST | SK_HERITABLE, "The mutation power: the size m of a change to a weight", NULL},
    {KEY(mutation_floor), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "The value that the mutation power falls toward as a lineage lengthens", NULL},
    {KEY(mutation_halflife), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "Births along a lineage that halve the mutation power's excess over `mutation_floor`; 0 keeps the power fixed", NULL},
    {KEY(trait_mutation_rate), SK_REAL, "0.1", 0, 1, SK_HERITABLE, "Chance that each of a child's traits takes a step", NULL},
    {KEY(markers), SK_INT, "0", 0, 64, 0, "Neutral loci of two alleles that each individual inherits, for `/alleles`. They change nothing else", NULL},
    {KEY(marker_mutation_rate), SK_REAL, "0", 0, 1, 0, "Chance that each of a child's markers flips", NULL},
    {KEY(weight_replace_rate), SK_REAL, "0.1", 0, 1, SK_HERITABLE, "Chance that a mutating weight is drawn afresh instead", NULL},
    {KEY(weight_replace_range), SK_REAL, "2", 0, WEIGHT, SK_HERITABLE, "A fresh weight is uniform within plus or minus this", NULL},
    {KEY(initial_weight_range), SK_REAL, "1", 0, WEIGHT, 0, "The weights of founders and of new links are uniform within plus or minus this", NULL},
    {KEY(add_node_rate), SK_REAL, "0.03", 0, 1, SK_HERITABLE, "Chance that a child splits a link with a new node", NULL},
    {KEY(split_bias_links), SK_BOOL, "true", 0, 0, 0, "Whether a new node may split a link from the bias, which gives a node that senses nothing", NULL},
    {KEY(add_connection_rate), SK_REAL, "0.05", 0, 1, SK_HERITABLE, "Chance that a child tries for a new link", NULL},
    {KEY(add_connection_tries), SK_INT, "20", 1, 10000, 0, "Pairs of nodes tried for a new link", NULL},
    {KEY(toggle_rate), SK_REAL, "0.01", 0, 1, SK_HERITABLE, "Chance that a child switches one link on or off", NULL},
    {KEY(delete_connection_rate), SK_REAL, "0", 0, 1, SK_HERITABLE, "Chance that a child loses a link, enabled or not, and any hidden nodes that this cuts off", NULL},
    {KEY(delete_node_rate), SK_REAL, "0", 0, 1, SK_HERITABLE, "Chance that a child loses a hidden node with its links, and any hidden nodes that this cuts off", NULL},
    {KEY(recurrent), SK_BOOL, "false", 0, 0, 0, "Whether a brain has memory. NEAT's links may then go in any direction, and the first of `layers` also reads the last hidden layer's values from the tick before", NULL},
    {KEY(max_hidden_nodes), SK_INT, "50", 0, SK_MOST_HIDDEN, 0, "No node is added to a genome that has this many hidden nodes", NULL},
    {KEY(crossover_rate), SK_REAL, "0.75", 0, 1, 0, "Chance that a child has two parents", NULL},
    {KEY(disable_inherit_rate), SK_REAL, NULL, 0, 1, SK_OPTIONAL, "Chance that a link disabled in either parent is disabled in the child. If absent or `null`, a link is on or off as in the parent that gave its weight", NULL},
    {KEY(interspecies_rate), SK_REAL, "0", 0, 1, 0, "Chance that the second parent comes from the whole population", NULL},
    {KEY(survival_fraction), SK_REAL, "1", 0, 1, SK_ABOVE_LEAST, "The best share of a species that may be parents", NULL},
    {KEY(tournament_size), SK_INT, "3", 1, 10000, 0, "Candidates drawn for each parent; the fittest wins", NULL},
    {KEY(elites), SK_INT, "1", 0, SK_MOST_PER_KIND, 0, "The fittest members of a species that pass on unchanged, as far as its share of offspring allows; under `roulette`, the fittest of the population", NULL},
    {KEY(elite_min_species_size), SK_INT, "1", 1, SK_MOST_PER_KIND, 0, "A species with fewer members keeps no elite, unless it holds the champion", NULL},
    {KEY(compatibility_threshold), SK_REAL, "3", 0, SK_BIG, SK_ABOVE_LEAST, "Genomes closer than this share a species. A NEAT kind that states neither this nor `target_species` starts from 0.5", NULL},
    {KEY(c1_excess), SK_REAL, "1", 0, SK_BIG, 0, "Distance per excess link", NULL},
    {KEY(c2_disjoint), SK_REAL, "1", 0, SK_BIG, 0, "Distance per disjoint link", NULL},
    {KEY(c3_weight), SK_REAL, "0.4", 0, SK_BIG, 0, "Distance per unit of mean weight difference", NULL},
    {KEY(normalise_distance), SK_BOOL, "true", 0, 0, 0, "Whether unmatched links are divided by the larger genome's links", NULL},
    {KEY(target_species), SK_INT, "0", 0, 10000, 0, "The number of species to aim for, by moving `compatibility_threshold` 10% a generation; 0 keeps the threshold fixed. A kind whose brain and breeding are `neat` aims for 4, unless it is a classic kind or either setting is stated", NULL},
    {KEY(max_species), SK_INT, "64", 1, 10000, 0, "With this many species, a genome that fits none joins the nearest", NULL},
    {KEY(species_share), SK_CHOICE, "wins", 0, 0, 0, "How offspring are shared among species: by their members' chances to win a tournament of the whole population (`wins`), or by mean fitness as in the NEAT paper (`mean`), which shelters small species at a cost in learning", SK_CHOICES("wins", "mean")},
    {KEY(stagnation_limit), SK_INT, "15", 1, SK_BIG, 0, "Where species share by `mean`: generations without a new best after which a species ends, unless it holds the champion", NULL},
};
#undef OWNER

#define OWNER sk_migration
static const sk_setting migration[] = {
    {KEY(interval), SK_INT, "10", 0, SK_BIG, 0, "Migrants leave generation g when g + 1 is a multiple of this; 0 means never", NULL},
    {KEY(count), SK_INT, "2", 0, 65536, 0, "Arrivals per island and kind, whatever the topology", NULL},
    {KEY(rate), SK_REAL, "0", 0, 1, 0, "In place of `count`: the chance that a migrant replaces a member. A rate above 0 changes the defaults in the same object: `interval` to 1, and `topology`, `select` and `replace` to `random`", NULL},
    {KEY(topology), SK_CHOICE, "ring", 0, 0, 0, "Which islands an island takes migrants from", SK_CHOICES("none", "ring", "torus", "star", "full", "random", "edges")},
    {KEY(select), SK_CHOICE, "best", 0, 0, 0, "Which members migrate. `border` takes each creature that walks off a side of its island, and changes the defaults of `move` to true and `topology` to `torus`", SK_CHOICES("best", "random", "tournament", "border")},
    {KEY(move), SK_BOOL, "false", 0, 0, 0, "Whether the creature itself migrates, with its age and energy, and not a copy. `count` and `rate` then say how many leave each island. Only for a kind that spawns", NULL},
    {KEY(replace), SK_CHOICE, "offspring", 0, 0, 0, "Which members arrivals replace: the last offspring, the offspring of the least fit parents, or any", SK_CHOICES("offspring", "worst", "random")},
    {KEY(delay), SK_INT, "0", 0, 1000, 0, "Generations that migrants spend on the way, so that no rank waits for them. All kinds and islands must have the same delay", NULL},
    {LIST(edges), 0, "For the topology `edges`: a list of `[from, to]` pairs of islands", NULL},
};
#undef OWNER

#define OWNER sk_kind
static const sk_setting kind[] = {
    {KEY(name), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The kind's name in diets, senses and the record", NULL},
    {KEY(count), SK_INT, NULL, 0, SK_MOST_PER_KIND, 0, "How many of the kind a world has, or starts with. Required for a kind with a body", NULL},
    {KEY(team), SK_INT, "1", 1, SK_MOST_PER_KIND, 0, "Creatures of a world that share one genome, which earns their mean fitness", NULL},
    {KEY(population), SK_INT, "0", 0, SK_MOST_PER_KIND, 0, "Genomes on an island, which are dealt out to as many worlds as they need; 0 means one for each team of a world", NULL},
    {KEY(credit), SK_CHOICE, "individual", 0, 0, 0, "Whether a genome earns the results of its own creatures, or the mean of its whole kind in their world", SK_CHOICES("individual", "group")},
    {KEY(brain), SK_CHOICE, NULL, 0, 0, 0, "The type of brain. By default `composite` if the kind has `parts`, else `layers` if it has `layers`, else `neat` if it has `senses`, else `none`", SK_CHOICES("neat", "none", "layers", "composite")},
    {VALUES(layers), 0, "The sizes of the layers after the inputs. The last is 2, or 12 for `actions`, and one more for each signal and for marks", NULL},
    {VALUES(activations), 0, "The activation of each layer; by default `activation_function`", NULL},
    {LIST(parts), 0, "A list of a composite brain's saved networks, which feed its `layers`", NULL},
    {KEY(motion), SK_CHOICE, "vector", 0, 0, 0, "How the brain's outputs move the creature", sk_motion_names},
    {KEY(speed), SK_REAL, NULL, 0, SK_BIG, SK_RATE | SK_HERITABLE, "Top speed, in pixels per tick. Required for a kind with a brain", NULL},
    {KEY(breeding), SK_CHOICE, "neat", 0, 0, 0, "The optimiser that makes the kind's next members. `spawn` and `replace` make the world persist", sk_optimiser_names},
    {KEY(respawn_rate), SK_REAL, NULL, 0, 1, SK_HAZARD, "For a kind with no brain: chance per tick that an eaten or killed thing returns. Required if the kind is used up or attacked", NULL},
    {KEY(drift), SK_REAL, "0", 0, SK_BIG, SK_RATE, "For a kind with no brain: each thing moves at a steady velocity, drawn within plus or minus this on each axis, in pixels per tick", NULL},
    {LIST(start), 0, "An object that gives the one place where the kind appears. A child still appears beside its parent", NULL},
    {KEY(founders), SK_TEXT, NULL, 0, 4000, 0, "A JSON file of saved genomes, which the founders take in turn", NULL},
    {KEY(looks_like), SK_TEXT, NULL, 0, 60, 0, "The name of another kind. A sense that looks at either kind sees both, and cannot tell them apart", NULL},
    {LIST(diet), 0, "A list of what the kind eats", NULL},
    {LIST(grazes), 0, "A list of the maps that the kind feeds on", NULL},
    {LIST(attacks), 0, "A list of the kinds that this kind strikes", NULL},
    {LIST(senses), 0, "A list of the brain's inputs, in order", NULL},
    {LIST(traits), 0, "A list of the numbers that a creature inherits", NULL},
    {LIST(measures), 0, "A list of numbers to take of each life, besides the top level's `measures`", NULL},
    {VALUES(descriptors), 0, "A list of the measures that tell behaviours apart, for `map_elites` or `novelty`", NULL},
    {VALUES(fitness), 0, "An object of weights by measure, or one measure's name for a weight of 1. It replaces the `fitness_` weights and the complexity penalty", NULL},
    {LIST(migration), 0, "An object of migration settings for this kind alone", NULL},
};
#undef OWNER

#define OWNER sk_body
static const sk_setting body[] = {
    {KEY(radius), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "Radius of the body, for rays and collisions, in pixels", NULL},
    {KEY(solid), SK_BOOL, "false", 0, 0, 0, "Whether the body collides with other solid things", NULL},
    {KEY(max_energy), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "The most energy that a creature can hold; 0 sets no limit", NULL},
    {KEY(max_age), SK_INT, "0", 0, SK_BIG, SK_DURATION | SK_HERITABLE | SK_ZERO_IS_OFF, "Ticks after which a creature dies; 0 sets no limit", NULL},
    {KEY(move_cost), SK_REAL, "0", 0, SK_BIG, SK_RATE | SK_HERITABLE, "Energy per tick at top speed, and in proportion at lower speeds", NULL},
    {KEY(health), SK_REAL, "1", SK_SMALL, 1e6, SK_HERITABLE, "Damage that kills a creature", NULL},
    {KEY(healing), SK_REAL, "0", 0, 1e6, SK_RATE | SK_HERITABLE, "Health regained per tick", NULL},
    {KEY(attack), SK_REAL, "1", 0, 1e6, SK_RATE | SK_HERITABLE, "Damage of one blow", NULL},
    {KEY(attack_cost), SK_REAL, "0", 0, SK_BIG, SK_RATE | SK_HERITABLE, "Energy per blow struck", NULL},
    {KEY(defence), SK_REAL, "0", 0, 1, SK_HERITABLE, "Share of damage that a creature blocks; under `actions`, only while it defends", NULL},
    {KEY(nutrients), SK_REAL, "1", 0, 1e6, SK_HERITABLE, "Multiplies the energy that an eater gets from this kind", NULL},
    {KEY(corpse_ticks), SK_INT, "0", 0, SK_BIG, SK_DURATION | SK_HERITABLE, "Ticks that a corpse lasts. A creature that is eaten leaves none", NULL},
};
#undef OWNER

#define OWNER sk_learning
static const sk_setting learning[] = {
    {KEY(learning_rate), SK_REAL, "0", 0, 100, SK_RATE | SK_HERITABLE, "The rate of backpropagation at birth; 0 learns nothing", NULL},
    {KEY(learning_floor), SK_REAL, "0", 0, 100, SK_RATE | SK_HERITABLE, "The value that the learning rate falls toward with age", NULL},
    {KEY(learning_halflife), SK_REAL, "0", 0, SK_BIG, SK_DURATION | SK_HERITABLE, "Ticks of age that halve the learning rate's excess over `learning_floor`; 0 keeps the rate fixed", NULL},
    {KEY(learning_lineage_halflife), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE, "Births along a lineage that halve the learning rate's excess over `learning_floor`; 0 turns this off", NULL},
    {KEY(inherit_learning), SK_BOOL, "true", 0, 0, 0, "Whether what a creature learns goes into its genome. If false, learning guides evolution only through fitness. False by default where `evolve` is false", NULL},
};
#undef OWNER

#define OWNER sk_persistence
static const sk_setting persistence[] = {
    {KEY(rank_by), SK_CHOICE, "rate", 0, 0, 0, "How the champion, the best migrants and the elites for regrowth are picked: `rate` divides fitness by age, or by the mean age if that is more. `total` takes a lifetime's fitness, which age alone can win", SK_CHOICES("rate", "total")},
    {KEY(after_extinction), SK_CHOICE, "nothing", 0, 0, 0, "What follows when the kind dies out: nothing, new founders, or children of its last `elites` fittest members", SK_CHOICES("nothing", "afresh", "elites")},
    {KEY(room_for_migrants), SK_BOOL, "true", 0, 0, 0, "Whether births within a generation leave room for the migrants due at its end, since migrants replace no living creature", NULL},
    {KEY(species_max_age), SK_INT, "0", 0, SK_BIG, 0, "The age past which a species is removed; 0 means never. A species ages by 1 a generation, or by 2 when stagnant", NULL},
    {KEY(regrow_lost_species), SK_BOOL, "false", 0, 0, 0, "Under `replace`: whether a dead creature whose species has died out is replaced by a new founder, and not by a child of other species", NULL},
};
#undef OWNER

#define OWNER sk_meal
static const sk_setting meal[] = {
    {KIND, SK_REQUIRED, "The kind eaten", NULL},
    {KEY(corpses), SK_BOOL, "false", 0, 0, 0, "Whether the kind's corpses are eaten, and not the living", NULL},
    {KEY(reach), SK_REAL, NULL, 0, SK_BIG, SK_ABOVE_LEAST | SK_HERITABLE, "The eater's reach, centre to centre, in pixels. Required", NULL},
    {KEY(energy), SK_REAL, NULL, -SK_BIG, SK_BIG, SK_HERITABLE, "Energy from one meal. Required if the eater loses energy or spawns. Below 0 the food is poison, and is not counted among `meals`", NULL},
    {KEY(refill), SK_BOOL, "false", 0, 0, 0, "Whether a meal, in place of giving `energy`, refills the eater to `max_energy`, or to `initial_energy` where there is no limit", NULL},
    {KEY(used_up), SK_BOOL, "true", 0, 0, 0, "Whether eating removes the food. If false, all creatures that reach the food eat", NULL},
    {KEY(chance), SK_REAL, "1", 0, 1, SK_HERITABLE, "Chance that an attempt to eat succeeds", NULL},
    {KEY(confusion_range), SK_REAL, "0", 0, SK_BIG, SK_HERITABLE | SK_ZERO_IS_OFF, "`chance` is divided by the number of prey that the eater sees within this many pixels of its target, the target included", NULL},
    {KEY(handling_ticks), SK_INT, "0", 0, SK_BIG, SK_DURATION | SK_HERITABLE, "Ticks after an attempt, successful or not, in which the eater eats nothing", NULL},
    {KEY(angle), SK_REAL, "360", 0.001, 360, 0, "The eater attempts, and is confused by, only prey within a field of this many degrees about its heading", NULL},
    {KEY(needs), SK_INT, "1", 1, SK_MOST_NEEDED, SK_HERITABLE, "Eaters that must go for the same prey in the same tick, or none of them eats", NULL},
    {KEY(shared), SK_BOOL, "false", 0, 0, 0, "Whether all eaters that go for the same prey split its energy evenly. If false, the nearest eater has it all", NULL},
};
#undef OWNER

#define OWNER sk_foe
static const sk_setting foe[] = {
    {KIND, SK_REQUIRED, "The kind struck", NULL},
    {KEY(reach), SK_REAL, NULL, 0, SK_BIG, SK_ABOVE_LEAST | SK_HERITABLE, "The attacker's reach, centre to centre, in pixels. Required", NULL},
};
#undef OWNER

#define OWNER sk_sense
static const sk_setting sense[] = {
    {KEY(sense), SK_CHOICE, NULL, 0, 0, SK_REQUIRED, "What is sensed", sk_sense_names},
    {KIND, 0, "The kind that the sense looks at", NULL},
    {"map", offsetof(sk_sense, map_name), SK_TEXT, NULL, 0, 60, 0, "In place of `kind`: the map that the sense reads", NULL},
    {KEY(corpses), SK_BOOL, "false", 0, 0, 0, "Whether the sense looks at the kind's corpses, and not the living", NULL},
    {KEY(turn_reward), SK_REAL, "0", -100, 100, 0, "How strongly a creature learns to turn toward what this sense sees; negative is away", NULL},
    {KEY(move_reward), SK_REAL, "0", -100, 100, 0, "How strongly a creature learns to speed up toward what this sense sees", NULL},
};
#undef OWNER

#define OWNER sk_measure
static const sk_setting measure[] = {
    {KEY(name), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The measure's column in `/population`, and its key in `fitness`", NULL},
    {KEY(of), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "What is measured, such as `x` or `zones.N`", NULL},
    {KEY(take), SK_CHOICE, NULL, 0, 0, SK_REQUIRED, "How the values over a life become one number", SK_CHOICES("sum", "mean", "least", "most", "first", "last")},
};
#undef OWNER

#define OWNER sk_trait
static const sk_setting trait[] = {
    {KEY(name), SK_TEXT, NULL, 0, 60, SK_REQUIRED, "The trait's name in the record", NULL},
    {VALUES(sets), 0, "A list of the settings that the trait sets. A setting given by name, like `speed` or `diet.grass.reach`, takes the trait's value. One given as an object has `values` of its own", NULL},
    {KEY(least), SK_REAL, "0", -SK_BIG, SK_BIG, 0, "The trait's value at its lowest level. `least` and `most` are required if a setting takes the trait's value", NULL},
    {KEY(most), SK_REAL, "255", -SK_BIG, SK_BIG, 0, "The trait's value at its highest level", NULL},
    {KEY(levels), SK_INT, "256", 2, 256, 0, "The number of evenly spaced values that the trait can take", NULL},
    {KEY(initial), SK_REAL, NULL, -SK_BIG, SK_BIG, 0, "Founders take the level nearest to this value; by default a random level", NULL},
    {KEY(step), SK_INT, NULL, 1, 255, 0, "A mutation moves the trait up or down by 1 to this many levels; by default an eighth of `levels`, and at least 1", NULL},
    {KEY(cost), SK_REAL, "0", 0, SK_BIG, SK_RATE, "Energy per tick at `most`, falling evenly to none at `least`", NULL},
    {KEY(distance), SK_REAL, "0", 0, SK_BIG, 0, "Added to the distance between two genomes that differ in the trait", NULL},
    {KEY(blends), SK_BOOL, "false", 0, 0, 0, "Whether a child of two parents gets the mean of their levels, and not one parent's level", NULL},
};
#undef OWNER

#define OWNER sk_stated_effect
static const sk_setting effect[] = {
    {KEY(setting), SK_TEXT, NULL, 0, 100, SK_REQUIRED, "The name of the setting that the trait sets", NULL},
    {VALUES(values), 0, "From 2 to 9 values, spread evenly from the trait's lowest level to its highest and joined by straight lines; by default the trait's `least` and `most`", NULL},
};
#undef OWNER

#define OWNER sk_brain_part
static const sk_setting part[] = {
    {KEY(file), SK_TEXT, NULL, 0, 4000, 0, "A JSON file of saved genomes, of which the last is used; without it the weights are random", NULL},
    {KEY(senses), SK_INT, "1", 1, SK_MOST_SENSES, 0, "How many of the kind's senses this part takes, in order. Senses that no part takes feed the kind's own `layers`", NULL},
    {VALUES(layers), 0, "The sizes of the saved network's layers; the last layer is cut off", NULL},
    {VALUES(activations), 0, "The activations of the saved network's layers", NULL},
};
#undef OWNER
/* clang-format on */

SECTION(sk_run_settings, "The run", run);
SECTION(sk_world_settings, "The world", world);
SECTION(sk_change_settings, "An item of `schedule`", change);
SECTION(sk_zone_settings, "An item of `zones`", zone);
SECTION(sk_barrier_settings, "An item of `barriers`", barrier);
SECTION(sk_start_settings, "A kind's `start`", start);
SECTION(sk_classic_settings, "The classic kinds (not with a `kinds` list)", classic);
SECTION(sk_life_settings, "Life and fitness (at the top for all kinds, or in one kind)", life);
SECTION(sk_neat_settings, "Evolution (at the top for all kinds, or in one kind)", neat);
SECTION(sk_migration_settings, "`migration`", migration);
SECTION(sk_kind_settings, "An item of `kinds`", kind);
SECTION(sk_body_settings, "A kind's body", body);
SECTION(sk_learning_settings, "A kind that learns", learning);
SECTION(sk_persistence_settings, "A kind that persists", persistence);
SECTION(sk_meal_settings, "An item of `diet`", meal);
SECTION(sk_foe_settings, "An item of `attacks`", foe);
SECTION(sk_sense_settings, "An item of `senses`", sense);
SECTION(sk_trait_settings, "An item of `traits`", trait);
SECTION(sk_effect_settings, "An item of a trait's `sets`", effect);
SECTION(sk_measure_settings, "An item of `measures`", measure);
SECTION(sk_brain_part_settings, "An item of `parts`", part);

#define PUT(list, ...) \
    sk_buffer_put(list, (const sk_section *[]){__VA_ARGS__}, sizeof(const sk_section *[]){__VA_ARGS__})

static void put_own_sections(sk_buffer *list) {
    PUT(list, &sk_kind_settings, &sk_body_settings);
    sk_part_sections(SK_BODY_PARTS, list);
    sk_part_sections(SK_MOTIONS, list);
    PUT(list, &sk_learning_settings);
    sk_optimiser_sections(list);
    PUT(list, &sk_persistence_settings, &sk_novelty_settings, &sk_bodiless_settings);
}

const sk_section **sk_settings_of_a_kind(void) {
    sk_buffer list = {0};
    put_own_sections(&list);
    PUT(&list, &sk_life_settings, &sk_neat_settings, NULL);
    return (const sk_section **)list.data;
}

const sk_section **sk_settings_of_a_sense(void) {
    sk_buffer list = {0};
    PUT(&list, &sk_sense_settings);
    sk_part_sections(SK_SENSES, &list);
    PUT(&list, NULL);
    return (const sk_section **)list.data;
}

const sk_section **sk_all_settings(void) {
    sk_buffer list = {0};
    PUT(&list, &sk_run_settings, &sk_task_settings, &sk_world_settings, &sk_classic_settings,
        &sk_life_settings, &sk_neat_settings, &sk_migration_settings);
    put_own_sections(&list);
    PUT(&list, &sk_meal_settings, &sk_grazing_settings, &sk_foe_settings, &sk_sense_settings);
    sk_part_sections(SK_SENSES, &list);
    PUT(&list, &sk_trait_settings, &sk_effect_settings, &sk_measure_settings, &sk_descriptor_settings,
        &sk_brain_part_settings, &sk_zone_settings, &sk_barrier_settings, &sk_map_settings,
        &sk_start_settings, &sk_change_settings, NULL);
    return (const sk_section **)list.data;
}

const sk_section *const sk_top_settings[] = {&sk_run_settings,
                                             &sk_task_settings,
                                             &sk_world_settings,
                                             &sk_classic_settings,
                                             &sk_life_settings,
                                             &sk_neat_settings,
                                             NULL};
