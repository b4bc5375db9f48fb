/* What the engine's tests share. */
#pragma once

#include "base/common.h"

/* Starts a test program with HOME and the XDG folders in a temporary place. */
void test_init(int *argc, char ***argv);

/* A path in a folder that is removed after the current test. */
char *test_path(const char *name);

/* Writes a file there, with its folders, and returns its path. */
char *test_write(const char *name, const char *text);

/* Writes NAME.prv and, where not NULL, its companions; returns the .prv's path. */
char *test_write_trace(const char *name, const char *prv, const char *pcf, const char *row);

/* A path in the reference data ($HEADROOM_TEST_DATA, or ../shared/data beside the checkout). If
 * that is absent, the test is marked as skipped and NULL is returned. */
char *test_data(const char *name);

#define assert_near(value, expected, margin) g_assert_cmpfloat_with_epsilon(value, expected, margin)

#define assert_contains(text, part)                                                                \
    G_STMT_START                                                                                   \
    {                                                                                              \
        const char *whole_ = (text);                                                               \
        if (!whole_ || !strstr(whole_, part))                                                      \
            g_error("%s: “%s” lacks “%s”", G_STRLOC, whole_ ? whole_ : "(null)", part);            \
    }                                                                                              \
    G_STMT_END
