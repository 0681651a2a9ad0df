#include "io/packed.h"
#include "support/support.h"

static sk_buffer three_entries(void) {
    static const char *const texts[] = {"AAAAAAAAB", "", "CCCCCCCC"};
    sk_buffer entries = {0};
    for (int i = 0; i < SK_COUNT(texts); i++) {
        const size_t start = sk_packed_begin(&entries, 10 * i, i);
        sk_buffer_put(&entries, texts[i], strlen(texts[i]));
        sk_packed_end(&entries, start);
    }
    return entries;
}

START_TEST(entries_make_the_same_rows_in_steps_of_any_size) {
    static const sk_archive_row expected[] = {{0, 0, 9},    {0, 0, 0x4141414141414141},
                                              {0, 0, 0x42}, {10, 1, 0},
                                              {20, 2, 8},   {20, 2, 0x4343434343434343}};
    sk_buffer entries = three_entries();
    sk_archive_row rows[SK_COUNT(expected)];
    sk_packed_place place = {(const sk_archive_row *)entries.data, 0};
    for (int done = 0; done < SK_COUNT(rows); done += _i)
        sk_packed_take(&place, rows + done, SK_MIN(_i, SK_COUNT(rows) - done));
    ck_assert_mem_eq(rows, expected, sizeof rows);
    ck_assert_ptr_eq(place.entry, entries.data + entries.size);
    sk_buffer_free(&entries);
}

START_TEST(entries_are_dropped_from_a_generation_on) {
    static const size_t cases[][2] = {{21, 72}, {20, 48}, {1, 32}, {0, 0}};
    sk_buffer entries = three_entries();
    for (int i = 0; i < SK_COUNT(cases); i++) {
        sk_packed_drop_from(&entries, (int)cases[i][0]);
        ck_assert_uint_eq(entries.size, cases[i][1]);
    }
    sk_buffer_free(&entries);
}

void tests(TCase *all) {
    tcase_add_loop_test(all, entries_make_the_same_rows_in_steps_of_any_size, 1, 7);
    tcase_add_test(all, entries_are_dropped_from_a_generation_on);
}
