#include "cli/progress.h"

#include "cli/say.h"
#include "core/clock.h"
#include "core/text.h"

#include <math.h>
#include <stdio.h>

#define SECONDS_BETWEEN_LINES 10.0
#define SLOW_SECONDS 2.0

static void print_progress(void *context, const skerry_info *info) {
    sk_display *display = context;
    const bool lasting = display->verbose || !display->has_printed ||
                         info->generation == info->last_generation || !sk_say_to_terminal();
    sk_buffer line = {0};
    sk_buffer_printf(&line, "generation %d", info->generation);
    if (info->last_generation) sk_buffer_printf(&line, "/%d", info->last_generation);
    sk_buffer_printf(&line, " | %.1f M steps/s", info->steps_per_second / 1e6);
    if (info->seconds_left >= 0)
        sk_buffer_printf(&line, " | %s left", sk_word_duration(info->seconds_left).text);
    for (int k = 0; k < info->kind_count; k++)
        if (info->species[k] == 0 && isnan(info->mean_fitness[k]))
            sk_buffer_printf(&line, " | %s extinct", info->kinds[k]);
        else if (!isnan(info->alive[k])) /* its fitness is a lifetime's total, which rises with age alone */
            sk_buffer_printf(&line, " | %s %.0f alive", info->kinds[k], info->alive[k]);
        else if (!isnan(info->species[k]))
            sk_buffer_printf(&line, " | %s fitness %.2f, best %.2f, %.3g species", info->kinds[k],
                             info->mean_fitness[k], info->best_fitness[k], info->species[k]);
    flockfile(stdout); /* the timer's thread prints too */
    display->generation = info->generation;
    display->shown = sk_clock();
    if (lasting) {
        sk_say("%s", line.data);
        display->has_printed = true;
    } else {
        sk_say_for_now(line.data);
    }
    funlockfile(stdout);
    sk_buffer_free(&line);
}

static void print_message(void *context, int is_warning, const char *line) {
    flockfile(stdout);
    if (is_warning || !((const sk_display *)context)->quiet) sk_say_messages.take(NULL, is_warning, line);
    funlockfile(stdout);
}

void sk_display_attach(sk_display *display, skerry_options *options) {
    options->context = display;
    options->message = print_message;
    options->progress = display->quiet ? NULL : print_progress;
    options->progress_seconds = sk_say_to_terminal() ? 0 : SECONDS_BETWEEN_LINES;
    if (display->verbose) options->flags |= SKERRY_EVERY_GENERATION;
}

static void show_time(void *context) {
    const sk_display *display = context;
    flockfile(stdout);
    const double seconds = sk_clock() - display->shown;
    char line[100];
    snprintf(line, sizeof line, "generation %d has been under way for %.0f s", display->generation + 1,
             seconds);
    if (seconds >= SLOW_SECONDS) sk_say_for_now(line);
    funlockfile(stdout);
}

void sk_display_start(sk_display *display, int generation) {
    if (display->quiet || !sk_say_to_terminal()) return;
    display->generation = generation;
    display->shown = sk_clock();
    display->timer = (sk_timer){.call = show_time, .context = display, .seconds = 1};
    sk_timer_start(&display->timer);
}

void sk_display_end(sk_display *display) {
    if (display->timer.call) sk_timer_stop(&display->timer);
    display->timer.call = NULL;
}
