#include "library/packing.h"

#include "core/hash.h"
#include "core/version.h"

#include <string.h>

void sk_packing_begin(sk_buffer *bytes, const char *what) {
    sk_buffer_put_text(bytes, what);
    sk_buffer_put_text(bytes, sk_build);
}

void sk_packing_end(sk_buffer *bytes) {
    const uint64_t checksum = sk_hash_bytes(0, bytes->data, bytes->size);
    SK_PUT(bytes, checksum);
}

bool sk_packing_open(const void *bytes, size_t size, const char *what, sk_cursor *contents, sk_error *error) {
    sk_cursor all = {.data = bytes, .left = size};
    uint64_t checksum;
    *contents = sk_cursor_take(&all, size - sizeof checksum);
    SK_GET(&all, checksum);
    if (all.failed || checksum != sk_hash_bytes(0, contents->data, contents->left) ||
        strcmp(sk_cursor_take_text(contents), what) != 0)
        return sk_fail(error, SK_BAD_INPUT, "these bytes are not a packed %s, or are damaged", what);
    const char *build = sk_cursor_take_text(contents);
    return !strcmp(build, sk_build) ||
           sk_fail(
               error, SK_BAD_INPUT,
               "this %s was packed by skerry %s, which alone can unpack it, and this is %s; a run's folder "
               "opens in any later version",
               what, build, sk_build);
}
