/* Cuts nested regions into the slices in which each is the innermost. */
#include "import/paraver/activity-state.h"

/* The HrRegion that a function and a line of those types name, inside `parent`. */
static guint32 name_region(Collector *collector, const HrRegionType *type, guint32 parent,
                           guint64 function, guint64 line)
{
    /* The labels are read once, for the region without a parent. */
    HrNames *names = collector->recording->names;
    const guint64 key[] = {type->function, function, line};
    guint32 id = hr_intern(&collector->regions.keys, key, G_N_ELEMENTS(key));
    if (G_UNLIKELY(id == collector->regions.numbers.n))
        *hr_list_push(collector->regions.numbers, 2) =
            hr_names_region(names, HR_NO_REGION,
                            hr_labels_place(collector->trace->labels, names, type->function,
                                            function, type->line, line));
    guint32 region = collector->regions.numbers.at[id];
    if (parent != HR_NO_REGION)
        region = hr_names_region(names, parent, names->regions.at[region].place);
    if (type->is_task)
        names->regions.at[region].self_scheduled = TRUE;
    return region;
}

guint32 hr_regions_name_sample(Collector *collector, Thread *thread)
{
    const HrNames *names = collector->recording->names;
    guint32 parent = HR_NO_REGION;
    for (gsize depth = thread->seen & SEEN_SAMPLE_CALLER ? HR_SITE_FRAMES : 0; depth > 0; depth--) {
        guint64 *caller = thread->regions->sample_callers[depth - 1];
        if (!caller[0] && !caller[1])
            continue;
        HrRegionType type = {HR_SAMPLED_TYPE + depth, HR_SAMPLED_LINE_TYPE + depth};
        guint32 region = name_region(collector, &type, parent, caller[0], caller[1]);
        const HrPlace *place = names->regions.at[region].place;
        parent = hr_place_is_known(place) && !place->is_system ? region : parent;
        caller[0] = caller[1] = 0;
    }
    guint32 region = name_region(collector, &(HrRegionType){HR_SAMPLED_TYPE, HR_SAMPLED_LINE_TYPE},
                                 parent, thread->sample[0], thread->sample[1]);
    thread->sample[0] = thread->sample[1] = 0;
    return region;
}

static void end_slice(Collector *collector, struct Nest *nest, HrThreadActivity *activity,
                      HrTrack track, guint64 time)
{
    if (nest->depth > 0 && (nest->entered || nest->since < time))
        hr_track_add(collector->activity, activity, track, nest->since, time, nest->top)->first =
            nest->entered;
    nest->since = time;
}

/* The instant's first line of that type that no entry has taken, or 0. */
static guint64 take_line(Thread *thread, guint type)
{
    for (Step *step = thread->steps.at; step < thread->steps.at + thread->steps.n; step++) {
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

static void take_step(Collector *collector, Thread *thread, HrThreadActivity *activity, Step step)
{
    const HrRegionType *type = &hr_region_types[step.type];
    struct Nest *nest = &thread->regions->nests[type->track];
    if (marks_creation(thread, &step))
        return;
    end_slice(collector, nest, activity, type->track, thread->time);
    nest->entered = step.value != 0;
    if (step.value)
        nest->top = name_region(collector, type, nest->depth++ > 0 ? nest->top : HR_NO_REGION,
                                step.value, take_line(thread, step.type));
    else if (nest->depth > 0 && --nest->depth > 0)
        nest->top = collector->recording->names->regions.at[nest->top].parent;
}

void hr_regions_step(Collector *collector, Thread *thread, HrThreadActivity *activity)
{
    Regions *regions = thread->regions;
    /* If the order within an instant is unknown, pass 0 takes the exits of open regions and pass 1
     * the entries. Pass 2 takes whatever is left, in the file's order. */
    for (guint pass = collector->shuffled ? 0 : 2; pass < 3; pass++) {
        for (Step *step = thread->steps.at; step < thread->steps.at + thread->steps.n; step++) {
            gboolean open = regions->nests[hr_region_types[step->type].track].depth > 0;
            if (step->is_line || (pass == 0 && (step->value || !open)) ||
                (pass == 1 && !step->value))
                continue;
            take_step(collector, thread, activity, *step);
            *step = (Step){.is_line = TRUE};
        }
    }
    thread->steps.n = 0;
}

void hr_regions_close(Collector *collector, Thread *thread, HrThreadActivity *activity,
                      guint64 time)
{
    for (HrTrack track = 0; thread->regions && track < HR_N_TRACKS; track++) {
        struct Nest *nest = &thread->regions->nests[track];
        end_slice(collector, nest, activity, track, MAX(time, nest->since));
    }
}
