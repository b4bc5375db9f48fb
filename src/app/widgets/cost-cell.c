/* Paints a cost's bar, and leaves the figure to the text renderer. */
#include "app/widgets/cost-cell.h"

#define INSET 3

/* On a picked row, the bar is a veil over the theme's own colour. */
#define PICKED_ALPHA 0.3

struct _HrCostCell {
    GtkCellRendererText parent;
    double share;
    GdkRGBA colour;
};

G_DEFINE_TYPE(HrCostCell, hr_cost_cell, GTK_TYPE_CELL_RENDERER_TEXT)

static void hr_cost_cell_render(GtkCellRenderer *cell, cairo_t *cr, GtkWidget *widget,
                                const GdkRectangle *background, const GdkRectangle *area,
                                GtkCellRendererState state)
{
    HrCostCell *self = HR_COST_CELL(cell);
    if (self->share > 0) {
        cairo_save(cr);
        gdk_cairo_set_source_rgba(cr, state & GTK_CELL_RENDERER_SELECTED
                                          ? &(GdkRGBA){1, 1, 1, PICKED_ALPHA}
                                          : &self->colour);
        cairo_rectangle(cr, area->x + INSET, area->y + INSET,
                        MAX(MIN(self->share, 1) * (area->width - 2 * INSET), 1),
                        area->height - 2 * INSET);
        cairo_fill(cr);
        cairo_restore(cr);
    }
    GTK_CELL_RENDERER_CLASS(hr_cost_cell_parent_class)
        ->render(cell, cr, widget, background, area, state);
}

static void hr_cost_cell_class_init(HrCostCellClass *class)
{
    GTK_CELL_RENDERER_CLASS(class)->render = hr_cost_cell_render;
}

static void hr_cost_cell_init(HrCostCell *self)
{
}

void hr_cost_cell_set(HrCostCell *cell, double share, GdkRGBA colour)
{
    cell->share = share;
    cell->colour = colour;
}
