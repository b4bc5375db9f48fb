/* Counter files: their numbers, progress and cancellation. tests/cli has the formats. */
#include "import/counters/number.h"
#include "import/open.h"
#include "support/support.h"

static void test_short_cut(void)
{
    static const char letters[] = "0123456789..,,; e-";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 100000; i++) {
        char text[24] = "";
        for (int k = g_rand_int_range(random, 0, sizeof text); k-- > 0;)
            text[k] = letters[g_rand_int_range(random, 0, i % 2 ? 11 : strlen(letters))];
        char separator = ",; "[i / 2 % 4];
        double quick = -1, slow = -1;
        g_assert_true(hr_number_read(text, separator, i / 8 % 2, &quick) ==
                      hr_number_read_any(text, separator, i / 8 % 2, &slow));
        g_assert_true(quick == slow || (isnan(quick) && isnan(slow)));
    }
}

typedef struct {
    HrProgress progress;
    double last, cancel_from;
    guint n_reports;
} Watch;

static void watch_progress(const char *stage, double fraction, gpointer data)
{
    Watch *watch = data;
    g_assert_cmpfloat(fraction, >=, watch->last);
    watch->last = fraction;
    watch->n_reports++;
    watch->progress.reported_at = 0; /* so that the next report gets through too */
    if (fraction >= watch->cancel_from)
        g_cancellable_cancel(watch->progress.cancellable);
}

static Watch open_until(const char *path, double cancel_from)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Watch watch = {{cancellable, watch_progress, &watch}, .cancel_from = cancel_from};
    g_autoptr(GError) error = NULL;
    g_autoptr(HrPlan) plan =
        hr_plan_new(&(HrRequest){path, .manner = HR_OPEN_LENIENTLY}, &watch.progress, &error);
    if (cancel_from > 1)
        g_assert_no_error(error);
    else
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    return watch;
}

static void test_progress(void)
{
    g_autoptr(GString) rows = g_string_new("Timestamp(s),ReadBytes,WriteBytes\n");
    g_autoptr(GString) job =
        g_string_new("{\"mem_bw\": {\"node\": {\"unit\": \"GB/s\", \"timestep\": 1, "
                     "\"series\": [{\"data\": [1");
    for (guint second = 1; second < 200000; second++) {
        g_string_append_printf(rows, "%u,9,9\n", second);
        g_string_append(job, ",\n12.5");
    }
    const char *const texts[] = {rows->str, g_string_append(job, "]}]}}}")->str};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *path = test_write("run.txt", texts[i]);
        Watch whole = open_until(path, 2);
        g_assert_cmpuint(whole.n_reports, >, 5);
        g_assert_cmpfloat(whole.last, >, 0.95);
        for (guint percent = 10; percent < 90; percent += 35)
            g_assert_cmpfloat(open_until(path, percent / 100.0).last, <, percent / 100.0 + 0.15);
    }
}

TEST_CASES
{
    g_test_add_func("/counters/short-cut", test_short_cut);
    g_test_add_func("/counters/progress", test_progress);
}
