#include "cli/bench_report.h"

#include "cli/say.h"

#include <stdlib.h>

static void add(cJSON *object, const char *key, double value) {
    cJSON_AddItemToObject(object, key, sk_json_real(value));
}

cJSON *sk_bench_row(const char *world, int scale, double creatures, const sk_speed_trial *trial,
                    const sk_machine *machine, int ranks, const sk_speed *speed) {
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "world", world);
    add(row, "scale", scale);
    add(row, "creatures", creatures);
    add(row, "islands", trial->config->islands);
    add(row, "episodes", trial->config->scenarios[0]->episodes);
    cJSON_AddStringToObject(row, "networks", trial->grown ? "grown" : "young");
    cJSON_AddStringToObject(row, "backend", sk_backend_names[machine->backend]);
    cJSON_AddStringToObject(row, "device",
                            machine->backend == SK_CUDA  ? machine->gpu.name
                            : machine->backend == SK_CPU ? sk_isa_names[machine->isa]
                                                         : "plain");
    add(row, "threads", machine->threads);
    add(row, "ranks", ranks);
    add(row, "generations", speed->generations);
    add(row, "agent_steps", (double)speed->agent_steps);
    add(row, "seconds", speed->seconds);
    add(row, "steps_per_second", (double)speed->agent_steps / speed->seconds);
    add(row, "play_steps_per_second", (double)speed->agent_steps / speed->step_seconds[SK_STEP_PLAY]);
    cJSON *steps = cJSON_AddObjectToObject(row, "generation_seconds"),
          *phases = cJSON_AddObjectToObject(row, "play_seconds");
    for (int s = 0; s < SK_STEP_COUNT; s++) add(steps, sk_step_names[s], speed->step_seconds[s]);
    for (int p = 0; p < SK_PHASE_COUNT && trial->on_cpu; p++)
        add(phases, sk_phase_names[p], speed->phase_seconds[p]);
    return row;
}

#define SETTING_COLUMNS "%-13s %9s %7s %-8s %-9s %7s %5s"

void sk_bench_print_header(void) {
    sk_buffer line = {0};
    sk_buffer_printf(&line, SETTING_COLUMNS " %8s %8s |", "world", "creatures", "islands", "networks",
                     "backend", "threads", "ranks", "overall", "playing");
    for (int s = 0; s < SK_STEP_COUNT; s++) sk_buffer_printf(&line, " %5s", sk_step_names[s]);
    sk_buffer_printf(&line, " |");
    for (int p = 0; p < SK_PHASE_COUNT; p++) sk_buffer_printf(&line, " %6s", sk_phase_names[p]);
    sk_say("%65s%-17s | %-23s | %s\n%s", "", "M agent-steps/s", "% of a generation", "% of play", line.data);
    sk_buffer_free(&line);
}

static const char *text(const cJSON *row, const char *key) {
    return sk_json_get(row, key)->valuestring;
}

static void put_shares(sk_buffer *line, const cJSON *times, int width) {
    double total = 1e-12;
    for (const cJSON *item = times->child; item; item = item->next) total += strtod(item->valuestring, NULL);
    sk_buffer_printf(line, " |");
    for (const cJSON *item = times->child; item; item = item->next)
        sk_buffer_printf(line, " %*.1f", width, 100 * strtod(item->valuestring, NULL) / total);
}

void sk_bench_print(const cJSON *row) {
    sk_buffer line = {0};
    sk_buffer_printf(&line, SETTING_COLUMNS " %8.2f %8.2f", text(row, "world"), text(row, "creatures"),
                     text(row, "islands"), text(row, "networks"), text(row, "backend"), text(row, "threads"),
                     text(row, "ranks"), strtod(text(row, "steps_per_second"), NULL) / 1e6,
                     strtod(text(row, "play_steps_per_second"), NULL) / 1e6);
    put_shares(&line, sk_json_get(row, "generation_seconds"), 5);
    put_shares(&line, sk_json_get(row, "play_seconds"), 6);
    sk_say("%s", line.data);
    sk_buffer_free(&line);
}
