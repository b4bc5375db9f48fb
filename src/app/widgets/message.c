/* Fills in the message page's heading, text and buttons. */
#include "app/widgets/layout.h"
#include "app/widgets/wording.h"

struct _HrMessage {
    GtkScrolledWindow parent;
    GtkWidget *icon, *heading, *text, *buttons;
};

G_DEFINE_TYPE(HrMessage, hr_message, GTK_TYPE_SCROLLED_WINDOW)

static void hr_message_class_init(HrMessageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("message"));
    gtk_widget_class_bind_template_child(widget, HrMessage, icon);
    gtk_widget_class_bind_template_child(widget, HrMessage, heading);
    gtk_widget_class_bind_template_child(widget, HrMessage, text);
    gtk_widget_class_bind_template_child(widget, HrMessage, buttons);
}

static void hr_message_init(HrMessage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void hr_message_set(HrMessage *message, const char *heading, const char *text)
{
    gtk_widget_set_visible(message->icon, heading != NULL);
    gtk_widget_set_visible(message->heading, heading != NULL);
    gtk_label_set_text(GTK_LABEL(message->heading), heading ? heading : "");
    g_autofree char *worded = hr_window_wording(text);
    gtk_label_set_text(GTK_LABEL(message->text), worded);
}

void hr_message_add_button(HrMessage *message, const char *label, const char *action)
{
    GtkWidget *button = gtk_button_new_with_mnemonic(label);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    gtk_container_add(GTK_CONTAINER(message->buttons), button);
    gtk_widget_show(button);
    gtk_widget_show(message->buttons);
}
