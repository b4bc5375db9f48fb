/* Shows a mapping's counters in a tree view, and writes edits back to the plan. */
#include "app/wizard/wizard.h"

#include "app/widgets/layout.h"

#define FIELD_KEY "hr-field"
#define MAX_BYTES_PER_COUNT 1e9
#define TRAFFIC_WIDTH 130

/* The store's columns. */
typedef enum {
    USED,
    NAME,
    SOCKET,
    MEMORY,
    CHANNEL,
    DIRECTION,
    BYTES,
    TRAFFIC,
    TRAFFIC_PERCENT,
    REASON,
    N_FIELDS,
} Field;

struct _HrCounterList {
    GtkTreeView parent;
    GtkListStore *store;
    HrPlan *plan;
    GArray *counts; /* double, per counter */
};

G_DEFINE_TYPE(HrCounterList, hr_counter_list, GTK_TYPE_TREE_VIEW)

static guint edited_signal;

static const char *direction_title(guint direction)
{
    const char *titles[] = {_("Read"), _("Write"), _("Both")};
    return titles[direction];
}

static const char *memory_title(guint memory)
{
    return hr_memory_kind_name(memory);
}

static double bytes_of(HrCounterList *self, guint index)
{
    return g_array_index(self->counts, double, index) *
           fabs(hr_mapping_counter(self->plan->mapping, index)->bytes_per_count);
}

static void store_counter(HrCounterList *self, GtkTreeIter *iter, guint index, double most)
{
    const HrCounter *counter = hr_mapping_counter(self->plan->mapping, index);
    double bytes = bytes_of(self, index);
    g_autofree char *socket = g_strdup_printf("%u", counter->socket);
    g_autofree char *channel = g_strdup_printf("%u", counter->channel);
    g_autofree char *size = g_strdup_printf("%.10g", counter->bytes_per_count);
    g_autofree char *traffic =
        isnan(bytes) ? g_strdup(_("no readings")) : g_strdup_printf("%.3f GB", bytes / 1e9);
    gtk_list_store_set(self->store, iter, USED, counter->used, NAME, counter->name, SOCKET, socket,
                       MEMORY, memory_title(counter->memory), CHANNEL, channel, DIRECTION,
                       direction_title(counter->direction), BYTES, size, TRAFFIC, traffic,
                       TRAFFIC_PERCENT, bytes > 0 ? (int)MIN(100 * bytes / most, 100) : 0, REASON,
                       counter->used ? NULL : counter->reason, -1);
}

static void store_all(HrCounterList *self)
{
    double most = 1;
    for (guint i = 0; i < self->counts->len; i++)
        if (hr_mapping_counter(self->plan->mapping, i)->used)
            most = fmax(most, bytes_of(self, i));

    GtkTreeIter iter;
    for (guint i = 0; gtk_tree_model_iter_nth_child(GTK_TREE_MODEL(self->store), &iter, NULL, i);
         i++)
        store_counter(self, &iter, i, most);
}

static HrCounter *counter_at(HrCounterList *self, const char *row)
{
    return hr_mapping_counter(self->plan->mapping, g_ascii_strtoull(row, NULL, 10));
}

static void after_edit(HrCounterList *self)
{
    store_all(self);
    g_signal_emit(self, edited_signal, 0);
}

static void on_toggled(GtkCellRendererToggle *cell, const char *row, HrCounterList *self)
{
    HrCounter *counter = counter_at(self, row);
    if (counter->used)
        hr_counter_leave_out(counter, _("You left it out."));
    else
        hr_counter_use(counter);
    after_edit(self);
}

static gboolean read_index(const char *text, guint count, guint *index)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 0, count - 1, &number, NULL))
        return FALSE;
    *index = number;
    return TRUE;
}

static gboolean read_title(const char *text, const char *(*title)(guint), guint count, guint *index)
{
    for (guint i = 0; i < count; i++) {
        if (g_str_equal(text, title(i))) {
            *index = i;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_bytes(char *text, double *bytes)
{
    char *end;
    double number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    if (*end || number == 0 || !(fabs(number) <= MAX_BYTES_PER_COUNT))
        return FALSE;
    *bytes = number;
    return TRUE;
}

static gboolean set_field(HrCounter *counter, Field field, char *text)
{
    switch (field) {
    case SOCKET:
        return read_index(text, HR_MAX_SOCKETS, &counter->socket);
    case CHANNEL:
        return read_index(text, HR_MAX_CHANNELS, &counter->channel);
    case MEMORY:
        return read_title(text, memory_title, HR_MEMORY_LINK + 1, &counter->memory);
    case DIRECTION:
        return read_title(text, direction_title, HR_DIRECTION_BOTH + 1, &counter->direction);
    default:
        return read_bytes(text, &counter->bytes_per_count);
    }
}

static void on_edited(GObject *cell, const char *row, const char *typed, HrCounterList *self)
{
    g_autofree char *text = g_strstrip(g_strdup(typed));
    if (set_field(counter_at(self, row), GPOINTER_TO_INT(g_object_get_data(cell, FIELD_KEY)), text))
        after_edit(self);
    else
        gtk_widget_error_bell(GTK_WIDGET(self));
}

/* GTK drops what was typed when the focus leaves a cell, as it does for a click on Next. */
static gboolean keep_typed(GtkWidget *entry)
{
    gboolean cancelled;
    g_object_get(entry, "editing-canceled", &cancelled, NULL);
    if (!cancelled)
        gtk_cell_editable_editing_done(GTK_CELL_EDITABLE(entry));
    return GDK_EVENT_PROPAGATE;
}

static void on_editing_started(GObject *cell, GtkCellEditable *editor)
{
    if (GTK_IS_ENTRY(editor))
        g_signal_connect(editor, "focus-out-event", G_CALLBACK(keep_typed), NULL);
}

static GtkCellRenderer *choice_cell(const char *(*title)(guint), guint count)
{
    g_autoptr(GtkListStore) choices = gtk_list_store_new(1, G_TYPE_STRING);
    for (guint i = 0; i < count; i++)
        gtk_list_store_insert_with_values(choices, NULL, -1, 0, title(i), -1);
    return g_object_new(GTK_TYPE_CELL_RENDERER_COMBO, "model", choices, "text-column", 0,
                        "has-entry", FALSE, NULL);
}

static void add_editable(HrCounterList *self, const char *title, Field field, GtkCellRenderer *cell)
{
    g_object_set(cell, "editable", TRUE, NULL);
    g_object_set_data(G_OBJECT(cell), FIELD_KEY, GINT_TO_POINTER(field));
    g_signal_connect(cell, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect(cell, "editing-started", G_CALLBACK(on_editing_started), NULL);
    gtk_tree_view_insert_column_with_attributes(GTK_TREE_VIEW(self), -1, title, cell, "text", field,
                                                NULL);
}

static void add_columns(HrCounterList *self)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    GtkCellRenderer *toggle = gtk_cell_renderer_toggle_new();
    g_signal_connect(toggle, "toggled", G_CALLBACK(on_toggled), self);
    gtk_tree_view_insert_column_with_attributes(view, -1, _("Use"), toggle, "active", USED, NULL);
    gtk_tree_view_insert_column_with_attributes(view, -1, _("Counter"),
                                                gtk_cell_renderer_text_new(), "text", NAME,
                                                "sensitive", USED, NULL);

    add_editable(self, _("Socket"), SOCKET, gtk_cell_renderer_text_new());
    add_editable(self, _("Memory"), MEMORY, choice_cell(memory_title, HR_MEMORY_LINK + 1));
    add_editable(self, _("Channel"), CHANNEL, gtk_cell_renderer_text_new());
    add_editable(self, _("Direction"), DIRECTION,
                 choice_cell(direction_title, HR_DIRECTION_BOTH + 1));
    add_editable(self, _("Bytes per count"), BYTES, gtk_cell_renderer_text_new());

    GtkCellRenderer *figure = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", 1.0, NULL);
    GtkCellRenderer *bar = g_object_new(GTK_TYPE_CELL_RENDERER_PROGRESS, "width", TRAFFIC_WIDTH,
                                        "text", "", "ypad", 4, NULL);
    gtk_tree_view_insert_column_with_attributes(view, -1, _("Traffic"), figure, "text", TRAFFIC,
                                                "sensitive", USED, NULL);
    gtk_tree_view_insert_column_with_attributes(view, -1, "", bar, "value", TRAFFIC_PERCENT,
                                                "visible", USED, NULL);
    gtk_tree_view_insert_column_with_attributes(view, -1, "", gtk_cell_renderer_text_new(), "text",
                                                REASON, "sensitive", USED, NULL);
}

static void hr_counter_list_finalize(GObject *object)
{
    HrCounterList *self = HR_COUNTER_LIST(object);
    g_object_unref(self->store);
    g_array_unref(self->counts);
    G_OBJECT_CLASS(hr_counter_list_parent_class)->finalize(object);
}

static void hr_counter_list_class_init(HrCounterListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = hr_counter_list_finalize;
    edited_signal = g_signal_new("edited", HR_TYPE_COUNTER_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void hr_counter_list_init(HrCounterList *self)
{
    GType types[N_FIELDS];
    for (Field field = 0; field < N_FIELDS; field++)
        types[field] = G_TYPE_STRING;
    types[USED] = G_TYPE_BOOLEAN;
    types[TRAFFIC_PERCENT] = G_TYPE_INT;
    self->store = gtk_list_store_newv(N_FIELDS, types);
    self->counts = g_array_new(FALSE, FALSE, sizeof(double));
    hr_widget_add_class(GTK_WIDGET(self), "figures");
    add_columns(self);
}

void hr_counter_list_show(HrCounterList *list, HrPlan *plan)
{
    list->plan = plan;
    for (guint i = 0; i < plan->mapping->counters->len; i++) {
        double counts =
            hr_readings_total(plan->recording->readings, hr_mapping_counter(plan->mapping, i)->id);
        g_array_append_val(list->counts, counts);
        gtk_list_store_insert_with_values(list->store, NULL, -1, -1);
    }
    store_all(list);
    g_object_set(list, "model", list->store, "enable-search", FALSE, NULL);
}
