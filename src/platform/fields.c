/* Splits words, reads and writes numbers in any locale, and lists folders in order. */
#include "platform/fields.h"

#include <float.h>

GStrv hr_split_words(const char *text, const char *separators)
{
    GPtrArray *words = g_ptr_array_new();
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        gsize length = strcspn(text, separators);
        g_ptr_array_add(words, g_strndup(text, length));
        text += length;
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

gboolean hr_parse_number(const char *text, double *value)
{
    g_autofree char *copy = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
    char *end = NULL;
    double number = g_ascii_strtod(copy, &end);
    if (end == copy || *end || !isfinite(number))
        return FALSE;
    *value = number;
    return TRUE;
}

void hr_append_number(GString *out, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, value);
        if (g_ascii_strtod(text, NULL) == value)
            break;
    }
    g_string_append(out, text);
}

char *hr_id_from_name(const char *name)
{
    g_autofree char *ascii = g_str_to_ascii(name, "C");
    GString *id = g_string_new(NULL);
    for (const char *c = ascii; *c; c++) {
        if (!g_ascii_isalnum(*c))
            continue;
        if (id->len > 0 && !g_ascii_isalnum(c[-1]))
            g_string_append_c(id, '-');
        g_string_append_c(id, g_ascii_tolower(*c));
    }
    return g_string_free(id->len > 0 ? id : g_string_append(id, "curves"), FALSE);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void hr_sort_names(GStrv names)
{
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
}

GStrv hr_folder_names(const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return NULL;

    GPtrArray *names = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(dir));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_add(names, NULL);
    hr_sort_names((GStrv)names->pdata);
    return (GStrv)g_ptr_array_free(names, FALSE);
}
