/* headroom-cli sample: a synthetic trace. */
#include "base/sizes.h"
#include "cli/command.h"
#include "sample/sample.h"

static gboolean read_count(const HrInvocation *call, const char *name, guint64 min, guint64 max,
                           guint64 *value, GError **error)
{
    double number = *value;
    if (!hr_options_number(call->options, name, min, max, &number, error))
        return FALSE;
    *value = number;
    return *value == number ||
           hr_fail(error, HR_ERROR_USAGE, _("--%s needs a whole number."), name);
}

static gboolean read_shape(const HrInvocation *call, HrSampleOptions *options, GError **error)
{
    const struct {
        const char *name;
        guint *field, max;
    } counts[] = {
        {"nodes", &options->nodes, HR_SAMPLE_MAX_THREADS},
        {"ranks", &options->ranks, HR_SAMPLE_MAX_THREADS},
        {"threads", &options->threads, HR_SAMPLE_MAX_THREADS},
        {"steps", &options->steps, HR_SAMPLE_MAX_STEPS},
    };
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        guint64 value = *counts[i].field;
        if (!read_count(call, counts[i].name, 1, counts[i].max, &value, error))
            return FALSE;
        *counts[i].field = value;
    }
    return TRUE;
}

static gboolean read_options(const HrInvocation *call, HrSampleOptions *options, GError **error)
{
    const char *size = hr_call_get(call, "size");
    if (size && hr_call_get(call, "steps"))
        return hr_fail(error, HR_ERROR_USAGE, _("Give either --size or --steps."));

    const HrSampleOptions demo = hr_sample_demo();
    *options = size || hr_call_get(call, "plain") ? hr_sample_plain() : demo;
    if (hr_call_get(call, "addresses"))
        options->threads = demo.threads;
    if ((size && !hr_parse_size(size, &options->size, error)) || !read_shape(call, options, error))
        return FALSE;

    /* The demo's samples are as dense whatever its shape, so that its problems show. */
    double scale = (double)options->nodes * options->ranks * options->threads * options->steps /
                   (demo.ranks * demo.threads * demo.steps);
    options->addresses = MIN(options->addresses * scale, HR_SAMPLE_MAX_ADDRESSES);
    options->problems = hr_call_get(call, "clean") ? 0 : HR_SAMPLE_ALL_PROBLEMS;
    options->hide_remote = hr_call_get(call, "hide-remote") != NULL;
    options->links |= hr_call_get(call, "links") != NULL;
    options->stalls |= hr_call_get(call, "stalls") != NULL;
    options->new_labels = hr_call_get(call, "new-labels") != NULL;
    options->sources = TRUE;
    return read_count(call, "seed", 0, G_MAXUINT32, &options->seed, error) &&
           read_count(call, "addresses", 0, HR_SAMPLE_MAX_ADDRESSES, &options->addresses, error);
}

static gboolean run(HrInvocation *call, GError **error)
{
    HrSampleOptions options;
    if (!read_options(call, &options, error))
        return FALSE;
    g_autofree char *path = hr_sample_write(call->args[0], &options, call->progress, error);
    if (!path)
        return FALSE;
    hr_notices_add(call->notices, "synthetic",
                   _("This is a synthetic trace: its figures were generated, not measured."));
    hr_terminal_say("%s", path);
    return TRUE;
}

static const HrOption options[] = {
    {"seed", "N", N_("Another number gives another run; the default is 1")},
    {"nodes", "N", N_("How many nodes; the default is 1")},
    {"ranks", "N", N_("How many ranks on each node; the default is 8")},
    {"threads", "N", N_("How many threads in each rank")},
    {"steps", "N", N_("How many time steps, of about 0.2 s; the default is 12")},
    {"size", "SIZE", N_("As many steps as make about this size, as in 1GB; implies --plain")},
    {"plain", NULL, N_("Only what a plain MPI trace holds, and what the options below add")},
    {"addresses", "N", N_("About this many address samples, on top of --size")},
    {"links", NULL, N_("Add UPI counters")},
    {"stalls", NULL, N_("Add stall counters")},
    {"clean", NULL, N_("Plant no problems in the address samples")},
    {"hide-remote", NULL, N_("Give remote loads no level, as on recent Intel processors")},
    {"new-labels", NULL, N_("Spell labels as Extrae 4.3 and later do")},
    {NULL},
};

const HrCommand hr_sample_command = {
    .name = "sample",
    .usage = "FOLDER",
    .summary = N_("Write a synthetic trace, labelled as such"),
    .min_args = 1,
    .max_args = 1,
    .options = options,
    .run = run,
};
