/* The individuals that may yet become parents. A record that keeps only ancestors must not forget them
 * (io/pedigree.h). */
#ifndef SK_ISLAND_PARENTS_H
#define SK_ISLAND_PARENTS_H

#include "island/island.h"

/* Between generations: appends, as int64_t, each id that the island may yet give as a member's or a child's
 * parent_a. Some may repeat, or be SK_NONE. Whatever keeps individuals to breed from must be listed here. */
void sk_island_list_parents(const sk_island *island, sk_buffer *ids);

#endif
