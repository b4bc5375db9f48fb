#include "app/view.h"

#include "app/views/code-view.h"
#include "app/views/compare-view.h"
#include "app/views/flow-view.h"
#include "app/views/memory-views.h"
#include "app/views/mpi-view.h"
#include "app/views/objects-view.h"

const HrViewKind *const *hr_views(void)
{
    static const HrViewKind *const views[] = {
        &hr_overview_view, &hr_curves_view, &hr_timeline_view, &hr_histogram_view, &hr_code_view,
        &hr_mpi_view,      &hr_flow_view,   &hr_objects_view,  &hr_compare_view,   NULL,
    };
    return views;
}

const HrViewKind *hr_view_find(const char *name)
{
    const HrViewKind *const *view = hr_views();
    while (*view && g_strcmp0((*view)->name, name) != 0)
        view++;
    return *view;
}
