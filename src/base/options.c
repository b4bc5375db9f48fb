#include "base/options.h"

GHashTable *hr_options_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

gboolean hr_options_number(GHashTable *options, const char *name, double min, double max,
                           double *value, GError **error)
{
    const char *text = g_hash_table_lookup(options, name);
    if (!text)
        return TRUE;

    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !(number >= min && number <= max))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("--%s takes a number from %.15g to %.15g, not “%s”."), name, min, max,
                       text);
    *value = number;
    return TRUE;
}

gboolean hr_options_choice(GHashTable *options, const char *name, const char *const *choices,
                           guint *value, GError **error)
{
    const char *text = g_hash_table_lookup(options, name);
    if (!text)
        return TRUE;

    for (guint i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return TRUE;
        }
    g_autofree char *list = g_strjoinv(", ", (GStrv)choices);
    return hr_fail(error, HR_ERROR_USAGE, _("--%s takes one of %s, not “%s”."), name, list, text);
}
