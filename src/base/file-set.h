/* Files that appear together and whole, or not at all. */
#pragma once

#include "base/common.h"

typedef struct HrFileSet HrFileSet;
typedef struct HrFile HrFile;

/* `inputs` is a NULL-terminated list, or NULL, of files that must not be replaced, by any path or
 * link. Freeing a set that was not committed leaves the disk as it was. */
HrFileSet *hr_file_set_new(const char *const *inputs);
void hr_file_set_free(HrFileSet *set);

/* Starts a file, which the set owns. The first one is the set's key: while it exists, the others
 * belong with it. */
HrFile *hr_file_set_open(HrFileSet *set, const char *path, GError **error);
gboolean hr_file_write(HrFile *file, const void *data, gsize size, GError **error);

/* Adds a whole file at once. */
gboolean hr_file_set_add(HrFileSet *set, const char *path, const GString *text, GError **error);

/* Has the commit remove a file that an earlier set had and this one has not. */
gboolean hr_file_set_drop(HrFileSet *set, const char *path, GError **error);

/* Gives the files their names. If that replaces any file, it waits until the disk has them all. */
gboolean hr_file_set_commit(HrFileSet *set, GError **error);

/* Removes every set's unfinished files, for a process that must end at once. */
void hr_file_set_abandon_all(void);

/* Saves a set of one file. */
gboolean hr_file_save(const char *path, const void *data, gsize size, const char *const *inputs,
                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFileSet, hr_file_set_free)
