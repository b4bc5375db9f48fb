#include "analysis/area.h"

#include "analysis/memory/memory-area.h"

#define WEAK __attribute__((weak))
extern const HrArea hr_findings_area WEAK, hr_program_area WEAK, hr_code_area WEAK,
    hr_mpi_area WEAK, hr_flow_area WEAK, hr_objects_area WEAK, hr_compare_area WEAK,
    hr_predict_area WEAK;

const HrArea *const *hr_areas(void)
{
    static const HrArea *areas[10];
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        const HrArea *all[] = {&hr_findings_area, &hr_memory_area,  &hr_program_area,
                               &hr_code_area,     &hr_mpi_area,     &hr_flow_area,
                               &hr_objects_area,  &hr_compare_area, &hr_predict_area};
        for (gsize i = 0, n = 0; i < G_N_ELEMENTS(all); i++)
            if (all[i])
                areas[n++] = all[i];
        g_once_init_leave(&ready, 1);
    }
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
