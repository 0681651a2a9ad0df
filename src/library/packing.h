/* The envelope of a packed simulation or world. What is inside may change with any build, so only the build
 * that packed it may open it. */
#ifndef SK_LIBRARY_PACKING_H
#define SK_LIBRARY_PACKING_H

#include "core/error.h"

/* `what` is "simulation" or "world". */
void sk_packing_begin(sk_buffer *bytes, const char *what);
void sk_packing_end(sk_buffer *bytes);
/* Gives what was put between those two. */
bool sk_packing_open(const void *bytes, size_t size, const char *what, sk_cursor *contents, sk_error *error);

#endif
