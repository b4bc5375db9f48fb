#include "analysis/objects/accesses.h"

static void process_clear(gpointer data)
{
    HrProcess *process = data;
    g_free(process->accesses.at);
    g_clear_pointer(&process->pairs, g_array_unref);
}

HrAccesses *hr_accesses_new(guint n_processes)
{
    HrAccesses *accesses = g_new(HrAccesses, 1);
    *accesses = (HrAccesses){
        .processes = g_array_new(FALSE, TRUE, sizeof(HrProcess)),
        .objects = g_array_new(FALSE, FALSE, sizeof(HrObject)),
        .blocks = g_array_new(FALSE, FALSE, sizeof(HrBlock)),
        .contexts = g_array_new(FALSE, FALSE, sizeof(HrContext)),
        .places = g_ptr_array_new_with_free_func(g_free),
        .has_processes = TRUE,
        .notices = hr_notices_new(),
        .strings = g_string_chunk_new(4096),
        .object_ids = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(accesses->processes, process_clear);
    g_array_set_size(accesses->processes, n_processes);
    g_array_append_vals(accesses->blocks, &(HrBlock){.died = HR_TIME_END}, 1);
    hr_accesses_add_object(accesses, _("(stack and untracked memory)"), HR_OBJECT_UNKNOWN);
    return accesses;
}

void hr_accesses_free(HrAccesses *accesses)
{
    g_array_unref(accesses->processes);
    g_array_unref(accesses->objects);
    g_array_unref(accesses->blocks);
    g_array_unref(accesses->contexts);
    g_ptr_array_unref(accesses->places);
    g_ptr_array_unref(accesses->notices);
    g_string_chunk_free(accesses->strings);
    g_hash_table_unref(accesses->object_ids);
    hr_interner_clear(&accesses->place_ids);
    hr_interner_clear(&accesses->context_ids);
    g_free(accesses);
}

const char *hr_accesses_text(HrAccesses *accesses, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(accesses->strings, valid);
}

guint32 hr_accesses_add_object(HrAccesses *accesses, const char *name, HrObjectKind kind)
{
    HrObject object = {hr_accesses_text(accesses, name), kind};
    gpointer id = NULL;
    if (g_hash_table_lookup_extended(accesses->object_ids, object.name, NULL, &id))
        return GPOINTER_TO_UINT(id);
    g_hash_table_insert(accesses->object_ids, (gpointer)object.name,
                        GUINT_TO_POINTER(accesses->objects->len));
    g_array_append_val(accesses->objects, object);
    return accesses->objects->len - 1;
}

guint32 hr_accesses_add_place(HrAccesses *accesses, const char *function, const char *file,
                              guint line)
{
    HrPlace place = {hr_accesses_text(accesses, function), hr_accesses_text(accesses, file), line};
    const guint64 key[] = {(guintptr)place.function, (guintptr)place.file, line};
    guint32 id = hr_intern(&accesses->place_ids, key, G_N_ELEMENTS(key));
    if (id == accesses->places->len) {
        g_autofree char *name = file ? g_path_get_basename(place.file) : NULL;
        g_autofree char *location = name && line ? g_strdup_printf("%s:%u", name, line) : NULL;
        place.location = hr_accesses_text(accesses, location ? location : name);
        g_ptr_array_add(accesses->places, g_memdup2(&place, sizeof place));
    }
    return id;
}

guint32 hr_accesses_add_context(HrAccesses *accesses, HrContext context)
{
    const guint64 key[] = {(guint64)context.object << 32 | context.place,
                           (guint64)(context.flags * HR_N_LEVELS + context.level) << 16};
    guint32 id = hr_intern(&accesses->context_ids, key, G_N_ELEMENTS(key));
    if (id == accesses->contexts->len)
        g_array_append_val(accesses->contexts, context);
    return id;
}

HrAccess *hr_accesses_append(HrAccesses *accesses, guint process, guint thread)
{
    HrProcess *owner = hr_accesses_process(accesses, process);
    if (G_UNLIKELY(thread >= HR_MAX_PROCESS_THREADS || owner->accesses.n > G_MAXINT32 / 2)) {
        accesses->overflowed = TRUE;
        return NULL;
    }
    if (G_UNLIKELY(owner->accesses.n == owner->accesses.room)) {
        owner->accesses.room = MAX(8, 2 * owner->accesses.room);
        owner->accesses.at = g_renew(HrAccess, owner->accesses.at, owner->accesses.room);
    }
    HrAccess *access = &owner->accesses.at[owner->accesses.n++];
    *access = (HrAccess){.thread = thread};
    return access;
}

const char *hr_level_name(HrLevel level)
{
    static const char *const names[] = {
        N_("L1"),           N_("Fill buffer"), N_("L2"),          N_("L3"),
        N_("Remote cache"), N_("Local DRAM"),  N_("Remote DRAM"), N_("Unclassified"),
    };
    return _(names[level]);
}
