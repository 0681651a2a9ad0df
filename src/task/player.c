#include "task/player.h"

#include "brain/dense.h"
#include "core/memory.h"
#include "core/wide.h"

sk_player sk_player_make(const sk_scenario *scenario, int kind, const sk_network *network, sk_buffer room,
                         sk_rng rng) {
    return (sk_player){.kind = &scenario->kinds[kind],
                       .settings = scenario->task_settings,
                       .network = network,
                       .room = room,
                       .inputs = SK_NEW(float, sk_network_values(network)),
                       .rng = rng};
}

void sk_player_free(sk_player *player) {
    sk_buffer_free(&player->room);
    free(player->inputs);
}

SK_WIDE(run_neat, (const sk_kind *kind, const sk_network *network, float *values), (kind, network, values)) {
    const sk_activation activation = {kind->life.activation_function, (float)kind->life.sigmoid_slope};
    sk_network_run(network, activation, values, 1);
}

const float *sk_neat_step(const sk_kind *kind, const sk_network *network, float *values) {
    run_neat(kind, network, values);
    const float *hidden = values + network->inputs + 1, *outputs = hidden + network->hidden;
    if (!kind->neat.form.memory) return outputs;
    float *memory = values + kind->inputs;
    for (int i = 0; i < kind->outputs; i++) *memory++ = outputs[i];
    for (int i = 0; i < network->hidden; i++) *memory++ = hidden[i];
    return outputs;
}

SK_WIDE(step_layers, (const sk_kind *kind, const sk_network *network, float *values),
        (kind, network, values)) {
    const sk_form *form = &kind->neat.form;
    values[form->inputs] = 1;
    sk_dense_run(&form->layers, form->inputs, (float)kind->life.sigmoid_slope, sk_network_weights(network), 1,
                 values, 1, 1);
    for (int i = 0; i < form->memory; i++) values[kind->inputs + i] = values[form->first_remembered + i];
}

const float *sk_player_answer(sk_player *player) {
    const sk_form *form = &player->kind->neat.form;
    player->steps++;
    if (!form->layers.count) return sk_neat_step(player->kind, player->network, player->inputs);
    step_layers(player->kind, player->network, player->inputs);
    return player->inputs + form->inputs + 1 + form->layers.hidden;
}

double sk_player_share(const sk_player *player, float output) {
    const sk_kind *kind = player->kind;
    const sk_layers *layers = &kind->neat.form.layers;
    const int activation =
        layers->count ? layers->layer[layers->count - 1].activation : kind->life.activation_function;
    return kind->linear_outputs || activation == SK_TANH ? (sk_clamp(output, 1) + 1.0) / 2
                                                         : sk_least(output, 1);
}

void sk_player_forget(sk_player *player) {
    memset(player->inputs + player->kind->inputs, 0, (size_t)player->kind->neat.form.memory * sizeof(float));
}
