/* The HTTP server. It has one thread, because HDF5 allows no more. It serves no file but the page's own, and
 * refuses a body, very long headers, and an address of over 1,024 bytes. */
#ifndef SK_VIEW_SERVER_H
#define SK_VIEW_SERVER_H

#include "view/listener.h"
#include "view/source.h"
#include "world/backend.h"

typedef struct {
    sk_listener listener; /* the server closes its socket */
    sk_source *source;
    int threads; /* that replay */
    sk_cancel stop;
    int lifeline; /* a descriptor whose end also stops it, or -1 */
} sk_server;

/* Fails, saying what to install, in a build without libmicrohttpd. */
bool sk_server_check_built(sk_error *error);
/* Serves until it is stopped, or the page asks it to end. */
bool sk_server_serve(const sk_server *server, sk_error *error);

#endif
