#include "experiment/methods_body.h"

#include "config/part.h"

#include <string.h>

static bool sets_anything(const sk_kind *kind, int trait) {
    for (int e = 0; e < kind->neat.effects.count; e++)
        if (kind->neat.effects.list[e].curve.trait == trait) return true;
    return false;
}

static void describe_traits(const sk_scenario *world, const sk_kind *kind, sk_buffer *text) {
    const sk_form *form = &kind->neat.form;
    if (!form->trait_count) return;
    sk_prose(text, "It inherits the %s ", form->trait_count == 1 ? "trait" : "traits");
    for (int t = 0; t < form->trait_count; t++) {
        const sk_trait *trait = &form->traits[t];
        sk_buffer_printf(text, "%s%s (%d levels from %g to %g", sk_list_joint(t, form->trait_count),
                         sk_named(trait->name).text, trait->levels, trait->least, trait->most);
        if (trait->cost > 0)
            sk_buffer_printf(text, ", costing from 0 to %s of energy per tick",
                             sk_counted(trait->cost * world->time_step, "unit").text);
        else if (!sets_anything(kind, t))
            sk_buffer_printf(text, ", with no effect on its body");
        sk_buffer_printf(text, ")");
    }
    sk_buffer_printf(text, ".");
}

static void describe_energy(const sk_kind *kind, sk_buffer *text) {
    const sk_phrase most = SK_FIGURE(kind, kind->body.max_energy),
                    drain = SK_FIGURE(kind, kind->life.energy_drain_per_tick);
    sk_prose(text, "%s starts with %s of energy,", sk_kind_spawns(kind) ? "As a founder it" : "It",
             sk_counted(kind->life.initial_energy, "unit").text);
    if (strcmp(most.text, "0") != 0) sk_prose(text, "can hold at most %s,", most.text);
    if (!strcmp(drain.text, "0"))
        sk_prose(text, "and spends none on merely living.");
    else
        sk_prose(text, "loses %s per tick, and dies when it has none left.", drain.text);
}

/* `role` and `name` are for a part that has no sentence of its own. */
static void describe_part(const sk_part *part, const char *role, const char *name, const sk_subject *it) {
    if (part->describe)
        part->describe(it);
    else
        sk_prose(it->text, "[Describe the %s `%s`.]", role, name);
}

static sk_phrase target_of(const sk_sense *sense) {
    if (sense->map_name) return sk_named(sense->map_name);
    return sense->kind_name ? sk_named_target(sense->kind_name, sense->corpses) : (sk_phrase){0};
}

static bool differ_only_in_target(const sk_sense *a, const sk_sense *b) {
    return a->kind_name && b->kind_name && a->sense == b->sense &&
           !memcmp((const char *)a->own, (const char *)b->own, sizeof a->own);
}

/* Senses that differ only in the kind that they look at share one account. */
static void describe_senses(const sk_scenario *world, const sk_kind *kind, sk_buffer *text) {
    bool told[SK_MOST_SENSES] = {0};
    for (int s = 0; s < kind->sense_count; s++) {
        const sk_sense *sense = &kind->senses[s];
        const sk_phrase target = target_of(sense);
        int alike[SK_MOST_SENSES], count = 0;
        if (told[s]) continue;
        describe_part(sk_sense_part(sense), "sense", sk_sense_names[sense->sense],
                      &(sk_subject){world, kind, sense->own, target.text, text, sense->map_name});
        for (int other = s + 1; other < kind->sense_count; other++)
            if (differ_only_in_target(sense, &kind->senses[other])) told[alike[count++] = other] = true;
        if (!count) continue;
        sk_prose(text, "It senses ");
        for (int i = 0; i < count; i++)
            sk_buffer_printf(text, "%s%s", sk_list_joint(i, count), target_of(&kind->senses[alike[i]]).text);
        sk_buffer_printf(text, " separately, in the same way.");
    }
}

static const char *const activations[] = {
    [SK_SIGMOID] = "logistic", [SK_TANH] = "tanh", [SK_RELU] = "rectified linear", [SK_LINEAR] = "linear"};

/* This and the next finish the sentence on a network, and return whether any of its nodes is logistic. */
static bool describe_growing_network(const sk_kind *kind, sk_buffer *text) {
    const int activation = kind->life.activation_function;
    sk_buffer_printf(text, ", whose topology evolves, with up to %s.",
                     sk_counted(kind->neat.max_hidden_nodes, "hidden node").text);
    if (sk_kind_gives_sums(kind))
        sk_prose(text, "Hidden nodes are %s, and outputs are linear.", activations[activation]);
    else
        sk_prose(text, "Hidden and output nodes are %s.", activations[activation]);
    return activation == SK_SIGMOID;
}

static bool describe_layers(const sk_kind *kind, sk_buffer *text) {
    const sk_layers *layers = &kind->neat.form.layers;
    bool is_logistic = false;
    sk_buffer_printf(text, ", in %s of ",
                     sk_counted(layers->count, kind->part_count ? "layer" : "fully connected layer").text);
    for (int i = 0; i < layers->count; i++) {
        const sk_layer *layer = &layers->layer[i];
        sk_buffer_printf(text, "%s%d %s node%s", sk_list_joint(i, layers->count), layer->size,
                         activations[layer->activation], layer->size == 1 ? "" : "s");
        is_logistic |= layer->activation == SK_SIGMOID;
    }
    sk_buffer_printf(text, " (%d weights and biases in all).", layers->weights);
    if (layers->frozen)
        sk_prose(text, "The first %d of those layers make up %s, in which nothing mutates or learns.",
                 layers->frozen, sk_counted(kind->part_count, "frozen network").text);
    if (kind->neat.form.memory)
        sk_prose(text, "Its first layer also reads the previous values of the last hidden layer.");
    return is_logistic;
}

void sk_describe_network(const sk_kind *kind, const char *lead, sk_buffer *text) {
    const sk_form *form = &kind->neat.form;
    sk_prose(text, "%s a %s neural network with %s and %s", lead, form->memory ? "recurrent" : "feed-forward",
             sk_counted(sk_input_count(kind), "input").text, sk_counted(form->outputs, "output").text);
    const bool is_logistic =
        form->layers.count ? describe_layers(kind, text) : describe_growing_network(kind, text);
    if (is_logistic && kind->life.sigmoid_slope != 1)
        sk_prose(text, "The logistic function is 1 / (1 + exp(−%g x)).", kind->life.sigmoid_slope);
}

/* Whether the sense teaches something that no earlier sense of the kind does. */
static bool teaches_anew(const sk_kind *kind, const sk_sense *sense) {
    for (const sk_sense *earlier = kind->senses; earlier < sense; earlier++)
        if (earlier->kind == sense->kind && earlier->turn_reward == sense->turn_reward &&
            earlier->move_reward == sense->move_reward)
            return false;
    return sense->turn_reward != 0 || sense->move_reward != 0;
}

static void describe_learning(const sk_kind *kind, sk_buffer *text) {
    const sk_learning *learning = &kind->learning;
    if (learning->learning_rate == 0) return;
    sk_prose(text, "It learns during its life, by one step of backpropagation in each tick at a rate of %s.",
             SK_FIGURE(kind, learning->learning_rate).text);
    if (learning->learning_halflife > 0)
        sk_prose(text, "That rate falls toward %s with a half-life of %s ticks of age.",
                 SK_FIGURE(kind, learning->learning_floor).text,
                 SK_FIGURE(kind, learning->learning_halflife).text);
    if (learning->learning_lineage_halflife > 0)
        sk_prose(text, "The rate falls toward %s with a half-life of %s births along a lineage.",
                 SK_FIGURE(kind, learning->learning_floor).text,
                 SK_FIGURE(kind, learning->learning_lineage_halflife).text);
    for (const sk_sense *sense = kind->senses; sense < kind->senses + kind->sense_count; sense++)
        if (teaches_anew(kind, sense))
            sk_prose(
                text,
                "It is taught to turn toward %s with a weight of %g, and to approach with a weight of %g.",
                target_of(sense).text, sense->turn_reward, sense->move_reward);
    sk_prose(text, "What it learns is %sinherited.", learning->inherit_learning ? "" : "not ");
}

/* A rule that restricts another acts before it, so in reverse order each rule is told before its
 * restrictions. */
static void describe_rules(const sk_scenario *world, const sk_kind *kind, sk_buffer *text) {
    const sk_part *const *parts = sk_parts[SK_BODY_PARTS];
    int count = 0;
    while (parts[count]) count++;
    while (count--)
        describe_part(parts[count], "rule", sk_body_part_names[count],
                      &(sk_subject){world, kind, sk_part_settings(kind, parts[count]), "", text, false});
}

void sk_describe_body(const sk_scenario *world, const sk_kind *kind, sk_buffer *text) {
    const sk_phrase radius = SK_FIGURE(kind, kind->body.radius);
    describe_traits(world, kind, text);
    if (strcmp(radius.text, "0") != 0)
        sk_prose(text, "Its body is a disc with a radius of %s pixels.", radius.text);
    if (kind->looks_like)
        sk_prose(text, "No creature can tell it from %s by sight.", sk_named(kind->looks_like).text);
    if (sk_kind_thinks(kind)) {
        const sk_part *motion = sk_motion_part(kind);
        describe_energy(kind, text);
        describe_senses(world, kind, text);
        sk_describe_network(kind, "Its brain is", text);
        describe_part(motion, "motion", sk_motion_names[kind->motion],
                      &(sk_subject){world, kind, sk_part_settings(kind, motion), "", text, false});
    }
    describe_rules(world, kind, text);
    if (sk_kind_thinks(kind)) describe_learning(kind, text);
}
