#include "experiment/scripted.h"

#include "brain/links.h"
#include "config/part.h"
#include "world/plan.h"

enum { INPUTS_PER_SENSE = 3, CLOSENESS = 2, AXES = 2 };

static bool eats(const sk_kind *eater, int eaten) {
    for (int i = 0; i < eater->diet_count; i++)
        if (eater->diet[i].kind == eaten) return true;
    return false;
}

static sk_genome *link_up(sk_genome *genome, int from, int to, float weight) {
    return sk_genome_add_link(genome, (sk_link){(sk_node)to, (sk_node)from, weight, 0, true});
}

/* A relu output o stands for 2 o - 1, so a wish w is exactly the sum 0.5 + 0.5 w. The hidden node is 1
 * while nothing is in sight, and 0 once any closeness passes 1 / 1024. */
sk_genome *sk_scripted_make(sk_scenario *scenario, int k) {
    static const float straight[AXES] = {0.8f, 0.6f};
    const int nearest = sk_part_number(sk_sense_names, "nearest");
    sk_kind *kind = &scenario->kinds[k];
    kind->life.sensors = SK_VECTOR;
    kind->life.activation_function = SK_RELU;
    kind->motion = sk_part_number(sk_motion_names, "direct");
    kind->learning.learning_rate = 0;
    kind->neat.form = (sk_form){0};
    kind->neat.effects.count = 0;
    kind->sense_count = 0;
    for (int other = 0; other < scenario->kind_count; other++)
        if (eats(kind, other) || eats(&scenario->kinds[other], k))
            kind->senses[kind->sense_count++] = (sk_sense){.sense = nearest, .kind = other};
    const int bias = SK_MAX(kind->sense_count * INPUTS_PER_SENSE, 1);
    if (!kind->sense_count) /* a brain needs an input, which this one leaves unlinked */
        kind->senses[kind->sense_count++] =
            (sk_sense){.sense = sk_part_number(sk_sense_names, "energy"), .kind = SK_NONE};

    const int output = bias + 1, idle = output + sk_output_count(kind);
    sk_genome *genome = sk_genome_full(bias, sk_output_count(kind));
    genome->link_count = 0;
    genome->hidden = 1;
    genome = link_up(genome, bias, idle, 1);
    for (int axis = 0; axis < AXES; axis++) {
        genome = link_up(genome, bias, output + axis, 0.5f);
        genome = link_up(genome, idle, output + axis, 0.5f * straight[axis]);
    }
    for (int s = 0; s < kind->sense_count && kind->senses[s].kind != SK_NONE; s++) {
        const int other = kind->senses[s].kind, input = s * INPUTS_PER_SENSE;
        const int pull = eats(kind, other) - 2 * eats(&scenario->kinds[other], k);
        genome = link_up(genome, input + CLOSENESS, idle, -SK_MOST_WEIGHT);
        for (int axis = 0; axis < AXES; axis++)
            genome = link_up(genome, input + axis, output + axis, 0.5f * (float)pull);
    }
    return genome;
}
