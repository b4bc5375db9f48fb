/* Cuts nested regions into the stretches in which each is the innermost. */
#include "analysis/program/collector-state.h"

static Nest *find_nest(Thread *thread, guint type)
{
    if (!thread->nests)
        thread->nests = g_new0(Nest, HR_N_REGION_KINDS);
    return &thread->nests[hr_region_types[type].kind];
}

static void end_stretch(HrCollector *collector, Nest *nest, HrActivity *activity, HrRegionKind kind,
                        guint64 time)
{
    if (nest->stack.n > 0 && (nest->entered || nest->since < time))
        *hr_list_push(activity->regions[kind], collector->growth) =
            (HrRegion){nest->since, time,
                       intern_place(collector, &nest->stack.at[nest->stack.n - 1]), nest->entered};
    nest->since = time;
}

void hr_regions_step(HrCollector *collector, Thread *thread, HrActivity *activity, guint type,
                     guint64 value)
{
    Nest *nest = find_nest(thread, type);
    end_stretch(collector, nest, activity, hr_region_types[type].kind, thread->time);
    nest->entered = value != 0;
    if (value) {
        *hr_list_push(nest->stack, 2) = place_key(
            hr_region_types[type].function, hr_region_types[type].line, value, nest->early_line);
        nest->early_line = 0;
    } else if (nest->stack.n > 0) {
        nest->stack.n--;
    }
}

void hr_regions_set_line(Thread *thread, guint type, guint64 line)
{
    Nest *nest = find_nest(thread, type);
    gboolean just_entered = nest->entered && nest->since == thread->time;
    if (just_entered && !nest->stack.at[nest->stack.n - 1].line)
        nest->stack.at[nest->stack.n - 1].line = line;
    else
        nest->early_line = line;
}

void hr_regions_close(HrCollector *collector, Thread *thread, HrActivity *activity, guint64 time)
{
    for (guint kind = 0; thread->nests && kind < HR_N_REGION_KINDS; kind++)
        end_stretch(collector, &thread->nests[kind], activity, kind, time);
}
