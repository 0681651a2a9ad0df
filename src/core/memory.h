/* Allocation that cannot return NULL. Commands refuse work that will not fit before they start, so
 * running out later is fatal. */
#ifndef SK_CORE_MEMORY_H
#define SK_CORE_MEMORY_H

#include "core/portable.h"

#include <stdlib.h>

SK_BEGIN_C

#define SK_NEVER_NULL __attribute__((returns_nonnull))

/* All of these are released with free(). */
SK_NEVER_NULL void *sk_alloc(size_t count, size_t size);               /* zeroed */
SK_NEVER_NULL void *sk_alloc_aligned(size_t count, size_t size);       /* zeroed, and starts a cache line */
SK_NEVER_NULL void *sk_reserve_aligned(size_t count, size_t size);     /* the same, but not zeroed */
SK_NEVER_NULL void *sk_resize(void *block, size_t count, size_t size); /* as realloc */
/* Grows a block that one of the aligned calls gave, or NULL, and keeps its first `used` bytes. */
SK_NEVER_NULL void *sk_resize_aligned(void *block, size_t used, size_t size);
SK_NEVER_NULL void *sk_copy(const void *block, size_t size);
SK_NEVER_NULL char *sk_copy_text(const char *text);

#define SK_NEW(type, count) ((type *)sk_alloc((size_t)(count), sizeof(type)))

/* Call it first. It keeps the heap from growing through a long run. */
void sk_memory_setup(void);

/* Bytes that this process may use: its share, among `sharers`, of the machine's or its control group's
 * memory, within its own limits. */
double sk_memory_at_hand(int sharers);

SK_END_C

#endif
