#include "analysis/remap.h"

static gboolean was_read(const HrRecording *recording, const HrCounter *counter)
{
    for (guint i = 0; i < recording->mapping->counters->len; i++) {
        const HrCounter *known = hr_mapping_counter(recording->mapping, i);
        if (known->type == counter->type)
            return known->per_core == counter->per_core;
    }
    return FALSE;
}

HrRecording *hr_recording_for_mapping(HrRecording *recording, const HrMapping *mapping,
                                      HrRecordingFlags flags, HrProgress *progress, GError **error)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->used && !was_read(recording, counter))
            return hr_recording_read(recording->trace, mapping, flags, progress, error);
    }
    return hr_recording_ref(recording);
}
