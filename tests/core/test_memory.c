#include "core/memory.h"
#include "support/support.h"

/* The sizes pass from small blocks to those that the system maps, and may move without a copy. */
START_TEST(an_aligned_block_keeps_its_bytes_and_its_alignment_as_it_grows) {
    unsigned char *block = NULL;
    size_t used = 0;
    for (size_t size = 100; size < 40 << 20; size = size * 2 + 7) {
        block = sk_resize_aligned(block, used, size);
        ck_assert_uint_eq((uintptr_t)block % 64, 0);
        size_t wrong = 0;
        for (size_t i = 0; i < used; i++) wrong += block[i] != i % 251;
        ck_assert_uint_eq(wrong, 0);
        for (; used < size; used++) block[used] = (unsigned char)(used % 251);
    }
    free(block);
}

void tests(TCase *all) {
    tcase_add_test(all, an_aligned_block_keeps_its_bytes_and_its_alignment_as_it_grows);
}
