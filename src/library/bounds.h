/* The bounds of a kind's inputs, as its senses declare them. */
#ifndef SK_LIBRARY_BOUNDS_H
#define SK_LIBRARY_BOUNDS_H

#include "config/config.h"
#include "io/table.h"

extern const sk_table sk_bounds_table;

/* Appends a row of that table for each input. */
void sk_bounds_collect(const sk_kind *kind, sk_buffer *rows);

#endif
