/* Shows the verdict, and lists the findings with buttons that lead to their evidence and source. */
#include "app/view.h"

#include "analysis/findings/findings.h"
#include "app/inquiry.h"
#include "app/widgets/layout.h"
#include "app/widgets/table-panel.h"
#include "base/notice-weight.h"
#include "base/units.h"

/* The least serious of more than this are left to the export. */
#define MAX_SHOWN 12
#define STAKE_WIDTH 76
#define BUTTONS_WIDTH 136
#define FINDING_KEY "hr-finding"

typedef struct {
    HrQuery *query;
    HrVerdict *verdict;
} Result;

struct _HrFindingsPanel {
    HrPanel parent;
    GtkWidget *lead, *rest, *warnings; /* of the verdict */
    GtkWidget *leading, *list;         /* the first finding, and the others */
    GtkWidget *count;
    Result *shown;
    GCancellable *seeking;
};

G_DEFINE_TYPE(HrFindingsPanel, hr_findings_panel, HR_TYPE_PANEL)

static void result_free(gpointer data)
{
    Result *result = data;
    hr_query_free(result->query);
    hr_verdict_free(result->verdict);
    g_free(result);
}

static gpointer find_evidence(HrInquiry *inquiry, GError **error)
{
    return hr_verdict_evidence(inquiry->query, GPOINTER_TO_UINT(inquiry->data));
}

/* The user may have gone elsewhere meanwhile. */
static void show_evidence(gpointer panel, const HrInquiry *inquiry, const GError *error)
{
    const GPtrArray *findings = HR_FINDINGS_PANEL(panel)->shown->verdict->findings;
    if (gtk_widget_get_mapped(panel))
        hr_show_evidence(hr_panel_session(panel), findings->pdata[GPOINTER_TO_UINT(inquiry->data)],
                         inquiry->answer);
}

static void on_evidence(GtkWidget *button, HrFindingsPanel *self)
{
    static const HrInquiryKind kind = {find_evidence, show_evidence,
                                       (GDestroyNotify)hr_selection_free};
    guint index = 0;
    g_ptr_array_find(self->shown->verdict->findings,
                     g_object_get_data(G_OBJECT(button), FINDING_KEY), &index);
    hr_inquiry_start(&kind, self, self->shown->query, GUINT_TO_POINTER(index),
                     hr_job_renew(&self->seeking));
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

/* A bold heading runs into the text, or is its first words. */
static GtkWidget *paragraph_new(const char *heading, const char *text, const char *style)
{
    g_autofree char *markup =
        g_str_has_prefix(text, heading)
            ? g_markup_printf_escaped("<b>%s</b>%s", heading, text + strlen(heading))
            : g_markup_printf_escaped("<b>%s:</b> %s", heading, text);
    GtkWidget *label = hr_label_new(NULL, style);
    gtk_label_set_markup(GTK_LABEL(label), markup);
    return label;
}

static GtkWidget *finding_row(HrFindingsPanel *self, HrFinding *finding)
{
    GtkWidget *words = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);

    gtk_container_add(GTK_CONTAINER(words),
                      paragraph_new(hr_finding_title(finding), finding->text, NULL));
    if (finding->advice)
        gtk_container_add(GTK_CONTAINER(words),
                          paragraph_new(_("What to try"), finding->advice, "advice"));
    if (finding->meaning)
        gtk_container_add(GTK_CONTAINER(words), hr_label_new(finding->meaning, "detail"));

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
    HrVerdict *verdict = hr_verdict_new(query, error);
    return verdict ? g_memdup2(&(Result){hr_query_copy(query), verdict}, sizeof(Result)) : NULL;
}

/* `leading` may be NULL. */
static void show_verdict(HrFindingsPanel *self, const char *lead, const char *rest,
                         const HrNotices *leading)
{
    gtk_label_set_text(GTK_LABEL(self->lead), lead);
    gtk_label_set_text(GTK_LABEL(self->rest), rest);
    gtk_widget_set_visible(self->rest, *rest);
    hr_notices_show(self->warnings, leading);
}

static void hr_findings_panel_show(HrPanel *panel, gpointer data)
{
    HrFindingsPanel *self = HR_FINDINGS_PANEL(panel);
    hr_container_clear(self->leading);
    hr_container_clear(self->list);
    g_cancellable_cancel(self->seeking);
    g_clear_pointer(&self->shown, result_free);
    self->shown = data;

    GPtrArray *findings = self->shown->verdict->findings;
    for (guint i = 0; i < MIN(findings->len, MAX_SHOWN); i++)
        gtk_container_add(GTK_CONTAINER(i == 0 ? self->leading : self->list),
                          finding_row(self, findings->pdata[i]));
    if (findings->len == 0)
        gtk_container_add(
            GTK_CONTAINER(self->leading),
            hr_label_new(_("Nothing was found in what could be checked."), "finding"));
    if (findings->len > MAX_SHOWN) {
        guint more = findings->len - MAX_SHOWN;
        hr_notices_add(self->shown->verdict->notices, "more-findings",
                       ngettext("Export the findings to see %u lesser one.",
                                "Export the findings to see %u lesser ones.", more),
                       more);
    }
    g_autofree char *count = g_strdup_printf(
        ngettext("%u more below", "%u more below", findings->len - 1), findings->len - 1);
    gtk_label_set_text(GTK_LABEL(self->count), findings->len > 1 ? count : "");

    g_autoptr(HrNotices) leading = hr_notices_pick(self->shown->verdict->notices, TRUE);
    g_autoptr(HrNotices) lesser = hr_notices_pick(self->shown->verdict->notices, FALSE);
    show_verdict(self, self->shown->verdict->lead, self->shown->verdict->rest, leading);

    GtkWidget *notices = hr_column_new(6, 0);
    hr_widget_add_class(notices, "finding");
    hr_notices_show(notices, lesser);
    gtk_container_add(GTK_CONTAINER(self->list), notices);
}

static void hr_findings_panel_finalize(GObject *object)
{
    g_clear_pointer(&HR_FINDINGS_PANEL(object)->shown, result_free);
    g_clear_object(&HR_FINDINGS_PANEL(object)->seeking);
    G_OBJECT_CLASS(hr_findings_panel_parent_class)->finalize(object);
}

static void hr_findings_panel_class_init(HrFindingsPanelClass *class)
{
    HrPanelClass *panel = HR_PANEL_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_findings_panel_finalize;
    panel->build = hr_findings_panel_build;
    panel->free = result_free;
    panel->show = hr_findings_panel_show;
    hr_panel_class_export_table(panel);
}

static void hr_findings_panel_init(HrFindingsPanel *self)
{
    self->leading = hr_column_new(0, 0);
    self->list = hr_column_new(0, 0);
    self->count = hr_hint_new(NULL);
    hr_widget_add_class(GTK_WIDGET(self), "card");
}

static void on_built(HrFindingsPanel *self, const GError *error)
{
    if (error)
        show_verdict(self, "", "", NULL);
}

static GtkWidget *add_sentence(GtkWidget *box, const char *style)
{
    GtkWidget *label = hr_label_new(NULL, style);
    g_object_set(label, "selectable", TRUE, "can-focus", FALSE, NULL);
    gtk_container_add(GTK_CONTAINER(box), label);
    return label;
}

GtkWidget *hr_findings_panel_new(HrSession *session, GtkWidget *verdict)
{
    HrFindingsPanel *self = g_object_new(HR_TYPE_FINDINGS_PANEL, NULL);
    self->lead = add_sentence(verdict, "verdict");
    self->rest = add_sentence(verdict, NULL);
    self->warnings = hr_column_new(6, 0);
    hr_widget_add_class(self->warnings, "warning-card");
    gtk_container_add(GTK_CONTAINER(verdict), self->warnings);
    show_verdict(self, _("Looking through the run…"), "", NULL);

    GtkWidget *body = hr_column_new(0, 0);
    gtk_container_add(GTK_CONTAINER(body), self->leading);
    gtk_container_add(GTK_CONTAINER(body), self->list);
    hr_panel_start(HR_PANEL(self), session, "findings", body);
    hr_panel_set_title(GTK_WIDGET(self), _("Findings"));
    hr_panel_add_control(GTK_WIDGET(self), self->count);
    g_signal_connect(self, "built", G_CALLBACK(on_built), NULL);
    return GTK_WIDGET(self);
}

GtkWidget *hr_findings_panel_leading(GtkWidget *panel)
{
    return HR_FINDINGS_PANEL(panel)->leading;
}
