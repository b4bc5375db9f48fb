/* The platforms a user can name: the built-in models, their own library, and files. */
#pragma once

#include "platform/platform.h"

/* No platform has this id: in a config, it means "let me choose". */
#define HR_ASK_ID "ask"

/* `spec` is an id, a Mess-Paraver config, a Headroom platform file, or a curve file or folder.
 * `clock_ghz` is 0 when not given, and otherwise overrides the platform's own. Curves in cycles
 * without a clock give HR_ERROR_CHOICE. */
HrPlatform *hr_platform_find(const char *spec, double clock_ghz, GError **error);

/* The same for an id only. */
HrPlatform *hr_library_load(const char *id, GError **error);
gboolean hr_library_has(const char *id);
gboolean hr_library_is_built_in(const char *id);
/* Without `replace`, a different platform with that id gives HR_ERROR_CHOICE. */
gboolean hr_library_check_id(const char *id, gboolean replace, GError **error);
gboolean hr_library_store(const char *id, const HrPlatform *platform, gboolean replace,
                          GError **error);

/* Every platform that has an id (HrPlatform), the user's first. A file of the user's that cannot
 * be read is passed over, with a notice. */
GPtrArray *hr_library_list(HrNotices *notices);
GPtrArray *hr_library_built_in(void);

/* The folder of the user's platform files. */
char *hr_library_folder(void);

/* Zero and NULL members keep what the curves' own files say. */
typedef struct {
    const char *id, *name;
    double clock_ghz;
    const char *like; /* a platform whose memory kind, counters, core and config keys it shares */
    gboolean replace; /* a different platform of the user's with that id may be overwritten */
    guint sockets;    /* whose bandwidth MLC added up */
} HrImport;

/* hr_platform_find() for a path only, with the import's clock and sockets. */
HrPlatform *hr_platform_read(const char *path, const HrImport *import, GError **error);

/* Copies what hr_platform_find() reads into the user's library, and returns it as it now is there.
 * An id that another platform has gives HR_ERROR_CHOICE. */
HrPlatform *hr_library_import(const char *spec, const HrImport *import, GError **error);

/* The same for a new platform. Without an id in `import`, it gets a free one from its name. The
 * first function tells beforehand whether the second will accept `import`. */
gboolean hr_library_check(const HrImport *import, GError **error);
HrPlatform *hr_library_add(HrPlatform *platform, const HrImport *import, GError **error);
