/* What the engine's tests share. */
#pragma once

#include "report/features.h"
#include "sample/sample.h"

/* Heads the function in which a file adds its tests; see main.c. They run with HOME and the XDG
 * folders in a temporary place. */
#define TEST_CASES                                                                                 \
    static void add_cases(void);                                                                   \
    __attribute__((constructor)) static void enrol(void)                                           \
    {                                                                                              \
        test_enrol(__FILE__, add_cases);                                                           \
    }                                                                                              \
    static void add_cases(void)
void test_enrol(const char *file, void (*add_cases)(void));

/* GLib's runner leaks, so main.c has LeakSanitizer look only at what a test itself allocates. */
#define g_test_add_func(path, test) test_add(path, NULL, test)
#define g_test_add_data_func(path, data, test) test_add(path, data, G_CALLBACK(test))
void test_add(const char *path, gconstpointer data, GCallback test);

/* A path in a folder that is removed after the current test. */
char *test_path(const char *name);

/* Writes a file there, with its folders, and returns its path. */
char *test_write(const char *name, const char *text);

/* Writes NAME.prv and, where not NULL, its companions; returns the .prv's path. */
char *test_write_trace(const char *name, const char *prv, const char *pcf, const char *row);

/* A path in the reference data ($HEADROOM_TEST_DATA, or ../shared/data beside the checkout). If
 * that is absent, the test is marked as skipped and NULL is returned. */
char *test_data(const char *name);

/* Opens a run, reading what it `uses`. Its DDR has that platform, or none. */
HrRun *test_open(const char *path, HrNeeds uses, HrPlatform *platform, GError **error);

/* Each of these must succeed. They give a query with every analysis: of a file on the library's
 * platform of that id or on none, of a new sample, and of the demonstration sample. */
HrQuery *test_query(const char *path, const char *platform);
HrQuery *test_sample(const HrSampleOptions *options);
HrQuery *test_demo(void);

/* As hr_query_set() and hr_query_table(), which must succeed. */
void test_set(HrQuery *query, const char *name, const char *text);
HrTable *test_table(const HrQuery *query, const char *name);

#define assert_near(value, expected, margin) g_assert_cmpfloat_with_epsilon(value, expected, margin)

#define assert_contains(text, part)                                                                \
    G_STMT_START                                                                                   \
    {                                                                                              \
        const char *whole_ = (text);                                                               \
        if (!whole_ || !strstr(whole_, part))                                                      \
            g_error("%s: “%s” lacks “%s”", G_STRLOC, whole_ ? whole_ : "(null)", part);            \
    }                                                                                              \
    G_STMT_END
