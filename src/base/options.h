/* Named settings whose values are text, as they come from a command line or a saved analysis. */
#pragma once

#include "base/common.h"

/* A setting of a command, table or plot. It is `--NAME` on the command line. Lists end with a NULL
 * name. */
typedef struct {
    const char *name;
    const char *argument; /* as in "SIZE"; NULL for a switch, whose value is "true" */
    const char *help;     /* marked with N_() */
} HrOption;

/* An empty table from name to value that owns both. */
GHashTable *hr_options_new(void);

/* Reads an option into `*value`, which stays as it is when the option is absent. A number must be
 * within min..max; a choice becomes its place in the NULL-terminated list. Anything else fails with
 * HR_ERROR_USAGE. */
gboolean hr_options_number(GHashTable *options, const char *name, double min, double max,
                           double *value, GError **error);
gboolean hr_options_choice(GHashTable *options, const char *name, const char *const *choices,
                           guint *value, GError **error);
