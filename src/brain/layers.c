#include "brain/layers.h"

#include "core/memory.h"

#include <stdatomic.h>

static uint16_t node_of(const sk_form *form, int value) {
    const int first_output = form->inputs + 1 + form->layers.hidden;
    return (uint16_t)(value <= form->inputs  ? value
                      : value < first_output ? value + form->outputs
                                             : value - form->layers.hidden);
}

static int fan_in(const sk_layer *layer) {
    return layer->inputs + 1 + layer->sources;
}

/* The value that a node's n-th term reads. */
static int source_of(const sk_layer *layer, int bias, int n) {
    return n < layer->inputs    ? layer->first_input + n
           : n == layer->inputs ? bias
                                : layer->first_source + n - layer->inputs - 1;
}

static sk_shape make_shape(const sk_form *form) {
    const sk_layers *layers = &form->layers;
    sk_genome *genome = sk_genome_blank(form->inputs, form->outputs, layers->hidden, layers->weights);
    for (int h = 0; h < layers->hidden; h++)
        sk_genome_hidden_ids(genome)[h] = (sk_node)sk_genome_fixed_nodes(genome) + (sk_node)h;
    const int output_links = layers->weights - layers->layer[layers->count - 1].first_weight;
    int link = output_links;
    for (const sk_layer *layer = layers->layer; layer < layers->layer + layers->count; layer++)
        for (int node = 0; node < layer->size; node++)
            for (int n = 0; n < fan_in(layer); n++)
                genome->genes[link++ % layers->weights] =
                    (sk_gene){.to = node_of(form, layer->first + node),
                              .from = node_of(form, source_of(layer, form->inputs, n)),
                              .enabled = true};
    return (sk_shape){genome, output_links};
}

/* Shapes are never freed, so that a genome may outlive its config. */
typedef struct known_shape {
    struct known_shape *next;
    int count;
    sk_layer layers[SK_MOST_LAYERS];
    sk_shape shape;
} known_shape;

static bool is_shape_of(const known_shape *known, const sk_form *form) {
    bool same = known->count == form->layers.count;
    for (int l = 0; same && l < known->count; l++)
        same = !memcmp(&known->layers[l], &form->layers.layer[l], offsetof(sk_layer, activation));
    return same;
}

const sk_shape *sk_layers_shape(const sk_form *form) {
    static _Atomic(known_shape *) all;
    while (form->layers.count) {
        known_shape *first = atomic_load(&all);
        for (const known_shape *known = first; known; known = known->next)
            if (is_shape_of(known, form)) return &known->shape;
        known_shape *added = SK_NEW(known_shape, 1);
        *added = (known_shape){.next = first, .count = form->layers.count, .shape = make_shape(form)};
        memcpy(added->layers, form->layers.layer, sizeof added->layers);
        if (atomic_compare_exchange_strong(&all, &first, added)) return &added->shape;
        free((void *)added->shape.wiring); /* another thread may have added the same */
        free(added);
    }
    return NULL;
}

sk_genome *sk_layers_genome(const sk_form *form) {
    const size_t room = sk_layers_room(&form->layers);
    const sk_shape *shape = sk_layers_shape(form);
    sk_genome *genome = sk_alloc(sizeof *genome + room, 1);
    *genome = *shape->wiring;
    genome->shape = shape;
    *(sk_network *)sk_genome_network(genome) = (sk_network){.bytes = (int)room,
                                                            .inputs = (int16_t)form->inputs,
                                                            .hidden = (int16_t)form->layers.hidden,
                                                            .outputs = (int16_t)form->outputs};
    return genome;
}

bool sk_layers_flatten(sk_genome **genome, const sk_form *form) {
    sk_genome *flat = sk_layers_genome(form);
    bool same = (*genome)->link_count == flat->link_count && (*genome)->inputs == flat->inputs &&
                (*genome)->outputs == flat->outputs;
    for (int i = 0; same && i < flat->link_count; i++) {
        const sk_link given = sk_genome_link(*genome, i), wanted = sk_genome_link(flat, i);
        same = !sk_link_order(&given, &wanted) && given.enabled;
        *sk_genome_weight(flat, i) = given.weight;
    }
    flat->heritage = (*genome)->heritage;
    free(same ? *genome : flat);
    if (same) *genome = flat;
    return same;
}

void sk_layers_store(sk_genome *genome, const sk_layers *layers, const float *weights) {
    memcpy(sk_genome_weights(genome), weights, (size_t)layers->weights * sizeof *weights);
}

void sk_layers_ends(const sk_layers *layers, int inputs, int w, int *from, int *to) {
    const sk_layer *layer = layers->layer + layers->count - 1;
    while (layer->first_weight > w) layer--;
    *from = source_of(layer, inputs, (w - layer->first_weight) % fan_in(layer));
    *to = layer->first + (w - layer->first_weight) / fan_in(layer);
}
