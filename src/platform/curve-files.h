/* Measured curves in the files and folders that Mess-Paraver, PROFET and Mess 2 keep them in. */
#pragma once

#include "platform/curve-text.h"

/* Each returns a measured platform named after the absolute `path`, without an id. `clock_ghz` is
 * 0 when not given. */
HrPlatform *hr_curves_read_folder(const char *path, double clock_ghz, GError **error);

/* For a file that has been read: `object` is its JSON, or NULL for CSV `text`. */
HrPlatform *hr_curves_read_file(const char *path, const char *text, JsonObject *object,
                                double clock_ghz, GError **error);

/* For the text of Intel MLC; see mlc.h. */
HrPlatform *hr_curves_read_mlc(const char *path, const char *text, double clock_ghz, guint sockets,
                               GError **error);

/* Splits a Mess-Paraver folder's name, MEMORY__PMU__MICROARCHITECTURE__MODEL. */
gboolean hr_curves_folder_keys(const char *name, char **cpu_model, char **memory_system);
