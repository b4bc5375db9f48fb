#include "base/sizes.h"

gboolean hr_parse_size(const char *text, guint64 *size, GError **error)
{
    static const char prefixes[] = "kmgt";
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));

    const char *rest = unit, *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    if (prefix) {
        gboolean binary = *++rest == 'i';
        rest += binary;
        value *= pow(binary ? 1024 : 1000, prefix - prefixes + 1);
    }
    if (!(value >= 1 && value < 0x1p63) || (*rest && !g_str_equal(rest, "b")))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("“%s” is not a size. Give a number and its unit, as in 200MB or 1.5GiB."),
                       text);
    *size = llround(value);
    return TRUE;
}
