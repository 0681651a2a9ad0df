#include "view/api.h"

#include "core/clock.h"
#include "core/memory.h"
#include "core/text.h"
#include "cpu/cpu.h"
#include "island/route.h"
#include "view/history.h"
#include "view/picture.h"
#include "view/reply.h"

#include <inttypes.h>
#include <string.h>

#define SECONDS_PER_ANSWER 0.1

enum { OK = 200, UNDER_WAY = 202, BAD_REQUEST = 400, NOT_FOUND = 404, FAILED = 500 };
enum { MOST_FRAMES = 64, MOST_FRAME_BYTES = 8 << 20 };
/* Beyond the record, the map's islands must all be played. With more islands than this, the map shows only
 * those that have been played already. */
enum { MOST_ISLANDS_PLAYED_FOR_MAP = 16 };

struct sk_api {
    sk_source *source;
    sk_replayer replayer;
    sk_playbacks playbacks;
    sk_history history;
};

typedef struct {
    sk_api *api;
    const sk_question *question;
    int refusal; /* a status, if the question itself is at fault */
    sk_error error;
    cJSON *reply;
    sk_buffer arrays; /* these follow the JSON */
} exchange;

static bool is_given(const exchange *e, const char *name) {
    return e->question->argument(e->question->context, name) != NULL;
}

/* Reads an argument that must be a whole number from `least` to `most`. A number outside that range gets the
 * HTTP status `otherwise`. */
static bool take(exchange *e, const char *name, int least, int most, int otherwise, int *value) {
    const char *text = e->question->argument(e->question->context, name);
    uint64_t whole;
    *value = least;
    if (!text || !sk_parse_whole(text, &whole)) {
        e->refusal = BAD_REQUEST;
        return sk_fail(&e->error, SK_BAD_INPUT, "%s must be given, as a whole number from %d to %d", name,
                       least, most);
    }
    if (whole < (uint64_t)least || whole > (uint64_t)most) {
        e->refusal = otherwise;
        return sk_fail(&e->error, SK_BAD_INPUT, "%s is %" PRIu64 ", but must be from %d to %d", name, whole,
                       least, most);
    }
    *value = (int)whole;
    return true;
}

static bool take_island(exchange *e, int *island) {
    return take(e, "island", 0, e->api->source->config->islands - 1, NOT_FOUND, island);
}

static bool take_generation(exchange *e, int *generation) {
    return take(e, "generation", e->api->source->first, e->api->source->end - 1, NOT_FOUND, generation);
}

/* Each of these returns whether its reply is complete. */

static bool tell_run(exchange *e) {
    const sk_source *source = e->api->source;
    char *seed = sk_format("%" PRIu64, source->config->seed); /* as text, since it may pass 2^53 */
    cJSON_AddStringToObject(e->reply, "name", source->name);
    cJSON_AddStringToObject(e->reply, "seed", seed);
    cJSON_AddStringToObject(e->reply, "state",
                            !*source->folder.text ? "config"
                            : source->running     ? "running"
                                                  : "ended");
    sk_reply_number(e->reply, "islands", source->config->islands);
    sk_reply_number(e->reply, "columns",
                    sk_source_tiles(source) ? sk_torus_columns(source->config->islands) : 0);
    sk_reply_number(e->reply, "first", source->first);
    sk_reply_number(e->reply, "recorded", source->recorded);
    sk_reply_number(e->reply, "end", source->end);
    sk_reply_number(e->reply, "fps", source->config->target_fps);
    free(seed);
    return true;
}

static bool tell_chart(exchange *e) {
    int island;
    if (!take_island(e, &island)) return false;
    sk_history_chart(&e->api->history, e->api->source, &e->api->replayer.computed, island, e->reply);
    return true;
}

/* Plays a whole generation, since species and fitness are known only at its end. */
static bool play(exchange *e, sk_moment where, cJSON *scene) {
    sk_replayer *replayer = &e->api->replayer;
    if (!sk_replayer_stage(replayer, where, &e->error)) return false;
    if (scene) sk_picture_scene(&replayer->staged, replayer->batch.worlds[0], scene);
    sk_replayer_unstage(replayer, &e->error);
    return true;
}

static bool tell_map(exchange *e) {
    sk_source *source = e->api->source;
    const sk_replayer *replayer = &e->api->replayer;
    int generation;
    if (!take_generation(e, &generation)) return false;
    const bool plays =
        generation >= source->recorded && source->config->islands <= MOST_ISLANDS_PLAYED_FOR_MAP;
    for (int island = 0; plays && island < source->config->islands; island++)
        if (!sk_computed_knows(&replayer->computed, generation, island) &&
            (sk_replayer_is_late(replayer) || !play(e, (sk_moment){island, generation}, NULL)))
            return false;
    sk_history_map(source, &replayer->computed, generation, e->reply);
    return true;
}

static bool tell_scene(exchange *e) {
    sk_moment where;
    return take_island(e, &where.island) && take_generation(e, &where.generation) && play(e, where, e->reply);
}

static bool tell_frames(exchange *e) {
    sk_replayer *replayer = &e->api->replayer;
    sk_moment where;
    int tick, count = 1, stride = 1, slot = SK_NONE;
    if (!take_island(e, &where.island) || !take_generation(e, &where.generation)) return false;
    sk_scheduled scheduled = {0};
    const int ticks =
        sk_schedule_at(e->api->source->config, where.island, where.generation, &scheduled)->generation_ticks;
    sk_scheduled_free(&scheduled);
    if (!take(e, "tick", 0, ticks, NOT_FOUND, &tick) ||
        (is_given(e, "count") && !take(e, "count", 1, MOST_FRAMES, BAD_REQUEST, &count)) ||
        (is_given(e, "stride") && !take(e, "stride", 1, INT32_MAX, BAD_REQUEST, &stride)) ||
        (is_given(e, "slot") && !take(e, "slot", 0, INT32_MAX, NOT_FOUND, &slot)))
        return false;
    sk_playback *playback = sk_playbacks_find(&e->api->playbacks, replayer, where, tick, &e->error);
    if (!playback) return false;
    if (slot != SK_NONE && !sk_picture_is_creature(&playback->island, slot)) {
        e->refusal = NOT_FOUND;
        return sk_fail(&e->error, SK_BAD_INPUT, "slot %d holds no creature", slot);
    }
    if (slot != SK_NONE) sk_picture_creature(playback, slot, cJSON_AddObjectToObject(e->reply, "creature"));
    for (cJSON *frames = cJSON_AddArrayToObject(e->reply, "frames");;) {
        sk_picture_frame(playback, slot, sk_reply_item(frames), &e->arrays);
        if (!--count || playback->world->status.over || e->arrays.size >= MOST_FRAME_BYTES ||
            sk_clock() > replayer->deadline)
            return true;
        if (!sk_playback_advance(playback, stride, replayer->cancel)) return false;
    }
}

static const struct {
    const char *name;
    bool (*tell)(exchange *);
} topics[] = {{"run", tell_run},
              {"chart", tell_chart},
              {"map", tell_map},
              {"scene", tell_scene},
              {"frames", tell_frames}};

sk_answer sk_answer_refusal(int status, const char *format, ...) {
    sk_answer answer = {status, "text/plain; charset=utf-8", {0}};
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(&answer.body, format, values);
    va_end(values);
    sk_buffer_put(&answer.body, "\n", 1);
    return answer;
}

/* Arrays come after the JSON's length and the JSON, which is padded so that they are aligned. */
static sk_answer pack(const exchange *e) {
    sk_answer answer = {OK, e->arrays.size ? "application/octet-stream" : "application/json", {0}};
    char *json = cJSON_PrintUnformatted(e->reply);
    if (!json) sk_fatal("out of memory");
    const uint32_t length = SK_ROUND_UP((uint32_t)strlen(json), 4);
    if (e->arrays.size) SK_PUT(&answer.body, length);
    sk_buffer_printf(&answer.body, "%-*s", (int)length, json);
    if (e->arrays.size) sk_buffer_put(&answer.body, e->arrays.data, e->arrays.size);
    cJSON_free(json);
    return answer;
}

static sk_answer under_way(const sk_replayer *replayer) {
    sk_answer answer = {UNDER_WAY, "application/json", {0}};
    sk_buffer_printf(&answer.body, "{\"island\":%d,\"generation\":%d}", replayer->last.island,
                     replayer->last.generation);
    return answer;
}

sk_answer sk_api_answer(sk_api *api, const sk_question *question) {
    int topic = SK_COUNT(topics);
    while (topic-- && strcmp(topics[topic].name, question->topic) != 0) continue;
    if (topic < 0) return sk_answer_refusal(NOT_FOUND, "the viewer has no such topic");
    exchange e = {.api = api, .question = question, .reply = cJSON_CreateObject()};
    bool complete = sk_source_refresh(api->source, &e.error);
    sk_replayer_allow(&api->replayer, SECONDS_PER_ANSWER);
    complete = complete && topics[topic].tell(&e);
    const bool tries_again = e.error.count && !e.refusal && sk_replayer_forget_guesses(&api->replayer);
    if (tries_again) sk_playbacks_free(&api->playbacks);
    const sk_answer answer = tries_again || !sk_source_is_current(api->source) ? under_way(&api->replayer)
                             : e.error.count
                                 ? sk_answer_refusal(e.refusal ? e.refusal : FAILED, "%.*s",
                                                     (int)e.error.lines.size - 1, e.error.lines.data)
                             : complete ? pack(&e)
                                        : under_way(&api->replayer);
    sk_error_clear(&e.error);
    cJSON_Delete(e.reply);
    sk_buffer_free(&e.arrays);
    return answer;
}

sk_api *sk_api_create(sk_source *source, int threads, sk_cancel cancel) {
    sk_api *api = SK_NEW(sk_api, 1);
    api->source = source;
    sk_replayer_init(&api->replayer, source, sk_cpu_create(sk_cpu_best_isa(), threads), threads, cancel);
    return api;
}

void sk_api_free(sk_api *api) {
    sk_playbacks_free(&api->playbacks);
    sk_replayer_free(&api->replayer);
    sk_history_free(&api->history);
    free(api);
}
