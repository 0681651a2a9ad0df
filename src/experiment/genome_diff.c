#include "experiment/genome_diff.h"

#include "evolve/vary.h"
#include "io/genome_file.h"

#include <inttypes.h>

static void describe(const char *label, const char *file, const sk_genome_list *list, sk_buffer *lines) {
    const sk_genome *genome = list->genomes[0];
    sk_buffer_printf(lines, "%s: %s", label, file);
    if (list->count > 1) sk_buffer_printf(lines, ", the first of %d genomes", list->count);
    sk_buffer_printf(lines, "\n   inputs %d, outputs %d, hidden nodes %d, links %d, enabled %d\n",
                     genome->inputs, genome->outputs, genome->hidden, genome->link_count,
                     sk_genome_enabled_links(genome));
}

static void add_weight(const sk_link *link, sk_buffer *lines) {
    if (link)
        sk_buffer_printf(lines, " %12.6g %-3s", (double)link->weight, link->enabled ? "" : "off");
    else
        sk_buffer_printf(lines, " %12s %-3s", "-", "");
}

/* Either may be NULL. */
static void add_link(const sk_link *a, const sk_link *b, sk_buffer *lines) {
    sk_buffer_printf(lines, "%16" PRIu64 " %16" PRIu64, (a ? a : b)->from, (a ? a : b)->to);
    add_weight(a, lines);
    add_weight(b, lines);
    while (lines->data[lines->size - 1] == ' ') lines->size--;
    sk_buffer_printf(lines, "\n");
}

/* It comes after every link of a genome. */
#define LAST_LINK ((sk_link){.to = UINT64_MAX})

static void compare_links(const sk_genome *a, const sk_genome *b, sk_buffer *lines) {
    sk_buffer rows = {0};
    int shared = 0, changed = 0;
    for (int i = 0, j = 0; i < a->link_count || j < b->link_count;) {
        const sk_link ours = i < a->link_count ? sk_genome_link(a, i) : LAST_LINK,
                      theirs = j < b->link_count ? sk_genome_link(b, j) : LAST_LINK;
        const int order = sk_link_order(&ours, &theirs);
        const sk_link *x = order <= 0 ? &ours : NULL, *y = order >= 0 ? &theirs : NULL;
        i += order <= 0;
        j += order >= 0;
        const bool differ = order || x->weight != y->weight || x->enabled != y->enabled;
        shared += !order;
        changed += !order && differ;
        if (differ) add_link(x, y, &rows);
    }
    sk_buffer_printf(lines, "links: %d in both, of which %d differ; %d only in A; %d only in B\n", shared,
                     changed, a->link_count - shared, b->link_count - shared);
    if (rows.size) sk_buffer_printf(lines, "\n%16s %16s %12s %16s\n%s", "from", "to", "A", "B", rows.data);
    sk_buffer_free(&rows);
}

static void compare_traits(const sk_heritage *a, const sk_heritage *b, sk_buffer *lines) {
    for (int t = 0; t < SK_MIN(a->trait_count, b->trait_count); t++)
        if (a->traits[t] != b->traits[t])
            sk_buffer_printf(lines, "trait %d: level %d in A, %d in B\n", t, a->traits[t], b->traits[t]);
}

static void compare(const sk_genome *a, const sk_genome *b, sk_buffer *lines, sk_error *error) {
    sk_config *defaults = sk_config_parse("{\"islands\": 1, \"seed\": 1}", "the defaults", error);
    const sk_neat *neat = &defaults->scenarios[0]->kinds[0].neat;
    sk_buffer_printf(lines, "compatibility distance: %.6g, by the default settings, whose threshold is %g\n",
                     sk_vary_distance(a, b, neat), neat->compatibility_threshold);
    sk_config_free(defaults);
    compare_traits(&a->heritage, &b->heritage, lines);
    compare_links(a, b, lines);
}

bool sk_genome_diff(const char *file_a, const char *file_b, sk_buffer *lines, sk_error *error) {
    sk_genome_list a = sk_genome_file_load(file_a, NULL, NULL, error),
                   b = sk_genome_file_load(file_b, NULL, NULL, error);
    if (!error->count) {
        const sk_genome *x = a.genomes[0], *y = b.genomes[0];
        describe("A", file_a, &a, lines);
        describe("B", file_b, &b, lines);
        if (x->inputs == y->inputs && x->outputs == y->outputs)
            compare(x, y, lines, error);
        else
            sk_fail(error, SK_BAD_INPUT,
                    "%s has %d inputs and %d outputs, and %s has %d and %d, so their links do not align",
                    file_a, x->inputs, x->outputs, file_b, y->inputs, y->outputs);
    }
    sk_genome_list_free(&a);
    sk_genome_list_free(&b);
    return !error->count;
}
