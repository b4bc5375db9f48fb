#include "objects.h"

#include "analysis/objects/objects.h"
#include "platform/library.h"

HrQuery *objects_open(const char *path, const char *platform)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HrRecording) recording =
        hr_recording_open(path, NULL, HR_RECORDING_ANALYSES, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(HrPlatform) curves = platform ? hr_library_load(platform, &error) : NULL;
    g_autoptr(HrRun) run = hr_run_new(recording, &(HrSetup){.platforms = {curves}}, &error);
    g_assert_no_error(error);
    return hr_query_new(run);
}

HrTable *objects_table(const HrQuery *query, const char *name)
{
    g_autoptr(GError) error = NULL;
    HrTable *table = hr_query_table(query, name, &error);
    g_assert_no_error(error);
    return table;
}

gsize objects_row(const HrTable *table, const char *name)
{
    for (gsize row = 0; row < table->n_rows; row++)
        if (g_strcmp0(hr_table_cell(table, row, 0).text, name) == 0)
            return row;
    g_error("“%s” has no row “%s”", table->title, name);
}

GPtrArray *objects_findings(const HrQuery *query)
{
    GPtrArray *findings = hr_findings_new();
    g_assert_true(hr_objects_area.find(query, findings, NULL));
    return findings;
}
