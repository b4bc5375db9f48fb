/* Shows a view's content, or the message that its leading panel failed with. */
#include "app/widgets/page.h"

#include "app/widgets/layout.h"
#include "app/widgets/panel.h"

struct _HrPage {
    GtkBox parent;
    GtkWidget *stack, *body, *controls;
    HrMessage *message;
    char *heading;
    gboolean asks; /* it has its own heading, for something that the user has yet to choose */
};

G_DEFINE_TYPE(HrPage, hr_page, GTK_TYPE_BOX)

static void hr_page_finalize(GObject *object)
{
    g_free(HR_PAGE(object)->heading);
    G_OBJECT_CLASS(hr_page_parent_class)->finalize(object);
}

static void hr_page_class_init(HrPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_page_finalize;
    g_type_ensure(HR_TYPE_MESSAGE);
    g_type_ensure(HR_TYPE_WRAP_BOX);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("page"));
    gtk_widget_class_bind_template_child(widget, HrPage, stack);
    gtk_widget_class_bind_template_child(widget, HrPage, body);
    gtk_widget_class_bind_template_child(widget, HrPage, controls);
    gtk_widget_class_bind_template_child(widget, HrPage, message);
}

static void hr_page_init(HrPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->heading = g_strdup(_("This trace cannot feed this view"));
}

GtkWidget *hr_page_new(void)
{
    return g_object_new(HR_TYPE_PAGE, NULL);
}

void hr_page_add_control(GtkWidget *page, GtkWidget *control)
{
    gtk_container_add(GTK_CONTAINER(HR_PAGE(page)->controls), control);
    gtk_widget_show(control);
    gtk_widget_show(gtk_widget_get_parent(HR_PAGE(page)->controls));
}

static void on_lead_built(HrPage *self, const GError *error)
{
    gboolean unfed = g_error_matches(error, HR_ERROR, HR_ERROR_MISSING) ||
                     g_error_matches(error, HR_ERROR, HR_ERROR_CHOICE) ||
                     (self->asks && g_error_matches(error, HR_ERROR, HR_ERROR_USAGE));
    if (unfed) {
        /* A request's second line says how to answer it on the command line. */
        const char *ends = error->code == HR_ERROR_USAGE ? "\n" : "";
        g_autofree char *text = g_strndup(error->message, strcspn(error->message, ends));
        hr_message_set(self->message, self->heading, text);
    }
    gtk_stack_set_visible_child(GTK_STACK(self->stack),
                                unfed ? GTK_WIDGET(self->message) : self->body);
}

void hr_page_set_content(GtkWidget *page, GtkWidget *content, GtkWidget *lead)
{
    gtk_box_pack_start(GTK_BOX(HR_PAGE(page)->body), content, TRUE, TRUE, 0);
    gtk_widget_show(content);
    if (lead) {
        hr_panel_set_anchor(lead, page);
        g_signal_connect_object(lead, "built", G_CALLBACK(on_lead_built), page, G_CONNECT_SWAPPED);
    }
}

void hr_page_set_remedy(GtkWidget *page, const char *heading, const char *label, const char *action)
{
    HrPage *self = HR_PAGE(page);
    if (heading) {
        g_free(self->heading);
        self->heading = g_strdup(heading);
        self->asks = TRUE;
    }
    if (label)
        hr_message_add_button(self->message, label, action);
}
