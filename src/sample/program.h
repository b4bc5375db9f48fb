/* The imaginary program: its source, and the places in it that the trace names. */
#pragma once

#include "base/common.h"

/* In a trace, function and line ids 1 and 2 stand for unknown places. */
#define HR_FIRST_CODE_ID 3

typedef enum {
    HR_FUNCTION_MAIN,
    HR_FUNCTION_TIME_STEP,
    HR_FUNCTION_ALLOCATE,
    HR_FUNCTION_HALO,
    HR_FUNCTION_INIT,
    HR_FUNCTION_FORCE,
    HR_FUNCTION_INTEGRATE,
    HR_FUNCTION_RELAX,
    HR_FUNCTION_ENERGY,
    HR_FUNCTION_TALLY,
    HR_FUNCTION_CHECKPOINT,
    HR_N_FUNCTIONS,
} HrSampleFunction;

/* A function's own line is followed by those sampled within it. */
typedef enum {
    HR_SITE_NONE,
    HR_SITE_MPI_INIT,
    HR_SITE_COMM_RANK,
    HR_SITE_COMM_SIZE,
    HR_SITE_BCAST,
    HR_SITE_CALL_ALLOCATE,
    HR_SITE_BARRIER,
    HR_SITE_CALL_STEP,
    HR_SITE_REDUCE,
    HR_SITE_FINALIZE,
    HR_SITE_FORCE_HALO,
    HR_SITE_SWEEP_HALO,
    HR_SITE_RESIDUAL,
    HR_SITE_TIME_INCREMENT,
    HR_SITE_NEW_STRAIN,
    HR_SITE_NEW_FORCE,
    HR_SITE_NEW_VELOCITY,
    HR_SITE_NEW_PRESSURE,
    HR_SITE_GROW_PRESSURE,
    HR_SITE_NEW_BINS,
    HR_SITE_IRECV,
    HR_SITE_ISEND,
    HR_SITE_WAITALL,
    HR_SITE_INIT,
    HR_SITE_INIT_STRAIN,
    HR_SITE_INIT_VELOCITY,
    HR_SITE_FORCE,
    HR_SITE_FORCE_GATHER,
    HR_SITE_FORCE_STORE,
    HR_SITE_FORCE_STAGE,
    HR_SITE_INTEGRATE,
    HR_SITE_INTEGRATE_LOAD,
    HR_SITE_INTEGRATE_STORE,
    HR_SITE_RELAX,
    HR_SITE_RELAX_STENCIL,
    HR_SITE_RELAX_STORE,
    HR_SITE_ENERGY,
    HR_SITE_ENERGY_TABLE,
    HR_SITE_ENERGY_POWER,
    HR_SITE_ENERGY_STAGE,
    HR_SITE_NEW_SCRATCH,
    HR_SITE_ENERGY_SCRATCH,
    HR_SITE_TALLY,
    HR_SITE_TALLY_BINS,
    HR_SITE_TALLY_TOTAL,
    HR_SITE_TALLY_CELLS,
    HR_SITE_TALLY_CLOCK,
    HR_SITE_CHECKPOINT,
    HR_SITE_CHECKPOINT_COPY,
    HR_SITE_CHECKPOINT_CLEAR,
    HR_N_SITES,
} HrSampleSite;

typedef struct {
    const char *name, *text;
} HrSampleSource;

#define HR_N_SAMPLE_SOURCES 2

/* How each source file starts. */
#define HR_SAMPLE_SOURCE_MARK "/* SYNTHETIC: written by Headroom"

extern const HrSampleSource hr_sample_sources[HR_N_SAMPLE_SOURCES];

const char *hr_sample_function_name(HrSampleFunction function);
HrSampleFunction hr_sample_site_function(HrSampleSite site);
const char *hr_sample_site_file(HrSampleSite site);
guint hr_sample_site_line(HrSampleSite site);

/* Writes the events that name a site: its function under one type, its line under another. */
char *hr_put_site(char *out, guint32 function_type, guint32 line_type, HrSampleSite site);
