/* Puts indexes in the order of a number that each has. */
#ifndef SK_CORE_KEYED_H
#define SK_CORE_KEYED_H

#include "core/portable.h"

#include <stdlib.h>

typedef struct {
    double key;
    int64_t tie; /* decides between equal keys. No two items share one, so every qsort gives the same order */
    int index;
} sk_keyed;

static inline int sk_keyed_order(const void *left, const void *right) {
    const sk_keyed *a = left, *b = right;
    return a->key != b->key ? SK_ORDER(a->key, b->key) : SK_ORDER(a->tie, b->tie);
}

/* The least comes first. */
static inline void sk_keyed_sort(sk_keyed *items, int count) {
    qsort(items, (size_t)count, sizeof *items, sk_keyed_order);
}

#endif
