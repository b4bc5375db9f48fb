/* headroom-cli sample: a synthetic trace. */
#include "cli/command.h"
#include "sample/sample.h"

static gboolean read_options(const HrInvocation *call, HrSampleOptions *options, GError **error)
{
    const char *size = hr_call_get(call, "size");
    if (size && hr_call_get(call, "steps"))
        return hr_fail(error, HR_ERROR_USAGE, _("Give either --size or --steps."));

    const HrSampleOptions demo = hr_sample_demo();
    *options = size || hr_call_get(call, "plain") ? hr_sample_plain() : demo;
    if (hr_call_get(call, "addresses"))
        options->threads = demo.threads;
    const HrOptions *given = call->options;
    options->size = hr_options_number(given, "size", options->size);
    options->nodes = hr_options_number(given, "nodes", options->nodes);
    options->ranks = hr_options_number(given, "ranks", options->ranks);
    options->threads = hr_options_number(given, "threads", options->threads);
    options->steps = hr_options_number(given, "steps", options->steps);
    options->seed = hr_options_number(given, "seed", options->seed);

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
    options->addresses = hr_options_number(given, "addresses", options->addresses);
    return TRUE;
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
    {"seed", "N", N_("Another number gives another run; the default is 1"), HR_OPTION_COUNT, 0,
     G_MAXUINT32},
    {"nodes", "N", N_("How many nodes; the default is 1"), HR_OPTION_COUNT, 1,
     HR_SAMPLE_MAX_THREADS},
    {"ranks", "N", N_("How many ranks on each node; the default is 8"), HR_OPTION_COUNT, 1,
     HR_SAMPLE_MAX_THREADS},
    {"threads", "N", N_("How many threads in each rank"), HR_OPTION_COUNT, 1,
     HR_SAMPLE_MAX_THREADS},
    {"steps", "N", N_("How many time steps, of about 0.2 s; the default is 12"), HR_OPTION_COUNT, 1,
     HR_SAMPLE_MAX_STEPS},
    {"size", "SIZE", N_("As many steps as make about this size, as in 1GB; implies --plain"),
     HR_OPTION_SIZE},
    {"plain", NULL, N_("Only what a plain MPI trace holds, and what the options below add")},
    {"addresses", "N", N_("About this many address samples, on top of --size"), HR_OPTION_COUNT, 0,
     HR_SAMPLE_MAX_ADDRESSES},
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
