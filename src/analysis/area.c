#include "analysis/area.h"

#include "analysis/code/code.h"
#include "analysis/compare/compare.h"
#include "analysis/findings/findings.h"
#include "analysis/flow/flow.h"
#include "analysis/memory/memory-area.h"
#include "analysis/mpi/mpi.h"
#include "analysis/objects/objects.h"
#include "analysis/predict/predict.h"
#include "analysis/program/program.h"

const HrArea *const *hr_areas(void)
{
    static const HrArea *const areas[] = {
        &hr_findings_area, &hr_memory_area,  &hr_program_area, &hr_code_area,    &hr_mpi_area,
        &hr_flow_area,     &hr_objects_area, &hr_compare_area, &hr_predict_area, NULL,
    };
    return areas;
}

const HrTableKind *hr_table_kind_find(const char *name)
{
    for (const HrArea *const *area = hr_areas(); *area; area++)
        for (const HrTableKind *kind = (*area)->tables; kind && kind->name; kind++)
            if (g_str_equal(kind->name, name))
                return kind;
    return NULL;
}

HrTable *hr_query_table(const HrQuery *query, const char *name, GError **error)
{
    const HrTableKind *kind = hr_table_kind_find(name);
    if (kind)
        return kind->build(query, error);
    hr_fail(error, HR_ERROR_USAGE, _("There is no table “%s”."), name);
    return NULL;
}
