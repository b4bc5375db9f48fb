/* Searches folders for the file whose path is most like the one that was recorded. */
#include "analysis/code/sources.h"

#include "base/text-file.h"

/* How many levels of folders are searched. */
#define BELOW_SOURCES 16
#define BELOW_TRACE 2

/* A search gives up after this many entries, in case it was pointed at a whole disk. */
#define MOST_ENTRIES 500000

#define LARGEST_SOURCE (16 << 20)
#define LONGEST_LINE 80

typedef struct {
    char *path; /* or NULL */
    guint levels;
    guint entries;
    GHashTable *by_name; /* a GPtrArray of paths for each name; NULL until it is listed */
} Folder;

enum {
    GIVEN,
    BESIDE_TRACE,
    REMEMBERED,
    N_FOLDERS,
};

struct HrSources {
    GCancellable *cancellable;
    Folder folders[N_FOLDERS];
    GHashTable *lines; /* a GPtrArray of text for each file, as the trace names it */
};

static GHashTable *lists_by_name_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

HrSources *hr_sources_new(const HrQuery *query)
{
    HrSources *sources = g_new(HrSources, 1);
    *sources = (HrSources){
        query->cancellable,
        {{g_strdup(hr_query_get(query, "sources")), BELOW_SOURCES},
         {g_path_get_dirname(query->run->input->path), BELOW_TRACE},
         {g_strdup(hr_query_get(query, HR_OPTION_LAST_SOURCES)), BELOW_SOURCES}},
        lists_by_name_new(),
    };
    return sources;
}

void hr_sources_free(HrSources *sources)
{
    for (guint i = 0; i < N_FOLDERS; i++) {
        g_free(sources->folders[i].path);
        g_clear_pointer(&sources->folders[i].by_name, g_hash_table_unref);
    }
    g_hash_table_unref(sources->lines);
    g_free(sources);
}

static void list_folder(Folder *top, const char *folder, guint levels, GCancellable *cancellable)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (++top->entries > MOST_ENTRIES || g_cancellable_is_cancelled(cancellable))
            return;
        GPtrArray *paths = g_hash_table_lookup(top->by_name, name);
        if (!paths)
            g_hash_table_insert(top->by_name, g_strdup(name),
                                paths = g_ptr_array_new_with_free_func(g_free));
        char *path = g_build_filename(folder, name, NULL);
        g_ptr_array_add(paths, path);
        if (levels > 0 && name[0] != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            list_folder(top, path, levels - 1, cancellable);
    }
}

/* How many names, from the last, two paths share. */
static guint shared_names(const char *a, const char *b)
{
    g_auto(GStrv) x = g_strsplit(a, G_DIR_SEPARATOR_S, -1);
    g_auto(GStrv) y = g_strsplit(b, G_DIR_SEPARATOR_S, -1);
    guint i = g_strv_length(x), j = g_strv_length(y), shared = 0;
    while (i > 0 && j > 0 && g_str_equal(x[--i], y[--j]))
        shared++;
    return shared;
}

/* Of equally good ones, the shortest path wins, and then the first in order. */
static gboolean is_better(const char *file, const char *path, const char *best)
{
    int order = HR_COMPARE(shared_names(file, best), shared_names(file, path));
    order = order ? order : HR_COMPARE(strlen(path), strlen(best));
    return (order ? order : strcmp(path, best)) < 0;
}

static const char *find_in(HrSources *sources, guint which, const char *file, const char *name)
{
    Folder *folder = &sources->folders[which];
    if (!folder->path)
        return NULL;
    if (!folder->by_name) {
        folder->by_name = lists_by_name_new();
        list_folder(folder, folder->path, folder->levels, sources->cancellable);
    }
    const GPtrArray *paths = g_hash_table_lookup(folder->by_name, name);
    const char *best = NULL;
    for (guint i = 0; paths && i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR) &&
            (!best || is_better(file, paths->pdata[i], best)))
            best = paths->pdata[i];
    return best;
}

char *hr_sources_find(HrSources *sources, const char *file, GError **error)
{
    g_autofree char *name = g_path_get_basename(file);
    const char *path = find_in(sources, GIVEN, file, name);
    if (!path && g_path_is_absolute(file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
        path = file;
    for (guint which = BESIDE_TRACE; !path && which < N_FOLDERS; which++)
        path = find_in(sources, which, file, name);
    if (path)
        return g_strdup(path);

    if (sources->folders[GIVEN].path)
        hr_fail(error, HR_ERROR_MISSING, _("%s is not in %s or any folder inside it."), name,
                sources->folders[GIVEN].path);
    else
        hr_fail(error, HR_ERROR_MISSING,
                _("The trace names %s but does not hold it. Choose the folder with the program’s "
                  "source code; the folders inside it are searched too."),
                name);
    return NULL;
}

char *hr_source_read(const char *path, GError **error)
{
    g_autofree char *bytes = hr_text_file_read(path, LARGEST_SOURCE, error);
    return bytes ? g_utf8_make_valid(bytes, -1) : NULL;
}

/* These lines go into reports that are passed on, so a trace must not get any other file quoted. */
static gboolean is_source_code(const char *file)
{
    static const char *const suffixes[] = {"c",   "h",   "cc",  "hh",  "cpp", "hpp", "cxx", "hxx",
                                           "c++", "tcc", "inl", "cu",  "cuh", "hip", "f",   "for",
                                           "f77", "f90", "f95", "f03", "f08", "rs",  NULL};
    const char *dot = strrchr(file, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(suffixes, suffix);
}

static GPtrArray *read_lines(HrSources *sources, const char *file)
{
    g_autofree char *path = is_source_code(file) ? hr_sources_find(sources, file, NULL) : NULL;
    g_autofree char *text = path ? hr_source_read(path, NULL) : NULL;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (char *cursor = text, *line; text && (line = hr_text_next_line(&cursor));)
        g_ptr_array_add(lines, g_strdup(g_strstrip(line)));
    return lines;
}

char *hr_sources_line(HrSources *sources, const char *file, guint line)
{
    GPtrArray *lines = g_hash_table_lookup(sources->lines, file);
    if (!lines)
        g_hash_table_insert(sources->lines, g_strdup(file), lines = read_lines(sources, file));
    const char *text = line > 0 && line <= lines->len ? lines->pdata[line - 1] : "";
    if (!*text)
        return NULL;

    gboolean cut = g_utf8_strlen(text, -1) > LONGEST_LINE;
    g_autofree char *start = cut ? g_utf8_substring(text, 0, LONGEST_LINE - 1) : g_strdup(text);
    for (char *at = start; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return g_strconcat(start, cut ? "…" : "", NULL);
}

gpointer hr_source_line_parse(const char *text, GError **error)
{
    const char *colon = strrchr(text, ':');
    guint64 number;
    if (!colon || colon == text ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT, &number, NULL)) {
        hr_fail(error, HR_ERROR_USAGE, _("“%s” is not a file and a line, such as solver.c:27."),
                text);
        return NULL;
    }
    HrSourceLine *line = g_malloc0(sizeof *line + (colon - text) + 1);
    line->line = number;
    memcpy(line->file, text, colon - text);
    return line;
}

gboolean hr_source_line_is(const HrSourceLine *line, const HrPlace *place)
{
    if (!place || place->line != line->line || !place->file ||
        !g_str_has_suffix(place->file, line->file))
        return FALSE;
    gsize folders = strlen(place->file) - strlen(line->file);
    return folders == 0 || place->file[folders - 1] == G_DIR_SEPARATOR;
}
