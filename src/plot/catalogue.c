#include "plot/memory/plots.h"

extern const HrPlotKind hr_code_plots[] __attribute__((weak));
extern const HrPlotKind hr_mpi_plots[] __attribute__((weak));
extern const HrPlotKind hr_flow_plots[] __attribute__((weak));
extern const HrPlotKind hr_objects_plots[] __attribute__((weak));
extern const HrPlotKind hr_compare_plots[] __attribute__((weak));
extern const HrPlotKind hr_predict_plots[] __attribute__((weak));

static const HrPlotKind *const memory_plots[] = {
    &hr_curves_plot,
    &hr_timeline_plot,
    &hr_histogram_plot,
    &hr_strip_plot,
};

static const HrPlotKind *const lists[] = {
    hr_code_plots,    hr_mpi_plots,     hr_flow_plots,
    hr_objects_plots, hr_compare_plots, hr_predict_plots,
};

static gpointer gather_kinds(gpointer unused)
{
    GPtrArray *kinds = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(memory_plots); i++)
        g_ptr_array_add(kinds, (gpointer)memory_plots[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const HrPlotKind *kind = lists[i]; kind && kind->name; kind++)
            g_ptr_array_add(kinds, (gpointer)kind);
    g_ptr_array_add(kinds, NULL);
    return g_ptr_array_free(kinds, FALSE);
}

const HrPlotKind *const *hr_plot_kinds(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, gather_kinds, NULL);
}

const HrPlotKind *hr_plot_kind_find(const char *name)
{
    const HrPlotKind *const *kind = hr_plot_kinds();
    while (*kind && !g_str_equal((*kind)->name, name))
        kind++;
    return *kind;
}
