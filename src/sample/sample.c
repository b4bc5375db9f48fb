/* Checks a sample's options, sizes the run, and writes its files. */
#include "sample/sample.h"

#include "base/text-file.h"
#include "import/inputs.h"
#include "sample/machine.h"

#define MAX_RANK_THREADS 256

/* A stretch of the trace is sorted in memory. */
#define MAX_STEP_ADDRESSES 1000000

HrSampleOptions hr_sample_plain(void)
{
    return (HrSampleOptions){.seed = 1, .nodes = 1, .ranks = 8, .threads = 1, .steps = 12};
}

HrSampleOptions hr_sample_demo(void)
{
    HrSampleOptions options = hr_sample_plain();
    options.threads = 2;
    options.addresses = 9000;
    options.problems = HR_SAMPLE_ALL_PROBLEMS;
    options.links = options.stalls = options.sources = TRUE;
    return options;
}

static gboolean check_options(const HrSampleOptions *options, GError **error)
{
    if (!options->nodes || !options->ranks || !options->threads || !options->steps)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("A sample needs at least one node, rank, thread and time step."));
    double node_threads = (double)options->ranks * options->threads + hr_readers_per_node(options);
    if (options->nodes * node_threads > HR_SAMPLE_MAX_THREADS ||
        options->threads > MAX_RANK_THREADS)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("A sample has at most %u threads, with its counter readers, and %u in a "
                         "rank. Ask for fewer."),
                       HR_SAMPLE_MAX_THREADS, MAX_RANK_THREADS);
    if (options->steps > HR_SAMPLE_MAX_STEPS || options->addresses > HR_SAMPLE_MAX_ADDRESSES)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("A sample has at most %u time steps and %u address samples. Ask for "
                         "fewer."),
                       HR_SAMPLE_MAX_STEPS, HR_SAMPLE_MAX_ADDRESSES);
    return TRUE;
}

static gboolean is_sample_trace(const char *path)
{
    g_autoptr(HrInput) input = hr_input_describe(path, NULL, NULL);
    return input && input->synthetic && !input->is_result && !input->cut_source;
}

static gboolean is_sample_source(const char *path)
{
    g_autofree char *text = hr_text_file_read(path, 1 << 20, NULL);
    return text && g_str_has_prefix(text, HR_SAMPLE_SOURCE_MARK);
}

static gboolean check_target(const char *path, gboolean ours, GError **error)
{
    if (ours ||
        !(g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        return TRUE;
    return hr_fail(error, HR_ERROR_INPUT,
                   _("%s exists and is not part of an earlier sample. Choose another folder."),
                   path);
}

/* The bytes of one middle node in so many steps, with times counted from `start`. */
static double measure(HrSampleOptions options, guint steps, guint64 start, guint64 *length)
{
    g_autoptr(HrSpool) spool = hr_spool_new(NULL);
    options.steps = steps;
    options.addresses = 0;
    hr_sample_simulate(&options, spool, options.nodes / 2, options.nodes / 2 + 1, start, length,
                       NULL, NULL);
    *length -= start;
    return hr_spool_size(spool);
}

/* The first round tells how long the run is, and so how many digits its times have. */
static double steps_for_size(const HrSampleOptions *options)
{
    const guint cycle = HR_SAMPLE_CHECKPOINT_STEPS;
    double steps = 1;
    for (guint64 round = 0, middle = 0, length; round < 2; round++) {
        double fixed = measure(*options, 0, middle, &length);
        double each = (measure(*options, cycle, middle, &length) - fixed) / cycle;
        steps = MAX(1, ((double)options->size / options->nodes - fixed) / each + 0.5);
        middle = MIN(steps, HR_SAMPLE_MAX_STEPS) * length / cycle / 2;
    }
    return steps;
}

static gboolean write_records(HrFile *file, const HrSampleOptions *options, HrProgress *progress,
                              GError **error)
{
    guint64 end = 0;
    if (!hr_sample_simulate(options, NULL, 0, 0, 0, &end, progress, error))
        return FALSE;

    g_autoptr(GString) header = hr_sample_header(options, end);
    g_autoptr(HrSpool) spool = hr_spool_new(file);
    return hr_file_write(file, header->str, header->len, error) &&
           hr_sample_simulate(options, spool, 0, options->nodes, 0, &end, progress, error) &&
           hr_spool_finish(spool, error);
}

static gboolean add_companion(HrFileSet *set, const char *folder, const char *name,
                              const GString *text, gboolean ours, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return check_target(path, ours, error) && hr_file_set_add(set, path, text, error);
}

static gboolean add_companions(HrFileSet *set, const char *folder, const HrSampleOptions *options,
                               gboolean earlier, GError **error)
{
    g_autoptr(GString) pcf = hr_sample_pcf(options);
    g_autoptr(GString) row = hr_sample_row(options);
    if (!add_companion(set, folder, HR_SAMPLE_NAME ".pcf", pcf, earlier, error) ||
        !add_companion(set, folder, HR_SAMPLE_NAME ".row", row, earlier, error))
        return FALSE;

    for (guint i = 0; options->sources && i < HR_N_SAMPLE_SOURCES; i++) {
        const HrSampleSource *source = &hr_sample_sources[i];
        g_autofree char *path = g_build_filename(folder, source->name, NULL);
        g_autoptr(GString) text = g_string_new(source->text);
        if (!add_companion(set, folder, source->name, text, is_sample_source(path), error))
            return FALSE;
    }
    return TRUE;
}

char *hr_sample_write(const char *folder, const HrSampleOptions *options, HrProgress *progress,
                      GError **error)
{
    HrSampleOptions plan = *options;
    if (!check_options(&plan, error))
        return NULL;
    if (plan.size > 0)
        plan.steps = MIN(steps_for_size(options), HR_SAMPLE_MAX_STEPS + 1);
    plan.steps = MAX(plan.steps, plan.addresses / MAX_STEP_ADDRESSES);
    if (!check_options(&plan, error))
        return NULL;
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        hr_fail_errno(error, folder);
        return NULL;
    }

    hr_progress_stage(progress, _("Writing the sample"), 1);
    g_autofree char *path = g_build_filename(folder, HR_SAMPLE_NAME ".prv", NULL);
    gboolean earlier = is_sample_trace(path);
    g_autoptr(HrFileSet) set = hr_file_set_new(NULL);
    HrFile *file = check_target(path, earlier, error) ? hr_file_set_open(set, path, error) : NULL;
    if (!file || !add_companions(set, folder, &plan, earlier, error) ||
        !write_records(file, &plan, progress, error) || !hr_file_set_commit(set, error))
        return NULL;
    return g_steal_pointer(&path);
}
