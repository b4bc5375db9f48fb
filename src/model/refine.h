/* Correcting a mapping, which was made from the counters' names, by what the counters read. */
#pragma once

#include "model/recording.h"

/* Leaves out the counters that read a socket a second time (sub-NUMA clustering), marks dead
 * channels and counts the live ones. Sockets that the user stated stay. Where the readings do not
 * tell, the cores of `platforms` (the user's choice; each may be NULL) do; where those do not
 * either, it sets the mapping's `doubt`. Call it again after any of the three has changed. */
void hr_mapping_refine(HrMapping *mapping, const HrRecording *recording,
                       HrPlatform *const platforms[HR_CURVED_MEMORIES]);
