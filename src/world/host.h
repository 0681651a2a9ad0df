/* The part that the backends with worlds in host memory share. They add only `advance`. */
#ifndef SK_WORLD_HOST_H
#define SK_WORLD_HOST_H

#include "core/buffer.h"
#include "world/backend.h"

typedef struct {
    sk_backend backend;
    int threads;
    sk_world *worlds;
    int count;
    bool cancelled;
    sk_buffer words, frames, measures;
} sk_host;

/* `host` starts a block from malloc. */
void sk_host_init(sk_host *host, int threads);
void sk_host_destroy(sk_backend *backend);

#endif
