/* The JSON config that Paraver hands to a tool: Mess-Paraver's, or {"platform": "ID"}. */
#pragma once

#include "platform/curve-text.h"

/* Whether the object is a config, rather than curves. */
gboolean hr_config_is(JsonObject *object);

/* Whether it says {"platform": "ask"}. */
gboolean hr_config_asks(JsonObject *object);

/* The platform that the config at the absolute `path` stands for. */
HrPlatform *hr_config_platform(JsonObject *object, const char *path, double clock_ghz,
                               GError **error);

/* Reads a folder of curves. One of Mess-Paraver's gets the facts of the built-in platform with the
 * same keys, if there is one, with a notice if its clock makes the two disagree. */
HrPlatform *hr_config_read_folder(const char *path, double clock_ghz, GError **error);
