/* What the user chose for earlier traces of the same machine. A machine is known by its node names
 * without their digits, and by the names of its memory counters. */
#pragma once

#include "platform/mapping.h"

/* `platforms` may hold NULL. Nothing is remembered of a synthetic trace. */
gboolean hr_machine_remember(const HrTrace *trace, const HrMapping *mapping,
                             HrPlatform *const platforms[HR_CURVED_MEMORIES], GError **error);

/* The remembered mapping, with a new reference to each remembered platform that can still be
 * loaded and NULL for the others. Returns NULL for an unknown machine, and sets `error` too if its
 * record is unusable. */
HrMapping *hr_machine_recall(const HrTrace *trace, HrPlatform *platforms[HR_CURVED_MEMORIES],
                             GError **error);
