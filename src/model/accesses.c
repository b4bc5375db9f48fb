/* Stores address samples by process, with one copy of each object and context. */
#include "model/accesses.h"

static void process_clear(gpointer data)
{
    HrProcess *process = data;
    g_free(process->accesses.at);
}

HrAccesses *hr_accesses_new(HrNames *names, guint n_processes)
{
    HrAccesses *accesses = g_new(HrAccesses, 1);
    *accesses = (HrAccesses){
        .processes = g_array_new(FALSE, TRUE, sizeof(HrProcess)),
        .objects = g_array_new(FALSE, FALSE, sizeof(HrObject)),
        .blocks = g_array_new(FALSE, FALSE, sizeof(HrBlock)),
        .contexts = g_array_new(FALSE, FALSE, sizeof(HrContext)),
        .names = names,
        .has_processes = TRUE,

        .object_ids = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(accesses->processes, process_clear);
    g_array_set_size(accesses->processes, n_processes);
    g_array_append_vals(accesses->blocks, &(HrBlock){.died = HR_TIME_END}, 1);
    hr_accesses_add_object(accesses, _("(stack and untracked memory)"), HR_OBJECT_UNKNOWN);
    return accesses;
}

void hr_accesses_close(HrAccesses *accesses)
{
    hr_interner_clear(&accesses->context_ids);
}

void hr_accesses_free(HrAccesses *accesses)
{
    g_array_unref(accesses->processes);
    g_array_unref(accesses->objects);
    g_array_unref(accesses->blocks);
    g_array_unref(accesses->contexts);

    g_hash_table_unref(accesses->object_ids);
    hr_accesses_close(accesses);
    g_free(accesses);
}

guint32 hr_accesses_add_object(HrAccesses *accesses, const char *name, HrObjectKind kind)
{
    HrObject object = {hr_names_text(accesses->names, name), kind};
    gpointer id = NULL;
    if (g_hash_table_lookup_extended(accesses->object_ids, object.name, NULL, &id))
        return GPOINTER_TO_UINT(id);
    g_hash_table_insert(accesses->object_ids, (gpointer)object.name,
                        GUINT_TO_POINTER(accesses->objects->len));
    g_array_append_val(accesses->objects, object);
    return accesses->objects->len - 1;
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
    HrAccess *access = hr_list_push(owner->accesses, 2);
    *access = (HrAccess){.thread = thread};
    return access;
}

gboolean hr_accesses_have_loads_or_stores(const HrAccesses *accesses)
{
    for (guint i = 0; accesses && i < accesses->contexts->len; i++)
        if (hr_accesses_context(accesses, i)->flags & (HR_ACCESS_LOAD | HR_ACCESS_STORE))
            return TRUE;
    return FALSE;
}

const char *hr_level_name(HrLevel level)
{
    static const char *const names[] = {
        N_("L1"),          N_("Fill buffer"),  N_("L2"),
        N_("L3"),          N_("Remote cache"), N_("Local DRAM"),
        N_("Remote DRAM"), N_("Other remote"), N_("Unclassified"),
    };
    return _(names[level]);
}
