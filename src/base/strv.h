/* Lists of strings that end in NULL. */
#pragma once

#include "base/common.h"

/* Appends a copy of each string. */
static inline void hr_strv_append(GStrvBuilder *builder, const char *const *strings)
{
    for (; *strings; strings++)
        g_strv_builder_add(builder, *strings);
}
