/* A list of files to pick one from.
 *
 * Signals:
 *   "chosen" (const char *path) */
#pragma once

#include <gtk/gtk.h>

#define HR_TYPE_PATH_LIST (hr_path_list_get_type())
G_DECLARE_FINAL_TYPE(HrPathList, hr_path_list, HR, PATH_LIST, GtkTreeView)

void hr_path_list_show(HrPathList *list, const GPtrArray *paths);
