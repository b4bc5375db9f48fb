/* Reveals a session's message for a while, or for as long as its job runs. */
#include "app/widgets/toast.h"

#include "app/widgets/layout.h"

#define SHOWN_SECONDS 8

struct _HrToast {
    GtkRevealer parent;
    GtkWidget *spinner, *label, *cancel_button, *close_button;
    GCancellable *task;
    guint timeout;
};

G_DEFINE_TYPE(HrToast, hr_toast, GTK_TYPE_REVEALER)

static void dismiss(HrToast *self)
{
    g_clear_handle_id(&self->timeout, g_source_remove);
    gtk_revealer_set_reveal_child(GTK_REVEALER(self), FALSE);
}

static gboolean on_timeout(gpointer toast)
{
    dismiss(toast);
    return G_SOURCE_REMOVE;
}

static void on_cancel(HrToast *self)
{
    g_cancellable_cancel(self->task);
    dismiss(self);
}

static void on_told(HrToast *self, const char *text, GCancellable *task)
{
    dismiss(self);
    g_set_object(&self->task, task);
    g_object_set(self->spinner, "visible", task != NULL, "active", task != NULL, NULL);
    if (!text)
        return;

    gtk_label_set_text(GTK_LABEL(self->label), text);
    gtk_widget_set_visible(self->cancel_button, task != NULL);
    gtk_widget_set_visible(self->close_button, task == NULL);
    gtk_revealer_set_reveal_child(GTK_REVEALER(self), TRUE);
    if (!task)
        self->timeout = g_timeout_add_seconds(SHOWN_SECONDS, on_timeout, self);
}

static void hr_toast_destroy(GtkWidget *widget)
{
    HrToast *self = HR_TOAST(widget);
    g_clear_handle_id(&self->timeout, g_source_remove);
    g_clear_object(&self->task);
    GTK_WIDGET_CLASS(hr_toast_parent_class)->destroy(widget);
}

static void hr_toast_class_init(HrToastClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    widget->destroy = hr_toast_destroy;
    gtk_widget_class_set_template_from_resource(widget, HR_UI("toast"));
    gtk_widget_class_bind_template_child(widget, HrToast, spinner);
    gtk_widget_class_bind_template_child(widget, HrToast, label);
    gtk_widget_class_bind_template_child(widget, HrToast, cancel_button);
    gtk_widget_class_bind_template_child(widget, HrToast, close_button);
    gtk_widget_class_bind_template_callback(widget, on_cancel);
    gtk_widget_class_bind_template_callback(widget, dismiss);
}

static void hr_toast_init(HrToast *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void hr_toast_follow(HrToast *toast, HrSession *session)
{
    g_signal_connect_object(session, "told", G_CALLBACK(on_told), toast, G_CONNECT_SWAPPED);
}
