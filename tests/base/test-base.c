/* Digits, units, sorting a table, arenas, and giving up. */
#include "support/support.h"

#include "base/arena.h"
#include "base/digits.h"
#include "base/order.h"
#include "base/shortlist.h"
#include "base/table.h"
#include "base/units.h"

#include <errno.h>

static void test_digits(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 100000; i++) {
        guint64 value = i < 60 ? (guint64)pow(10, floor(i / 3.0)) + i % 3 - 1
                               : (guint64)g_rand_int(random) * 0x100000001 >> i % 64;
        char found[HR_DIGITS_ROOM], expected[HR_DIGITS_ROOM];
        *hr_put_digits(found, value) = '\0';
        g_snprintf(expected, sizeof expected, "%" G_GUINT64_FORMAT, value);
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_times(void)
{
    static const struct {
        const char *text;
        guint64 time;
    } good[] = {{"1.5s", 1500000000},   {"20 MS", 20000000},     {"3µs", 3000},
                {"2min", 120000000000}, {"1.5h", 5400000000000}, {"0", 0}};
    static const char *const bad[] = {"5", "s", "-1s", "1,5s", "nans", "1e30s"};
    guint64 time = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(hr_parse_time(good[i].text, &time, NULL));
        g_assert_cmpuint(time, ==, good[i].time);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(hr_parse_time(bad[i], &time, NULL));

    g_autofree char *shown = hr_format_time(10080000);
    g_assert_cmpstr(shown, ==, "10.1 ms");
    g_autofree char *rounded = hr_format_time(999600000);
    g_assert_cmpstr(rounded, ==, "1.00 s");
    g_autofree char *hours = hr_format_time(26760e9);
    g_assert_cmpstr(hours, ==, "7.43 h");
}

static void test_sizes(void)
{
    static const struct {
        const char *text;
        guint64 size;
    } cases[] = {{"4096", 4096},
                 {"1.5 GiB", 3 << 29},
                 {"200mb", 200000000},
                 {"2G", 2000000000},
                 {"12 B", 12},
                 {"0"},
                 {"-1G"},
                 {"GB"},
                 {"1,5G"},
                 {"1e30"},
                 {"nan"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        guint64 size = 0;
        g_assert_cmpint(hr_parse_size(cases[i].text, &size, NULL), ==, cases[i].size > 0);
        g_assert_cmpuint(size, ==, cases[i].size);
    }
}

static void test_table_sort(void)
{
    static const HrColumn columns[] = {{"name", "Name", NULL, HR_COLUMN_TEXT},
                                       {"size", "Size", "B", HR_COLUMN_REAL, 1}};
    g_autoptr(HrTable) table = hr_table_new("T", columns, 2);
    hr_table_append(table, HR_TEXT("unknown"), HR_REAL(NAN));
    hr_table_highlight(table, hr_table_append(table, HR_TEXT("small"), HR_REAL(1)), "size", "why");
    hr_table_append(table, HR_TEXT("tie"), HR_REAL(1));
    hr_table_append(table, HR_TEXT("large"), HR_REAL(2));
    hr_table_sort(table, "size");

    static const char *const order[] = {"large", "small", "tie", "unknown"};
    for (gsize row = 0; row < 4; row++) {
        g_assert_cmpstr(hr_table_text(table, row, "name"), ==, order[row]);
        g_assert_cmpstr(hr_table_reason(table, row, 1), ==, row == 1 ? "why" : NULL);
    }
}

static void test_shortlist(void)
{
    typedef struct {
        guint64 rank, number;
        double weight;
    } Item;
    g_auto(HrShortlist) all = hr_shortlist_new(sizeof(Item), 0);
    g_auto(HrShortlist) few = hr_shortlist_new(sizeof(Item), 50);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 9000; i++) {
        Item item = {0, i, g_rand_int_range(random, -300, 300) / 7.0};
        hr_shortlist_offer(&all, item.weight, &item);
        hr_shortlist_offer(&few, item.weight, &item);
    }
    hr_shortlist_close(&all);
    hr_shortlist_close(&few);
    g_assert_cmpuint(all.items->len, ==, few.n_offered);
    g_assert_cmpmem(few.items->data, few.items->len * sizeof(Item), all.items->data,
                    50 * sizeof(Item));
    for (guint i = 1; i < all.items->len; i++) {
        const Item *item = &g_array_index(all.items, Item, i);
        g_assert_true(item->weight < item[-1].weight ||
                      (item->weight == item[-1].weight && item->number > item[-1].number));
    }
}

/* Each way in which GLib ends a process that the system refuses something. */
static void test_giving_up(void)
{
    if (g_test_subprocess()) {
        const char *message = g_getenv("GLIB_MESSAGE");
        if (*message)
            g_log("GLib", G_LOG_LEVEL_ERROR, "%s", message);
        errno = ENOMEM;
        abort();
    }

    static const char *const cases[][2] = {
        {"gmem.c:167: failed to allocate 64 bytes", "*Out of memory*"},
        {"creating thread 'gmain': Error creating thread", "*Cannot start a thread*"},
        {"", "*Out of memory*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_setenv("GLIB_MESSAGE", cases[i][0], TRUE);
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_failed();
        g_test_trap_assert_stderr(cases[i][1]);
    }
}

/* An empty list has no memory, and so no address to count from. */
static void test_search_in_nothing(void)
{
    g_assert_cmpuint(hr_time_find_near(NULL, sizeof(guint64), 0, 5, 3), ==, 0);
}

static void test_trim_spares_what_is_used(void)
{
    const gsize size = 300000;
    g_autoptr(HrArena) arena = hr_arena_new();
    for (gsize used = 0; used <= size; used += size / 12) {
        guint8 *memory = hr_arena_alloc(arena, size), *next = hr_arena_alloc(arena, size / 7);
        memset(memory, 1, used);
        memset(next, 1, size / 7);
        hr_arena_trim(memory, used, size);
        g_assert_null(memchr(memory, 0, used));
        g_assert_null(memchr(next, 0, size / 7));
    }
}

TEST_CASES
{
    g_test_add_func("/base/trim-spares-what-is-used", test_trim_spares_what_is_used);
    g_test_add_func("/base/search-in-nothing", test_search_in_nothing);
    g_test_add_func("/base/digits", test_digits);
    g_test_add_func("/base/times", test_times);
    g_test_add_func("/base/sizes", test_sizes);
    g_test_add_func("/base/table-sort", test_table_sort);
    g_test_add_func("/base/shortlist", test_shortlist);
    g_test_add_func("/base/giving-up", test_giving_up);
}
