/* The calls of skerry.h that interfaces.py times:  interfaces CALL CONFIG OUTPUT GENERATIONS */
#include <math.h>
#include <skerry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TICKS = 200, QUESTIONS = 20 };

static int meals(void *context, const skerry_table *rows, double *fitness) {
    (void)context;
    const float *eaten = skerry_values(rows, "meals", SKERRY_FLOAT32);
    for (int64_t i = 0; i < rows->rows; i++) fitness[i] += 1e-3 * eaten[i];
    return 0;
}

static skerry_status play(skerry_simulation *sim, int ticks_per_call, const char *controlled) {
    skerry_world *world;
    skerry_controls controls = {0};
    skerry_status status = skerry_world_open(sim, 0, &world);
    if (!status && controlled) status = skerry_world_control(world, controlled, &controls);
    for (int tick = 0; !status && tick < TICKS; tick += ticks_per_call) {
        for (int i = 0; i < controls.slots * controls.output_count; i++)
            controls.outputs[i] = controls.inputs[i];
        status = skerry_world_step(world, ticks_per_call);
    }
    skerry_world_close(world);
    return status;
}

/* Version 0.2 lacks these calls. */
#ifndef ONLY_RELEASED
static int answer(void *context, skerry_brains *brains) {
    (void)context;
    const int count = brains->count, inputs = count * brains->input_count;
    float *asked = calloc((size_t)inputs + (size_t)count, sizeof *asked), *said = asked + inputs;
    memset(brains->fitness, 0, (size_t)count * sizeof *brains->fitness);
    for (int n = 0; asked && n < QUESTIONS; n++) {
        for (int i = 0; i < inputs; i++) asked[i] = (float)n / QUESTIONS;
        skerry_brains_step(brains, asked, said);
        for (int i = 0; i < count; i++) brains->fitness[i] -= fabsf(said[i] - asked[0]);
    }
    const int failed = !asked;
    free(asked);
    return failed;
}

static skerry_status evaluate(skerry_simulation *sim, int times) {
    skerry_weights weights;
    skerry_table rows;
    skerry_status status = SKERRY_OK;
    for (int seed = 0; !status && seed < times; seed++)
        if (!(status = skerry_read_weights(sim, "frog", 0, &weights)))
            status = skerry_evaluate(sim, "frog", 0, (uint64_t)seed, &weights, &rows);
    return status;
}

static skerry_status intervene(skerry_simulation *sim) {
    int64_t removed;
    while (!skerry_describe(sim)->is_finished)
        if (skerry_run(sim, 1) || skerry_remove(sim, "frog", 0, 0.1, &removed) ||
            skerry_introduce(sim, "frog", 0, NULL, (int)removed + 1, NULL))
            return SKERRY_FAILED;
    return SKERRY_OK;
}
#define TASK(name) .task = strcmp(name, "task") ? NULL : answer
#else
#define evaluate(sim, times) SKERRY_BAD_INPUT
#define intervene(sim) SKERRY_BAD_INPUT
#define TASK(name)
#endif

static skerry_status call(skerry_simulation *sim, const char *name, int generations) {
    if (!strcmp(name, "evaluate")) return evaluate(sim, generations);
    if (!strcmp(name, "intervene")) return intervene(sim);
    if (!strcmp(name, "step(n)")) return play(sim, TICKS, NULL);
    if (!strcmp(name, "step(1)")) return play(sim, 1, NULL);
    if (!strcmp(name, "control")) return play(sim, 1, "frog");
    skerry_status status = !strcmp(name, "fitness") ? skerry_set_fitness(sim, meals, NULL) : SKERRY_OK;
    while (!status && !skerry_describe(sim)->is_finished)
        status = skerry_run(sim, !strcmp(name, "run(1)") ? 1 : SKERRY_TO_THE_END);
    return status;
}

int main(int count, char **words) {
    if (count < 5) return SKERRY_BAD_INPUT;
    const skerry_options options = {
        .size = sizeof options, .config = words[2], .output = words[3], .threads = 1, TASK(words[1])};
    skerry_simulation *sim;
    if (!skerry_open(&options, &sim) && !call(sim, words[1], (int)strtol(words[4], NULL, 10)) &&
        !skerry_close(sim))
        return 0;
    fputs(skerry_error(), stderr);
    return 1;
}
