/* The folder that `record` writes. Each process of a job adds files that share a stem, "rank-N".
 * docs/reference/recordings.md describes what is in them. */
#pragma once

#include "base/common.h"

#define HR_RECORDING_MAGIC "headroom-recording"
#define HR_RECORDING_VERSION 1

#define HR_PART_SUFFIX ".hrec" /* the process, its node and the readings that it took */
#define HR_ALLOCATIONS_SUFFIX ".allocations"
#define HR_SITES_SUFFIX ".sites" /* the names of the allocations' call paths */

/* This process's rank, as its launcher tells; 0 without one. */
guint hr_launched_rank(void);

gboolean hr_folder_is_recording(const char *folder);

/* Creates this process's HR_PART_SUFFIX file, and returns it with its stem; or -1. A folder that
 * holds another run is left alone: all processes then agree on `folder`-2, or the next. */
int hr_folder_claim(const char *folder, char **stem, GError **error);

gboolean hr_write_all(int fd, const char *bytes, gsize size);
