/* Chooses among the plots by what the run can feed. */
#include "report/front.h"

#include "report/features.h"

static const HrPlotKind *if_fed(const HrPlotKind *kind, const HrQuery *query)
{
    return hr_query_require(query, kind->needs, NULL) ? kind : NULL;
}

HrFront hr_front_of(const HrQuery *query)
{
    static const HrPlotKind *const mains[] = {&hr_curves_plot, &hr_efficiency_plot,
                                              &hr_access_latency_plot};
    HrFront front = {NULL, if_fed(&hr_sockets_plot, query), if_fed(&hr_budget_plot, query)};
    for (gsize i = 0; i < G_N_ELEMENTS(mains) && !front.main; i++)
        front.main = if_fed(mains[i], query);
    return front;
}
