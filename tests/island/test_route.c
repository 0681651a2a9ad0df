/* The routes that some islands list, against those of all islands. */
#include "island/route.h"
#include "support/support.h"

#include <string.h>

static const char *const migrations[] = {
    "'topology': 'ring'",
    "'topology': 'torus', 'count': 3",
    "'topology': 'torus', 'rate': 0.1",
    "'topology': 'star', 'count': 5",
    "'topology': 'full', 'count': 4, 'delay': 1",
    "'topology': 'full', 'count': 40",
    "'topology': 'random'",
    "'edges': [[0, 5], [5, 0], [11, 2], [7, 2], [3, 4]]",
};
static const char *const differences[] = {
    "",
    ", 'overrides': [{'islands': [3, 4, 9], 'set': {'migration.count': 2, 'prey_count': 7}}]",
    ", 'schedule': [{'setting': 'migration.interval', 'islands': [1, 6], 'generations': [2], 'values': [3]}]",
};

static bool takes_from(const sk_buffer *all, int destination, int first, int end) {
    for (const sk_route *r = (const sk_route *)all->data; (const char *)r < all->data + all->size; r++)
        if (r->destination == destination && r->source >= first && r->source < end) return true;
    return false;
}

START_TEST(islands_list_just_the_destinations_that_concern_them) {
    enum { ISLANDS = 12 };
    sk_config *config =
        config_from("{'islands': %d, 'diversity_interval': 3, 'migration': {'interval': 1, %s}%s}", ISLANDS,
                    migrations[_i / 3], differences[_i % 3]);
    for (int generation = 1; generation < 9; generation++) {
        sk_buffer all = {0};
        sk_routes_list(config, generation, 0, ISLANDS, &all);
        ck_assert(all.size);
        for (int first = 0; first < ISLANDS; first++)
            for (int end = first + 1; end <= ISLANDS; end += 3) {
                sk_buffer found = {0}, expected = {0};
                sk_routes_list(config, generation, first, end, &found);
                for (const sk_route *r = (const sk_route *)all.data; (const char *)r < all.data + all.size;
                     r++)
                    if ((r->destination >= first && r->destination < end) ||
                        takes_from(&all, r->destination, first, end))
                        SK_PUT(&expected, *r);
                ck_assert_uint_eq(found.size, expected.size);
                ck_assert(!found.size || !memcmp(found.data, expected.data, found.size));
                sk_buffer_free(&found);
                sk_buffer_free(&expected);
            }
        sk_buffer_free(&all);
    }
    sk_config_free(config);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, islands_list_just_the_destinations_that_concern_them, 0,
                        3 * SK_COUNT(migrations));
}
