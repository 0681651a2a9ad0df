#include "island/batch.h"

#include "core/memory.h"
#include "core/parallel.h"

static void compile(void *context, int i) {
    const sk_batch *batch = context;
    batch->islands[i].judge = batch->judge;
    sk_island_compile(&batch->islands[i], sk_batch_threads_within(batch));
}

static void score(void *context, int i) {
    const sk_batch *batch = context;
    sk_island_score(&batch->islands[i], batch->worlds[i], sk_batch_threads_within(batch));
}

static void breed(void *context, int i) {
    const sk_batch *batch = context;
    sk_island_breed(&batch->islands[i], sk_batch_threads_within(batch));
}

void sk_batch_load(sk_batch *batch) {
    sk_parallel_for(batch->count, sk_batch_threads_over(batch), compile, batch);
    sk_buffer matches = {0};
    for (const sk_island *island = batch->islands; island < batch->islands + batch->count; island++)
        for (int episode = 0; episode < island->scenario->worlds; episode++) {
            sk_match match =
                sk_island_match(island, episode, episode == batch->log_episode ? batch->log_every : 0);
            match.brief &= !batch->whole;
            SK_PUT(&matches, match);
        }
    batch->backend->load(batch->backend, (const sk_match *)matches.data,
                         (int)(matches.size / sizeof(sk_match)));
    sk_buffer_free(&matches);
}

void sk_batch_start(sk_batch *batch, sk_cancel cancel) {
    sk_batch_load(batch);
    batch->backend->advance(batch->backend, SK_TO_THE_END, cancel);
}

bool sk_batch_wait(sk_batch *batch, sk_cancel cancel) {
    const sk_world *worlds = batch->backend->read(batch->backend, cancel);
    if (!worlds) return false;
    if (!batch->worlds) batch->worlds = SK_NEW(const sk_world *, batch->count);
    for (int i = 0; i < batch->count; worlds += batch->islands[i++].scenario->worlds)
        batch->worlds[i] = worlds;
    return true;
}

void sk_batch_score(sk_batch *batch) {
    sk_parallel_for(batch->count, sk_batch_threads_over(batch), score, batch);
}

void sk_batch_breed(sk_batch *batch) {
    sk_parallel_for(batch->count, sk_batch_threads_over(batch), breed, batch);
}

void sk_batch_play(sk_batch *batch) {
    sk_batch_start(batch, NULL);
    if (sk_batch_wait(batch, NULL)) sk_batch_score(batch);
}

void sk_batch_free(sk_batch *batch) {
    free(batch->worlds);
    batch->worlds = NULL;
}
