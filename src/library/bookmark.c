#include "library/bookmark.h"

#include "core/memory.h"

#include <string.h>

struct skerry_bookmark {
    char run_id[sizeof((sk_metadata){0}).run_id];
    int island, generation;
    sk_buffer packed; /* empty until it is first set */
};

skerry_bookmark *skerry_bookmark_open(void) {
    return SK_NEW(skerry_bookmark, 1);
}

void skerry_bookmark_close(skerry_bookmark *bookmark) {
    if (bookmark) sk_buffer_free(&bookmark->packed);
    free(bookmark);
}

void sk_bookmark_set(skerry_bookmark *bookmark, const sk_metadata *run, const sk_island *island) {
    if (!bookmark) return;
    memcpy(bookmark->run_id, run->run_id, sizeof bookmark->run_id);
    bookmark->island = island->index;
    bookmark->generation = island->generation;
    bookmark->packed.size = 0;
    sk_island_pack(island, &bookmark->packed);
}

bool sk_bookmark_take(const skerry_bookmark *bookmark, const sk_metadata *run, int index, int least, int most,
                      sk_island *island) {
    if (!bookmark || !bookmark->packed.size || strcmp(bookmark->run_id, run->run_id) != 0 ||
        bookmark->island != index || bookmark->generation < least || bookmark->generation > most)
        return false;
    const sk_cursor bytes = {.data = bookmark->packed.data, .left = bookmark->packed.size};
    if (!sk_island_unpack(island, run->config, bytes)) sk_fatal("an island's own state does not unpack");
    return true;
}
