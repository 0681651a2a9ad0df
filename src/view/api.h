/* Answers the page's questions, which it asks as /TOKEN/api/TOPIC. It knows no sockets. page/types.d.ts
 * describes the answers.
 * - run: the islands and generations that there are.
 * - scene (island, generation): the kinds, with their members' ids, species and fitness.
 * - frames (island, generation, tick; optionally count, stride and the selected slot): a 32-bit length, that
 * much JSON, and then each frame's arrays (picture.h).
 * - chart (island): fitness over up to 1,000 evenly spaced generations.
 * - map (generation): every island's fitness, and the last migration.
 * - quit, by POST: stops the viewer. */
#ifndef SK_VIEW_API_H
#define SK_VIEW_API_H

#include "view/source.h"
#include "world/backend.h"

typedef struct {
    const char *topic;
    const char *(*argument)(void *context, const char *name); /* NULL for one that is not given */
    void *context;
} sk_question;

typedef struct {
    int status;       /* HTTP's. With 202 the work is under way, and the question is to be asked again */
    const char *type; /* of the body */
    sk_buffer body;   /* the caller frees it */
} sk_answer;

typedef struct sk_api sk_api;

/* It borrows the source. */
sk_api *sk_api_create(sk_source *source, int threads, sk_cancel cancel);
sk_answer sk_api_answer(sk_api *api, const sk_question *question);
void sk_api_free(sk_api *api);

/* A line of plain text. */
sk_answer sk_answer_refusal(int status, const char *format, ...) SK_PRINTF(2, 3);

#endif
