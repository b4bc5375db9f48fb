/* The Overview. Its first screen has the verdict, its pictures and the leading finding, and below
 * that are the other findings, the tables and the facts of the run. */
#include "app/view.h"

#include "report/front.h"

#define SPACING 10
#define MARGIN 12
#define LEAST_PICTURES 230
#define TALLEST_SHAPE 0.36 /* of their width; a tall window shows more findings instead */
/* The leading finding always has this much room, so that the pictures mostly stay still while a
 * changing selection changes its words. */
#define LEAST_FINDING 100

typedef struct {
    GtkWidget *scroller, *column, *pictures, *leading;
} Screen;

typedef enum {
    FITS = 1 << 0, /* it is no lower than its plot wants */
    STRETCHES = 1 << 1,
} Sizing;

static void add(GtkWidget *column, GtkWidget *child)
{
    gtk_container_add(GTK_CONTAINER(column), child);
}

static GtkWidget *fitted_table(HrSession *session, const char *name)
{
    GtkWidget *panel = hr_table_panel_new(session, name);
    hr_table_panel_fit(panel);
    hr_widget_add_class(panel, "card");
    return panel;
}

/* Its table is not computed until it is opened. */
static GtkWidget *folded_table(HrSession *session, const char *name, const char *title)
{
    return g_object_new(GTK_TYPE_EXPANDER, "visible", TRUE, "label", title, "child",
                        fitted_table(session, name), NULL);
}

/* `kind` may be NULL. The options that other views give the same plot do not apply. */
static void add_picture(GtkWidget *box, HrSession *session, const HrPlotKind *kind, Sizing sizing)
{
    if (!kind)
        return;
    GtkWidget *panel = hr_plot_panel_new(session, kind->name);
    for (const HrOption *option = kind->options; option && option->name; option++)
        hr_panel_set_option(panel, option->name, NULL);
    if (sizing & FITS)
        hr_plot_panel_fit(panel);
    hr_widget_add_class(panel, "card");
    gtk_box_pack_start(GTK_BOX(box), panel, (sizing & STRETCHES) != 0, TRUE, 0);
}

static GtkWidget *halves_new(void)
{
    return g_object_new(GTK_TYPE_BOX, "visible", TRUE, "spacing", SPACING, "homogeneous", TRUE,
                        NULL);
}

static GtkWidget *memory_pictures(HrSession *session, HrFront front)
{
    GtkWidget *row = halves_new(), *side = hr_column_new(SPACING, 0);
    add_picture(row, session, front.main, STRETCHES);
    add_picture(side, session, front.sockets, STRETCHES);
    add_picture(side, session, front.budget, FITS);
    gtk_box_pack_start(GTK_BOX(row), side, TRUE, TRUE, 0);
    return row;
}

/* NULL if the run names no code. */
static const HrTableKind *hot_spots_of(HrSession *session)
{
    const HrTableKind *kind = hr_table_kind_find("code-by-function", NULL);
    return hr_session_has(session, kind->needs) ? kind : NULL;
}

/* The Code view's own table, with its default options. */
static void add_hot_spots(GtkWidget *row, HrSession *session)
{
    static const char *const first[] = {"name", "time_percent", NULL};
    const HrTableKind *kind = hot_spots_of(session);
    if (!kind)
        return;
    GtkWidget *table = hr_table_panel_new(session, kind->name);
    hr_panel_set_option(table, "code", NULL);
    hr_table_panel_put_first(table, first);
    hr_widget_add_class(table, "card");
    gtk_box_pack_start(GTK_BOX(row), table, TRUE, TRUE, 0);
}

/* Without sockets to show, the code has their place. */
static GtkWidget *time_pictures(HrSession *session, HrFront front)
{
    GtkWidget *column = hr_column_new(SPACING, 0), *row = halves_new();
    add_picture(column, session, front.budget, FITS);
    add_picture(row, session, front.main,
                front.main == &hr_efficiency_plot ? FITS | STRETCHES : STRETCHES);
    add_hot_spots(row, session);
    gtk_box_pack_start(GTK_BOX(column), row, TRUE, TRUE, 0);
    return column;
}

/* NULL if the run can feed none. */
static GtkWidget *pictures_new(HrSession *session)
{
    HrFront front = hr_front_of(hr_session_query(session));
    if (front.sockets)
        return memory_pictures(session, front);
    return front.main || hot_spots_of(session) ? time_pictures(session, front) : NULL;
}

/* With traffic but no curves, a platform is all that the answer lacks. */
static void offer_platform(GtkWidget *column, const HrQuery *query)
{
    if (hr_query_require(query, HR_NEED_TRAFFIC, NULL) &&
        !hr_query_require(query, HR_NEED_CURVES, NULL))
        add(column,
            g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "halign", GTK_ALIGN_START, "label",
                         _("Choose a Platform…"), "action-name", "win.setup", NULL));
}

/* The pictures take the height that makes the leading finding end the first screen. */
static void fill_screen(gpointer data)
{
    const Screen *screen = data;
    int left, top;
    if (!gtk_widget_translate_coordinates(screen->leading, screen->column, 0, 0, &left, &top))
        return;
    int end = top + MAX(gtk_widget_get_allocated_height(screen->leading), LEAST_FINDING);
    int spare = gtk_widget_get_allocated_height(screen->scroller) - MARGIN - SPACING - end;
    int height = MIN(gtk_widget_get_allocated_height(screen->pictures) + spare,
                     TALLEST_SHAPE * gtk_widget_get_allocated_width(screen->pictures));
    gtk_widget_set_size_request(screen->pictures, -1, MAX(height, LEAST_PICTURES));
}

static void add_details(GtkWidget *column, HrSession *session)
{
    const HrMapping *mapping = hr_session_query(session)->run->mapping;
    if (hr_mapping_has_memory(mapping)) {
        add(column, fitted_table(session, "sockets"));
        if (!hr_mapping_sums_sockets(mapping)) {
            add(column, fitted_table(session, "balance"));
            add(column, folded_table(session, "channels", _("Each memory channel")));
        }
    }
    if (hr_mapping_has(mapping, HR_MEMORY_LINK))
        add(column, folded_table(session, "links", _("Links between sockets")));
}

static GtkWidget *create(HrSession *session)
{
    GtkWidget *column = hr_column_new(SPACING, MARGIN), *scroller = hr_scroller_new(column);
    GtkWidget *verdict = hr_column_new(3, 0), *warnings = hr_column_new(6, 0);
    GtkWidget *pictures = pictures_new(session);
    GtkWidget *findings = hr_findings_panel_new(session, verdict);

    add(column, verdict);
    offer_platform(column, hr_session_query(session));
    add(column, warnings);
    if (pictures)
        add(column, pictures);
    add(column, findings);
    add_details(column, session);
    add(column, hr_facts_panel_new(session, warnings, TRUE));

    if (pictures) {
        Screen *screen = g_new(Screen, 1);
        *screen = (Screen){scroller, column, pictures, hr_findings_panel_leading(findings)};
        g_object_set_data_full(G_OBJECT(scroller), "hr-screen", screen, g_free);
        hr_after_layout(scroller, fill_screen, screen);
        hr_after_layout(column, fill_screen, screen);
    }
    return scroller;
}

const HrViewKind hr_overview_view = {"overview", N_("Overview"), create};
