/* This machine's memory controllers, read through perf_event_open. The counter rules say which
 * units and events to ask for. The counts include every process on the machine. */
#pragma once

#include "collect/machine.h"
#include "platform/counters.h"

#include <sched.h>

typedef struct {
    char *name; /* "uncore_imc_0/cas_count_read/" */
    HrMeasure measure;
    guint32 type;   /* as Linux was asked for it */
    guint64 config; /* likewise */
    /* Of the time between the last two readings. Where Linux shared the hardware among more events
     * than it holds, `count` is scaled up from the share of that time in which the event counted.
     * If that share is 0, the count is unknown. */
    guint64 count;
    double share;
} HrController;

typedef struct {
    GArray *counters; /* HrController, one at least */
    guint64 time;     /* of the last reading, in nanoseconds on the monotonic clock */
    GArray *groups;   /* these two are private */
    cpu_set_t range;
} HrControllers;

/* Starts counting. The error says why this machine or user cannot, and what to ask for. */
HrControllers *hr_controllers_open(const HrHost *host, GError **error);
void hr_controllers_free(HrControllers *controllers);

/* Linux interrupts a controller's CPU for each channel that is read from afar, and going there
 * costs less. This lets readings move the calling thread, among the CPUs that it has now, until it
 * frees the controllers. */
void hr_controllers_roam(HrControllers *controllers);

/* Takes the counts since the last call, or since opening. */
void hr_controllers_read(HrControllers *controllers);

/* The bytes in those counts for a socket, or for all with -1. HR_DIRECTION_BOTH gives all traffic.
 * Reads or writes alone are NAN where the controllers do not tell them apart. */
double hr_controllers_bytes(const HrControllers *controllers, int socket, HrDirection direction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrControllers, hr_controllers_free)
