/* Fills a tree view from a table, and paints, sorts and describes its cells. */
#include "app/widgets/table-view.h"

#include "app/widgets/layout.h"
#include "app/widgets/table-rows.h"

/* A longer list would hold up the window. Sorting brings any row to the top. */
#define MAX_LISTED 1100
#define OPEN_ALL_BELOW 16
#define MAX_TEXT_CHARS 44
#define PROSE_WIDTH 440
#define ALERT_TINT 0.25
#define NO_ROW G_MAXUINT
#define COLUMN_KEY "hr-column"

/* A line without a row stands for rows that are not listed, or not filled in yet. */
enum {
    STORE_ROW,
    STORE_UNLISTED,
};

struct _HrTableView {
    GtkTreeView parent;

    const HrStyle *style;
    const HrTable *table;
    char *layout; /* the names and headings of the columns on show */
    HrRowOrder order;
    GHashTable *open; /* the identities of open groups */
    char *picked;
    gboolean filling;
};

G_DEFINE_TYPE(HrTableView, hr_table_view, GTK_TYPE_TREE_VIEW)

static guint picked_signal, dropped_signal, opened_signal;

static guint store_get(GtkTreeModel *model, GtkTreeIter *iter, int field)
{
    guint value;
    gtk_tree_model_get(model, iter, field, &value, -1);
    return value;
}

static guint row_at(HrTableView *self, GtkTreeIter *iter)
{
    return store_get(gtk_tree_view_get_model(GTK_TREE_VIEW(self)), iter, STORE_ROW);
}

/* -1 for the blank column that takes up the spare width. */
static int column_number(GtkTreeViewColumn *column)
{
    return GPOINTER_TO_INT(g_object_get_data(G_OBJECT(column), COLUMN_KEY)) - 1;
}

static GdkRGBA rgba(HrColour colour)
{
    return (GdkRGBA){colour.red, colour.green, colour.blue, 1};
}

static void paint_cell(HrTableView *self, GtkCellRenderer *cell, guint row, guint column)
{
    const HrTable *table = self->table;
    gboolean stress = !isnan(hr_table_shade(table, row, column));
    gboolean flagged = hr_table_reason(table, row, column) != NULL;
    HrColour fill = stress ? hr_stress_colour(self->style, hr_table_shade(table, row, column))
                           : hr_colour_mix(self->style->background, self->style->alert, ALERT_TINT);
    GdkRGBA back = rgba(fill), ink = rgba(hr_colour_ink(fill));

    g_autofree char *text = hr_table_display(table, row, column);
    g_object_set(cell, "text", text, "weight", flagged ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL,
                 "cell-background-rgba", stress || flagged ? &back : NULL, "foreground-rgba",
                 stress || flagged ? &ink : NULL, NULL);
}

static void describe_cell(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                          GtkTreeIter *iter, gpointer self)
{
    guint row = store_get(model, iter, STORE_ROW);
    if (row != NO_ROW) {
        paint_cell(self, cell, row, column_number(column));
        return;
    }
    guint unlisted = store_get(model, iter, STORE_UNLISTED);
    g_autofree char *text = g_strdup_printf(ngettext("%u more", "%u more", unlisted), unlisted);
    g_object_set(cell, "text", column == gtk_tree_view_get_column(self, 0) ? text : "",
                 "cell-background-set", FALSE, "foreground-set", FALSE, NULL);
}

static void add_rows(HrTableView *self, GtkTreeStore *store, GtkTreeIter *parent, guint first)
{
    g_autoptr(GArray) rows = hr_table_siblings(self->table, first, self->order);
    if (rows->len > MAX_LISTED)
        gtk_tree_store_insert_with_values(store, NULL, parent, 0, STORE_ROW, NO_ROW, STORE_UNLISTED,
                                          rows->len - MAX_LISTED, -1);

    /* From the last, because appending to a tree store walks the whole list. */
    for (guint i = MIN(rows->len, MAX_LISTED); i-- > 0;) {
        guint row = g_array_index(rows, guint, i);
        GtkTreeIter iter;
        gtk_tree_store_insert_with_values(store, &iter, parent, 0, STORE_ROW, row, -1);
        if (hr_table_has_children(self->table, row)) {
            gtk_tree_store_insert_with_values(store, NULL, &iter, 0, STORE_ROW, NO_ROW, -1);
            gtk_tree_view_set_show_expanders(GTK_TREE_VIEW(self), TRUE);
        }
    }
}

/* Opens the groups that were open, and marks the row that was picked. */
static void restore_rows(HrTableView *self, GtkTreeIter *parent)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    GtkTreeModel *model = gtk_tree_view_get_model(view);
    GtkTreeIter iter;
    for (gboolean more = gtk_tree_model_iter_children(model, &iter, parent);
         more && row_at(self, &iter) != NO_ROW; more = gtk_tree_model_iter_next(model, &iter)) {
        g_autofree char *identity = hr_table_row_identity(self->table, row_at(self, &iter));
        gboolean picked = g_strcmp0(identity, self->picked) == 0;
        gboolean open =
            self->table->n_rows < OPEN_ALL_BELOW || g_hash_table_contains(self->open, identity);
        g_autoptr(GtkTreePath) path = picked || open ? gtk_tree_model_get_path(model, &iter) : NULL;
        if (picked)
            gtk_tree_view_set_cursor(view, path, NULL, FALSE);
        if (open) {
            gtk_tree_view_expand_row(view, path, FALSE);
            restore_rows(self, &iter);
        }
    }
}

static void fill(HrTableView *self)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    g_autoptr(GtkTreeStore) store = gtk_tree_store_new(2, G_TYPE_UINT, G_TYPE_UINT);
    add_rows(self, store, NULL, 0);

    self->filling = TRUE;
    gtk_tree_view_set_model(view, GTK_TREE_MODEL(store));
    restore_rows(self, NULL);
    self->filling = FALSE;
}

static gboolean hr_table_view_test_expand_row(GtkTreeView *view, GtkTreeIter *iter,
                                              GtkTreePath *path)
{
    HrTableView *self = HR_TABLE_VIEW(view);
    GtkTreeModel *model = gtk_tree_view_get_model(view);
    GtkTreeIter child;
    guint row = row_at(self, iter);
    if (gtk_tree_model_iter_children(model, &child, iter) && row_at(self, &child) == NO_ROW) {
        add_rows(self, GTK_TREE_STORE(model), iter, row + 1);
        gtk_tree_store_remove(GTK_TREE_STORE(model), &child);
    }
    g_hash_table_add(self->open, hr_table_row_identity(self->table, row));
    return FALSE;
}

static void hr_table_view_row_collapsed(GtkTreeView *view, GtkTreeIter *iter, GtkTreePath *path)
{
    HrTableView *self = HR_TABLE_VIEW(view);
    g_autofree char *identity = hr_table_row_identity(self->table, row_at(self, iter));
    g_hash_table_remove(self->open, identity);
}

static void hr_table_view_row_activated(GtkTreeView *view, GtkTreePath *path,
                                        GtkTreeViewColumn *column)
{
    HrTableView *self = HR_TABLE_VIEW(view);
    GtkTreeIter iter;
    gtk_tree_model_get_iter(gtk_tree_view_get_model(view), &iter, path);
    guint row = row_at(self, &iter);
    if (row != NO_ROW && hr_table_info(self->table, row)->file)
        g_signal_emit(self, opened_signal, 0, row);
    else if (!gtk_tree_view_collapse_row(view, path))
        gtk_tree_view_expand_row(view, path, FALSE);
}

static void on_selection_changed(GtkTreeSelection *selection, HrTableView *self)
{
    if (self->filling)
        return;
    GtkTreeIter iter;
    guint row =
        gtk_tree_selection_get_selected(selection, NULL, &iter) ? row_at(self, &iter) : NO_ROW;
    g_autofree char *before = self->picked;
    self->picked = row == NO_ROW ? NULL : hr_table_row_identity(self->table, row);
    if (self->picked)
        g_signal_emit(self, picked_signal, 0, row);
    else if (before)
        g_signal_emit(self, dropped_signal, 0);
}

/* GTK would select the first row, and so change every other view, just for getting the focus. */
static void hr_table_view_grab_focus(GtkWidget *widget)
{
    HrTableView *self = HR_TABLE_VIEW(widget);
    gboolean was_filling = self->filling;
    self->filling = TRUE;
    GTK_WIDGET_CLASS(hr_table_view_parent_class)->grab_focus(widget);
    if (!self->picked)
        hr_table_view_unpick(self);
    self->filling = was_filling;
}

static char *tooltip_for(const HrTable *table, guint row, guint column)
{
    if (row == NO_ROW)
        return g_strdup(_("Sort by a column to bring other rows to the top, or export them all."));
    if (hr_table_reason(table, row, column))
        return g_strdup(hr_table_reason(table, row, column));
    if (table->columns[column].type != HR_COLUMN_TEXT)
        return NULL;

    g_autofree char *text = hr_table_display(table, row, column);
    const HrRowInfo *info = hr_table_info(table, row);
    if (info->file)
        return g_strdup_printf(_("%s\nDouble-click to open %s at line %u."), text, info->file,
                               info->line);
    gboolean cut = !(table->columns[column].flags & HR_COLUMN_PROSE) &&
                   g_utf8_strlen(text, -1) > MAX_TEXT_CHARS;
    return cut ? g_steal_pointer(&text) : NULL;
}

static gboolean hr_table_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                            GtkTooltip *tooltip)
{
    GtkTreeView *view = GTK_TREE_VIEW(widget);
    g_autoptr(GtkTreePath) path = NULL;
    GtkTreeViewColumn *column = NULL;
    GtkTreeIter iter;
    if (!gtk_tree_view_get_tooltip_context(view, &x, &y, keyboard, NULL, &path, &iter))
        return FALSE;
    if (keyboard)
        gtk_tree_view_get_cursor(view, NULL, &column);
    else
        gtk_tree_view_get_path_at_pos(view, x, y, NULL, &column, NULL, NULL);
    if (!column || column_number(column) < 0)
        return FALSE;

    HrTableView *self = HR_TABLE_VIEW(widget);
    g_autofree char *text = tooltip_for(self->table, row_at(self, &iter), column_number(column));
    gtk_tooltip_set_text(tooltip, text);
    gtk_tree_view_set_tooltip_cell(view, tooltip, path, column, NULL);
    return text != NULL;
}

/* The first click puts the largest figures or the first names on top, the second reverses that,
 * and the third returns to the table's own order. */
static void on_heading_clicked(GtkTreeViewColumn *clicked, HrTableView *self)
{
    int number = column_number(clicked);
    gboolean natural = self->table->columns[number].type == HR_COLUMN_TEXT;
    if (self->order.column != number)
        self->order = (HrRowOrder){number, natural};
    else if (self->order.rising == natural)
        self->order.rising = !natural;
    else
        self->order.column = HR_UNSORTED;

    g_autoptr(GList) columns = gtk_tree_view_get_columns(GTK_TREE_VIEW(self));
    for (GList *item = columns; item; item = item->next)
        gtk_tree_view_column_set_sort_indicator(item->data, item->data == clicked &&
                                                                self->order.column != HR_UNSORTED);
    gtk_tree_view_column_set_sort_order(clicked, self->order.rising ? GTK_SORT_ASCENDING
                                                                    : GTK_SORT_DESCENDING);
    fill(self);
}

static GtkWidget *heading_new(const HrColumn *spec)
{
    gboolean text = spec->type == HR_COLUMN_TEXT;
    g_autofree char *markup = spec->unit
                                  ? g_markup_printf_escaped("%s\n<span weight='normal'>%s</span>",
                                                            _(spec->title), spec->unit)
                                  : g_markup_escape_text(_(spec->title), -1);
    return g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", markup, "use-markup", TRUE,
                        "justify", text ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_RIGHT, NULL);
}

static void add_column(HrTableView *self, guint number)
{
    const HrColumn *spec = &self->table->columns[number];
    gboolean text = spec->type == HR_COLUMN_TEXT;
    GtkCellRenderer *cell =
        g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", text ? 0.0 : 1.0, "xpad", 6, NULL);
    if (spec->flags & HR_COLUMN_PROSE)
        g_object_set(cell, "wrap-width", PROSE_WIDTH, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

    g_autofree char *title = hr_column_heading(spec);
    GtkTreeViewColumn *column =
        g_object_new(GTK_TYPE_TREE_VIEW_COLUMN, "title", title, "widget", heading_new(spec),
                     "clickable", TRUE, "resizable", text, "alignment", text ? 0.0 : 1.0, NULL);
    g_object_set_data(G_OBJECT(column), COLUMN_KEY, GUINT_TO_POINTER(number + 1));
    gtk_tree_view_column_pack_start(column, cell, TRUE);
    gtk_tree_view_column_set_cell_data_func(column, cell, describe_cell, self, NULL);
    g_signal_connect(column, "clicked", G_CALLBACK(on_heading_clicked), self);
    gtk_tree_view_append_column(GTK_TREE_VIEW(self), column);
    if (spec->help)
        gtk_widget_set_tooltip_text(gtk_tree_view_column_get_button(column), _(spec->help));
}

/* Only columns with long text are shortened, since a shortened cell asks for no width. */
static void limit_width(HrTableView *self, GtkTreeViewColumn *column)
{
    const HrTable *table = self->table;
    int number = column_number(column);
    if (number < 0 || table->columns[number].type != HR_COLUMN_TEXT ||
        table->columns[number].flags & HR_COLUMN_PROSE)
        return;

    gboolean wide = FALSE;
    for (gsize row = 0; row < table->n_rows && !wide; row++)
        wide = hr_table_is_known(table, row, number) &&
               strnlen(hr_table_cell(table, row, number).text, MAX_TEXT_CHARS + 1) > MAX_TEXT_CHARS;

    g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(column));
    g_object_set(cells->data, "ellipsize", wide ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE,
                 "width-chars", wide ? MAX_TEXT_CHARS : -1, NULL);
}

static char *layout_of(const HrTable *table)
{
    GString *layout = g_string_new(NULL);
    for (guint i = 0; i < table->n_columns; i++)
        g_string_append_printf(layout, "%s/%s/%u ", table->columns[i].name, table->columns[i].title,
                               table->columns[i].flags);
    return g_string_free(layout, FALSE);
}

static void replace_columns(HrTableView *self)
{
    GtkTreeView *view = GTK_TREE_VIEW(self);
    while (gtk_tree_view_get_n_columns(view) > 0)
        gtk_tree_view_remove_column(view, gtk_tree_view_get_column(view, 0));
    for (guint i = 0; i < self->table->n_columns; i++)
        if (!(self->table->columns[i].flags & HR_COLUMN_DETAIL))
            add_column(self, i);
    gtk_tree_view_append_column(view, gtk_tree_view_column_new());
    self->order.column = HR_UNSORTED;
}

void hr_table_view_show(HrTableView *view, const HrTable *table)
{
    g_autoptr(GtkTreePath) top = NULL;
    gtk_tree_view_get_visible_range(GTK_TREE_VIEW(view), &top, NULL);
    view->filling = TRUE;
    gtk_tree_view_set_model(GTK_TREE_VIEW(view), NULL);
    view->table = table;

    g_autofree char *before = view->layout;
    view->layout = layout_of(table);
    if (g_strcmp0(before, view->layout) != 0)
        replace_columns(view);

    g_autoptr(GList) columns = gtk_tree_view_get_columns(GTK_TREE_VIEW(view));
    for (GList *item = columns; item; item = item->next)
        limit_width(view, item->data);
    gtk_tree_view_set_show_expanders(GTK_TREE_VIEW(view), FALSE);
    fill(view);

    GtkTreeIter iter;
    if (top && gtk_tree_model_get_iter(gtk_tree_view_get_model(GTK_TREE_VIEW(view)), &iter, top))
        gtk_tree_view_scroll_to_cell(GTK_TREE_VIEW(view), top, NULL, TRUE, 0, 0);
}

void hr_table_view_unpick(HrTableView *view)
{
    g_clear_pointer(&view->picked, g_free);
    gtk_tree_selection_unselect_all(gtk_tree_view_get_selection(GTK_TREE_VIEW(view)));
}

static void hr_table_view_destroy(GtkWidget *widget)
{
    HR_TABLE_VIEW(widget)->filling = TRUE;
    GTK_WIDGET_CLASS(hr_table_view_parent_class)->destroy(widget);
}

static void hr_table_view_finalize(GObject *object)
{
    HrTableView *self = HR_TABLE_VIEW(object);
    g_hash_table_unref(self->open);
    g_free(self->layout);
    g_free(self->picked);
    G_OBJECT_CLASS(hr_table_view_parent_class)->finalize(object);
}

static void hr_table_view_class_init(HrTableViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = hr_table_view_finalize;
    GTK_WIDGET_CLASS(class)->destroy = hr_table_view_destroy;
    GTK_WIDGET_CLASS(class)->grab_focus = hr_table_view_grab_focus;
    GTK_WIDGET_CLASS(class)->query_tooltip = hr_table_view_query_tooltip;
    GTK_TREE_VIEW_CLASS(class)->test_expand_row = hr_table_view_test_expand_row;
    GTK_TREE_VIEW_CLASS(class)->row_collapsed = hr_table_view_row_collapsed;
    GTK_TREE_VIEW_CLASS(class)->row_activated = hr_table_view_row_activated;
    picked_signal = g_signal_new("picked", HR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
    dropped_signal = g_signal_new("dropped", HR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    opened_signal = g_signal_new("opened", HR_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void hr_table_view_init(HrTableView *self)
{
    self->open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    hr_widget_add_class(GTK_WIDGET(self), "figures");
    g_signal_connect(gtk_tree_view_get_selection(GTK_TREE_VIEW(self)), "changed",
                     G_CALLBACK(on_selection_changed), self);
}

GtkWidget *hr_table_view_new(const HrStyle *style)
{
    HrTableView *view = g_object_new(HR_TYPE_TABLE_VIEW, "visible", TRUE, "has-tooltip", TRUE,
                                     "enable-search", FALSE, NULL);
    view->style = style;
    return GTK_WIDGET(view);
}

void hr_table_view_put_first(HrTableView *view, const char *const *names)
{
    g_autoptr(GList) columns = gtk_tree_view_get_columns(GTK_TREE_VIEW(view));
    GtkTreeViewColumn *last = NULL;
    for (; *names; names++) {
        int number = hr_table_column(view->table, *names);
        for (GList *item = columns; item && number >= 0; item = item->next) {
            if (column_number(item->data) == number) {
                gtk_tree_view_move_column_after(GTK_TREE_VIEW(view), item->data, last);
                last = item->data;
            }
        }
    }
}
