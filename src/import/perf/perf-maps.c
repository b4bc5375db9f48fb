/* Follows perf's mmap, fork and exec events, to know what each process has at an address. */
#include "import/perf/perf-maps.h"

#include "base/order.h"
#include "import/perf/perf-binary.h"
#include "import/perf/perf.h"

#include <sys/stat.h>

#define LARGEST_PAGE 65536 /* of Arm and POWER; perf does not tell the size */

/* Something that is mapped: a file, or memory such as "[heap]" and "//anon". */
typedef struct {
    char *path;
    guint32 object; /* 0 until it is sampled */
    gboolean opened;
    HrPerfBinary *binary; /* only if it was mapped as code, and is the recorded file */
} Source;

/* A program or library as one process loaded it: `bias` is added to the file's addresses. */
typedef struct {
    const Source *source;
    guint64 bias;
} Image;

/* A process's ranges are in rising order and do not overlap. */
typedef struct {
    guint64 end, start;
    Source *source;
    Image image; /* zeroed outside programs and libraries */
} Range;

struct HrPerfMaps {
    HrAccesses *accesses;
    gint64 written;      /* the date of the text, in nanoseconds */
    GHashTable *sources; /* by perf's words for a file's identity, and its path */
    GHashTable *spaces;  /* a process's or thread's id to the process's GArray of Range */
    GHashTable *named;   /* perf's own name for an address or its mapping, to the object */
    HrInterner blocks;   /* process, object and address; block 0 comes before them */
    HrInterner holders;  /* process and object */
    guint n_unusable;
    char *first_unusable;
};

static void source_free(gpointer data)
{
    Source *source = data;
    g_free(source->path);
    g_clear_pointer(&source->binary, hr_perf_binary_free);
    g_free(source);
}

HrPerfMaps *hr_perf_maps_new(const char *path, HrAccesses *accesses)
{
    struct stat status = {0};
    stat(path, &status);
    HrPerfMaps *maps = g_new(HrPerfMaps, 1);
    *maps = (HrPerfMaps){
        .accesses = accesses,
        .written = status.st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) + status.st_mtim.tv_nsec,
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_free),
        .spaces = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return maps;
}

void hr_perf_maps_free(HrPerfMaps *maps)
{
    g_hash_table_unref(maps->sources);
    g_hash_table_unref(maps->spaces);
    g_hash_table_unref(maps->named);
    hr_interner_clear(&maps->blocks);
    hr_interner_clear(&maps->holders);
    g_free(maps->first_unusable);
    g_free(maps);
}

static gboolean is_anonymous(const char *path)
{
    return g_str_equal(path, "//anon") || g_str_has_prefix(path, "/anon_hugepage") ||
           g_str_has_prefix(path, "/dev/zero");
}

static gboolean is_file(const char *path)
{
    return *path == '/' && !is_anonymous(path);
}

/* The first range that ends after the address. */
static guint first_after(const GArray *space, guint64 address)
{
    return hr_time_find(space->data, sizeof(Range), space->len, address);
}

/* Puts a range in the place of what it covers. perf records no unmapping. */
static void cover(GArray *space, Range range)
{
    if (range.end <= range.start)
        return;
    Range parts[3];
    guint n = 0, first = first_after(space, range.start), last = first_after(space, range.end);
    if (first < space->len && g_array_index(space, Range, first).start < range.start) {
        parts[n] = g_array_index(space, Range, first);
        parts[n++].end = range.start;
    }
    parts[n++] = range;
    if (last < space->len && g_array_index(space, Range, last).start < range.end) {
        parts[n] = g_array_index(space, Range, last++);
        parts[n++].start = range.end;
    }
    g_array_remove_range(space, first, last - first);
    g_array_insert_vals(space, first, parts, n);
}

/* Whether a new mapping is one of the image's segments, or the anonymous memory that goes on from
 * the page where a segment's bytes in the file end: that is .bss. */
static gboolean belongs(Image image, const Range *range, guint64 offset)
{
    const GArray *segments = hr_perf_binary_segments(image.source->binary);
    guint64 start = range->start - image.bias, end = range->end - image.bias;
    guint64 page = MIN(range->start & -range->start, LARGEST_PAGE);
    for (guint i = 0; i < segments->len; i++) {
        const HrPerfSegment *segment = &g_array_index(segments, HrPerfSegment, i);
        guint64 bss = segment->address + segment->file_size;
        if (start >= segment->address + segment->size || end <= segment->address)
            continue;
        if (range->source == image.source && start - offset == segment->address - segment->offset)
            return TRUE;
        if (!is_file(range->source->path) && (segment->file_size == 0 || start >= bss) &&
            start < bss + page && start + page > bss)
            return TRUE;
    }
    return FALSE;
}

/* Gives a new mapping the image that it belongs to. Any other image under it has been unloaded. */
static void settle_images(GArray *space, Range *range, guint64 offset)
{
    Range *ranges = (Range *)(gpointer)space->data;
    for (guint i = first_after(space, range->start); i < space->len && ranges[i].start < range->end;
         i++) {
        Image image = ranges[i].image;
        if (!image.source)
            continue;
        if (belongs(image, range, offset))
            range->image = image;
        else
            for (Range *other = ranges; other < ranges + space->len; other++)
                if (other->image.source == image.source && other->image.bias == image.bias)
                    other->image = (Image){0};
    }
}

/* Segments share pages of the file, so an offset does not tell which one is mapped. The code does,
 * and places all others. */
static void load_image(GArray *space, const Range *code, guint64 offset)
{
    const GArray *array = hr_perf_binary_segments(code->source->binary);
    const HrPerfSegment *first = (gconstpointer)array->data, *text = first;
    for (guint i = 0; i < array->len; i++, text++) {
        if (!text->executable || text->offset < offset ||
            text->offset - offset + text->file_size > code->end - code->start)
            continue;
        Image image = {code->source, code->start + (text->offset - offset) - text->address};
        for (const HrPerfSegment *segment = first; segment < first + array->len; segment++) {
            guint64 start = image.bias + segment->address;
            cover(space, (Range){start + segment->size, start, code->source, image});
        }
        return;
    }
}

/* Reads the number that follows `before`, and moves past it. */
static gboolean read_after(const char **text, const char *before, guint base, guint64 *value)
{
    if (!g_str_has_prefix(*text, before))
        return FALSE;
    const char *start = *text + strlen(before);
    *value = g_ascii_strtoull(start, (char **)text, base);
    return *text > start;
}

/* `words` start with " <build id>", with " major:minor inode generation", or with neither. */
static void open_binary(HrPerfMaps *maps, Source *source, const char *words)
{
    g_autofree char *id =
        g_str_has_prefix(words, " <") ? g_strndup(words + 2, strcspn(words + 2, ">")) : NULL;
    HrPerfIdentity identity = {source->path, id ? id : "", .before = maps->written};
    guint64 device = 0;
    if (read_after(&words, " ", 16, &device) && read_after(&words, ":", 16, &device) &&
        read_after(&words, " ", 10, &identity.inode))
        read_after(&words, " ", 10, &identity.generation);

    g_autoptr(GError) error = NULL;
    source->opened = TRUE;
    source->binary = hr_perf_binary_open(&identity, &error);
    if (!source->binary && maps->n_unusable++ == 0)
        maps->first_unusable = g_strdup_printf("%s: %s", source->path, error->message);
}

static GArray *find_space(const HrPerfMaps *maps, guint32 id)
{
    return g_hash_table_lookup(maps->spaces, GUINT_TO_POINTER(id));
}

/* The process's ranges, which are from now on those of the thread too. */
static GArray *join_space(HrPerfMaps *maps, guint32 pid, guint32 tid)
{
    GArray *space = find_space(maps, pid);
    if (!space) {
        space = g_array_new(FALSE, FALSE, sizeof(Range));
        g_hash_table_insert(maps->spaces, GUINT_TO_POINTER(pid), space);
    }
    g_hash_table_insert(maps->spaces, GUINT_TO_POINTER(tid), g_array_ref(space));
    return space;
}

/* Reads " pid/tid: [start(size) @ offset identity]: protection path". */
static gboolean take_mapping(HrPerfMaps *maps, const char *text)
{
    guint64 pid = 0, tid = 0, start = 0, size = 0, offset = 0;
    if (!read_after(&text, " ", 10, &pid) || !read_after(&text, "/", 10, &tid) ||
        !read_after(&text, ": [", 16, &start) || !read_after(&text, "(", 16, &size) ||
        !read_after(&text, ") @ ", 16, &offset))
        return FALSE;
    const char *close = strstr(text, "]: "), *path = close ? strchr(close + 3, ' ') : NULL;
    if (!path)
        return FALSE;
    path++;
    if (pid == G_MAXUINT64) /* -1: the kernel and its modules */
        return TRUE;

    g_autofree char *key = g_strdup_printf("%.*s]%s", (int)(close - text), text, path);
    Source *source = g_hash_table_lookup(maps->sources, key);
    if (!source) {
        source = g_memdup2(&(Source){g_strdup(path)}, sizeof *source);
        g_hash_table_insert(maps->sources, g_steal_pointer(&key), source);
    }
    gboolean code = memchr(close, 'x', path - close) && is_file(path);
    if (code && !source->opened)
        open_binary(maps, source, text);

    GArray *space = join_space(maps, pid, tid);
    Range range = {start + size, start, source};
    settle_images(space, &range, offset);
    cover(space, range);
    if (code && source->binary && !range.image.source)
        load_image(space, &range, offset);
    return TRUE;
}

/* Reads "(pid:tid):(parent's pid:tid)". A new process starts with its parent's mappings. */
static gboolean take_fork(HrPerfMaps *maps, const char *text)
{
    guint64 pid = 0, tid = 0, parent = 0;
    if (!read_after(&text, "(", 10, &pid) || !read_after(&text, ":", 10, &tid) ||
        !read_after(&text, "):(", 10, &parent))
        return FALSE;
    if (pid != parent && pid == tid)
        g_hash_table_insert(maps->spaces, GUINT_TO_POINTER(pid),
                            g_array_copy(join_space(maps, parent, parent)));
    join_space(maps, pid, tid);
    return TRUE;
}

gboolean hr_perf_maps_take(HrPerfMaps *maps, const char *record)
{
    const char *rest = record + strcspn(record, " (");
    if (g_str_has_prefix(record, "MMAP"))
        return take_mapping(maps, rest);
    if (g_str_has_prefix(record, "FORK"))
        return take_fork(maps, rest);

    /* "COMM exec: name:pid/tid" starts another program. */
    const char *ids = strrchr(record, ':');
    guint64 pid = 0;
    if (g_str_has_prefix(record, "COMM exec:") && read_after(&ids, ":", 10, &pid))
        g_array_set_size(join_space(maps, pid, pid), 0);
    return TRUE;
}

/* perf does not follow allocations, so all that has no symbol goes by its mapping. */
static guint32 add_mapping(HrAccesses *accesses, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return hr_accesses_add_object(accesses, is_anonymous(path) ? _("(anonymous memory)") : name,
                                  HR_OBJECT_UNKNOWN);
}

/* A variable whose name another one has taken is told apart by its file and address. */
static guint32 add_variable(HrAccesses *accesses, const HrPerfVariable *variable, const char *path)
{
    g_autofree char *name = hr_perf_variable_name(variable);
    guint32 object = hr_accesses_add_object(accesses, name, HR_OBJECT_STATIC);
    if (hr_accesses_object(accesses, object)->bytes > 0) {
        g_autofree char *file = g_path_get_basename(path);
        g_autofree char *longer =
            g_strdup_printf("%s (%s+0x%" G_GINT64_MODIFIER "x)", name, file, variable->address);
        object = hr_accesses_add_object(accesses, longer, HR_OBJECT_STATIC);
    }
    hr_accesses_object(accesses, object)->bytes = variable->size;
    return object;
}

/* A recording is of one node, which holds a copy of a variable for each process that uses it. */
static guint32 find_block(HrPerfMaps *maps, guint32 pid, const HrPerfVariable *variable,
                          guint64 address)
{
    const guint64 key[] = {(guint64)pid << 32 | variable->object, address};
    guint32 block = 1 + hr_intern(&maps->blocks, key, G_N_ELEMENTS(key));
    if (block == maps->accesses->blocks->len) {
        g_array_append_vals(maps->accesses->blocks,
                            &(HrBlock){address, variable->size, 0, HR_TIME_END, variable->object},
                            1);
        guint32 known = maps->holders.n;
        if (hr_intern(&maps->holders, key, 1) == known)
            hr_accesses_object(maps->accesses, variable->object)->node_bytes += variable->size;
    }
    return block;
}

/* The object by what perf itself printed beside the address. */
static guint32 find_named(HrPerfMaps *maps, const HrPerfLine *sample)
{
    const char *name = sample->symbol ? sample->symbol : sample->mapping;
    if (!name || g_str_equal(name, "[unknown]"))
        return 0;
    guint32 object = GPOINTER_TO_UINT(g_hash_table_lookup(maps->named, name));
    if (!object) {
        object = sample->symbol ? hr_accesses_add_object(maps->accesses, name, HR_OBJECT_STATIC)
                                : add_mapping(maps->accesses, name);
        g_hash_table_insert(maps->named, g_strdup(name), GUINT_TO_POINTER(object));
    }
    return object;
}

guint32 hr_perf_maps_find(HrPerfMaps *maps, const HrPerfLine *sample, guint32 *block)
{
    const GArray *space = find_space(maps, sample->has_pid ? sample->pid : sample->tid);
    guint index = space ? first_after(space, sample->address) : 0;
    if (!space || index == space->len || g_array_index(space, Range, index).start > sample->address)
        return find_named(maps, sample);

    const Range *range = &g_array_index(space, Range, index);
    Image image = range->image;
    HrPerfVariable *variable =
        image.source ? hr_perf_binary_find(image.source->binary, sample->address - image.bias)
                     : NULL;
    if (variable) {
        if (!variable->object)
            variable->object = add_variable(maps->accesses, variable, image.source->path);
        *block = find_block(maps, sample->pid, variable, image.bias + variable->address);
        return variable->object;
    }
    if (sample->symbol)
        return find_named(maps, sample);
    if (!range->source->object)
        range->source->object = add_mapping(maps->accesses, range->source->path);
    return range->source->object;
}

void hr_perf_maps_add_notices(const HrPerfMaps *maps, const char *path, HrNotices *notices)
{

    if (g_hash_table_size(maps->sources) == 0 && g_hash_table_size(maps->named) == 0)
        hr_notices_add(notices, "no-mappings",
                       _("%s does not say what the processes had mapped, so no object has a name. "
                         "Write it again with: %s"),
                       path, HR_PERF_COMMAND);
    if (maps->n_unusable > 0)
        hr_notices_add(notices, "no-symbols",
                       ngettext("%s: the variables of %u program or library have no names, and "
                                "count under their mapping. %s.",
                                "%s: the variables of %u programs and libraries have no names, and "
                                "count under their mappings. The first is %s.",
                                maps->n_unusable),
                       path, maps->n_unusable, maps->first_unusable);
}
