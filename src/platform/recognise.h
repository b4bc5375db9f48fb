/* Filling a mapping from a trace's labels and the counter rules. */
#pragma once

#include "platform/mapping.h"

/* `mapping` must be empty. */
gboolean hr_mapping_recognise(HrMapping *mapping, const HrTrace *trace, GError **error);
