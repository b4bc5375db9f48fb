/* Typed options: defaults, parsing, refusals, copies and the command line. */
#include "support/support.h"

#include "base/options.h"

static guint n_parsed;

static gpointer parse_words(const char *text, GError **error)
{
    n_parsed++;
    if (*text)
        return g_strsplit(text, ",", -1);
    hr_fail(error, HR_ERROR_INPUT, "No words");
    return NULL;
}

static const HrOption declared[] = {
    {"name", "TEXT", "", .letter = 'n'},
    {"share", "PERCENT", "", HR_OPTION_NUMBER, 0, 100, "50"},
    {"rows", "N", "", HR_OPTION_COUNT, 1, 10},
    {"theme", "light|dark", "", HR_OPTION_CHOICE, .fallback = "light"},
    {"window", "TIME", "", HR_OPTION_TIME, 1},
    {"room", "SIZE", "", HR_OPTION_SIZE},
    {"words", "LIST", "", .parse = parse_words, .free = (GDestroyNotify)g_strfreev, .of_run = TRUE},
    {"grid", NULL, ""},
    {"hidden", "TEXT"},
    {NULL},
};

static HrOptions *options_new(void)
{
    HrOptions *options = hr_options_new();
    hr_options_declare(options, declared);
    return options;
}

static void test_defaults(void)
{
    g_autoptr(HrOptions) options = options_new();
    hr_options_declare(options, (const HrOption[]){{"share", .fallback = "1"}, {NULL}});
    g_assert_null(hr_options_nth(options, G_N_ELEMENTS(declared) - 1));
    g_assert_false(hr_options_given(options, "share"));
    g_assert_cmpfloat(hr_options_number(options, "share", -1), ==, 50);
    g_assert_cmpfloat(hr_options_number(options, "rows", -1), ==, -1);
    g_assert_null(hr_options_text(options, "undeclared"));
    g_assert_null(hr_options_text(NULL, "share"));

    g_assert_true(hr_options_set(options, "share", "50", NULL));
    g_assert_true(hr_options_given(options, "share"));
    g_assert_true(hr_options_set(options, "share", NULL, NULL));
    g_assert_false(hr_options_given(options, "share"));
    g_assert_cmpstr(hr_options_text(options, "share"), ==, "50");
}

/* A wrong text leaves the value that was there. */
static void test_types(void)
{
    static const struct {
        const char *name, *text;
        double number;
        const char *wrong[7];
    } cases[] = {
        {"share", "12.5", 12.5, {"", "12,5", "100.1", "-1", "nan", "5%"}},
        {"share", "100", 100, {"inf"}},
        {"rows", "1", 1, {"0", "11", "2.5", "two"}},
        {"theme", "Dark", 1, {"", "dar", "light|dark"}},
        {"window", "1.5 ms", 1500000, {"5", "0s", "-1s"}},
        {"room", "2 KiB", 2048, {"0", "much"}},
    };
    g_autoptr(HrOptions) options = options_new();
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(hr_options_set(options, cases[i].name, cases[i].text, NULL));
        for (const char *const *wrong = cases[i].wrong; *wrong; wrong++) {
            g_autoptr(GError) error = NULL;
            g_assert_false(hr_options_set(options, cases[i].name, *wrong, &error));
            g_assert_error(error, HR_ERROR, HR_ERROR_USAGE);
            g_assert_cmpstr(hr_options_text(options, cases[i].name), ==, cases[i].text);
            g_assert_cmpfloat(hr_options_number(options, cases[i].name, -1), ==, cases[i].number);
        }
    }
    g_autoptr(GError) error = NULL;
    g_assert_false(hr_options_set(options, "undeclared", "1", &error));
    assert_contains(error->message, "“undeclared”");
}

static void test_copies(void)
{
    n_parsed = 0;
    g_autoptr(HrOptions) options = options_new(), taker = options_new();
    g_assert_true(hr_options_set(options, "words", "a,b", NULL));
    g_assert_true(hr_options_set(options, "rows", "3", NULL));
    g_autoptr(HrOptions) copy = hr_options_copy(options), shared = hr_options_shared(options);
    hr_options_take(taker, options, "words");
    g_assert_true(hr_options_value(taker, "words") == hr_options_value(copy, "words"));
    g_assert_false(hr_options_given(taker, "rows"));
    g_assert_cmpuint(n_parsed, ==, 1);
    g_assert_null(hr_options_value(shared, "words"));
    g_assert_cmpfloat(hr_options_number(shared, "rows", 0), ==, 3);

    g_assert_true(hr_options_set(options, "words", "c", NULL));
    g_autoptr(GError) error = NULL;
    g_assert_false(hr_options_set(copy, "words", "", &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_INPUT);
    g_assert_cmpstrv(hr_options_value(copy, "words"), ((const char *[]){"a", "b", NULL}));
}

static GStrv parse(HrOptions *options, const char *line, GError **error)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    return hr_options_parse(options, words, "FILE", NULL, error);
}

static void test_command_line(void)
{
    g_autoptr(HrOptions) options = options_new();
    g_auto(GStrv) rest = parse(options, "tool a --rows=2 -n \xff --grid --rows 4 -- --b", NULL);
    g_assert_cmpstrv(rest, ((const char *[]){"a", "--b", NULL}));
    g_assert_cmpstrv(hr_options_texts(options, "rows"), ((const char *[]){"2", "4", NULL}));
    g_assert_cmpfloat(hr_options_number(options, "rows", 0), ==, 4);
    g_assert_cmpstr(hr_options_text(options, "name"), ==, "\xff");
    g_assert_cmpstr(hr_options_text(options, "grid"), ==, "true");

    static const char *const wrong[] = {"tool --rows", "tool --rows=0", "tool --hidden=1"};
    for (guint i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(parse(options, wrong[i], &error));
        g_assert_error(error, HR_ERROR, HR_ERROR_USAGE);
    }
}

TEST_CASES
{
    g_test_add_func("/options/defaults", test_defaults);
    g_test_add_func("/options/types", test_types);
    g_test_add_func("/options/copies", test_copies);
    g_test_add_func("/options/command-line", test_command_line);
}
