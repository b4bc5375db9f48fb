/* The cache: failures, variants, cancelling and many threads. */
#include "support/support.h"

#include "base/cache.h"

#include <pthread.h>

#define N_THREADS 8
#define N_NUMBERS 50

typedef struct {
    HrCache *cache;
    gint n_builds;
    gboolean fails;
    /* If set, a build meets the test here as it begins, and again before it goes on.
     * ThreadSanitizer cannot see the locks inside GLib's queues. */
    pthread_barrier_t *meeting;
} Source;

/* The value is the number. */
static gpointer build(gconstpointer from, guint number, GCancellable *cancellable, GError **error)
{
    Source *source = (Source *)from;
    g_atomic_int_inc(&source->n_builds);
    if (source->meeting) {
        pthread_barrier_wait(source->meeting);
        pthread_barrier_wait(source->meeting);
    }
    g_thread_yield();
    if (!source->fails)
        return g_atomic_rc_box_dup(sizeof number, &number);
    hr_fail(error, HR_ERROR_LIMIT, "Too much");
    return NULL;
}

static const HrCached plain = {build, g_atomic_rc_box_release};

/* The sum of the plain values up to the number. */
static gpointer build_sum(gconstpointer from, guint number, GCancellable *cancellable,
                          GError **error)
{
    guint *sum = g_new0(guint, 1);
    for (guint i = 0; i <= number; i++)
        *sum += *(guint *)hr_cache_get(((Source *)from)->cache, &plain, i, from, NULL, NULL);
    return sum;
}

static const HrCached sums = {build_sum, g_free};

static void test_failure_is_not_kept(void)
{
    Source source = {hr_cache_new(), .fails = TRUE};
    g_autoptr(GError) error = NULL;
    g_assert_null(hr_cache_get(source.cache, &plain, 7, &source, NULL, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_LIMIT);

    source.fails = FALSE;
    const guint *value = hr_cache_get(source.cache, &plain, 7, &source, NULL, NULL);
    g_assert_cmpuint(*value, ==, 7);
    g_assert_true(hr_cache_get(source.cache, &plain, 7, &source, NULL, NULL) == value);
    g_assert_cmpint(source.n_builds, ==, 2);
    hr_cache_free(source.cache);
}

/* Only the latest is kept, and each outlives the cache while someone holds it. */
static void test_variants(void)
{
    static const struct {
        const char *variant;
        guint number;
        int n_builds;
    } steps[] = {{"a", 1, 1}, {"a", 1, 1}, {"b", 2, 2}, {"a", 1, 2}, {"b", 1, 3}, {"a", 1, 4}};
    Source source = {hr_cache_new()};
    guint *held[G_N_ELEMENTS(steps)];
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
        held[i] = hr_cache_get_variant(source.cache, &plain, steps[i].number, steps[i].variant,
                                       &source, NULL, NULL);
        g_assert_cmpint(source.n_builds, ==, steps[i].n_builds);
    }
    hr_cache_free(source.cache);
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_assert_cmpuint(*held[i], ==, steps[i].number);
        g_atomic_rc_box_release(held[i]);
    }
}

static gpointer get_first(gpointer source)
{
    return hr_cache_get(((Source *)source)->cache, &plain, 1, source, NULL, NULL);
}

static gpointer cancel(gpointer cancellable)
{
    g_cancellable_cancel(cancellable);
    return NULL;
}

/* The build cannot end before the waiter has given up, and is none the worse for that. */
static void test_cancel_while_waiting(void)
{
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, NULL, 2);
    Source slow = {hr_cache_new(), .meeting = &meeting}, quick = {slow.cache};
    GThread *builder = g_thread_new("build", get_first, &slow);
    pthread_barrier_wait(&meeting);
    g_assert_nonnull(hr_cache_get(slow.cache, &plain, 2, &quick, NULL, NULL));

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    GThread *canceller = g_thread_new("cancel", cancel, cancellable);
    g_assert_null(hr_cache_get(slow.cache, &plain, 1, &quick, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_thread_join(canceller);

    pthread_barrier_wait(&meeting);
    gpointer waited_for = get_first(&quick);
    g_assert_true(g_thread_join(builder) == waited_for);
    g_assert_cmpint(quick.n_builds, ==, 1);
    hr_cache_free(slow.cache);
    pthread_barrier_destroy(&meeting);
}

static gpointer get_sums(gpointer source)
{
    for (guint i = 0; i < N_NUMBERS; i++) {
        const guint *sum = hr_cache_get(((Source *)source)->cache, &sums, i, source, NULL, NULL);
        g_assert_cmpuint(*sum, ==, i * (i + 1) / 2);
    }
    return NULL;
}

static void test_many_threads(void)
{
    Source source = {hr_cache_new()};
    GThread *threads[N_THREADS];
    for (guint i = 0; i < N_THREADS; i++)
        threads[i] = g_thread_new("get", get_sums, &source);
    for (guint i = 0; i < N_THREADS; i++)
        g_thread_join(threads[i]);
    g_assert_cmpint(source.n_builds, ==, N_NUMBERS);
    hr_cache_free(source.cache);
}

TEST_CASES
{
    g_test_add_func("/cache/failure-is-not-kept", test_failure_is_not_kept);
    g_test_add_func("/cache/variants", test_variants);
    g_test_add_func("/cache/cancel-while-waiting", test_cancel_while_waiting);
    g_test_add_func("/cache/many-threads", test_many_threads);
}
