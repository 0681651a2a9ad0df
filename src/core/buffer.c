#include "core/buffer.h"

#include "core/memory.h"

#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed state and digests are little-endian");

void *sk_buffer_grow(sk_buffer *buffer, size_t size) {
    if (!buffer->data || buffer->size + size >= buffer->capacity) { /* a byte is kept for a final NUL */
        buffer->capacity = SK_MAX(buffer->size + size + 64, buffer->capacity + buffer->capacity / 2);
        buffer->data = sk_resize(buffer->data, buffer->capacity, 1);
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void *sk_buffer_grow_aligned(sk_buffer *buffer, size_t size) {
    if (!buffer->data || buffer->size + size >= buffer->capacity) {
        buffer->capacity = SK_MAX(buffer->size + size + size / 16 + 64, buffer->size + buffer->size / 2);
        buffer->data = sk_resize_aligned(buffer->data, buffer->size, buffer->capacity);
    }
    return sk_buffer_grow(buffer, size);
}

void *sk_buffer_reuse(sk_buffer *buffer, size_t size) {
    if (size >= buffer->capacity) sk_buffer_free(buffer);
    buffer->size = 0;
    return sk_buffer_grow_aligned(buffer, size);
}

void sk_buffer_put(sk_buffer *buffer, const void *bytes, size_t size) {
    if (size) memcpy(sk_buffer_grow(buffer, size), bytes, size);
}

void sk_buffer_vprintf(sk_buffer *buffer, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length >= 0) vsnprintf(sk_buffer_grow(buffer, (size_t)length), (size_t)length + 1, format, values);
}

void sk_buffer_printf(sk_buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(buffer, format, values);
    va_end(values);
}

char *sk_buffer_text(sk_buffer *buffer) {
    *(char *)sk_buffer_grow(buffer, 0) = '\0';
    return buffer->data;
}

void sk_buffer_free(sk_buffer *buffer) {
    free(buffer->data);
    *buffer = (sk_buffer){0};
}

char *sk_format(const char *format, ...) {
    sk_buffer buffer = {0};
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(&buffer, format, values);
    va_end(values);
    return sk_buffer_text(&buffer);
}

sk_cursor sk_cursor_take(sk_cursor *cursor, size_t size) {
    cursor->failed |= size > cursor->left;
    if (cursor->failed) return (sk_cursor){.failed = true};
    sk_cursor taken = {.data = cursor->data, .left = size};
    cursor->data += size;
    cursor->left -= size;
    return taken;
}

void sk_cursor_get(sk_cursor *cursor, void *bytes, size_t size) {
    sk_cursor taken = sk_cursor_take(cursor, size);
    if (taken.left)
        memcpy(bytes, taken.data, size);
    else
        memset(bytes, 0, size);
}

void sk_buffer_put_sized(sk_buffer *buffer, const void *bytes, size_t size) {
    SK_PUT(buffer, size);
    sk_buffer_put(buffer, bytes, size);
}

sk_cursor sk_cursor_take_sized(sk_cursor *cursor) {
    size_t size;
    SK_GET(cursor, size);
    return sk_cursor_take(cursor, size);
}

void sk_buffer_put_text(sk_buffer *buffer, const char *text) {
    sk_buffer_put_sized(buffer, text, strlen(text) + 1);
}

const char *sk_cursor_take_text(sk_cursor *cursor) {
    const sk_cursor text = sk_cursor_take_sized(cursor);
    cursor->failed |= !text.left || text.data[text.left - 1];
    return cursor->failed ? "" : text.data;
}
