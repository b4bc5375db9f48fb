/* The user's preferences and recent traces. They are kept in a plain file, since a login node
 * seldom runs the service behind the desktop's own store. */
#pragma once

#include "base/common.h"

gboolean hr_settings_load(GError **error);
GSettings *hr_settings(void);

/* Paths, the latest first. */
GPtrArray *hr_recent_list(void);
void hr_recent_add(const char *path);
