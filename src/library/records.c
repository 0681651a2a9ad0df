/* skerry.h: what the engine computes from stored files. */
#include "library/again.h"
#include "library/calls.h"

/* The caller's arguments. */
typedef struct {
    const skerry_recorded *at;
    const char *output, *kind, *other;
    int count, episode, every, food, cells;
} request;

static bool check_size(const skerry_recorded *at, sk_error *error) {
    return (at && at->size == sizeof *at) ||
           sk_fail(error, SK_BAD_INPUT, "the size must be sizeof(skerry_recorded), which is %zu here",
                   sizeof *at);
}

static void replay(void *argument, sk_error *error) {
    const request *r = argument;
    sk_again again;
    if (!check_size(r->at, error)) return;
    if (sk_again_open(&again, r->at, error))
        sk_again_write_ticks(&again, r->count, r->episode, r->every, r->food, r->output);
    sk_again_close(&again);
}

skerry_status skerry_replay(const skerry_recorded *at, int count, int episode, int every, int food,
                            const char *output) {
    request r = {
        .at = at, .output = output, .count = count, .episode = episode, .every = every, .food = food};
    return sk_call_exclusive(replay, &r);
}

static void probe(void *argument, sk_error *error) {
    const request *r = argument;
    sk_again again;
    if (!check_size(r->at, error)) return;
    if (sk_again_open(&again, r->at, error))
        sk_again_write_response(&again, r->kind, r->other, r->cells, r->output);
    sk_again_close(&again);
}

skerry_status skerry_probe(const skerry_recorded *at, const char *kind, const char *other, int cells,
                           const char *output) {
    request r = {.at = at, .output = output, .kind = kind, .other = other, .cells = cells};
    return sk_call_exclusive(probe, &r);
}
