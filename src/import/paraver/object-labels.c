/* What a .pcf says of memory objects, in the spellings of all Extrae versions. */
#include "import/paraver/collectors.h"
#include "model/symbols.h"

#define SYMBOLS_TYPE 41000000
#define FRAME_SEPARATOR " > "

/* Up to 4.2, a call path is in round brackets, and a long name comes short and then in full. */
static char *object_name(const char *label)
{
    g_autofree char *name = hr_label_function(label);
    if (!name || name[0] != '(' || !g_str_has_suffix(name, ")"))
        return g_steal_pointer(&name);
    name[strlen(name) - 1] = '\0';
    return hr_label_function(name + 1);
}

/* Whether the frame is "module!1a2b" or "module+1a2b": an address that was not translated. */
static gboolean is_raw_frame(const char *frame)
{
    const char *offset = frame + strlen(frame);
    while (offset > frame && (g_ascii_isxdigit(offset[-1]) || offset[-1] == 'x'))
        offset--;
    return *offset && offset > frame && strchr("!+", offset[-1]);
}

guint32 hr_object_from_label(HrAccesses *accesses, const char *label)
{
    g_autofree char *name = object_name(label);
    if (!name)
        return 0;

    g_auto(GStrv) frames = g_strsplit(name, FRAME_SEPARATOR, -1);
    g_autofree char *file = NULL;
    guint line = 0;
    gboolean raw = FALSE;
    for (GStrv frame = frames; *frame && !file; frame++) {
        file = hr_label_source(*frame, &line);
        raw |= is_raw_frame(*frame);
    }

    g_autofree char *variable = file || raw ? NULL : hr_symbol_readable(name);
    guint32 id = hr_accesses_add_object(accesses, variable ? variable : name,
                                        variable ? HR_OBJECT_STATIC : HR_OBJECT_HEAP);
    if (file)
        hr_accesses_object(accesses, id)->allocation =
            hr_names_place(accesses->names, NULL, file, line);
    return id;
}

/* Reads "name [0xFIRST-0xLAST]", or the newer "name [0xFIRST-0xEND)", cutting it to the name. */
static guint64 cut_symbol_size(char *label)
{
    char *range = g_strrstr(label, " [0x"), *rest = NULL;
    if (!range)
        return 0;
    *range = '\0';
    guint64 first = g_ascii_strtoull(range + 2, &rest, 16);
    if (*rest != '-')
        return 0;
    guint64 end = g_ascii_strtoull(rest + 1, &rest, 16);
    end += *rest == ']';
    return end > first ? end - first : 0;
}

static guint ranks_of_fullest_node(const HrRecording *recording)
{
    const HrTrace *trace = hr_trace_of(recording->input);
    g_autofree guint *ranks = g_new0(guint, trace->input.n_nodes);
    guint most = 0;
    for (const HrRank *task = trace->input.ranks; task < trace->input.ranks + trace->input.n_ranks;
         task++) {
        ranks[task->node] += !recording->is_reader[task->program];
        most = MAX(most, ranks[task->node]);
    }
    return most;
}

void hr_objects_size_symbols(const HrRecording *recording)
{
    HrAccesses *accesses = recording->accesses;
    const GArray *types = hr_trace_of(recording->input)->labels->types;
    guint ranks = ranks_of_fullest_node(recording);
    for (guint i = 0; i < types->len; i++) {
        const HrEventType *type = &g_array_index(types, HrEventType, i);
        if (type->type != SYMBOLS_TYPE || !type->values)
            continue;

        for (guint32 k = 0; k < type->values->n; k++) {
            gpointer id = NULL;
            g_autofree char *symbol = g_strdup(type->values->at[k].label);
            guint64 size = cut_symbol_size(symbol);
            g_autofree char *name = hr_symbol_readable(symbol);
            if (!g_hash_table_lookup_extended(accesses->object_ids,
                                              hr_names_text(accesses->names, name), NULL, &id))
                continue;
            /* Of several local symbols with one name, the largest. */
            HrObject *object = hr_accesses_object(accesses, GPOINTER_TO_UINT(id));
            object->bytes = MAX(object->bytes, size);
            object->node_bytes = object->bytes * ranks;
        }
    }
}
