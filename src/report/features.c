/* Unfolds the list of features into tables, plots and options. */
#include "report/features.h"

#include "analysis/memory/bands.h"
#include "analysis/scope/placement.h"
#include "plot/export.h"

#define AREA(name, title) {&hr_##name##_area, title},
#define PLOT(name) {.plot = &hr_##name##_plot},

static const struct {
    const HrArea *area;
    const char *title;
    const HrPlotKind *plot;
} entries[] = {HR_FEATURES(AREA, PLOT, HR_SKIP)};

/* What only the window sets. */
static const HrOption window_options[] = {{HR_OPTION_BOTH_RUNS}, {"by-band"}, {"analysed"}, {NULL}};

/* Returns the place of the area's plots. */
static guint add_tables(GArray *features, const HrArea *area, const char *title)
{
    guint place = 0;
    for (const HrTableKind *kind = area->tables; kind->name; kind++) {
        gboolean reported = !(kind->flags & (HR_TABLE_UNREPORTED | HR_TABLE_HEADLINE));
        HrFeature feature = {kind->name, kind->summary, kind->needs, reported ? title : NULL, kind};
        g_array_append_val(features, feature);
        place = place == 0 && reported ? features->len : place;
    }
    return place > 0 ? place : features->len;
}

static gpointer list_features(gpointer unused)
{
    GArray *features = g_array_new(TRUE, FALSE, sizeof(HrFeature));
    const char *title = NULL;
    for (guint i = 0, place = 0; i < G_N_ELEMENTS(entries); i++) {
        const HrPlotKind *kind = entries[i].plot;
        if (!kind) {
            title = entries[i].title;
            place = add_tables(features, entries[i].area, title);
            continue;
        }
        HrFeature feature = {kind->name, kind->summary, kind->needs,
                             kind->flags & HR_PLOT_UNREPORTED ? NULL : title, .plot = kind};
        g_array_insert_val(features, place++, feature);
    }
    return g_array_free(features, FALSE);
}

const HrFeature *hr_features(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_features, NULL);
}

const HrTableKind *hr_table_kind_find(const char *name, GError **error)
{
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->table && g_str_equal(feature->name, name))
            return feature->table;
    hr_fail(error, HR_ERROR_USAGE, _("There is no table “%s”. “headroom-cli show” lists them."),
            name);
    return NULL;
}

const HrPlotKind *hr_plot_kind_find(const char *name, GError **error)
{
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        if (feature->plot && g_str_equal(feature->name, name))
            return feature->plot;
    hr_fail(error, HR_ERROR_USAGE, _("There is no plot “%s”. “headroom-cli plot” lists them."),
            name);
    return NULL;
}

HrTable *hr_query_table(const HrQuery *query, const char *name, GError **error)
{
    const HrTableKind *kind = hr_table_kind_find(name, error);
    return kind ? hr_table_build(kind, query, error) : NULL;
}

void hr_declare_table_options(HrOptions *options)
{
    hr_options_declare(options, hr_band_options);
    hr_options_declare(options, hr_placement_options);
    for (guint i = 0; i < G_N_ELEMENTS(entries); i++)
        hr_options_declare(options, entries[i].area ? entries[i].area->options : NULL);
}

void hr_declare_plot_options(HrOptions *options)
{
    for (guint i = 0; i < G_N_ELEMENTS(entries); i++)
        hr_options_declare(options, entries[i].plot ? entries[i].plot->options : NULL);
    hr_options_declare(options, hr_style_options);
    hr_options_declare(options, window_options);
}

HrQuery *hr_query_new_full(HrRun *run)
{
    HrQuery *query = hr_query_new(run, NULL);
    hr_declare_table_options(query->options);
    hr_declare_plot_options(query->options);
    return query;
}
