/* Adds, finds and merges notices. */
#include "base/notices.h"

static void notice_free(gpointer data)
{
    HrNotice *notice = data;
    g_free(notice->text);
    g_free(notice);
}

HrNotices *hr_notices_new(void)
{
    return g_ptr_array_new_with_free_func(notice_free);
}

void hr_notices_add(HrNotices *notices, const char *kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *raw = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *text = g_utf8_make_valid(raw, -1);
    for (guint i = 0; i < notices->len; i++)
        if (g_str_equal(hr_notices_get(notices, i)->text, text))
            return;

    HrNotice *notice = g_new(HrNotice, 1);
    *notice = (HrNotice){kind, g_steal_pointer(&text)};
    g_ptr_array_add(notices, notice);
}

void hr_notices_extend(HrNotices *notices, const HrNotices *more)
{
    for (guint i = 0; more && i < more->len; i++) {
        const HrNotice *notice = hr_notices_get(more, i);
        hr_notices_add(notices, notice->kind, "%s", notice->text);
    }
}

const char *hr_notices_find(const HrNotices *notices, const char *kind)
{
    for (guint i = 0; i < notices->len; i++)
        if (g_str_equal(hr_notices_get(notices, i)->kind, kind))
            return hr_notices_get(notices, i)->text;
    return NULL;
}

void hr_notices_remove(HrNotices *notices, const char *kind)
{
    for (guint i = notices->len; i-- > 0;)
        if (g_str_equal(hr_notices_get(notices, i)->kind, kind))
            g_ptr_array_remove_index(notices, i);
}

void hr_notices_extend_named(HrNotices *notices, const char *name, const HrNotices *more)
{
    for (guint i = 0; i < more->len; i++)
        hr_notices_add(notices, hr_notices_get(more, i)->kind, "%s: %s", name,
                       hr_notices_get(more, i)->text);
}
