#include "view/server.h"

#include "core/clock.h"
#include "core/embedded.h"
#include "view/api.h"

#include <microhttpd.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#define SECONDS_BEFORE_REST 2.0

enum { MOST_ADDRESS_BYTES = 1024, MOST_CONNECTIONS = 256, IDLE_SECONDS = 120, WAIT_MS = 200 };

typedef struct {
    const sk_server *server;
    sk_api *api;
    double asked; /* when the page last sent a request */
    bool quits;
} service;

/* A request's state between libmicrohttpd's calls is only a pointer to one of these marks. */
static char marks[3];
enum { FRESH, TOO_LONG, BEGUN };

static void *on_address(void *context, const char *address, struct MHD_Connection *connection) {
    (void)context, (void)connection;
    return &marks[address && strlen(address) > MOST_ADDRESS_BYTES ? TOO_LONG : FRESH];
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *argument(void *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static bool has_body(struct MHD_Connection *connection) {
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return (length && strcmp(length, "0") != 0) || header(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING);
}

/* Returns a refusal, or an answer with status 0 for a request that may go on. */
static sk_answer screen(const service *s, struct MHD_Connection *connection, const char *path,
                        bool too_long) {
    if (!sk_listener_knows_host(header(connection, MHD_HTTP_HEADER_HOST)))
        return sk_answer_refusal(MHD_HTTP_FORBIDDEN, "the Host must be 127.0.0.1 or localhost; from another "
                                                     "machine, use the ssh tunnel that skerry printed");
    if (too_long)
        return sk_answer_refusal(MHD_HTTP_URI_TOO_LONG,
                                 "the request is too large: an address has at most %d bytes",
                                 MOST_ADDRESS_BYTES);
    if (has_body(connection))
        return sk_answer_refusal(413, "the request is too large: the viewer takes no body");
    if (strstr(path, ".."))
        return sk_answer_refusal(MHD_HTTP_BAD_REQUEST,
                                 "a path may not hold \"..\": the viewer serves only its own page");
    if (!sk_listener_route(&s->server->listener, path))
        return sk_answer_refusal(MHD_HTTP_FORBIDDEN,
                                 "the token is missing or wrong; open the whole address that skerry printed");
    return (sk_answer){0};
}

extern const sk_embedded sk_page_files[];

static sk_answer page_file(const char *name) {
    for (const sk_embedded *file = sk_page_files; file->name; file++) {
        if (strcmp(file->name, name) != 0) continue;
        sk_answer answer = {MHD_HTTP_OK,
                            strstr(name, ".html")  ? "text/html; charset=utf-8"
                            : strstr(name, ".css") ? "text/css; charset=utf-8"
                                                   : "text/javascript; charset=utf-8",
                            {0}};
        sk_buffer_put(&answer.body, file->bytes, file->size);
        return answer;
    }
    return sk_answer_refusal(MHD_HTTP_NOT_FOUND,
                             "there is no such file: the viewer serves only its own page");
}

static sk_answer route(service *s, struct MHD_Connection *connection, const char *method, const char *path) {
    const bool quits = !strcmp(path, "/api/quit");
    if (strcmp(method, quits ? MHD_HTTP_METHOD_POST : MHD_HTTP_METHOD_GET) != 0)
        return sk_answer_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "the method must be %s",
                                 quits ? "POST" : "GET");
    s->quits |= quits;
    s->asked = sk_clock();
    if (quits) return sk_answer_refusal(MHD_HTTP_OK, "the viewer has stopped");
    if (!*path) return sk_answer_refusal(MHD_HTTP_FOUND, "the address ends with a slash");
    if (!strncmp(path, "/api/", 5))
        return sk_api_answer(s->api, &(sk_question){path + 5, argument, connection});
    return page_file(path[1] ? path + 1 : "index.html");
}

static enum MHD_Result send_answer(const service *s, struct MHD_Connection *connection, sk_answer answer) {
    static const char *const always[][2] = {
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy",
         "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"},
        {"Referrer-Policy", "no-referrer"}, /* the address holds the token */
        {"X-Content-Type-Options", "nosniff"},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(answer.body.size, answer.body.data, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        sk_buffer_free(&answer.body);
        return MHD_NO;
    }
    for (int i = 0; i < SK_COUNT(always); i++) MHD_add_response_header(response, always[i][0], always[i][1]);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer.type);
    if (answer.status == MHD_HTTP_FOUND) {
        char location[SK_TOKEN_LENGTH + 3];
        snprintf(location, sizeof location, "/%s/", s->server->listener.token);
        MHD_add_response_header(response, MHD_HTTP_HEADER_LOCATION, location);
    }
    const enum MHD_Result result = MHD_queue_response(connection, (unsigned)answer.status, response);
    MHD_destroy_response(response);
    return result;
}

/* It is called when the headers are in, and again at the request's end. An answer to the first
 * call also closes the connection, which suits a refusal. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, void **mark) {
    (void)version, (void)body, (void)body_size;
    service *s = context;
    if (*mark == &marks[BEGUN])
        return send_answer(s, connection,
                           route(s, connection, method, sk_listener_route(&s->server->listener, path)));
    const sk_answer refusal = screen(s, connection, path, *mark == &marks[TOO_LONG]);
    if (refusal.status) return send_answer(s, connection, refusal);
    *mark = &marks[BEGUN];
    return MHD_YES;
}

/* Waits a moment for work, and does it. False once the lifeline has ended. */
static bool turn(struct MHD_Daemon *daemon, int lifeline) {
    fd_set reads, writes, faults;
    FD_ZERO(&reads);
    FD_ZERO(&writes);
    FD_ZERO(&faults);
    int highest = SK_MAX(lifeline, 0);
    if (lifeline >= 0) FD_SET(lifeline, &reads);
    MHD_get_fdset(daemon, &reads, &writes, &faults, &highest);
    MHD_UNSIGNED_LONG_LONG wait;
    if (MHD_get_timeout(daemon, &wait) != MHD_YES || wait > WAIT_MS) wait = WAIT_MS;
    if (select(highest + 1, &reads, &writes, &faults, &(struct timeval){0, (suseconds_t)wait * 1000}) < 0)
        return true;
    MHD_run_from_select(daemon, &reads, &writes, &faults);
    return lifeline < 0 || !FD_ISSET(lifeline, &reads);
}

bool sk_server_check_built(sk_error *error) {
    (void)error;
    return true;
}

bool sk_server_serve(const sk_server *server, sk_error *error) {
    service s = {.server = server};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_NO_FLAG, 0, NULL, NULL, on_request, &s, MHD_OPTION_LISTEN_SOCKET, server->listener.socket,
        MHD_OPTION_URI_LOG_CALLBACK, on_address, NULL, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!daemon) return sk_fail(error, SK_FAILED, "libmicrohttpd could not start the viewer's server");
    s.api = sk_api_create(server->source, server->threads, server->stop);
    while (!*server->stop && !s.quits && turn(daemon, server->lifeline))
        if (sk_clock() - s.asked > SECONDS_BEFORE_REST) sk_source_rest(server->source);
    if (s.quits) turn(daemon, -1); /* for the answer to go out */
    MHD_stop_daemon(daemon);
    sk_api_free(s.api);
    return true;
}
