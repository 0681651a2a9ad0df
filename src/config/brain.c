#include "config/brain.h"

#include "config/part.h"
#include "core/text.h"

/* A network's layers as a config lists them. The last is its outputs. */
typedef struct {
    int count, sizes[SK_MOST_LAYERS], activations[SK_MOST_LAYERS];
} stack;

static bool read_activations(const sk_reading *reading, const cJSON *list, stack *s) {
    const char *const *names = sk_setting_find(&sk_life_settings, "activation_function")->choices;
    int count = 0;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item), count++) {
        const int choice = item->valuestring ? sk_choice_find(names, item->valuestring) : SK_NONE;
        if (choice == SK_NONE)
            return sk_reading_fail(reading, item, "activations must list sigmoid, tanh or relu");
        if (count < s->count) s->activations[count] = choice;
    }
    return !list || count == s->count ||
           sk_reading_fail(reading, list, "activations lists %d, but layers lists %d", count, s->count);
}

static bool read_stack(const sk_reading *reading, const cJSON *owner, const cJSON *sizes,
                       const cJSON *activations, int activation, stack *s) {
    s->count = 0;
    for (const cJSON *item = sk_json_first(sizes); item; item = sk_json_next(sizes, item)) {
        uint64_t size;
        if (s->count == SK_MOST_LAYERS || !item->valuestring || !sk_parse_whole(item->valuestring, &size) ||
            !size || size > SK_MOST_HIDDEN)
            return sk_reading_fail(reading, item, "layers must list up to %d sizes, each from 1 to %d",
                                   SK_MOST_LAYERS, SK_MOST_HIDDEN);
        s->activations[s->count] = activation;
        s->sizes[s->count++] = (int)size;
    }
    if (!s->count) return sk_reading_fail(reading, owner, "layers is missing: list their sizes, like [7, 2]");
    return read_activations(reading, activations, s);
}

/* Adds layer `n` of a stack. Its first layer reads what `reads` says, and any other the layer `before`. */
static int add_layer(sk_form *form, const stack *s, int n, sk_layer reads, int before) {
    sk_layers *layers = &form->layers;
    sk_layer layer =
        n ? (sk_layer){.first_source = layers->layer[before].first, .sources = s->sizes[n - 1]} : reads;
    layer.first = form->inputs + 1 + layers->hidden;
    layer.size = s->sizes[n];
    layer.activation = s->activations[n];
    layer.first_weight = layers->weights;
    layers->weights += layer.size * (layer.inputs + 1 + layer.sources);
    if (n < s->count - 1) layers->hidden += layer.size;
    layers->layer[layers->count] = layer;
    return layers->count++;
}

static void add_stack(sk_form *form, const stack *s, sk_layer reads) {
    for (int n = 0, before = 0; n < s->count; n++) before = add_layer(form, s, n, reads, before);
}

static int width_of(const sk_kind *kind, int first, int count) {
    int width = 0;
    for (int i = first; i < first + count; i++) width += sk_sense_ports(kind, &kind->senses[i]).width;
    return width;
}

static bool read_parts(const sk_reading *outer, const cJSON *owner, sk_kind *kind, stack *stacks) {
    const sk_reading reading = sk_reading_within(outer, "parts");
    const cJSON *list = kind->parts_json;
    int senses = 0;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        if (kind->part_count == SK_MOST_PARTS)
            return sk_reading_fail(outer, item, "parts lists more than %d", SK_MOST_PARTS);
        stack *s = &stacks[kind->part_count];
        sk_brain_part *part = &kind->parts[kind->part_count++];
        sk_settings_load(&reading, &sk_brain_part_settings, item, part);
        if (!read_stack(&reading, item, part->layers_json, part->activations_json,
                        kind->life.activation_function, s))
            return false;
        if (s->count < 2) return sk_reading_fail(&reading, item, "layers has no hidden layer to be cut at");
        if (senses + part->senses > kind->sense_count)
            return sk_reading_fail(outer, item, "parts take more senses than the %d listed",
                                   kind->sense_count);
        part->saved.inputs = width_of(kind, senses, part->senses);
        part->saved.outputs = s->sizes[s->count - 1];
        add_stack(&part->saved, s, (sk_layer){.inputs = part->saved.inputs});
        senses += part->senses;
    }
    return kind->part_count || sk_reading_fail(outer, owner, "parts is missing: a composite brain needs one");
}

/* Adds the parts' hidden layers. The last of each part comes after all the others, so that the last ones lie
 * side by side. Returns what the first layer above the parts reads: those last layers, and the inputs that no
 * part took. */
static sk_layer add_parts(sk_kind *kind, const stack *stacks) {
    sk_form *form = &kind->neat.form;
    sk_layer above = {0};
    for (int last = 0; last < 2; last++) {
        above = (sk_layer){.first_source = form->inputs + 1 + form->layers.hidden};
        for (int p = 0; p < kind->part_count; p++) {
            sk_brain_part *part = &kind->parts[p];
            const sk_layer reads = {.first_input = above.first_input, .inputs = part->saved.inputs};
            const int cut = stacks[p].count - 2;
            for (int n = last ? cut : 0; n < cut + last; n++)
                part->layer_of[n] = add_layer(form, &stacks[p], n, reads, n ? part->layer_of[n - 1] : 0);
            above.first_input += part->saved.inputs;
            above.sources += stacks[p].sizes[cut];
        }
    }
    above.inputs = form->inputs - above.first_input;
    form->layers.frozen = form->layers.count;
    return above;
}

static void add_memory(const sk_reading *reading, const cJSON *item, sk_kind *kind, int values,
                       const char *remedy) {
    sk_form *form = &kind->neat.form;
    if (!kind->neat.recurrent || form->inputs > SK_MOST_INPUTS) return;
    form->memory = values;
    const bool is_limited = !kind->is_bodiless || kind->brain != SK_BRAIN_NEAT; /* by backends, or by rows */
    if (is_limited && form->inputs + values > SK_MOST_INPUTS)
        sk_reading_fail(reading, item,
                        "recurrent adds %d inputs to the senses' %d, but a brain has at most %d: %s", values,
                        form->inputs, SK_MOST_INPUTS, remedy);
}

void sk_brain_read(const sk_reading *reading, const cJSON *item, sk_kind *kind) {
    sk_form *form = &kind->neat.form;
    form->inputs = sk_input_count(kind);
    form->outputs = sk_output_count(kind);
    if (form->inputs > SK_MOST_INPUTS)
        sk_reading_fail(reading, kind->senses_json, "senses fill %d inputs, but a brain has at most %d",
                        form->inputs, SK_MOST_INPUTS);
    if (kind->brain == SK_BRAIN_NEAT)
        add_memory(reading, item, kind, form->outputs + kind->neat.max_hidden_nodes,
                   "lower max_hidden_nodes");
    if (kind->brain != SK_BRAIN_LAYERS && kind->brain != SK_BRAIN_COMPOSITE) return;
    stack top = {0}, parts[SK_MOST_PARTS] = {0};
    if (!read_stack(reading, item, kind->layers_json, kind->activations_json, kind->life.activation_function,
                    &top) ||
        (kind->brain == SK_BRAIN_COMPOSITE && !read_parts(reading, item, kind, parts)))
        return;
    if (top.sizes[top.count - 1] != form->outputs && kind->is_bodiless)
        sk_reading_fail(reading, kind->layers_json, "layers ends with %d, but must end with its %d outputs",
                        top.sizes[top.count - 1], form->outputs);
    else if (top.sizes[top.count - 1] != form->outputs)
        sk_reading_fail(reading, kind->layers_json, "layers ends with %d, but this motion needs %d outputs%s",
                        top.sizes[top.count - 1], form->outputs,
                        form->outputs > sk_output_ports(kind, sk_motion_part(kind)).width
                            ? ", with those for its signals and marks"
                            : "");
    if (sk_kind_gives_sums(kind)) top.activations[top.count - 1] = SK_LINEAR;
    int total = top.count;
    for (int p = 0; p < kind->part_count; p++) total += parts[p].count - 1;
    if (total > SK_MOST_LAYERS) {
        sk_reading_fail(reading, item, "layers and parts make more than %d layers", SK_MOST_LAYERS);
        return;
    }
    const int from_last = SK_MIN(top.count, 2); /* the last hidden layer, or without one the outputs */
    add_memory(reading, item, kind, top.sizes[top.count - from_last], "make the last hidden layer smaller");
    form->inputs += form->memory;
    add_stack(form, &top, add_parts(kind, parts));
    if (form->memory) form->first_remembered = form->layers.layer[form->layers.count - from_last].first;
    if (form->layers.hidden > SK_MOST_HIDDEN)
        sk_reading_fail(reading, kind->layers_json, "layers make more than %d hidden nodes", SK_MOST_HIDDEN);
}
