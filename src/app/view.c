#include "app/view.h"

#include "app/views/memory-views.h"

extern const HrViewKind hr_code_view __attribute__((weak));
extern const HrViewKind hr_mpi_view __attribute__((weak));
extern const HrViewKind hr_flow_view __attribute__((weak));
extern const HrViewKind hr_objects_view __attribute__((weak));
extern const HrViewKind hr_compare_view __attribute__((weak));

const HrViewKind *const *hr_views(void)
{
    static const HrViewKind *const wired[] = {
        &hr_overview_view, &hr_curves_view, &hr_timeline_view, &hr_histogram_view, &hr_code_view,
        &hr_mpi_view,      &hr_flow_view,   &hr_objects_view,  &hr_compare_view,
    };
    static const HrViewKind *views[G_N_ELEMENTS(wired) + 1];
    for (gsize i = 0, n = 0; i < G_N_ELEMENTS(wired); i++)
        if (wired[i])
            views[n++] = wired[i];
    return views;
}

const HrViewKind *hr_view_find(const char *name)
{
    const HrViewKind *const *view = hr_views();
    while (*view && g_strcmp0((*view)->name, name) != 0)
        view++;
    return *view;
}
