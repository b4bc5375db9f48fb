#include "collect/allocations.h"

#include "collect/folder.h"
#include "collect/sampler.h"
#include "collect/where.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY "libheadroom-preload.so"
#define PIPE_BYTES (1 << 20) /* the most that Linux gives without privilege */
/* Enough to tell apart the callers of a program's own allocation function. */
#define NAMED_FRAMES 3

char *hr_allocations_library(GError **error)
{
    /* It lies beside the programs until they are installed. */
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "/");
    const char *const places[] = {".", HR_PKGLIBDIR};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *name = g_build_filename(places[i], LIBRARY, NULL);
        g_autofree char *path = g_canonicalize_filename(name, folder);
        if (access(path, R_OK) == 0 && !strpbrk(path, " :"))
            return g_steal_pointer(&path);
    }
    hr_fail(error, HR_ERROR_MISSING,
            _("%s is missing, or has a space or colon in its path. Install Headroom again."),
            LIBRARY);
    return NULL;
}

HrAllocations *hr_allocations_start(const char *stem, GError **error)
{
    g_autofree char *library = hr_allocations_library(error);
    g_autofree char *path = g_strconcat(stem, HR_ALLOCATIONS_SUFFIX, NULL);
    if (!library)
        return NULL;
    int ends[2], log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct stat status;
    if (log < 0 || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0 || fstat(ends[0], &status) != 0) {
        hr_fail_errno(error, path);
        return NULL;
    }
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);

    /* It goes first, and passes calls on to an allocator or a tracer that the user preloads. */
    const char *others = g_getenv("LD_PRELOAD");
    HrAllocations *allocations = g_new(HrAllocations, 1);
    *allocations = (HrAllocations){ends[0], g_new0(char *, 3), log, g_string_new(NULL),
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    allocations->variables[0] =
        g_strconcat("LD_PRELOAD=", library, others ? ":" : NULL, others, NULL);
    allocations->variables[1] =
        g_strdup_printf("HEADROOM_ALLOCATIONS=%llu/proc/%d/fd/%d",
                        (unsigned long long)status.st_ino, getpid(), ends[1]);
    return allocations;
}

void hr_allocations_free(HrAllocations *allocations)
{
    close(allocations->pipe);
    close(allocations->log);
    g_strfreev(allocations->variables);
    g_string_free(allocations->unread, TRUE);
    g_hash_table_unref(allocations->paths);
    g_free(allocations);
}

/* An allocation comes with its call path after a tab, for which the log has a number. */
static void log_line(HrAllocations *allocations, char *line, GString *out)
{
    char *path = strchr(line, '\t');
    if (!path) {
        g_string_append_printf(out, "%s\n", line);
        return;
    }
    *path++ = '\0';
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(allocations->paths, path, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(allocations->paths));
        g_hash_table_insert(allocations->paths, g_strdup(path), number);
        g_string_append_printf(out, "@ %s\n", path);
    }
    g_string_append_printf(out, "%s %u\n", line, GPOINTER_TO_UINT(number));
}

gboolean hr_allocations_take(HrAllocations *allocations)
{
    static char part[PIPE_BYTES];
    GString *unread = allocations->unread;
    gssize n = read(allocations->pipe, part, sizeof part);
    g_string_append_len(unread, part, MAX(n, 0));

    g_autoptr(GString) out = g_string_new(NULL);
    char *line = unread->str;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        log_line(allocations, line, out);
    }
    g_string_erase(unread, 0, line - unread->str);
    return hr_write_all(allocations->log, out->str, out->len);
}

/* Asks addr2line about all of a module's offsets. `sources` gets, for each "OFFSET MODULE", pairs
 * of a function and "file:line": the innermost first, then those that it is inlined in. */
static void look_up(const char *module, const GPtrArray *offsets, GHashTable *sources)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "addr2line");
    g_strv_builder_add(builder, "-afiCe");
    g_strv_builder_add(builder, module);
    for (guint i = 0; i < offsets->len; i++)
        g_strv_builder_add(builder, offsets->pdata[i]);
    g_auto(GStrv) argv = g_strv_builder_end(builder), environment = hr_tool_environment();
    g_autofree char *answer = NULL;
    g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                 NULL, &answer, NULL, NULL, NULL);
    g_auto(GStrv) parts = g_strsplit(answer ? answer : "", "\n0x", -1);
    for (guint i = 0; parts[i] && i < offsets->len; i++) {
        const char *after_address = strchr(parts[i], '\n');
        g_hash_table_insert(sources, g_strconcat(offsets->pdata[i], " ", module, NULL),
                            g_strsplit(after_address ? after_address + 1 : "", "\n", -1));
    }
}

/* A module that changed after the log was written would give another program's lines. */
static GHashTable *find_sources(const GPtrArray *paths, time_t written)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < paths->len; i++) {
        for (GStrv frame = paths->pdata[i]; *frame; frame++) {
            gsize digits = strspn(*frame, "0123456789abcdef");
            if (!g_str_has_prefix(*frame + digits, " /") || !g_hash_table_add(seen, *frame))
                continue;
            char *module = *frame + digits + 1;
            if (!g_hash_table_contains(modules, module))
                g_hash_table_insert(modules, module, g_ptr_array_new_with_free_func(g_free));
            g_ptr_array_add(g_hash_table_lookup(modules, module), g_strndup(*frame, digits));
        }
    }
    GHashTable *sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, modules);
    struct stat status;
    for (gpointer module, offsets; g_hash_table_iter_next(&iter, &module, &offsets);)
        if (stat(module, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime <= written)
            look_up(module, offsets, sources);
    return sources;
}

/* By the lines of the user's own source, up to main(). FALSE if the path has none. */
static gboolean name_by_lines(GStrv path, GHashTable *sources, GString *out)
{
    g_autofree char *first = NULL;
    guint n = 0;
    for (GStrv frame = path; *frame; frame++) {
        GStrv pair = g_hash_table_lookup(sources, *frame);
        for (; pair && pair[0] && pair[1] && n < NAMED_FRAMES; pair += 2) {
            const char *colon = strrchr(pair[1], ':');
            guint line = colon ? (guint)g_ascii_strtoull(colon + 1, NULL, 10) : 0;
            if (line > 0 && *pair[1] == '/' && !strstr(pair[1], "/include/c++/")) {
                g_autofree char *file = g_strndup(pair[1], colon - pair[1]);
                g_string_append_printf(out, "%s%s:%u", n++ ? " > " : "", strrchr(file, '/') + 1,
                                       line);
                first = first ? first : g_strdup_printf("\t%s\t%s\t%u", pair[0], file, line);
            }
            n = g_str_equal(pair[0], "main") ? NAMED_FRAMES : n;
        }
    }
    g_string_append(out, first ? first : "");
    return first != NULL;
}

static void name_by_offsets(GStrv path, GString *out)
{
    for (guint i = 0; i < NAMED_FRAMES && path[i]; i++) {
        g_autofree char *module = g_path_get_basename(path[i]);
        g_string_append_printf(out, "%s%s+0x%.*s", i ? " > " : "", module,
                               (int)strcspn(path[i], " "), path[i]);
    }
}

char *hr_allocations_name_paths(const char *stem)
{
    g_autofree char *path = g_strconcat(stem, HR_ALLOCATIONS_SUFFIX, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autofree char *line = NULL;
    struct stat status = {0};
    FILE *log = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    for (size_t room = 0; log && getline(&line, &room, log) > 0;)
        if (*line == '@')
            g_ptr_array_add(paths, g_strsplit(g_strstrip(line + 1), "\t", -1));
    if (log)
        fclose(log);

    g_autoptr(GHashTable) sources = find_sources(paths, status.st_mtime);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        if (!name_by_lines(paths->pdata[i], sources, out))
            name_by_offsets(paths->pdata[i], out);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}
