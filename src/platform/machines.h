/* What the user chose for earlier traces of the same machine. A machine is known by its node names
 * without their digits, and by the names of its memory counters. */
#pragma once

#include "platform/mapping-file.h"

/* `platforms` may hold NULL. `node` is the name of the run's first. */
gboolean hr_machine_remember(const HrOffer *offer, const char *node, const HrMapping *mapping,
                             HrPlatform *const platforms[HR_CURVED_MEMORIES], GError **error);

/* The remembered mapping, with a new reference to each remembered platform that can still be
 * loaded and NULL for the others. Returns NULL for an unknown machine, and sets `error` too if its
 * record is unusable. */
HrMapping *hr_machine_recall(const HrOffer *offer, const char *node,
                             HrPlatform *platforms[HR_CURVED_MEMORIES], GError **error);
