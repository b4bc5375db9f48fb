/* Lists the findings, with buttons that lead to their evidence and source. */
#include "app/view.h"

#include "analysis/findings/findings.h"
#include "app/widgets/layout.h"
#include "app/widgets/table-panel.h"
#include "base/units.h"

/* The least serious of more than this are left to the export. */
#define MAX_SHOWN 12
#define STAKE_WIDTH 76
#define BUTTONS_WIDTH 136
#define FINDING_KEY "hr-finding"

struct _HrFindingsPanel {
    HrPanel parent;
    GtkLabel *sentence;
    GtkWidget *list;
    HrVerdict *verdict;
};

G_DEFINE_TYPE(HrFindingsPanel, hr_findings_panel, HR_TYPE_PANEL)

static void on_evidence(GtkWidget *button, HrPanel *panel)
{
    const HrFinding *finding = g_object_get_data(G_OBJECT(button), FINDING_KEY);
    hr_show_evidence(hr_panel_session(panel), finding);
}

static void on_source(GtkWidget *button, HrPanel *panel)
{
    const HrFinding *finding = g_object_get_data(G_OBJECT(button), FINDING_KEY);
    hr_show_finding_source(hr_panel_session(panel), finding);
}

static void add_button(HrFindingsPanel *self, GtkWidget *box, HrFinding *finding, const char *label,
                       GCallback clicked)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "focus-on-click", FALSE, NULL);
    g_object_set_data(G_OBJECT(button), FINDING_KEY, finding);
    g_signal_connect(button, "clicked", clicked, self);
    gtk_container_add(GTK_CONTAINER(box), button);
}

static GtkWidget *finding_buttons(HrFindingsPanel *self, HrFinding *finding)
{
    GtkWidget *box =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, "valign",
                     GTK_ALIGN_START, "width-request", BUTTONS_WIDTH, NULL);
    add_button(self, box, finding, _("Select Evidence"), G_CALLBACK(on_evidence));
    if (finding->file)
        add_button(self, box, finding, _("Open Source"), G_CALLBACK(on_source));
    return box;
}

static GtkWidget *stake_label(const HrFinding *finding)
{
    g_autofree char *time =
        hr_format_time(isnan(finding->seconds) ? 0 : finding->seconds * HR_SECOND);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", isnan(finding->seconds) ? "–" : time, "valign",
                     GTK_ALIGN_START, "width-request", STAKE_WIDTH, "tooltip-text",
                     _("The most elapsed time that mending it could save."), NULL);
    hr_widget_add_class(label, isnan(finding->seconds) ? "dim-label" : "stake");
    return label;
}

static GtkWidget *finding_row(HrFindingsPanel *self, HrFinding *finding)
{
    GtkWidget *words = gtk_box_new(GTK_ORIENTATION_VERTICAL, 3);
    gtk_container_add(GTK_CONTAINER(words), hr_label_new(finding->text, "finding-text"));
    if (finding->meaning)
        gtk_container_add(GTK_CONTAINER(words), hr_label_new(finding->meaning, "dim-label"));
    if (finding->advice)
        gtk_container_add(GTK_CONTAINER(words), hr_label_new(finding->advice, "advice"));

    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 14);
    gtk_container_add(GTK_CONTAINER(row), stake_label(finding));
    gtk_box_pack_start(GTK_BOX(row), words, TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(row), finding_buttons(self, finding));
    hr_widget_add_class(row, "finding");
    gtk_widget_show_all(row);
    return row;
}

static gpointer hr_findings_panel_build(const HrQuery *query, const char *name, GError **error)
{
    return hr_verdict_new(query, error);
}

static void hr_findings_panel_show(HrPanel *panel, gpointer result)
{
    HrFindingsPanel *self = HR_FINDINGS_PANEL(panel);
    hr_container_clear(self->list);
    g_clear_pointer(&self->verdict, hr_verdict_free);
    self->verdict = result;

    GPtrArray *findings = self->verdict->findings;
    for (guint i = 0; i < MIN(findings->len, MAX_SHOWN); i++)
        gtk_container_add(GTK_CONTAINER(self->list), finding_row(self, findings->pdata[i]));
    if (findings->len == 0)
        gtk_container_add(GTK_CONTAINER(self->list),
                          hr_label_new(_("Nothing here calls for action."), "finding"));
    if (findings->len > MAX_SHOWN) {
        guint more = findings->len - MAX_SHOWN;
        hr_notices_add(self->verdict->notices, "more-findings",
                       ngettext("Export the findings to see %u lesser one.",
                                "Export the findings to see %u lesser ones.", more),
                       more);
    }
    gtk_label_set_text(self->sentence, self->verdict->sentence);

    GtkWidget *notices = hr_column_new(6, 0);
    hr_widget_add_class(notices, "finding");
    hr_notices_show(notices, self->verdict->notices);
    gtk_container_add(GTK_CONTAINER(self->list), notices);
}

static void hr_findings_panel_finalize(GObject *object)
{
    g_clear_pointer(&HR_FINDINGS_PANEL(object)->verdict, hr_verdict_free);
    G_OBJECT_CLASS(hr_findings_panel_parent_class)->finalize(object);
}

static void hr_findings_panel_class_init(HrFindingsPanelClass *class)
{
    HrPanelClass *panel = HR_PANEL_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_findings_panel_finalize;
    panel->build = hr_findings_panel_build;
    panel->free = (GDestroyNotify)hr_verdict_free;
    panel->show = hr_findings_panel_show;
    hr_panel_class_export_table(panel);
}

static void hr_findings_panel_init(HrFindingsPanel *self)
{
    self->list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    hr_widget_add_class(GTK_WIDGET(self), "card");
}

static void on_built(HrFindingsPanel *self, const GError *error)
{
    if (error)
        gtk_label_set_text(self->sentence, "");
}

GtkWidget *hr_findings_panel_new(HrSession *session, GtkLabel *verdict)
{
    HrFindingsPanel *self = g_object_new(HR_TYPE_FINDINGS_PANEL, NULL);
    self->sentence = verdict;
    gtk_label_set_text(verdict, _("Looking through the run…"));
    hr_panel_start(HR_PANEL(self), session, "findings", self->list);
    hr_panel_set_title(GTK_WIDGET(self), _("Findings"));
    g_signal_connect(self, "built", G_CALLBACK(on_built), NULL);
    return GTK_WIDGET(self);
}
