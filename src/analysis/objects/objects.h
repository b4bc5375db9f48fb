/* Which data is to blame: the area of address samples and stall counters. */
#pragma once

#include "analysis/objects/accesses.h"

extern const HrArea hr_objects_area;

/* The options `object` and `case`, which the area's plots take too. */
extern const HrOption hr_object_choice_options[];

/* NULL if the recording has no address samples. */
const HrAccesses *hr_accesses_get(const HrRecording *recording);
