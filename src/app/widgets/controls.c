/* Binds menus, switches and entries to the session's options, both ways. */
#include "app/widgets/controls.h"

#include "app/widgets/layout.h"
#include "app/widgets/wording.h"

#define CHOICES_KEY "hr-choices"

/* Ties a widget's text to an option, both ways. */
typedef struct {
    GtkWidget *widget;
    HrSession *session;
    char *option;
    char *fallback;
    char *(*read)(GtkWidget *widget);
    void (*write)(GtkWidget *widget, const char *value);
    gboolean writing;
} Binding;

static void binding_free(gpointer data)
{
    Binding *binding = data;
    g_object_unref(binding->session);
    g_free(binding->option);
    g_free(binding->fallback);
    g_free(binding);
}

static Binding *binding_of(GtkWidget *widget)
{
    return g_object_get_data(G_OBJECT(widget), "hr-binding");
}

static void pull(GtkWidget *widget, HrChange what)
{
    Binding *binding = binding_of(widget);
    if (!(what & (HR_CHANGE_OPTIONS | HR_CHANGE_STYLE)))
        return;
    const HrQuery *query = hr_session_query(binding->session);
    const char *text = hr_query_get(query, binding->option);
    const HrOption *option = hr_options_find(query->options, binding->option);
    gboolean given = text && (!option || g_strcmp0(text, option->fallback) != 0);
    binding->writing = TRUE;
    binding->write(widget, given ? text : binding->fallback);
    binding->writing = FALSE;
}

static gboolean push(GtkWidget *widget)
{
    Binding *binding = binding_of(widget);
    g_autofree char *value = binding->writing ? NULL : binding->read(widget);
    if (value)
        hr_session_set_option(binding->session, binding->option,
                              g_str_equal(value, binding->fallback) ? NULL : value);
    return GDK_EVENT_PROPAGATE;
}

static void bind_option(const Binding *model, const char *option, const char *fallback,
                        const char *signal)
{
    Binding *binding = g_memdup2(model, sizeof *model);
    g_object_ref(binding->session);
    binding->option = g_strdup(option);
    binding->fallback = g_strdup(fallback);
    g_object_set_data_full(G_OBJECT(binding->widget), "hr-binding", binding, binding_free);

    pull(binding->widget, HR_CHANGE_OPTIONS);
    g_signal_connect(binding->widget, signal, G_CALLBACK(push), NULL);
    g_signal_connect_object(binding->session, "changed", G_CALLBACK(pull), binding->widget,
                            G_CONNECT_SWAPPED);
}

GtkWidget *hr_control_labelled(const char *text, GtkWidget *widget)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *label = gtk_label_new(text);
    gtk_label_set_mnemonic_widget(GTK_LABEL(label), widget);
    hr_widget_add_class(label, "dim-label");
    hr_widget_set_label(widget, text);
    gtk_box_pack_start(GTK_BOX(box), label, FALSE, FALSE, 0);
    gtk_box_pack_end(GTK_BOX(box), widget, FALSE, FALSE, 0);
    gtk_widget_show_all(box);
    return box;
}

static char *read_choice(GtkWidget *widget)
{
    return g_strdup(gtk_combo_box_get_active_id(GTK_COMBO_BOX(widget)));
}

/* A value that was given elsewhere gets the last row. */
static void write_choice(GtkWidget *widget, const char *value)
{
    if (gtk_combo_box_set_active_id(GTK_COMBO_BOX(widget), value))
        return;
    int last = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(widget), CHOICES_KEY));
    if (gtk_tree_model_iter_n_children(gtk_combo_box_get_model(GTK_COMBO_BOX(widget)), NULL) > last)
        gtk_combo_box_text_remove(GTK_COMBO_BOX_TEXT(widget), last);
    gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(widget), value, _("As given"));
    gtk_combo_box_set_active(GTK_COMBO_BOX(widget), last);
}

GtkWidget *hr_control_choice(HrSession *session, const char *option, const char *label,
                             const HrChoice *choices)
{
    GtkWidget *combo = gtk_combo_box_text_new();
    int n = 0;
    for (; choices[n].value; n++)
        gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(combo), choices[n].value, _(choices[n].title));
    g_object_set_data(G_OBJECT(combo), CHOICES_KEY, GINT_TO_POINTER(n));
    bind_option(&(Binding){combo, session, .read = read_choice, .write = write_choice}, option,
                choices->value ? choices->value : "", "changed");
    return hr_control_labelled(label ? label : hr_control_title(option), combo);
}

static char *read_switch(GtkWidget *widget)
{
    return g_strdup(gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(widget)) ? "true" : "");
}

static void write_switch(GtkWidget *widget, const char *value)
{
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(widget), *value != '\0');
}

GtkWidget *hr_control_switch(HrSession *session, const char *option, const char *label)
{
    GtkWidget *check = gtk_check_button_new_with_label(label ? label : hr_control_title(option));
    bind_option(&(Binding){check, session, .read = read_switch, .write = write_switch}, option, "",
                "toggled");
    gtk_widget_show(check);
    return check;
}

static char *number_text(double number)
{
    return g_strdup_printf("%.10g", number);
}

static char *read_number(GtkWidget *widget)
{
    return number_text(gtk_spin_button_get_value(GTK_SPIN_BUTTON(widget)));
}

static void write_number(GtkWidget *widget, const char *value)
{
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(widget), g_ascii_strtod(value, NULL));
}

GtkWidget *hr_control_number(HrSession *session, const char *option, const char *label, double min,
                             double max, double step, double fallback)
{
    GtkWidget *spin = gtk_spin_button_new_with_range(min, max, step);
    g_autofree char *text = number_text(fallback);
    bind_option(&(Binding){spin, session, .read = read_number, .write = write_number}, option, text,
                "value-changed");
    return hr_control_labelled(label ? label : hr_control_title(option), spin);
}

static char *read_text(GtkWidget *widget)
{
    return g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(widget))));
}

static void write_text(GtkWidget *widget, const char *value)
{
    gtk_entry_set_text(GTK_ENTRY(widget), value);
}

GtkWidget *hr_control_text(HrSession *session, const char *option, const char *label,
                           const char *placeholder)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", placeholder, "width-chars", 10, NULL);
    bind_option(&(Binding){entry, session, .read = read_text, .write = write_text}, option, "",
                "activate");
    g_signal_connect(entry, "focus-out-event", G_CALLBACK(push), NULL);
    return hr_control_labelled(label ? label : hr_control_title(option), entry);
}
