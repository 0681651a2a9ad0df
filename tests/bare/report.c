/* The measurements of jobs/gpu-report.sh. Each result is a line of JSON, and the status is 1 if any
 * disagrees.
 *
 *   report device
 *   report agreement|counts|overlap|shapes|speed CONFIG SCALE ISLANDS [SETTING=VALUE]... */
#include "config/dotted.h"
#include "core/clock.h"
#include "cuda/gpu.h"
#include "experiment/speed.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { GENERATIONS = 3 };

typedef struct {
    const char *file;
    int scale, threads;
    sk_config *config;
} subject;

static void put(cJSON *row, const char *key, double value) {
    cJSON_AddItemToObject(row, key, sk_json_real(round(value * 1e6) / 1e6));
}

static void say(cJSON *row) {
    char *text = cJSON_PrintUnformatted(row);
    puts(text);
    fflush(stdout);
    cJSON_free(text);
    cJSON_Delete(row);
}

static bool describe_device(void) {
    const char *why;
    sk_gpu gpu;
    if (!sk_gpu_count(&why) || !sk_gpu_describe(0, &gpu, &why)) sk_fatal("%s", why);
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "name", gpu.name);
    put(row, "multiprocessors", gpu.multiprocessors);
    put(row, "memory_bytes", gpu.memory);
    put(row, "host_threads", omp_get_max_threads());
    say(row);
    return true;
}

static int worlds_of(const sk_batch *batch) {
    return batch->count * batch->islands->scenario->worlds;
}

static double steps_of(const sk_batch *batch) {
    double steps = 0;
    for (int w = 0; w < worlds_of(batch); w++) steps += (double)sk_world_steps(batch->worlds[0] + w);
    return steps;
}

static cJSON *row_for(const subject *s, const sk_batch *batch) {
    const sk_gpu_launch launch = sk_gpu_last_launch(batch->backend);
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "world", s->file);
    put(row, "creatures", batch->islands->plan.creatures);
    put(row, "worlds", worlds_of(batch));
    cJSON_AddStringToObject(row, "path", sk_gpu_path_names[launch.path]);
    put(row, "threads", launch.threads);
    put(row, "blocks_per_world", launch.blocks_per_world);
    put(row, "worlds_per_block", launch.worlds_per_block);
    put(row, "registers", launch.registers);
    put(row, "local_bytes", launch.local_bytes);
    put(row, "shared_bytes", launch.shared_bytes);
    put(row, "occupancy", launch.occupancy);
    return row;
}

/* Compares the worlds of `found` with those of the same islands in `expected`, which may have more. */
static bool say_agreement(cJSON *row, const sk_batch *expected, const sk_batch *found) {
    const sk_world *worlds = expected->worlds[found->islands - expected->islands];
    bool agree = true;
    for (int w = 0; w < worlds_of(found); w++) agree &= sk_worlds_agree(worlds + w, found->worlds[0] + w);
    put(row, "agent_steps", steps_of(found));
    cJSON_AddItemToObject(row, "agrees", cJSON_CreateBool(agree));
    say(row);
    return agree;
}

static sk_batch start_on_cpu(const subject *s) {
    const sk_speed_trial trial = {
        .config = s->config, .backend = sk_cpu_create(sk_cpu_best_isa(), s->threads), .threads = s->threads};
    return sk_speed_start(&trial, 0, s->config->islands);
}

/* The same islands on the card. */
static sk_batch on_gpu(const sk_batch *cpu, sk_gpu_options options) {
    sk_batch gpu = *cpu;
    gpu.backend = sk_gpu_create(0, options, cpu->threads);
    gpu.worlds = NULL;
    return gpu;
}

static void drop(sk_batch *batch) {
    batch->backend->destroy(batch->backend);
    sk_batch_free(batch);
}

/* Breeds some generations, and then plays one that keeps every word of its state and of its logged ticks. */
static sk_batch play_on_cpu(const subject *s) {
    sk_batch cpu = start_on_cpu(s);
    for (int generation = 1; generation < GENERATIONS; generation++) {
        sk_batch_play(&cpu);
        sk_batch_breed(&cpu);
    }
    cpu.whole = true;
    cpu.log_every = 50;
    sk_batch_start(&cpu, NULL);
    sk_batch_wait(&cpu, NULL);
    return cpu;
}

static bool check_paths(const subject *s, sk_gpu_path first, sk_gpu_path end) {
    sk_batch cpu = play_on_cpu(s);
    bool agree = true;
    for (sk_gpu_path path = first; path < end; path++) {
        sk_batch gpu = on_gpu(&cpu, (sk_gpu_options){.path = path});
        sk_batch_start(&gpu, NULL);
        sk_batch_wait(&gpu, NULL);
        agree &= say_agreement(row_for(s, &gpu), &cpu, &gpu);
        drop(&gpu);
    }
    return agree;
}

static bool check_every_path(const subject *s) {
    return check_paths(s, SK_GPU_AUTO + 1, SK_GPU_PATHS);
}

/* One launch as the backend chooses it, whose work the emulator can count. */
static bool check_chosen_path(const subject *s) {
    return check_paths(s, SK_GPU_AUTO, SK_GPU_AUTO + 1);
}

/* Two batches on the card at once, as a rank has them. Each launch of a large world wants the whole card. */
static bool check_overlap(const subject *s) {
    sk_batch cpu = play_on_cpu(s), halves[2];
    bool agree = true;
    for (int h = 0; h < 2; h++) {
        halves[h] = on_gpu(&cpu, (sk_gpu_options){0});
        halves[h].islands += h * (cpu.count / 2);
        halves[h].count = (cpu.count + h) / 2;
        sk_batch_load(&halves[h]);
    }
    for (int h = 0; h < 2; h++) halves[h].backend->advance(halves[h].backend, SK_TO_THE_END, NULL);
    for (int h = 0; h < 2; h++) {
        sk_batch_wait(&halves[h], NULL);
        agree &= say_agreement(row_for(s, &halves[h]), &cpu, &halves[h]);
        drop(&halves[h]);
    }
    return agree;
}

/* The same generation in each shape, timed from the launch until its outcomes are on the host. */
static bool try_shapes(const subject *s) {
    sk_batch cpu = start_on_cpu(s), chosen = on_gpu(&cpu, (sk_gpu_options){0});
    sk_batch_start(&chosen, NULL);
    sk_batch_wait(&chosen, NULL);
    const double steps = steps_of(&chosen);
    const sk_gpu_launch choice = sk_gpu_last_launch(chosen.backend);
    const int creatures = cpu.islands->plan.creatures;
    bool agree = true;
    for (sk_gpu_path path = SK_GPU_AUTO; path < SK_GPU_PATHS; path++)
        for (int threads = path ? 32 : 0; threads <= 256 && threads < 2 * creatures;
             threads = path ? 2 * threads : INT32_MAX) {
            if (path && (threads < SK_MIN(creatures / 16, 128) ||
                         (choice.blocks_per_world > 8 && path != SK_GPU_TEAMS)))
                continue;
            sk_batch gpu = on_gpu(&cpu, (sk_gpu_options){.path = path, .threads = threads});
            sk_batch_load(&gpu);
            gpu.backend->read(gpu.backend, NULL);
            if (!path || sk_gpu_last_launch(gpu.backend).path == path) {
                double mark = sk_clock();
                gpu.backend->advance(gpu.backend, SK_TO_THE_END, NULL);
                sk_batch_wait(&gpu, NULL);
                const double seconds = sk_clock_lap(&mark);
                cJSON *row = row_for(s, &gpu);
                cJSON_AddItemToObject(row, "chosen", cJSON_CreateBool(!path));
                put(row, "steps_per_second", round(steps / seconds));
                agree &= say_agreement(row, &chosen, &gpu);
            }
            drop(&gpu);
        }
    return agree;
}

/* Whole generations, with the host's steps and the card's one after another. */
static bool measure_speed(const subject *s) {
    const sk_speed_trial trial = {.config = s->config,
                                  .backend = sk_gpu_create(0, (sk_gpu_options){0}, s->threads),
                                  .threads = s->threads,
                                  .generations = GENERATIONS};
    sk_batch batch = sk_speed_start(&trial, 0, s->config->islands);
    const sk_speed speed = sk_speed_measure(&trial, &batch);
    cJSON *row = row_for(s, &batch);
    put(row, "steps_per_second", round((double)speed.agent_steps / speed.seconds));
    put(row, "steps_per_second_playing", round((double)speed.agent_steps / speed.step_seconds[SK_STEP_PLAY]));
    cJSON *seconds = cJSON_AddObjectToObject(row, "seconds_per_generation");
    for (int step = 0; step < SK_STEP_COUNT; step++)
        put(seconds, sk_step_names[step], speed.step_seconds[step] / GENERATIONS);
    say(row);
    return true;
}

static sk_config *read_config(cJSON *tree, const char *file, sk_error *error) {
    sk_config *config = error->count ? NULL : sk_config_read(tree, file, 1, 1, error);
    if (!config) sk_fatal("%s", error->lines.data);
    cJSON_Delete(tree);
    return config;
}

int main(int count, char **words) {
    if (count == 2 && !strcmp(words[1], "device")) return !describe_device();
    if (count < 5) sk_fatal("this program is for jobs/gpu-report.sh");
    sk_error error = {0};
    subject s = {words[2], (int)strtol(words[3], NULL, 10), omp_get_max_threads(), NULL};
    cJSON *tree = sk_json_load(s.file, &error);
    for (int i = 5; tree && i < count; i++) sk_dotted_assign(tree, words[i], &error);
    sk_config *base = read_config(tree, s.file, &error);
    s.config = read_config(sk_speed_scale(base, s.scale, (int)strtol(words[4], NULL, 10)), s.file, &error);
    return !(!strcmp(words[1], "agreement") ? check_every_path
             : !strcmp(words[1], "counts")  ? check_chosen_path
             : !strcmp(words[1], "overlap") ? check_overlap
             : !strcmp(words[1], "shapes")  ? try_shapes
                                            : measure_speed)(&s);
}
