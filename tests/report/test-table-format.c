/* Tables as text, CSV and JSON. */
#include "report/table-format.h"
#include "report/text.h"
#include "support/support.h"

#include <json-glib/json-glib.h>

static const HrColumn columns[] = {
    {"name", "Name", NULL, HR_COLUMN_TEXT},
    {"calls", "Calls", NULL, HR_COLUMN_INTEGER},
    {"seconds", "Time", "s", HR_COLUMN_REAL, 2},
    {"id", "Id", NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
};

static HrTable *table_named(const char *name)
{
    HrTable *table = hr_table_new("Calls", columns, G_N_ELEMENTS(columns));
    hr_table_append(table, HR_TEXT(name), HR_INTEGER(-1200), HR_REAL(1.5), HR_INTEGER(7));
    hr_table_append(table, HR_TEXT(NULL), HR_INTEGER(HR_NO_INTEGER), HR_REAL(NAN), HR_INTEGER(8));
    return table;
}

static char *formatted(const HrTable *table, HrFormat format)
{
    GString *out = g_string_new(NULL);
    hr_table_format(table, format, out);
    return g_string_free(out, FALSE);
}

static void assert_formats(const HrTable *table, HrFormat format, const char *expected)
{
    g_autofree char *text = formatted(table, format);
    g_assert_cmpstr(text, ==, expected);
}

static void test_formats(void)
{
    g_autoptr(HrTable) table = table_named("Solució");
    assert_formats(table, HR_FORMAT_TEXT,
                   "Name     Calls  Time\n"
                   "                   s\n"
                   "Solució  -1200  1.50\n"
                   "–            –     –\n");
    assert_formats(table, HR_FORMAT_CSV, "name,calls,seconds,id\nSolució,-1200,1.5,7\n,,,8\n");
    assert_formats(table, HR_FORMAT_JSON,
                   "[\n  {\"name\": \"Solució\", \"calls\": -1200, \"seconds\": 1.5, \"id\": 7},\n"
                   "  {\"name\": null, \"calls\": null, \"seconds\": null, \"id\": 8}\n]\n");

    g_autoptr(HrTable) empty = hr_table_new("Calls", columns, 2);
    assert_formats(empty, HR_FORMAT_JSON, "[]\n");
}

static void test_groups(void)
{
    g_autoptr(HrTable) table = hr_table_new("Calls", columns, 2);
    hr_table_append(table, HR_TEXT("main"), HR_INTEGER(1));
    hr_table_append(table, HR_TEXT("leaf"), HR_INTEGER(2));
    hr_table_edit_info(table, 1)->depth = 1;
    assert_formats(table, HR_FORMAT_TEXT, "Name    Calls\nmain        1\n  leaf      2\n");
    assert_formats(table, HR_FORMAT_CSV, "depth,name,calls\n0,main,1\n1,leaf,2\n");
}

static void test_prose(void)
{
    const HrColumn prose[] = {columns[0],
                              {"text", "Text", NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE}};
    g_autofree char *word = g_strnfill(60, 'w');
    g_autofree char *sentence = g_strjoin(" ", word, "fits", word, NULL);
    g_autoptr(HrTable) table = hr_table_new("Findings", prose, 2);
    hr_table_append(table, HR_TEXT("one"), HR_TEXT(sentence));

    g_autofree char *expected =
        g_strdup_printf("Name  Text\none   %s fits\n      %s\n", word, word);
    assert_formats(table, HR_FORMAT_TEXT, expected);
}

static void test_hostile_text(void)
{
    const char *label = "=SUM(1,\"2\")\033[2J\n</script>\\{&}";
    g_autoptr(HrTable) table = table_named(label);
    g_autofree char *text = formatted(table, HR_FORMAT_TEXT);
    assert_contains(text, "=SUM(1,\"2\")�[2J </script>");
    g_autofree char *csv = formatted(table, HR_FORMAT_CSV);
    assert_contains(csv, "\n\"'=SUM(1,\"\"2\"\")�[2J </script>\\{&}\",-1200,");

    g_autofree char *json = formatted(table, HR_FORMAT_JSON);
    g_assert_null(strchr(json, '<'));
    g_autoptr(JsonNode) rows = json_from_string(json, NULL);
    JsonObject *row = json_array_get_object_element(json_node_get_array(rows), 0);
    g_assert_cmpstr(json_object_get_string_member(row, "name"), ==, label);

    g_autoptr(HrTable) latin = table_named("caf\xe9");
    for (HrFormat format = HR_FORMAT_TEXT; format <= HR_FORMAT_JSON; format++) {
        g_autofree char *out = formatted(latin, format);
        assert_contains(out, "caf�");
    }
}

static void test_numbers_read_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 20000; i++) {
        double value = g_rand_double_range(random, -1, 1) * pow(10, (int)(i % 40) - 20);
        g_autoptr(GString) out = g_string_new(NULL);
        hr_append_real(out, value);
        assert_near(g_ascii_strtod(out->str, NULL), value,
                    fabs(value) < 1e-3 ? fabs(value) * 1e-14 : MAX(6e-10, fabs(value) * 1e-14));
    }
}

static void test_long_stream(void)
{
    g_autoptr(HrTable) table = hr_table_new("Calls", columns, 2);
    for (guint i = 0; i < 40000; i++)
        hr_table_append(table, HR_TEXT("MPI_Send"), HR_INTEGER(i));

    g_autofree char *printed = NULL;
    size_t size = 0;
    HrFormat format;
    FILE *stream = open_memstream(&printed, &size);
    g_assert_true(hr_format_for_path("calls.CSV", &format, NULL));
    g_assert_true(hr_table_print(table, format, stream, NULL));
    fclose(stream);
    g_assert_true(g_str_has_suffix(printed, "\nMPI_Send,39999\n"));
    assert_formats(table, HR_FORMAT_CSV, printed);

    g_autoptr(GError) error = NULL;
    g_assert_false(hr_format_for_path("calls.xlsx", &format, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_USAGE);
}

TEST_CASES
{
    g_test_add_func("/table-format/formats", test_formats);
    g_test_add_func("/table-format/groups", test_groups);
    g_test_add_func("/table-format/prose", test_prose);
    g_test_add_func("/table-format/hostile-text", test_hostile_text);
    g_test_add_func("/table-format/numbers-read-back", test_numbers_read_back);
    g_test_add_func("/table-format/long-stream", test_long_stream);
}
