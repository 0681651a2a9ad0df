/* Growing bytes or text, and a bounded reader of them. Numbers are packed little-endian. */
#ifndef SK_CORE_BUFFER_H
#define SK_CORE_BUFFER_H

#include "core/portable.h"

#include <stdarg.h>

SK_BEGIN_C

/* A zeroed struct is an empty buffer. It owns `data`. Setting `size` to 0 empties it. */
typedef struct {
    char *data;
    size_t size, capacity;
} sk_buffer;

/* Adds `size` uninitialised bytes and returns them. Earlier pointers into the buffer may dangle. */
void *sk_buffer_grow(sk_buffer *buffer, size_t size);
/* The same, for a buffer that always starts on a cache line. */
void *sk_buffer_grow_aligned(sk_buffer *buffer, size_t size);
/* Empties such a buffer, and then grows it. */
void *sk_buffer_reuse(sk_buffer *buffer, size_t size);
void sk_buffer_put(sk_buffer *buffer, const void *bytes, size_t size);
void sk_buffer_printf(sk_buffer *buffer, const char *format, ...) SK_PRINTF(2, 3);
void sk_buffer_vprintf(sk_buffer *buffer, const char *format, va_list values) SK_PRINTF(2, 0);
/* The contents as a C string, which the buffer still owns. */
char *sk_buffer_text(sk_buffer *buffer);
void sk_buffer_free(sk_buffer *buffer);

/* A new string, which the caller frees. */
char *sk_format(const char *format, ...) SK_PRINTF(1, 2);

/* Reading past the end gives zeros and sets `failed`, so that callers check once. */
typedef struct {
    const char *data;
    size_t left;
    bool failed;
} sk_cursor;

void sk_cursor_get(sk_cursor *cursor, void *bytes, size_t size);
/* The next `size` bytes as a cursor of their own. */
sk_cursor sk_cursor_take(sk_cursor *cursor, size_t size);

/* Bytes or text with their size before them. What is taken points into the cursor's bytes. */
void sk_buffer_put_sized(sk_buffer *buffer, const void *bytes, size_t size);
sk_cursor sk_cursor_take_sized(sk_cursor *cursor);
void sk_buffer_put_text(sk_buffer *buffer, const char *text);
const char *sk_cursor_take_text(sk_cursor *cursor);

#define SK_PUT(buffer, value) sk_buffer_put(buffer, &(value), sizeof(value))
#define SK_GET(cursor, value) sk_cursor_get(cursor, &(value), sizeof(value))

SK_END_C

#endif
