/* Has perf sample a process, and turns what it wrote into the text that import/perf reads. */
#pragma once

#include "base/common.h"

typedef enum {
    HR_SAMPLE_CODE,
    HR_SAMPLE_ACCESSES, /* loads and stores, where the processor can */
    HR_SAMPLE_FAULTS,   /* the first touch of a page, which any machine can */
    HR_N_SAMPLINGS,
} HrSampling;

typedef struct HrSampler HrSampler;

/* Returns once perf samples the process and all that it starts, into hr_samples_path(). `period`
 * is the nanoseconds between two samples of the code. The error says what to ask for. */
HrSampler *hr_sampler_start(HrSampling sampling, GPid process, guint64 period, const char *stem,
                            GError **error);
/* Has perf write what it holds, so that a kill loses little. */
void hr_sampler_flush(HrSampler *sampler);
/* Frees it. Fails if perf did. */
gboolean hr_sampler_stop(HrSampler *sampler, GError **error);

/* The file that perf writes or, with `text`, the one that is made from it. */
char *hr_samples_path(const char *stem, HrSampling sampling, gboolean text);
/* Names the samples' code while the programs are at hand, and writes them as gzipped text. If that
 * fails, `to` may still hold the first of them. */
gboolean hr_samples_write_text(const char *stem, HrSampling sampling, const char *to,
                               GError **error);

/* The environment for perf and addr2line: no settings of the user's, and no downloads. */
GStrv hr_tool_environment(void);
