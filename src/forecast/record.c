#include "forecast/record.h"

#include "core/memory.h"
#include "core/version.h"
#include "forecast/settings.h"
#include "io/writer.h"

typedef struct {
    sk_fc_key key;
    int32_t species, limit;
    double population;
    sk_fc_fate fate;
} population_row;

typedef struct {
    sk_fc_key key;
    int32_t species, prey;
    sk_fc_stages stages;
} stage_row;

typedef struct {
    sk_fc_key key;
    int32_t species;
    sk_fc_body body;
    double energy_density, mating_frequency, lifespan, starvation_penalty, clustering, intraspecific_rate;
} trait_row;

typedef struct {
    sk_fc_key key;
    int32_t species, trait;
    sk_fc_trial trial;
} trial_row;

typedef struct {
    sk_fc_key key;
    sk_fc_budget budget;
    double evolved, stored;
} energy_row;

/* clang-format off */
#define OWN(member, units, description) SK_COLUMN(ROW, member, units, description)
#define OF(part, member, units, description) SK_COLUMN_AS(#member, ROW, part.member, units, description) /* NOLINT */
#define INDEX(member, is) OWN(member, "index", is ", in `" #member "_names`")
#define KEY(step_is) OF(key, patch, "index", "The patch, in `patch_names`"), OF(key, step, "steps", step_is)

#define ROW population_row
static const sk_column populations[] = {
    KEY("From 1; step 0 is the start, where the flows are 0"),
    INDEX(species, "The species"),
    OWN(population, "individuals", "N after the step"),
    OF(fate.change, births, "individuals", "Born in the step"),
    OF(fate, eaten, "individuals", "Killed by hunters"),
    OF(fate.change, starved, "individuals", "Dead of hunger"),
    OF(fate.change, aged, "individuals", "Dead of age"),
    OF(fate.change, lost, "individuals", "Removed because less than one was left"),
    OF(fate, intake, "J", "G, for the whole population"),
    OF(fate, free_time, "fraction", "F, the share of the step not spent hunting"),
    INDEX(limit, "What held it back most"),
};
#undef ROW

#define ROW stage_row
static const sk_column stages[] = {
    KEY("From 1"),
    INDEX(species, "The hunter"),
    INDEX(prey, "A species or food"),
    OF(stages, outcome, "index", "Whether it is hunted or why not, in `outcome_names`"),
    OF(stages, search_success, "fraction", "δ/Z, of prey surveyed that are detected"),
    OF(stages, search_time, "s", "1/δ, between detections; -1 for never"),
    OF(stages, gap, "m", "d, at the start of a chase"),
    OF(stages, sprint_share, "fraction", "f, of chases that are sprints"),
    OF(stages, chase_success, "fraction", "S"),
    OF(stages, chase_time, "s", "Of one chase"),
    OF(stages, combat_success, "fraction", "1 if the hunter is at least as heavy, else 0"),
    OF(stages, within_success, "fraction", "1 - I, of hunts not lost to its own species"),
    OF(stages, between_success, "fraction", "K/H, of kills wanted that are to be had; 1 if none is wanted"),
    OF(stages, success, "fraction", "The product of the five successes; 0 unless hunted"),
    OF(stages, kill_time, "s", "t, per kill; -1 unless hunted"),
    OF(stages, priority, "fraction", "q, rescaled over the prey that are hunted"),
    OF(stages, effort, "fraction", "h, of the step"),
    OF(stages, wanted, "individuals", "H, for the whole population"),
    OF(stages, kills, "individuals", "K"),
    OF(stages, attempts, "individuals", "Prey surveyed: `kills` / `success`"),
};
#undef ROW

#define ROW trait_row
static const sk_column traits[] = {
    KEY("0 for the model's own; else the first step after a round"),
    INDEX(species, "The species"),
    OF(body, radius, "m", "r"),
    OF(body, mass, "kg", "m"),
    OF(body, metabolism, "J/step", "M"),
    OF(body, strength, "N/m^2", "σ"),
    OF(body, acceleration, "m/s^2", "a"),
    OF(body, speed, "m/s", "v"),
    OF(body, energy, "J", "Y, of one body"),
    OF(body, endurance, "s", "E"),
    OWN(energy_density, "J/kg", "Y/m"),
    OWN(mating_frequency, "1/step", "b"),
    OWN(lifespan, "steps", "L"),
    OWN(starvation_penalty, "fraction", "Of the unfed that die"),
    OWN(clustering, "fraction", "c"),
    OWN(intraspecific_rate, "m^3", "k"),
};
#undef ROW

#define ROW trial_row
static const sk_column trials[] = {
    KEY("The first step after the round"),
    INDEX(species, "The species"),
    INDEX(trait, "The trait"),
    OF(trial, before, "the trait's", "Its value before the round"),
    OF(trial, value, "the trait's", "Its value after"),
    OF(trial, score, "individuals", "With no trait changed"),
    OF(trial, lower_score, "individuals", "With this trait lower"),
    OF(trial, higher_score, "individuals", "With this trait higher"),
};
#undef ROW

#define ROW energy_row
static const sk_column energy[] = {
    KEY("From 1; step 0 is the start, where the flows are 0"),
    OF(budget, light, "J", "Absorbed by plants"),
    OF(budget, food, "J", "Eaten"),
    OF(budget, heat, "J", "Intake that did not become offspring"),
    OF(budget, dead, "J", "In the bodies of the starved, aged and lost"),
    OWN(evolved, "J", "Added to bodies by a round just before the step"),
    OWN(stored, "J", "In all bodies after the step"),
    OF(budget, imbalance, "fraction", "The energy check's error, over `light` + `food` + `heat` + `dead`"),
};
#undef ROW

static const sk_table tables[SK_FC_TABLE_COUNT] = {
    SK_TABLE("populations", "One row per species and recorded step", population_row, populations),
    SK_TABLE("stages", "One row per hunter, prey and recorded step", stage_row, stages),
    SK_TABLE("traits", "One row per species, at the start and after each round of evolution", trait_row, traits),
    SK_TABLE("trials", "One row per evolving trait and round", trial_row, trials),
    SK_TABLE("energy", "One row per recorded step", energy_row, energy),
};
/* clang-format on */

void sk_fc_record_populations(sk_buffer *rows, sk_fc_key key, const sk_fc_web *web) {
    for (int s = 0; s < web->model->species_count; s++) {
        const sk_fc_limit limit = key.step ? sk_fc_limit_of(web, s) : SK_FC_BY_NOTHING;
        const population_row row = {key, s, (int32_t)limit, web->populations[s], web->fates[s]};
        SK_PUT(&rows[SK_FC_POPULATIONS], row);
    }
}

void sk_fc_record_stages(sk_buffer *rows, sk_fc_key key, const sk_fc_web *web) {
    const sk_fc_link *links = web->model->links;
    for (int l = 0; l < web->model->link_count; l++) {
        const stage_row row = {key, links[l].hunter, links[l].prey, sk_fc_stages_of(web, l)};
        SK_PUT(&rows[SK_FC_STAGES], row);
    }
}

void sk_fc_record_traits(sk_buffer *rows, sk_fc_key key, const sk_fc_web *web) {
    for (int s = 0; s < web->model->species_count; s++) {
        const sk_fc_traits *t = &web->traits[s];
        const trait_row row = {key,
                               s,
                               web->bodies[s],
                               t->energy_density,
                               t->mating_frequency,
                               t->lifespan,
                               t->starvation_penalty,
                               t->clustering,
                               t->intraspecific_rate};
        SK_PUT(&rows[SK_FC_TRAITS], row);
    }
}

void sk_fc_record_trials(sk_buffer *rows, sk_fc_key key, const sk_fc_model *model, const sk_fc_trial *tried) {
    for (int s = 0, g = 0; s < model->species_count; s++)
        for (int left = model->species[s].gene_count; left > 0; left--, g++) {
            const trial_row row = {key, s, model->genes[g].name, tried[g]};
            SK_PUT(&rows[SK_FC_TRIALS], row);
        }
}

void sk_fc_record_energy(sk_buffer *rows, sk_fc_key key, sk_fc_budget budget, double evolved, double stored) {
    const energy_row row = {key, budget, evolved, stored};
    SK_PUT(&rows[SK_FC_ENERGY], row);
}

double sk_fc_record_bytes(const sk_fc_model *model) {
    const int interval = model->evolution.interval;
    const double logged = 2 + (double)model->steps / model->log_interval;
    const double rounds = 1 + (interval ? (double)model->steps / interval : 0);
    const size_t species = (size_t)model->species_count;
    return logged * (double)(species * sizeof(population_row) +
                             (size_t)model->link_count * sizeof(stage_row) + sizeof(energy_row)) +
           rounds * (double)(species * sizeof(trait_row) + (size_t)model->gene_count * sizeof(trial_row));
}

static cJSON *attributes_of(const sk_fc_model *model, const char *config) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "contents", "forecast");
    cJSON_AddItemToObject(root, "format_version", sk_json_whole(SK_FORMAT_VERSION));
    cJSON_AddItemToObject(root, "results_version", sk_json_whole(SK_RESULTS_VERSION));
    cJSON_AddStringToObject(root, "build", sk_build);
    cJSON_AddStringToObject(root, "config", config);
    const char **names = SK_NEW(const char *, model->patch_count + model->species_count + 1);
    for (int p = 0; p < model->patch_count; p++) names[p] = model->patches[p].name;
    cJSON_AddItemToObject(root, "patch_names", cJSON_CreateStringArray(names, model->patch_count));
    for (int s = 0; s <= model->species_count; s++) names[s] = sk_fc_prey_name(model, s);
    cJSON_AddItemToObject(root, "species_names", cJSON_CreateStringArray(names, model->species_count));
    cJSON_AddItemToObject(root, "prey_names", cJSON_CreateStringArray(names, model->species_count + 1));
    cJSON_AddItemToObject(root, "limit_names", cJSON_CreateStringArray(sk_fc_limit_names, SK_FC_LIMIT_COUNT));
    cJSON_AddItemToObject(root, "outcome_names",
                          cJSON_CreateStringArray(sk_fc_outcome_names, SK_FC_OUTCOME_COUNT));
    if (model->gene_count)
        cJSON_AddItemToObject(root, "trait_names", cJSON_Duplicate(model->trait_names, true));
    free(names);
    return root;
}

bool sk_fc_record_write(const sk_ranks *ranks, const char *folder, const sk_fc_model *model,
                        const sk_buffer *rows, sk_error *error) {
    char *config = sk_json_print(model->tree);
    cJSON *attributes = attributes_of(model, config);
    const sk_outline outline = {.tables = tables, .table_count = SK_FC_TABLE_COUNT, .attributes = attributes};
    if (sk_writer_write(ranks, sk_path_in(folder, "run.h5").text, NULL, outline, rows, 0, model->patch_count,
                        NULL, error) &&
        !ranks->rank)
        sk_file_write(sk_path_in(folder, "config.json").text, config, true, error);
    cJSON_Delete(attributes);
    free(config);
    return sk_ranks_agree(ranks, error);
}

void sk_fc_document(sk_buffer *text) {
    static const sk_section *const sections[] = {
        &sk_fc_model_settings,   &sk_fc_patch_settings,  &sk_fc_food_settings,
        &sk_fc_species_settings, &sk_fc_traits_settings, &sk_fc_tissue_settings,
        &sk_fc_sense_settings,   &sk_fc_gene_settings,   &sk_fc_evolution_settings};
    for (int i = 0; i < SK_COUNT(sections); i++) sk_settings_document(sections[i], text);
    sk_tables_document(tables, SK_FC_TABLE_COUNT, text);
}
