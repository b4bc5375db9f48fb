#include "plot/catalogue.h"

#include "analysis/code/code.h"
#include "analysis/compare/compare.h"
#include "analysis/flow/flow.h"
#include "analysis/memory/memory-area.h"
#include "analysis/mpi/mpi.h"
#include "analysis/objects/objects.h"
#include "analysis/predict/predict.h"
#include "plot/code/plots.h"
#include "plot/compare/plots.h"
#include "plot/flow/flow-plot.h"
#include "plot/memory/plots.h"
#include "plot/mpi/plots.h"
#include "plot/objects/plots.h"

static const HrPlotKind *const memory_plots[] = {
    &hr_curves_plot,
    &hr_timeline_plot,
    &hr_histogram_plot,
    &hr_strip_plot,
};

static const struct {
    const HrArea *area;
    const char *title;
    const HrPlotKind *plots;
} chapters[] = {
    {&hr_memory_area, N_("Memory")},
    {&hr_code_area, N_("Code"), hr_code_plots},
    {&hr_mpi_area, N_("MPI"), hr_mpi_plots},
    {&hr_flow_area, N_("Flow"), hr_flow_plots},
    {&hr_objects_area, N_("Objects"), hr_objects_plots},
    {&hr_compare_area, N_("Comparison"), hr_compare_plots},
    {&hr_predict_area, N_("Prediction"), hr_predict_plots},
};

static gpointer gather_kinds(gpointer unused)
{
    GPtrArray *kinds = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(memory_plots); i++)
        g_ptr_array_add(kinds, (gpointer)memory_plots[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(chapters); i++)
        for (const HrPlotKind *kind = chapters[i].plots; kind && kind->name; kind++)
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

const char *hr_area_title(const HrArea *area)
{
    for (gsize i = 0; i < G_N_ELEMENTS(chapters); i++)
        if (chapters[i].area == area)
            return _(chapters[i].title);
    return NULL;
}

gboolean hr_area_leads(const HrArea *area)
{
    return area == &hr_compare_area || area == &hr_predict_area;
}

const HrArea *hr_plot_kind_area(const HrPlotKind *kind)
{
    for (gsize i = 0; i < G_N_ELEMENTS(chapters); i++)
        for (const HrPlotKind *other = chapters[i].plots; other && other->name; other++)
            if (other == kind)
                return chapters[i].area;
    return &hr_memory_area;
}
