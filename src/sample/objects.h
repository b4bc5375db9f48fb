/* The imaginary program's objects: where they lie and how the labels name them. */
#pragma once

#include "sample/machine.h"

#define MIB ((guint64)1 << 20)

/* Object ids 1 and 2 stand for unknown ones. */
#define FIRST_OBJECT_ID 3

typedef enum {
    STRAIN,
    FORCE,
    VELOCITY,
    SMALL_PRESSURE,
    PRESSURE,
    BINS,
    SCRATCH,
    EOS_TABLE,
    TOTAL_ENERGY,
    HOT_CELLS,
    COLD_CELLS,
    STAGE,
    CLOCK_TIME,
    N_OBJECTS,
    STACK = N_OBJECTS,
} Object;

typedef struct {
    const char *symbol; /* or else it is on the heap */
    HrSampleSite site;
    guint64 offset, size;
} HrSampleObject;

extern const HrSampleObject hr_sample_objects[N_OBJECTS + 1];

/* Every process has it at the same address. */
guint64 hr_sample_address(const HrSampleOptions *options, Object object);

/* Appends the .pcf blocks for objects, allocations and address samples. */
void hr_sample_data_labels(GString *pcf, const HrSampleOptions *options);
