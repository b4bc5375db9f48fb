/* Parses a limit, and checks two runs' figures against it. */
#include "analysis/compare/limits.h"

#include "platform/fields.h"

static gboolean find_figure(const char *name, HrFigure *figure, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < HR_N_FIGURES; i++) {
        *figure = i;
        if (g_ascii_strcasecmp(name, hr_figure_kinds[i].name) == 0)
            return TRUE;
        g_string_append_printf(names, "%s%s", i ? ", " : "", hr_figure_kinds[i].name);
    }
    return hr_fail(error, HR_ERROR_USAGE, _("There is no figure “%s” to limit. There are: %s."),
                   name, names->str);
}

gboolean hr_limit_parse(const char *text, HrLimit *limit, GError **error)
{
    g_auto(GStrv) words = hr_split_words(text, " \t");
    g_autofree char *name = g_strjoinv("", words);
    char *sign = name + strcspn(name, "<>");
    *limit = (HrLimit){.text = text, .above = *sign == '>', .or_equal = *sign && sign[1] == '='};

    char *number = sign + (*sign != '\0') + limit->or_equal;
    gboolean percent = g_str_has_suffix(number, "%"), relative = *number == '+' || *number == '-';
    number[strlen(number) - percent] = '\0';
    *sign = '\0';
    if (!hr_parse_number(number, &limit->bound))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("“%s” is not a limit. Write it, in quotes, like 'stress>+0.05', "
                         "'seconds>+3%%' or 'latency_ns>120'."),
                       text);
    if (!find_figure(name, &limit->figure, error))
        return FALSE;
    if (percent && !relative && g_strcmp0(hr_figure_kinds[limit->figure].unit, "%") != 0)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("In “%s”, a change in per cent needs its sign, + or -."), text);

    limit->kind = !relative ? HR_LIMIT_VALUE : percent ? HR_LIMIT_PERCENT : HR_LIMIT_CHANGE;
    return TRUE;
}

gboolean hr_limit_check(const HrLimit *limit, double a, double b, GError **error)
{
    const char *title = _(hr_figure_kinds[limit->figure].title);
    double value = limit->kind == HR_LIMIT_VALUE ? b : b - a;
    if (limit->kind == HR_LIMIT_PERCENT && value != 0)
        value *= 100 / a;
    if (isnan(value))
        return hr_fail(error, HR_ERROR_MISSING,
                       _("The limit %s cannot be checked, because “%s” is unknown for a run."),
                       limit->text, title);

    gboolean passed =
        value == limit->bound ? limit->or_equal : (value > limit->bound) == limit->above;
    return !passed || hr_fail(error, HR_ERROR_LIMIT,
                              _("The check %s failed: “%s” is %.6g in A and %.6g in B."),
                              limit->text, title, a, b);
}
