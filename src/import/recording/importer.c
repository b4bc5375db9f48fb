/* Reads a recording into the model, and says how to record what it lacks. */
#include "import/recording/recorded.h"

#include "collect/folder.h"

/* Any one part stands for its folder. */
static gboolean probe(const char *path)
{
    return g_str_has_suffix(path, HR_PART_SUFFIX) || hr_folder_is_recording(path);
}

static gboolean read_nodes(HrRecording *recording, HrProgress *progress, GError **error)
{
    const HrRecorded *recorded = (const HrRecorded *)recording->input;
    for (guint node = 0; node < recorded->by_node->len; node++) {
        const HrPart *part = ((const GPtrArray *)recorded->by_node->pdata[node])->pdata[0];
        HrReadingsTarget target = {node, part->shift, G_MAXINT64};
        HrSpan span;
        if (!hr_recorded_read_node(recorded, node, target, recording, &span, progress, error))
            return FALSE;
        recording->end = MAX(recording->end, span.to + part->shift);
    }
    return TRUE;
}

static gboolean read_folder(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                            GError **error)
{
    HrRecorded *recorded = (HrRecorded *)recording->input;
    const char *unread = g_hash_table_lookup(recorded->lacks, "no-counters");
    if (unread && recorded->input.counters->names->len > 0)
        hr_notices_add(recording->notices, "no-counters", "%s %s",
                       _("Some of the run has no memory counters."), unread);
    /* Only the samples tell the ranks and threads, so a bare description needs them too. */
    gboolean samples = !wanted || wanted & HR_NEED_ANYTHING;
    if (!read_nodes(recording, progress, error) ||
        (samples && !hr_recorded_read_samples(recording, wanted, progress, error)))
        return FALSE;
    if (!samples) {
        GArray *ranks = g_array_new(FALSE, FALSE, sizeof(HrRank));
        for (guint i = 0; i < recorded->parts->len; i++)
            g_array_append_vals(ranks, &(HrRank){0, hr_recorded_part(recorded, i)->node, 0, 1}, 1);
        hr_input_set_ranks(&recorded->input, ranks);
    }
    recorded->input.duration = recording->end = MAX(recording->end, 1);
    return TRUE;
}

static char *advise(const HrRecording *recording, HrNeeds lacking)
{
    static const struct {
        HrNeeds needs;
        const char *key, *otherwise;
    } advice[] = {
        {HR_NEED_TRAFFIC, "no-counters", N_("Run “headroom-cli doctor” on the same machine.")},
        {HR_NEED_SAMPLES | HR_NEED_FUNCTIONS, "no-code",
         N_("Record a longer run, or with a higher --frequency.")},
        {HR_NEED_ACCESSES, "no-addresses", N_("Record it with --addresses.")},
        {HR_NEED_LINES, "", N_("Compile the program with -g.")},
        {HR_NEED_CPUS, "", N_("Bind each thread to a core or a socket.")},
        {~0u, "",
         N_("“headroom-cli record” does not see that. Trace the same run with Extrae too, and give "
            "this recording with --counters.")},
    };
    guint i = 0;
    while (i + 1 < G_N_ELEMENTS(advice) && !(advice[i].needs & lacking))
        i++;
    const char *reason =
        g_hash_table_lookup(((const HrRecorded *)recording->input)->lacks, advice[i].key);
    return g_strdup(reason ? reason : _(advice[i].otherwise));
}

const HrImporter hr_recorded_importer = {
    HR_NEED_TRAFFIC | HR_NEED_SAMPLES | HR_NEED_CPUS | HR_NEED_LINES | HR_NEED_ACCESSES,
    probe,
    hr_recorded_describe,
    read_folder,
    advise,
    hr_recorded_clear,
};
