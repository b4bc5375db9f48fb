/* Sets of spans, checked against the bits of a word: bit i is the nanosecond from i. */
#include "support/support.h"

#include "base/spans.h"

#define N_BITS 24

static guint32 bits_of_span(HrSpan span)
{
    return (1u << span.to) - (1u << span.from);
}

/* Takes a set, which must be joined. */
static guint32 bits_of(GArray *taken)
{
    g_autoptr(GArray) spans = taken;
    guint32 bits = 0;
    for (guint i = 0; i < spans->len; i++) {
        HrSpan span = g_array_index(spans, HrSpan, i);
        g_assert_cmpuint(span.from, <, span.to);
        g_assert_true(i == 0 || g_array_index(spans, HrSpan, i - 1).to < span.from);
        bits |= bits_of_span(span);
    }
    return bits;
}

/* It may be empty. */
static HrSpan random_span(GRand *random, int longest)
{
    int from = g_rand_int_range(random, 0, N_BITS), length = g_rand_int_range(random, 0, longest);
    return (HrSpan){from, MIN(from + length, N_BITS)};
}

static GArray *random_set(GRand *random, guint32 *bits)
{
    GArray *spans = hr_spans_new();
    for (int n = g_rand_int_range(random, 0, 8); n > 0; n--) {
        HrSpan span = random_span(random, 6);
        g_array_append_val(spans, span);
        *bits |= bits_of_span(span);
    }
    hr_spans_join(spans);
    return spans;
}

static void test_algebra(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 3000; round++) {
        guint32 x = 0, y = 0;
        g_autoptr(GArray) a = random_set(random, &x), b = random_set(random, &y);
        g_assert_cmphex(bits_of(g_array_ref(a)), ==, x);
        g_assert_cmphex(bits_of(hr_spans_unite(a, b)), ==, x | y);
        g_assert_cmphex(bits_of(hr_spans_intersect(a, b)), ==, x & y);
        g_assert_cmphex(bits_of(hr_spans_subtract(a, b)), ==, x & ~y);

        HrSpan window = random_span(random, N_BITS);
        g_assert_cmphex(bits_of(hr_spans_within(a, window)), ==, x & bits_of_span(window));
        g_assert_cmphex(bits_of(hr_spans_within(NULL, window)), ==, bits_of_span(window));
        g_assert_cmpuint(hr_spans_length(a, window.to), ==,
                         __builtin_popcount(x & bits_of_span((HrSpan){0, window.to})));

        guint32 last_bits = x & ~(x >> 1);
        g_assert_cmpuint(hr_spans_find(a, window.from), ==,
                         __builtin_popcount(last_bits & bits_of_span((HrSpan){0, window.from})));
    }
}

static void test_append(void)
{
    GArray *spans = hr_spans_new();
    hr_spans_append(spans, (HrSpan){0, 2});
    hr_spans_append(spans, (HrSpan){2, 4});
    hr_spans_append(spans, (HrSpan){6, 7});
    g_assert_cmphex(bits_of(spans), ==, 0x4f);
}

TEST_CASES
{
    g_test_add_func("/spans/algebra", test_algebra);
    g_test_add_func("/spans/append", test_append);
}
