#include "experiment/scripted.h"

#include "brain/genome.h"
#include "config/part.h"
#include "world/plan.h"

enum { INPUTS_PER_SENSE = 3, CLOSENESS = 2, AXES = 2 };

static bool eats(const sk_kind *eater, int eaten) {
    for (int i = 0; i < eater->diet_count; i++)
        if (eater->diet[i].kind == eaten) return true;
    return false;
}

static void link_up(sk_buffer *links, int from, int to, float weight) {
    SK_PUT(links, ((sk_link){(sk_node)to, (sk_node)from, weight, 0, true}));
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
    sk_buffer links = {0};
    link_up(&links, bias, idle, 1);
    for (int axis = 0; axis < AXES; axis++) {
        link_up(&links, bias, output + axis, 0.5f);
        link_up(&links, idle, output + axis, 0.5f * straight[axis]);
    }
    for (int s = 0; s < kind->sense_count && kind->senses[s].kind != SK_NONE; s++) {
        const int other = kind->senses[s].kind, input = s * INPUTS_PER_SENSE;
        const int pull = eats(kind, other) - 2 * eats(&scenario->kinds[other], k);
        link_up(&links, input + CLOSENESS, idle, -SK_MOST_WEIGHT);
        for (int axis = 0; axis < AXES; axis++)
            link_up(&links, input + axis, output + axis, 0.5f * (float)pull);
    }
    const char *fault;
    sk_genome *genome = sk_genome_from_links(bias, sk_output_count(kind), (const sk_link *)links.data,
                                             (int)(links.size / sizeof(sk_link)), false, &fault);
    sk_buffer_free(&links);
    return genome;
}
