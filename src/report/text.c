/* Escapes, wraps and measures text, and prints numbers. */
#include "report/text.h"

#include "base/digits.h"

static gboolean is_command(gunichar c)
{
    gboolean turns_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || turns_text;
}

static gboolean is_harmless(const char *text)
{
    for (;; text = g_utf8_next_char(text)) {
        while (g_ascii_isprint(*text))
            text++;
        if (!*text)
            return TRUE;
        gunichar c = g_utf8_get_char_validated(text, -1);
        if ((gint32)c < 0 || is_command(c))
            return FALSE;
    }
}

char *hr_text_harmless(const char *text)
{
    if (is_harmless(text))
        return g_strdup(text);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(out, !is_command(c) ? c : g_unichar_isspace(c) ? ' ' : 0xfffd);
    }
    return g_string_free(out, FALSE);
}

guint hr_text_columns(const char *text)
{
    guint columns = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = (guchar)*at < 0x80 ? (guchar)*at : g_utf8_get_char(at);
        columns += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return columns;
}

void hr_append_wrapped(GString *out, const char *text, guint indent, guint width)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    guint column = indent;
    for (GStrv word = words; *word; word++) {
        guint columns = hr_text_columns(*word);
        if (column > indent && column + 1 + columns > width) {
            g_string_append_printf(out, "\n%*s", indent, "");
            column = indent;
        } else if (column > indent) {
            g_string_append_c(out, ' ');
            column++;
        }
        g_string_append(out, *word);
        column += columns;
    }
}

void hr_append_csv(GString *out, const char *text)
{
    g_autofree char *copy = is_harmless(text) ? NULL : hr_text_harmless(text);
    const char *plain = copy ? copy : text;
    char first = plain[strspn(plain, " ")];
    gboolean formula = first && strchr("=+-@", first);
    if (!formula && !strpbrk(plain, ",;\"")) {
        g_string_append(out, plain);
        return;
    }

    g_string_append(out, formula ? "\"'" : "\"");
    for (const char *at = plain; *at; at++) {
        if (*at == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

void hr_append_json(GString *out, const char *text)
{
    if (!text) {
        g_string_append(out, "null");
        return;
    }

    g_autofree char *copy = is_harmless(text) ? NULL : g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = copy ? copy : text; *at; at++) {
        if (g_ascii_iscntrl(*at) || *at == '<') {
            g_string_append_printf(out, "\\u%04x", *at);
            continue;
        }
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

void hr_append_integer(GString *out, gint64 value)
{
    char digits[1 + HR_DIGITS_ROOM] = "-";
    char *end = hr_put_digits(digits + (value < 0), value < 0 ? -(guint64)value : (guint64)value);
    g_string_append_len(out, digits, end - digits);
}

void hr_append_real(GString *out, double value)
{
    double size = fabs(value);
    if (size != 0 && (size < 1e-3 || size >= 1e9)) {
        g_string_append_printf(out, "%.15g", value);
        return;
    }

    const guint64 one = 1000000000;
    guint64 billionths = llround(size * one);
    char digits[1 + 2 * HR_DIGITS_ROOM] = "-";
    char *point = hr_put_digits(digits + (value < 0), billionths / one);

    /* A leading 1 keeps the fraction's zeros, and the point then takes its place. */
    char *end = hr_put_digits(point, one + billionths % one);
    *point = '.';
    while (end > point + 2 && end[-1] == '0')
        end--;
    g_string_append_len(out, digits, end - digits);
}
