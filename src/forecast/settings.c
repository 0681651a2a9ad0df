#include "forecast/settings.h"

#include "forecast/model.h"

#define NEEDED(field, least, most, help) \
    { #field, offsetof(OWNER, field), SK_REAL, NULL, least, most, SK_REQUIRED, help, NULL }
#define OPTIONAL(field, type, fallback, least, most, help) \
    { #field, offsetof(OWNER, field), type, fallback, least, most, 0, help, NULL }
#define WORD(field, help) \
    { #field, offsetof(OWNER, field), SK_TEXT, NULL, 0, 60, SK_REQUIRED, help, NULL }
#define PART(field, flags, help) \
    { #field, offsetof(OWNER, field##_json), SK_NESTED, NULL, 0, 0, flags, help, NULL }

/* clang-format off */
#define OWNER sk_fc_model
static const sk_setting model[] = {
    OPTIONAL(steps, SK_INT, "120", 1, 1e9, "Months to forecast"),
    OPTIONAL(log_interval, SK_INT, "1", 1, 1e9, "Steps between recorded rows; the last step is always recorded"),
    OPTIONAL(output_dir, SK_TEXT, "output", 0, 4000, "Where a folder is made when `--output` is not given"),
    PART(patches, SK_REQUIRED, "A list of patches"),
    PART(species, SK_REQUIRED, "A list of species"),
    PART(evolution, 0, "An object that says how evolving traits are tried"),
};
#undef OWNER

#define OWNER sk_fc_evolution
static const sk_setting evolution[] = {
    OPTIONAL(interval, SK_INT, "60", 0, 1e9, "Steps between rounds; 0 turns evolution off"),
    OPTIONAL(trial_steps, SK_INT, "60", 1, 1e6, "Steps that each variant is run for"),
    OPTIONAL(scored_steps, SK_INT, "30", 1, 1e6, "The last steps of a trial, whose mean population is its score"),
    OPTIONAL(change, SK_REAL, "0.05", 1e-6, 0.9, "A trait is tried times 1 - `change` and times 1 + `change`"),
};
#undef OWNER

#define OWNER sk_fc_patch
static const sk_setting patch[] = {
    WORD(name, "The patch's name, with no dot"),
    NEEDED(volume, 1e-12, 1e21, "V, the patch's volume, in m³"),
    OPTIONAL(light, SK_REAL, "0", 0, 1e30, "The light that plants share, in J per step"),
    PART(food, 0, "An object that describes motionless prey, which is reset every step"),
    PART(camouflage, 0, "An object of camouflage by sense, added to every prey's: `{\"smell\": 1}`"),
    PART(populations, 0, "An object of starting populations that differ in this patch: `{\"predator\": 0}`"),
};
#undef OWNER

#define OWNER sk_fc_food
static const sk_setting food[] = {
    NEEDED(count, 0, 1e30, "Items per step"),
    NEEDED(radius, 1e-9, 1e3, "Radius of an item, in m"),
    NEEDED(energy, SK_FC_TINY, 1e12, "Energy of an item, in J"),
};
#undef OWNER

#define OWNER sk_fc_species
static const sk_setting species[] = {
    WORD(name, "The species' name, with no dot, and not `food`"),
    NEEDED(population, 0, 1e30, "N, the population at the start, in every patch"),
    PART(tissues, SK_REQUIRED, "An object of up to 16 tissues by name: `{\"muscle\": {...}}`"),
    PART(diet, 0, "An object of priorities q that sum to 1: `{\"plant\": 0.7, \"food\": 0.3}`. A plant has none"),
    PART(senses, 0, "An object of senses by name: `{\"smell\": {...}}`. A species with a diet needs at least one"),
    PART(camouflage, 0, "An object of camouflage by sense: `{\"smell\": 1}`"),
    PART(evolve, 0, "A list of the traits that evolve"),
};
#undef OWNER

#define OWNER sk_fc_traits
static const sk_setting traits[] = {
    {"shape", offsetof(OWNER, shape), SK_CHOICE, "spheroid", 0, 0, 0, "The shape of the body, whose axis lies along the direction of travel", (const char *const[]){"spheroid", "cylinder", "cone", NULL}},
    NEEDED(radius, 1e-9, 1e3, "r, the body's radius at its widest, in m"),
    OPTIONAL(elongation, SK_REAL, "1", 1e-2, 1e2, "e, the body's length over its width; a spheroid with 1 is a sphere"),
    NEEDED(energy_density, 1e-3, 1e9, "Energy per mass of the body, in J/kg"),
    NEEDED(endurance, 0, 1e9, "E, how long an individual can chase or flee, in s"),
    NEEDED(mating_frequency, 0, 1e9, "b, in offspring per step"),
    NEEDED(lifespan, 1, 1e5, "L, in steps"),
    OPTIONAL(starvation_penalty, SK_REAL, "1", 0, 1, "The share of the unfed that die"),
    OPTIONAL(clustering, SK_REAL, "0", 0, 1, "c, which sharpens rivalry within the species"),
    OPTIONAL(intraspecific_rate, SK_REAL, "0", 0, 1e21, "k, in m³ per individual"),
};
#undef OWNER

#define OWNER sk_fc_tissue
static const sk_setting tissue[] = {
    NEEDED(fraction, 0, 1, "The tissue's share of the body's volume; a species' fractions sum to 1"),
    NEEDED(density, 1e-3, 1e5, "The tissue's density, in kg/m³"),
    NEEDED(metabolism, 1e-6, 1e15, "The energy that the tissue uses, in J/m³ per step"),
    NEEDED(strength, 0, 1e12, "The tissue's strength, in N/m²"),
};
#undef OWNER

#define OWNER sk_fc_sense
static const sk_setting sense[] = {
    NEEDED(perception, 0, 1e12, "P, on the scale of camouflage"),
    NEEDED(range, 0, 1e6, "R, in m"),
    OPTIONAL(coverage, SK_REAL, "1", 0, 1, "The share of the sphere that the sense covers"),
};
#undef OWNER

#define OWNER sk_fc_gene
static const sk_setting gene[] = {
    WORD(trait, "Like `radius`, `tissues.muscle.strength`, `tissues.muscle.fraction`, `senses.smell.range` or `camouflage.sight`"),
    NEEDED(least, SK_FC_TINY, 1e21, "The trait's lower bound"),
    NEEDED(most, SK_FC_TINY, 1e21, "The trait's upper bound"),
};
#undef OWNER

#define PER_SENSE(ROW) \
    {ROW(touch, 0), ROW(taste, 1), ROW(smell, 2), ROW(hearing, 3), ROW(sight, 4), ROW(magnetic, 5), ROW(heat, 6), ROW(electric, 7)}
#define HIDING(name, i) {#name, (i) * sizeof(double), SK_REAL, NULL, 0, 1e12, 0, "", NULL}
#define SENSING(name, i) {#name, (i) * sizeof(void *), SK_NESTED, NULL, 0, 0, 0, "", NULL}
static const sk_setting camouflage[SK_FC_SENSES] = PER_SENSE(HIDING), senses[SK_FC_SENSES] = PER_SENSE(SENSING);
/* clang-format on */

#define SECTION(rows, title) const sk_section sk_fc_##rows##_settings = {title, rows, SK_COUNT(rows)}
SECTION(model, "The top level");
SECTION(evolution, "`evolution`");
SECTION(patch, "A patch");
SECTION(food, "A patch's `food`");
SECTION(species, "A species");
SECTION(traits, "A species' traits, beside those keys");
SECTION(tissue, "A tissue");
SECTION(sense, "A sense");
SECTION(gene, "An item of `evolve`");
SECTION(camouflage, "Camouflage");
SECTION(senses, "Senses");
