#include "import/counters/counter-file.h"

#include "import/counters/formats.h"

typedef struct {
    HrInput input;
    const HrCounterFormat *format;
    HrRates *rates;
} CounterFile;

/* Those that are known by a header go before those that are known by the shape of their rows. */
static const HrCounterFormat *const formats[] = {&hr_mess_format,      &hr_uprof_format,
                                                 &hr_pcm_format,       &hr_cockpit_format,
                                                 &hr_perf_stat_format, &hr_likwid_format};

/* What a path stands for. */
typedef struct {
    const HrCounterFormat *format; /* NULL if it is no counter file */
    char *path;                    /* of the input */
    char *readings;                /* the file to parse */
} Source;

static void source_clear(Source *source)
{
    g_free(source->path);
    g_free(source->readings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

static Source find_job(const char *folder)
{
    char *data = hr_cockpit_data(folder);
    /* The folder's own name is the job's, also where it was given as ".". */
    return data ? (Source){&hr_cockpit_format, realpath(folder, NULL), data} : (Source){0};
}

static Source find_source(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return find_job(path);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    Source job =
        g_strv_contains((const char *[]){"meta.json", "data.json", "data.json.gz", NULL}, name)
            ? find_job(folder)
            : (Source){0};
    if (job.format)
        return job;

    g_autoptr(HrLog) log = hr_log_open(path, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!formats[i]->recognise(hr_log_head(log)))
            continue;
        g_autofree char *rows =
            formats[i] == &hr_likwid_format && !hr_likwid_has_rows(hr_log_head(log))
                ? hr_likwid_partner(path)
                : NULL;
        return (Source){formats[i], g_strdup(rows ? rows : path), g_strdup(rows ? rows : path)};
    }
    return (Source){0};
}

static gboolean probe(const char *path)
{
    g_auto(Source) source = find_source(path);
    return source.format != NULL;
}

gboolean hr_counter_file_is_listed(const char *path)
{
    g_auto(GStrv) patterns = g_strsplit(HR_COUNTER_PATTERNS, " ", -1);
    guint i = 0;
    while (patterns[i] && !g_str_has_suffix(path, patterns[i] + 1))
        i++;
    g_auto(Source) source = patterns[i] ? find_source(path) : (Source){0};
    return source.format && g_str_equal(source.path, path);
}

/* Of an ending such as ".csv" or ".csv.gz". A number is part of the name, as in "perf.1". */
static gsize suffix_length(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    gsize whole = strlen(name);
    if (g_str_has_suffix(name, ".gz") && whole > strlen(".gz"))
        name[whole - strlen(".gz")] = '\0';
    const char *dot = strrchr(name, '.');
    gboolean typed = dot && dot > name && !strpbrk(dot, G_CSET_DIGITS);
    return whole - (typed ? (gsize)(dot - name) : strlen(name));
}

/* These formats name their counters along the way, so the whole file is read here. */
static HrInput *describe(const char *path, HrProgress *progress, GError **error)
{
    g_auto(Source) source = find_source(path);
    if (!source.format || !source.path) {
        hr_fail(error, HR_ERROR_INPUT,
                _("%s changed while it was being read. Open it again once it is complete."), path);
        return NULL;
    }
    gboolean folder = !g_str_equal(source.path, source.readings);
    CounterFile *file = hr_input_new(&hr_counter_file_importer, sizeof *file, source.path,
                                     folder ? 0 : suffix_length(source.path));
    g_autoptr(HrInput) input = &file->input;
    if (folder)
        hr_input_add_file(input, source.readings);
    file->format = source.format;
    file->rates = hr_rates_new(input, source.readings, progress);
    file->format->parse(file->rates);
    return hr_rates_finish(file->rates, _(file->format->advice), error) ? g_steal_pointer(&input)
                                                                        : NULL;
}

static gboolean read_file(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                          GError **error)
{
    const CounterFile *file = (const CounterFile *)recording->input;
    return hr_rates_fill(file->rates, recording->readings, progress, error);
}

static char *advise(const HrRecording *recording, HrNeeds lacking)
{
    const CounterFile *file = (const CounterFile *)recording->input;
    return g_strdup(lacking & HR_NEED_TRAFFIC
                        ? _(file->format->advice)
                        : _("Such a file holds only the memory’s traffic. To see more, "
                            "use “headroom-cli record”, or trace the program with Extrae."));
}

static void clear(gpointer file)
{
    hr_rates_free(((CounterFile *)file)->rates);
}

const HrImporter hr_counter_file_importer = {HR_NEED_TRAFFIC, probe,  describe,
                                             read_file,       advise, clear};
