/* What the fuzz targets share. run.sh starts each in a folder of its own, which is also its home.
 */
#pragma once

#include "analysis/query/query.h"
#include "import/open.h"

typedef struct {
    const char *name;
    void (*run)(char *text, gsize size); /* the text is a copy, with a zero after it */
} FuzzTarget;

/* Each ends with a NULL name. */
extern const FuzzTarget fuzz_run_targets[], fuzz_setting_targets[];

/* Writes a file, and any folders above it. Returns `path`. */
const char *fuzz_save(const char *path, const char *text, gsize size);
/* Cuts the text at form feeds into those files. The list ends with NULL. */
void fuzz_save_parts(const char *const *paths, const char *text);

/* One with few points, which is quick to work with. */
HrPlatform *fuzz_platform(void);
/* Reads all that the file has, or gives NULL. `options` may be NULL. */
HrPlan *fuzz_read(const char *path, const HrOptions *options);
void fuzz_build_tables(const HrQuery *query);
