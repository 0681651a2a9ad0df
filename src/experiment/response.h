/* What one brain does as one other thing stands at each place around it. */
#ifndef SK_EXPERIMENT_RESPONSE_H
#define SK_EXPERIMENT_RESPONSE_H

#include "io/csv.h"
#include "island/island.h"

/* The fittest of kind k on a scored island stands newborn in the middle of its world, facing +x, with nothing
 * else there but one of kind `other`. Writes a row for each of cells x cells places of the other thing. */
void sk_response_write(const sk_island *island, int k, int other, int cells, sk_csv *csv);

#endif
