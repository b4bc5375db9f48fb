/* The data files compiled into the program: platforms/ID.xml and counter-rules.xml. */
#pragma once

#include "base/common.h"

/* A file's text, which lives as long as the program, or NULL. */
const char *hr_builtin_text(const char *path);

/* The ids of the built-in platforms, sorted. */
GStrv hr_builtin_platform_ids(void);
