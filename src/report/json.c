/* Appends members and elements of JSON. */
#include "report/json.h"

#include "report/text.h"

static void start(GString *out, const char *key)
{
    if (out->len > 0 && !strchr("{[>", out->str[out->len - 1]))
        g_string_append_c(out, ',');
    if (!key)
        return;
    hr_append_json(out, key);
    g_string_append_c(out, ':');
}

void hr_emit_open(GString *out, const char *key, char bracket)
{
    start(out, key);
    g_string_append_c(out, bracket);
}

void hr_emit_number(GString *out, const char *key, double value)
{
    start(out, key);
    if (!isfinite(value))
        g_string_append(out, "null");
    else if (value == round(value) && fabs(value) < 0x1p63)
        hr_append_integer(out, (gint64)value);
    else
        hr_append_real(out, value);
}

void hr_emit_cut_text(GString *out, const char *key, const char *text, guint longest)
{
    g_autofree char *whole = text ? hr_text_harmless(text) : NULL;
    g_autofree char *cut =
        whole && g_utf8_strlen(whole, -1) > longest ? g_utf8_substring(whole, 0, longest) : NULL;
    g_autofree char *marked = cut ? g_strconcat(cut, "…", NULL) : NULL;
    start(out, key);
    hr_append_json(out, marked ? marked : whole);
}

void hr_emit_text(GString *out, const char *key, const char *text)
{
    hr_emit_cut_text(out, key, text, HR_LONGEST_TEXT);
}

void hr_emit_texts(GString *out, const char *key, const char *const *texts)
{
    hr_emit_open(out, key, '[');
    for (; *texts; texts++)
        hr_emit_text(out, NULL, *texts);
    hr_emit_close(out, "]");
}

void hr_emit_packed(GString *out, const char *key, gconstpointer numbers, gsize size, gsize width)
{
    g_autofree guchar *bytes = g_malloc(size + 1);
    gsize flip = G_BYTE_ORDER == G_BIG_ENDIAN ? width - 1 : 0;
    for (gsize i = 0; i < size; i++)
        bytes[i] = ((const guchar *)numbers)[i ^ flip];
    g_autofree char *text = g_base64_encode(bytes, size);
    start(out, key);
    g_string_append_c(g_string_append(g_string_append_c(out, '"'), text), '"');
}
