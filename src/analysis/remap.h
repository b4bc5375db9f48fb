/* Using a recording with another mapping than the one it was read with. */
#pragma once

#include "analysis/recording.h"

/* A new reference to a recording that has every counter `mapping` uses: `recording`, which was
 * opened with HR_RECORDING_SPARES, or else a new reading of its trace with `flags`. */
HrRecording *hr_recording_for_mapping(HrRecording *recording, const HrMapping *mapping,
                                      HrRecordingFlags flags, HrProgress *progress, GError **error);
