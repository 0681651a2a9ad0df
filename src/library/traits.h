/* A kind's traits, as further columns of a table of skerry.h. */
#ifndef SK_LIBRARY_TRAITS_H
#define SK_LIBRARY_TRAITS_H

#include "brain/genome.h"

/* Zeroed is safe to free. */
typedef struct {
    char *names[SK_MOST_TRAITS];
    double *values[SK_MOST_TRAITS]; /* (rows) each */
} sk_trait_columns;

/* Appends a skerry_column for each trait, which lasts until `traits` is freed. */
void sk_trait_columns_add(sk_trait_columns *traits, const sk_form *form, size_t rows, sk_buffer *columns);
void sk_trait_columns_set(const sk_trait_columns *traits, size_t row, const sk_form *form,
                          const sk_genome *genome);
void sk_trait_columns_free(sk_trait_columns *traits);

#endif
