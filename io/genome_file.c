#include "io/genome_file.h"

#include "brain/layers.h"
#include "core/memory.h"
#include "io/genome_json.h"
#include "io/neat_python.h"

#include <string.h>

typedef struct {
    const sk_kind *kind;
    const sk_form *form;
    sk_genome_place place;
    sk_genome_list found;
    char *first_kind; /* that the file's first genome names */
    bool mixed;       /* another has named a different one */
} loading;

/* A genome with no traits may found a kind that has some. */
static void check_form(const loading *l, const sk_genome *genome, const cJSON *item) {
    const sk_form *form = l->form;
    if (form->layers.count && !genome->shape)
        sk_genome_refuse(
            &l->place, item,
            "its %d hidden nodes and %d links are not in the shape of these layers, which have %d and %d",
            genome->hidden, genome->link_count, form->layers.hidden, form->layers.weights);
    else if (sk_form_loops(form) && genome->hidden > form->memory - form->outputs)
        sk_genome_refuse(
            &l->place, item,
            "it has %d hidden nodes, but a recurrent brain has at most max_hidden_nodes, which is %d",
            genome->hidden, form->memory - form->outputs);
    else if (form == &l->kind->neat.form && genome->heritage.trait_count && !sk_genome_fits(genome, form))
        sk_genome_refuse(&l->place, item, "its %d traits do not fit the kind's %d and their levels",
                         genome->heritage.trait_count, form->trait_count);
}

static sk_genome *read_genome(const loading *l, const cJSON *item) {
    const sk_genome_place *place = &l->place;
    if (sk_json_get(item, "genome")) item = sk_json_get(item, "genome");
    if (!sk_neat_python_wrote(item))
        return sk_genome_from_json(item, l->form ? l->form->inputs : SK_NONE,
                                   l->form ? l->form->outputs : SK_NONE, !l->form || sk_form_loops(l->form),
                                   place->file, place->number, place->error);
    if (!l->form || !l->form->layers.count) return sk_neat_python_read(item, l->kind, l->form, place);
    sk_genome_refuse(place, item, "it is neat-python's, and those fit only a brain of the sort neat");
    return NULL;
}

/* Until a second kind turns up, the first may be the file's only one, which serves under any name. */
static bool is_wanted(loading *l, const cJSON *item) {
    const char *given = cJSON_GetStringValue(sk_json_get(item, "kind")), *name = given ? given : "";
    if (!l->form) return true;
    if (!l->first_kind) l->first_kind = sk_copy_text(name);
    if (!l->mixed && strcmp(name, l->first_kind) != 0) {
        l->mixed = true;
        if (strcmp(l->first_kind, l->kind->name) != 0) {
            sk_genome_list_free(&l->found);
            sk_error_clear(l->place.error);
        }
    }
    return !l->mixed || !strcmp(name, l->kind->name);
}

static void add_genome(loading *l, const cJSON *item) {
    sk_genome *genome = is_wanted(l, item) && !l->place.error->count ? read_genome(l, item) : NULL;
    if (genome) {
        if (l->form && l->form->layers.count) sk_layers_flatten(&genome, l->form);
        l->found.genomes = sk_resize(l->found.genomes, (size_t)l->found.count + 1, sizeof(sk_genome *));
        l->found.genomes[l->found.count++] = genome;
        if (l->form) check_form(l, genome, item);
    }
    l->place.number++;
}

static void add_item(const cJSON *item, void *context) {
    const cJSON *population = sk_json_get(item, "population");
    const cJSON *list = cJSON_IsArray(population) || cJSON_IsObject(population) ? population : NULL;
    if (!list || sk_json_get(item, "nodes") || sk_json_get(item, "genome"))
        add_genome(context, item);
    else
        for (item = sk_json_first(list); item; item = sk_json_next(list, item)) add_genome(context, item);
}

sk_genome_list sk_genome_file_load(const char *file, const sk_kind *kind, const sk_form *form,
                                   sk_error *error) {
    sk_error fault = {0}; /* of a genome, which may turn out to be another kind's */
    loading l = {.kind = kind, .form = form, .place = {file, 0, &fault}};
    const bool read = sk_json_visit(file, add_item, &l, error);
    if (read && fault.count)
        sk_fail(error, fault.status, "%.*s", (int)fault.lines.size - 1, fault.lines.data);
    else if (read && !l.found.count)
        sk_fail(error, SK_BAD_INPUT, "%s holds no genome%s", file,
                l.mixed ? " of this kind, and those of several others; export one kind with --kind" : "");
    sk_error_clear(&fault);
    free(l.first_kind);
    return l.found;
}

void sk_genome_list_free(sk_genome_list *list) {
    while (list->count) free(list->genomes[--list->count]);
    free(list->genomes);
    list->genomes = NULL;
}
