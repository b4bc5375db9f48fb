/* Cuts nested regions into the stretches in which each is the innermost. */
#include "analysis/program/collector-state.h"

Regions *hr_regions_of(Thread *thread)
{
    if (!thread->regions)
        thread->regions = g_new0(Regions, 1);
    return thread->regions;
}

static void end_stretch(HrCollector *collector, struct Nest *nest, HrActivity *activity,
                        HrRegionKind kind, guint64 time)
{
    if (nest->places.n > 0 && (nest->entered || nest->since < time))
        *hr_list_push(activity->regions[kind], collector->growth) =
            (HrRegion){nest->since, time, nest->places.at[nest->places.n - 1], nest->entered};
    nest->since = time;
}

/* The instant's first line of that type that no entry has taken, or 0. */
static guint64 take_line(Regions *regions, guint type)
{
    for (Step *step = regions->steps.at; step < regions->steps.at + regions->steps.n; step++) {
        guint64 line = step->is_line && step->type == type ? step->value : 0;
        if (line) {
            step->value = 0;
            return line;
        }
    }
    return 0;
}

/* Extrae marks pthread_create with the new thread's routine, which the creator does not run. */
static gboolean marks_creation(Thread *thread, const Step *step)
{
    Regions *regions = thread->regions;
    if (hr_region_types[step->type].function != HR_ROUTINE_TYPE)
        return FALSE;
    gboolean was_creating = regions->creating;
    regions->creating = step->value && thread->seen & SEEN_CREATION;
    return step->value ? regions->creating : was_creating;
}

static void take_step(HrCollector *collector, Thread *thread, HrActivity *activity, Step step)
{
    const HrRegionType *type = &hr_region_types[step.type];
    struct Nest *nest = &thread->regions->nests[type->kind];
    if (marks_creation(thread, &step))
        return;
    end_stretch(collector, nest, activity, type->kind, thread->time);
    nest->entered = step.value != 0;
    if (step.value) {
        HrPlaceKey key = place_key(type->function, type->line, step.value,
                                   take_line(thread->regions, step.type));
        *hr_list_push(nest->places, 2) = intern_place(collector, &key);
    } else if (nest->places.n > 0) {
        nest->places.n--;
    }
}

void hr_regions_step(HrCollector *collector, Thread *thread, HrActivity *activity)
{
    Regions *regions = thread->regions;
    /* Where order says nothing, what is open is left first. Other exits follow the entries. */
    for (guint pass = collector->shuffled ? 0 : 2; pass < 3; pass++) {
        for (Step *step = regions->steps.at; step < regions->steps.at + regions->steps.n; step++) {
            gboolean open = regions->nests[hr_region_types[step->type].kind].places.n > 0;
            if (step->is_line || (pass == 0 && (step->value || !open)) ||
                (pass == 1 && !step->value))
                continue;
            take_step(collector, thread, activity, *step);
            *step = (Step){.is_line = TRUE};
        }
    }
    regions->steps.n = 0;
}

void hr_regions_close(HrCollector *collector, Thread *thread, HrActivity *activity, guint64 time)
{
    for (guint kind = 0; thread->regions && kind < HR_N_REGION_KINDS; kind++) {
        struct Nest *nest = &thread->regions->nests[kind];
        end_stretch(collector, nest, activity, kind, MAX(time, nest->since));
    }
}

void hr_regions_free(Regions *regions)
{
    for (guint kind = 0; kind < HR_N_REGION_KINDS; kind++)
        g_free(regions->nests[kind].places.at);
    g_free(regions->steps.at);
    g_free(regions);
}
