/* Writes a saved analysis as a key file, and reads one back into runs and a query. */
#include "report/saved-analysis.h"

#include "analysis/flow/main-loop.h"
#include "analysis/scaling/study.h"
#include "base/text-file.h"
#include "import/open.h"
#include "platform/mapping-file.h"
#include "platform/platform.h"
#include "plot/export.h"
#include "report/features.h"

/* Version 2 adds a scaling study. Without one, a file is still written as version 1. */
#define VERSION 2
#define MAX_SIZE ((gsize)512 << 20)

#define MAIN "Headroom analysis"
#define FIRST "Trace"
#define SECOND "Second trace"
#define STUDY "Study run %u" /* from 1: the study's runs other than the first trace */
#define COUNTERS " counters" /* after a run's group: the recording that was joined to it */
#define SELECTION "Selection"
#define OPTIONS "Options"

gboolean hr_saved_analysis_named(const char *path)
{
    return g_str_has_suffix(path, "." HR_SAVED_SUFFIX) && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* File names need not be UTF-8, which a key file is. */
static void put_bytes(GKeyFile *file, const char *group, const char *key, const char *bytes)
{
    g_autofree char *escaped = bytes ? g_uri_escape_string(bytes, "/ +,", TRUE) : NULL;
    if (escaped)
        g_key_file_set_string(file, group, key, escaped);
}

static char *get_bytes(GKeyFile *file, const char *group, const char *key)
{
    g_autofree char *escaped = g_key_file_get_string(file, group, key, NULL);
    return g_uri_unescape_string(escaped, NULL);
}

/* As a list in which each kind is followed by its text. */
static void put_notices(GKeyFile *file, const char *group, const HrNotices *notices)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (guint i = 0; i < notices->len; i++) {
        g_ptr_array_add(list, (char *)hr_notices_get(notices, i)->kind);
        g_ptr_array_add(list, hr_notices_get(notices, i)->text);
    }
    if (list->len > 0)
        g_key_file_set_string_list(file, group, "Notices", (const char **)list->pdata, list->len);
}

static void get_notices(GKeyFile *file, const char *group, HrNotices *notices)
{
    gsize length = 0;
    g_auto(GStrv) list = g_key_file_get_string_list(file, group, "Notices", &length, NULL);
    for (gsize i = 0; i + 1 < length; i += 2)
        if (!hr_notices_find(notices, list[i]))
            hr_notices_add(notices, g_intern_string(list[i]), "%s", list[i + 1]);
}

static char *platform_group(const char *run_group, HrMemoryKind memory)
{
    return g_strconcat(run_group, " ", hr_memory_kind_name(memory), NULL);
}

static void put_platform(GKeyFile *file, const char *group, const HrPlatform *platform)
{
    g_autofree char *text = hr_platform_to_text(platform);
    put_bytes(file, group, "Id", platform->id);
    put_bytes(file, group, "Source", platform->spec);
    put_notices(file, group, platform->notices);
    g_key_file_set_string(file, group, "Platform", text);
}

static void put_path(GKeyFile *file, const char *group, const char *path, GFile *folder)
{
    g_autoptr(GFile) input = g_file_new_for_path(path);
    g_autofree char *below = g_file_get_relative_path(folder, input);
    g_autofree char *name = g_file_get_basename(input);
    put_bytes(file, group, "Path", path);
    put_bytes(file, group, "Nearby", below ? below : name);
}

static void put_run(GKeyFile *file, const char *group, const HrRun *run, GFile *folder)
{
    g_autofree char *mapping = hr_mapping_to_text(run->mapping);
    put_path(file, group, run->input->path, folder);
    if (run->input->counters_from) {
        g_autofree char *own_group = g_strconcat(group, COUNTERS, NULL);
        put_path(file, own_group, run->input->counters_from->path, folder);
    }
    g_key_file_set_uint64(file, group, "Size", run->input->size);
    g_key_file_set_boolean(file, group, "Classic", run->classic);
    put_notices(file, group, run->mapping->notices);
    g_key_file_set_string(file, group, "Mapping", mapping);

    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        g_autofree char *own_group = platform_group(group, memory);
        if (run->models[memory])
            put_platform(file, own_group, run->models[memory]->platform);
    }
}

/* Spans are written as their two ends, so all of a selection's arrays are lists of numbers. */
static void put_numbers(GKeyFile *file, const char *key, GArray *array)
{
    if (!array)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < array->len; i++) {
        if (g_array_get_element_size(array) == sizeof(HrSpan)) {
            HrSpan span = g_array_index(array, HrSpan, i);
            g_string_append_printf(text, "%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " ", span.from,
                                   span.to);
        } else {
            g_string_append_printf(text, "%u ", g_array_index(array, guint, i));
        }
    }
    g_key_file_set_value(file, SELECTION, key, g_strchomp(text->str));
}

static void put_selection(GKeyFile *file, const HrSelection *selection)
{
    g_key_file_set_uint64(file, SELECTION, "From", selection->from);
    if (selection->to != HR_TIME_END)
        g_key_file_set_uint64(file, SELECTION, "To", selection->to);
    put_numbers(file, "Nodes", selection->nodes);
    put_numbers(file, "Sockets", selection->sockets);
    put_numbers(file, "Ranks", selection->ranks);
    put_numbers(file, "Moments", selection->moments);
}

/* The second run adds the options that it does not share, with "-b" after their names. */
static void put_options(GKeyFile *file, const HrOptions *options, gboolean second)
{
    const HrOption *option;
    for (guint i = 0; (option = hr_options_nth(options, i)); i++) {
        g_autofree char *key = g_strconcat(option->name, second ? "-b" : "", NULL);
        if (hr_options_given(options, option->name) && (!second || option->of_run))
            put_bytes(file, OPTIONS, key, hr_options_text(options, option->name));
    }
}

gboolean hr_saved_analysis_write(const HrQuery *query, const HrViewState *state, const char *path,
                                 GError **error)
{
    if (!hr_saved_analysis_named(path))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("%s: the name of a saved analysis must end in .%s."), path,
                       HR_SAVED_SUFFIX);

    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, MAIN, "Version", query->study ? VERSION : 1);
    if (state->view)
        g_key_file_set_string(file, MAIN, "View", state->view);
    g_key_file_set_double_list(file, MAIN, "Zoom", (double[]){state->time.from, state->time.to}, 2);

    g_autoptr(HrSelection) around = hr_selection_around_loop(query->selection);
    put_selection(file, around);
    if (hr_selection_is_loop(query->selection))
        g_key_file_set_boolean(file, SELECTION, "MainLoop", TRUE);

    g_autoptr(GFile) target = g_file_new_for_path(path);
    g_autoptr(GFile) folder = g_file_get_parent(target);
    for (guint i = 0; i < MIN(query->n_runs, 2); i++) {
        put_options(file, query->runs[i].options, i > 0);
        put_run(file, i > 0 ? SECOND : FIRST, query->runs[i].run, folder);
    }
    for (guint i = 0, n = 0; query->study && i < query->study->len; i++) {
        const HrRun *run = query->study->pdata[i];
        if (g_str_equal(run->input->path, query->run->input->path))
            continue;
        g_autofree char *group = g_strdup_printf(STUDY, ++n);
        put_run(file, group, run, folder);
    }

    gsize size = 0;
    char *text = g_key_file_to_data(file, &size, NULL);
    g_autoptr(GBytes) content = g_bytes_new_take(text, size);
    return hr_query_save(query, path, content, error);
}

typedef struct {
    const char *path;
    GKeyFile *file;
    HrProgress *progress;
    gboolean changed; /* a trace is not the one that was saved */
} Reader;

static gboolean damaged(const Reader *reader, const char *part, GError **error)
{
    return hr_fail(error, HR_ERROR_INPUT,
                   _("%s is damaged: its “%s” is missing or wrong. Open the trace itself instead."),
                   reader->path, part);
}

static char *find_trace(const Reader *reader, const char *group, GError **error)
{
    g_autofree char *saved = get_bytes(reader->file, group, "Path");
    g_autofree char *relative = get_bytes(reader->file, group, "Nearby");
    if (!saved || !relative) {
        damaged(reader, group, error);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(reader->path);
    g_autofree char *nearby = g_build_filename(folder, relative, NULL);
    if (g_file_test(saved, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&saved);
    if (g_file_test(nearby, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&nearby);
    hr_fail(error, HR_ERROR_INPUT,
            _("%s is an analysis of %s, which is no longer there. Put the trace back, or at %s."),
            reader->path, saved, nearby);
    return NULL;
}

static gboolean get_platform(const Reader *reader, const char *run_group, HrMemoryKind memory,
                             HrPlatform **platform, GError **error)
{
    g_autofree char *group = platform_group(run_group, memory);
    if (!g_key_file_has_group(reader->file, group))
        return TRUE;
    g_autofree char *text = g_key_file_get_string(reader->file, group, "Platform", NULL);
    if (!text)
        return damaged(reader, group, error);

    *platform = hr_platform_parse(text, reader->path, error);
    if (!*platform)
        return FALSE;
    (*platform)->id = get_bytes(reader->file, group, "Id");
    (*platform)->spec = get_bytes(reader->file, group, "Source");
    get_notices(reader->file, group, (*platform)->notices);
    return TRUE;
}

static HrRun *get_run(Reader *reader, const char *group, GError **error)
{
    g_autofree char *text = g_key_file_get_string(reader->file, group, "Mapping", NULL);
    if (!text) {
        damaged(reader, group, error);
        return NULL;
    }
    g_autofree char *path = find_trace(reader, group, error);
    g_autoptr(HrPlatform) ddr = NULL;
    g_autoptr(HrPlatform) hbm = NULL;
    if (!path || !get_platform(reader, group, HR_MEMORY_DDR, &ddr, error) ||
        !get_platform(reader, group, HR_MEMORY_HBM, &hbm, error))
        return NULL;
    g_autoptr(HrOptions) options = hr_options_new();
    hr_options_declare(options, hr_open_options);
    g_autofree char *joined = g_strconcat(group, COUNTERS, NULL);
    if (g_key_file_has_group(reader->file, joined)) {
        g_autofree char *counters = find_trace(reader, joined, error);
        if (!counters || !hr_options_set(options, "counters", counters, error))
            return NULL;
    }
    HrRequest request = {
        path,         options,   .uses = HR_NEED_ANYTHING, HR_OPEN_AS_SAVED, .mapping_text = text,
        reader->path, {ddr, hbm}};
    g_autoptr(HrPlan) plan = hr_plan_new(&request, reader->progress, error);
    if (!plan)
        return NULL;

    plan->classic = g_key_file_get_boolean(reader->file, group, "Classic", NULL);
    get_notices(reader->file, group, plan->mapping->notices);
    const HrInput *input = plan->recording->input;
    if (input->size != g_key_file_get_uint64(reader->file, group, "Size", NULL)) {
        reader->changed = TRUE;
        hr_notices_add(
            plan->mapping->notices, "trace-changed",
            _("%s has changed since the analysis was saved, so the saved selection is not used."),
            input->name);
    }
    return hr_plan_run(plan, error) ? hr_run_ref(plan->run) : NULL;
}

static char *study_group(const Reader *reader, guint index)
{
    g_autofree char *group = g_strdup_printf(STUDY, index + 1);
    return g_key_file_has_group(reader->file, group) ? g_steal_pointer(&group) : NULL;
}

/* The first trace comes last, and so stays open. If it is gone, another takes its place. */
static HrQuery *get_study_run(guint index, gpointer data, GError **error)
{
    Reader *reader = data;
    g_autofree char *group = study_group(reader, index);
    reader->changed = group != NULL;
    g_autoptr(HrRun) run = get_run(reader, group ? group : FIRST, error);
    return run ? hr_query_new_full(run) : NULL;
}

static HrQuery *get_first(Reader *reader, GError **error)
{
    guint others = 0;
    for (char *group; (group = study_group(reader, others)); others++)
        g_free(group);
    return others > 0 ? hr_study_read(&(HrStudySource){others + 1, get_study_run, reader},
                                      reader->progress, error)
                      : get_study_run(0, reader, error);
}

/* Numbers that rise and stay below `limit`, as guint64; NULL for anything else. */
static GArray *parse_rising(const char *text, guint64 limit)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
    while (*text) {
        char *end;
        guint64 number = g_ascii_strtoull(text, &end, 10);
        if (end == text || number > limit ||
            (numbers->len > 0 && number <= g_array_index(numbers, guint64, numbers->len - 1)))
            return NULL;
        g_array_append_val(numbers, number);
        text = end + strspn(end, " ");
    }
    return g_steal_pointer(&numbers);
}

static gboolean get_set(const Reader *reader, const char *key, guint count, GArray **set,
                        GError **error)
{
    g_autofree char *text = g_key_file_get_value(reader->file, SELECTION, key, NULL);
    if (!text)
        return TRUE;
    g_autoptr(GArray) numbers = parse_rising(text, MAX(count, 1) - 1);
    if (!numbers)
        return damaged(reader, key, error);

    *set = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < numbers->len; i++)
        g_array_append_vals(*set, &(guint){g_array_index(numbers, guint64, i)}, 1);
    return TRUE;
}

static gboolean get_moments(const Reader *reader, GArray **moments, GError **error)
{
    g_autofree char *text = g_key_file_get_value(reader->file, SELECTION, "Moments", NULL);
    if (!text)
        return TRUE;
    g_autoptr(GArray) ends = parse_rising(text, HR_TIME_END);
    if (!ends || ends->len % 2 != 0)
        return damaged(reader, "Moments", error);
    *moments = hr_spans_new();
    g_array_append_vals(*moments, ends->data, ends->len / 2);
    return TRUE;
}

static gboolean get_selection(const Reader *reader, HrQuery *query, GError **error)
{
    const HrInput *input = query->run->input;
    g_autoptr(HrSelection) selection = hr_selection_new();
    selection->from = g_key_file_get_uint64(reader->file, SELECTION, "From", NULL);
    if (g_key_file_has_key(reader->file, SELECTION, "To", NULL))
        selection->to = g_key_file_get_uint64(reader->file, SELECTION, "To", NULL);
    if (!get_set(reader, "Nodes", input->n_nodes, &selection->nodes, error) ||
        !get_set(reader, "Sockets", HR_MAX_SOCKETS, &selection->sockets, error) ||
        !get_set(reader, "Ranks", input->n_ranks, &selection->ranks, error) ||
        !get_moments(reader, &selection->moments, error))
        return FALSE;
    hr_query_select(query, selection);
    g_autoptr(GError) cause = NULL;
    if (g_key_file_get_boolean(reader->file, SELECTION, "MainLoop", NULL) &&
        !hr_main_loop_select(query, &cause))
        hr_notices_add(query->run->mapping->notices, "saved-main-loop", "%s", cause->message);
    return TRUE;
}

static void get_settings(GKeyFile *file, HrQuery *query, HrViewState *state)
{
    g_auto(GStrv) names = g_key_file_get_keys(file, OPTIONS, NULL, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *value = get_bytes(file, OPTIONS, *name);
        g_autoptr(GError) error = NULL;
        if (!hr_query_set(query, *name, value, &error))
            hr_notices_add(query->run->mapping->notices, "saved-option",
                           _("The saved option “%s” is not used. %s"), *name, error->message);
    }

    gsize length = 0;
    g_autofree double *zoom = g_key_file_get_double_list(file, MAIN, "Zoom", &length, NULL);
    gboolean valid = zoom && length == 2 && zoom[0] >= 0 && zoom[0] < zoom[1] && zoom[1] <= 1;
    state->time = valid ? (HrRange){zoom[0], zoom[1]} : HR_VIEWPORT_ALL.x;
    state->view = g_key_file_get_string(file, MAIN, "View", NULL);
}

static GKeyFile *load(const char *path, GError **error)
{
    g_autofree char *text = hr_text_file_read(path, MAX_SIZE, error);
    if (!text)
        return NULL;

    g_autoptr(GKeyFile) file = g_key_file_new();
    int version = g_key_file_load_from_data(file, text, -1, G_KEY_FILE_NONE, NULL)
                      ? g_key_file_get_integer(file, MAIN, "Version", NULL)
                      : 0;
    if (version < 1)
        hr_fail(error, HR_ERROR_INPUT, _("%s is not an analysis that Headroom saved."), path);
    else if (version > VERSION)
        hr_fail(error, HR_ERROR_INPUT,
                _("%s was saved by a newer Headroom (format %d). Upgrade to open it, or open the "
                  "trace itself."),
                path, version);
    else
        return g_steal_pointer(&file);
    return NULL;
}

HrQuery *hr_saved_analysis_read(const char *path, HrViewState *state, HrProgress *progress,
                                GError **error)
{
    g_autoptr(GKeyFile) file = load(path, error);
    Reader reader = {path, file, progress};
    g_autoptr(HrQuery) query = file ? get_first(&reader, error) : NULL;
    if (!query || (!reader.changed && !get_selection(&reader, query, error)))
        return NULL;
    if (g_key_file_has_group(file, SECOND)) {
        g_autoptr(HrRun) second = get_run(&reader, SECOND, error);
        if (!second)
            return NULL;
        hr_query_put_run(query, 1, second, NULL);
    }
    get_settings(file, query, state);
    return g_steal_pointer(&query);
}
