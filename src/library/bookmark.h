/* The bookmarks of skerry.h. A NULL one holds nothing and keeps nothing. */
#ifndef SK_LIBRARY_BOOKMARK_H
#define SK_LIBRARY_BOOKMARK_H

#include "io/metadata.h"
#include "island/island.h"

#include <skerry.h>

/* Keeps a run's island, as it stands before a generation, in place of what the bookmark held. */
void sk_bookmark_set(skerry_bookmark *bookmark, const sk_metadata *run, const sk_island *island);
/* Sets `island` if the bookmark holds island `index` of this run, at a generation from `least` to `most`. */
bool sk_bookmark_take(const skerry_bookmark *bookmark, const sk_metadata *run, int index, int least, int most,
                      sk_island *island);

#endif
