#include "io/founders.h"

#include "core/memory.h"
#include "io/genome_file.h"

/* Copies all but the last layer of a saved network into its place in a composite. */
static void graft(sk_genome *genome, const sk_layers *layers, const sk_brain_part *part,
                  const sk_genome *saved) {
    const sk_layers *own = &part->saved.layers;
    for (int n = 0; n < own->count - 1; n++)
        for (int w = own->layer[n].first_weight, to = layers->layer[part->layer_of[n]].first_weight;
             w < own->layer[n + 1].first_weight; w++, to++)
            sk_genome_weights(genome)[to] = sk_genome_weights(saved)[w];
}

/* A kind's founders, or with `part` the saved networks of that part of its brain. */
static sk_genome_list load(const sk_kind *kind, const sk_brain_part *part, sk_error *error) {
    const char *file = part ? part->file : kind->founders;
    if (!file || error->count) return (sk_genome_list){0};
    sk_genome_list saved = sk_genome_file_load(file, kind, part ? &part->saved : &kind->neat.form, error);
    if (!error->count) return saved;
    sk_fail(error, SK_BAD_INPUT, "kinds.%s.%s cannot be %s", kind->name, part ? "parts.file" : "founders",
            file);
    sk_genome_list_free(&saved);
    return saved;
}

/* For all of the islands that live under one scenario, so that the file is read once. */
static void apply_file(sk_island *islands, int count, const sk_scenario *scenario, int k,
                       const sk_brain_part *part, sk_error *error) {
    const sk_kind *kind = &scenario->kinds[k];
    sk_genome_list saved = load(kind, part, error);
    for (int n = 0; saved.count && n < count; n++) {
        const sk_population *population = &islands[n].populations[k];
        for (int i = 0;
             sk_config_island(islands[n].config, islands[n].index) == scenario && i < population->count;
             i++) {
            if (part)
                graft(population->members[i].genome, &kind->neat.form.layers, part,
                      saved.genomes[saved.count - 1]);
            else
                sk_founder_take(&population->members[i], saved.genomes[i % saved.count]);
        }
    }
    sk_genome_list_free(&saved);
}

/* Reads the files of the islands from `first` up to `end`, and applies them to islands (count). */
static bool apply_files(const sk_config *config, int first, int end, sk_island *islands, int count,
                        sk_error *error) {
    bool *used = SK_NEW(bool, config->scenario_count);
    for (int island = first; island < end; island++) used[config->scenario_of[island]] = true;
    for (int s = 0; s < config->scenario_count; s++)
        for (int k = 0; used[s] && k < config->scenarios[s]->kind_count; k++) {
            const sk_kind *kind = &config->scenarios[s]->kinds[k];
            apply_file(islands, count, config->scenarios[s], k, NULL, error);
            for (int p = 0; p < kind->part_count; p++)
                apply_file(islands, count, config->scenarios[s], k, &kind->parts[p], error);
        }
    free(used);
    return !error->count;
}

bool sk_founders_apply(sk_island *islands, int count, sk_error *error) {
    return apply_files(islands->config, islands->index, islands[count - 1].index + 1, islands, count, error);
}

bool sk_founders_check(const sk_config *config, sk_error *error) {
    return apply_files(config, 0, config->islands, NULL, 0, error);
}
