/* Writes a table for the page's script, which lays it out. */
#include "report/dashboard.h"
#include "report/json.h"

/* A table's texts are cut shorter until it takes this many bytes, but not below that length. */
#define LARGEST_TABLE 200000
#define SHORTEST_TEXT 75

static void add_column(GString *out, const HrColumn *column)
{
    g_autofree char *heading = hr_column_heading(column);
    hr_emit_open(out, NULL, '{');
    hr_emit_text(out, "name", column->name);
    hr_emit_text(out, "heading", heading);
    hr_emit_text(out, "unit", column->unit);
    hr_emit_text(out, "help", column->help ? _(column->help) : "");
    hr_emit_text(out, "look",
                 column->flags & HR_COLUMN_PROSE  ? "prose"
                 : column->type == HR_COLUMN_TEXT ? "text"
                                                  : "number");
    hr_emit_number(out, "decimals", column->type == HR_COLUMN_REAL ? column->decimals : 0);
    hr_emit_number(out, "detail", column->flags & HR_COLUMN_DETAIL);
    hr_emit_number(out, "stress", column->flags & HR_COLUMN_STRESS);
    hr_emit_number(out, "cost", column->flags & HR_COLUMN_COST);
    hr_emit_close(out, "}");
}

static void add_row(GString *out, const HrTable *table, gsize row, guint longest)
{
    hr_emit_open(out, NULL, '{');
    hr_emit_number(out, "depth", hr_table_info(table, row)->depth);
    hr_emit_open(out, "cells", '[');
    for (guint i = 0; i < table->n_columns; i++) {
        HrCell cell = hr_table_cell(table, row, i);
        if (table->columns[i].type == HR_COLUMN_TEXT)
            hr_emit_cut_text(out, NULL, cell.text, longest);
        else if (table->columns[i].type == HR_COLUMN_REAL)
            hr_emit_number(out, NULL, cell.real);
        else
            hr_emit_number(out, NULL,
                           hr_table_is_known(table, row, i) ? (double)cell.integer : NAN);
    }
    hr_emit_close(out, "]");

    hr_emit_open(out, "reasons", '{');
    for (guint i = 0; i < table->n_columns; i++)
        if (hr_table_reason(table, row, i))
            hr_emit_text(out, table->columns[i].name, hr_table_reason(table, row, i));
    hr_emit_close(out, "}");
    hr_emit_open(out, "shades", '{');
    for (guint i = 0; i < table->n_columns; i++)
        if (!(table->columns[i].flags & HR_COLUMN_STRESS) && !isnan(hr_table_shade(table, row, i)))
            hr_emit_number(out, table->columns[i].name, hr_table_shade(table, row, i));
    hr_emit_close(out, "}}");
}

void hr_emit_table(GString *out, const char *name, const HrTable *table)
{
    hr_emit_open(out, NULL, '{');
    hr_emit_text(out, "name", name);
    hr_emit_open(out, "columns", '[');
    for (guint i = 0; i < table->n_columns; i++)
        add_column(out, &table->columns[i]);
    hr_emit_close(out, "]");
    hr_emit_open(out, "rows", '[');
    gsize start = out->len;
    guint longest = HR_LONGEST_TEXT;
    do {
        g_string_truncate(out, start);
        for (gsize row = 0; row < table->n_rows; row++)
            add_row(out, table, row, longest);
        longest /= 2;
    } while (out->len - start > LARGEST_TABLE && longest >= SHORTEST_TEXT);
    hr_emit_close(out, "]}");
}
