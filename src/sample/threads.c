/* One simulated thread: its counters, states and timer samples. */
#include "sample/machine.h"

const HrSampleCounterKind hr_sample_counters[] = {
    {42000050, "PAPI_TOT_INS", "Instr completed"},
    {42000059, "PAPI_TOT_CYC", "Total cycles"},
    {44224275, "LONGEST_LAT_CACHE:MISS", "L3 cache, masks:Requests that missed"},
    {44310001, "CYCLE_ACTIVITY:STALLS_MEM_ANY", "Stalled cycles, masks:With a load pending"},
    {44310002, "CYCLE_ACTIVITY:STALLS_L1D_MISS", "Stalled cycles, masks:With an L1 miss pending"},
    {44310003, "CYCLE_ACTIVITY:STALLS_L2_MISS", "Stalled cycles, masks:With an L2 miss pending"},
    {44310004, "CYCLE_ACTIVITY:STALLS_L3_MISS", "Stalled cycles, masks:With an L3 miss pending"},
    {44310005, "EXE_ACTIVITY:BOUND_ON_STORES", "Execution, masks:With the store buffer full"},
};

char *hr_thread_event(HrMachine *machine, const HrSampleThread *thread)
{
    return hr_spool_begin(machine->spool, 2, &thread->owner, thread->time, thread->time);
}

char *hr_put_counters(char *out, const HrMachine *machine, HrSampleThread *thread)
{
    for (guint i = 0; i < machine->n_counters; i++) {
        gint64 count = (gint64)thread->counts[i];
        thread->counts[i] -= count;
        out = hr_put_event(out, hr_sample_counters[i].type, count);
    }
    return out;
}

void hr_thread_state(HrMachine *machine, const HrSampleThread *thread, guint64 begin, guint64 end,
                     guint state)
{
    char *out = hr_spool_begin(machine->spool, 1, &thread->owner, begin, begin);
    hr_spool_end(machine->spool, hr_put_field(hr_put_field(out, end), state));
}

void hr_thread_start(HrMachine *machine, HrSampleThread *thread, guint cpu)
{
    char *out = hr_thread_event(machine, thread);
    if (thread->number == 0)
        out = hr_put_event(hr_put_event(out, 40000001, 1), HR_TRACING_MODE_TYPE, 1);
    out = hr_put_event(hr_put_event(out, HR_CPU_TYPE, cpu + 1), HR_COUNTER_SET_TYPE, 1);
    hr_spool_end(machine->spool, hr_put_counters(out, machine, thread));
    thread->next_sample = thread->time + hr_random(&machine->detail) % HR_SAMPLE_PERIOD + 1;
}

static void count_until(const HrMachine *machine, HrSampleThread *thread, const HrWork *work,
                        guint64 time)
{
    double elapsed = (gint64)(time - thread->time);
    for (guint i = 0; i < machine->n_counters; i++)
        thread->counts[i] += work->rates[i] * elapsed;
    thread->time = time;
}

/* Four samples in five fall on a function's first line of work, the rest on its second. */
static HrSampleSite sampled_site(HrMachine *machine, const HrWork *work)
{
    if (work->site == HR_SITE_NONE)
        return HR_SITE_NONE;
    return work->site + 1 + (hr_random(&machine->detail) % 5 == 0);
}

void hr_thread_advance(HrMachine *machine, HrSampleThread *thread, const HrWork *work, guint64 time)
{
    for (; thread->next_sample < time; thread->next_sample += HR_SAMPLE_PERIOD) {
        /* An idle thread takes no samples, and no two readings share an instant. */
        if (thread->next_sample <= thread->time)
            continue;
        count_until(machine, thread, work, thread->next_sample);
        char *out = hr_thread_event(machine, thread);
        out = hr_put_site(out, HR_SAMPLED_TYPE, HR_SAMPLED_LINE_TYPE, sampled_site(machine, work));
        hr_spool_end(machine->spool, hr_put_counters(out, machine, thread));
    }
    count_until(machine, thread, work, time);
}
