/* Sets up the process, and makes errors and paths. */
#include "base/common.h"

#include "base/resources.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>

G_DEFINE_QUARK(headroom_error, hr_error)

gboolean hr_fail(GError **error, HrError code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *raw = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *message = g_utf8_make_valid(raw, -1);
    g_set_error_literal(error, HR_ERROR, code, message);
    return FALSE;
}

gboolean hr_fail_errno(GError **error, const char *path)
{
    return hr_fail(error, HR_ERROR_SYSTEM, "%s: %s", path, g_strerror(errno));
}

void hr_init(void)
{
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    bindtextdomain(GETTEXT_PACKAGE, HR_LOCALEDIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);

    /* A file-size limit then fails the write, which is reported, instead of killing us. */
    signal(SIGXFSZ, SIG_IGN);
    /* A parent may leave this ignored, and the system then discards our children's exit status. */
    signal(SIGCHLD, SIG_DFL);

    hr_resources_init();
}

char *hr_absolute_path(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *resolved = realpath(folder, NULL);
    return resolved ? g_build_filename(resolved, name, NULL) : g_canonicalize_filename(path, NULL);
}

gboolean hr_suffix_find(const char *path, const char *const *suffixes, guint *index)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (*index = 0; suffixes[*index]; ++*index)
        if (g_str_has_suffix(lower, suffixes[*index]))
            return TRUE;
    return FALSE;
}
