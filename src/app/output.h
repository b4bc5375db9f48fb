/* The Paraver trace that the window writes: where it goes, and what it holds. No widgets. */
#pragma once

#include "analysis/query/query.h"
#include "paraver/convert.h"

typedef struct {
    char *path; /* absolute */
    gboolean write, per_channel, keep_original, thread_stress;
} HrOutput;

/* `path` is a file or folder, as for hr_convert_target(), or NULL for hr_results_folder(). */
void hr_output_set_path(HrOutput *output, const HrInput *input, const char *path);

/* The name of a file that it would replace although that is not of an earlier result, or NULL. */
char *hr_output_endangered(const HrOutput *output);

/* `query` gives the run, and the options that place threads on sockets. */
HrConverted *hr_output_write(const HrOutput *output, const HrQuery *query, HrProgress *progress,
                             GError **error);

/* Where a trace's results go by default: its own folder or, if that is read-only or the sample's
 * cache, the user's. */
char *hr_results_folder(const HrInput *input);
