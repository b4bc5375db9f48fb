/* Packs the sums of the tables that follow a selection, as resources/report/sums.js reads them. */
#include "analysis/sums/grids.h"
#include "report/dashboard.h"
#include "report/json.h"
#include "report/report.h"

/* How a field is written. Each has two bits that say so. */
enum {
    ZERO,
    AS_BEFORE,
    BYTE,
    FLOAT,
};

/* In place of a row's number. */
#define END_OF_STEP 255
G_STATIC_ASSERT(HR_HTML_ROWS < END_OF_STEP);

static void pack_fields(GString *out, const double *fields, guint n)
{
    gsize tags = out->len;
    for (guint i = 0; i < n; i += 4)
        g_string_append_c(out, 0);
    for (guint i = 0; i < n; i++) {
        union {
            float real;
            guint32 bits;
        } value = {(float)fields[i]};
        guint tag = value.real == 0                               ? ZERO
                    : i > 0 && value.real == (float)fields[i - 1] ? AS_BEFORE
                    : value.real > 0 && value.real <= G_MAXUINT8 && value.real == floorf(value.real)
                        ? BYTE
                        : FLOAT;
        ((guchar *)out->str)[tags + i / 4] |= tag << 2 * (i % 4);
        if (tag == BYTE)
            g_string_append_c(out, (char)(guchar)value.real);
        for (guint shift = 0; tag == FLOAT && shift < 32; shift += 8)
            g_string_append_c(out, (char)(value.bits >> shift));
    }
}

/* The steps' length is a multiple of the grid's. Gives up once it has more than `room` bytes. */
static gboolean pack(GString *out, const HrGrid *grid, const HrTimeSteps *steps, gsize room)
{
    guint n = hr_steps_count(steps);
    double fields[HR_MOST_FIELDS];
    g_string_truncate(out, 0);
    for (guint place = 0; place < grid->n_places; place++) {
        for (guint step = 0, first = 0; step < n && out->len <= room; step++) {
            guint end = hr_steps_find(&grid->steps, hr_steps_edge(steps, step + 1) - 1) + 1;
            for (guint row = 0; row < grid->n_rows; row++)
                if (hr_grid_sum(grid, place, row, first, end, fields))
                    pack_fields(g_string_append_c(out, (char)row), fields, grid->n_fields);
            g_string_append_c(out, (char)END_OF_STEP);
            first = end;
        }
    }
    return out->len <= room;
}

/* In the shortest steps that fit its share, or else as one step if that fits the room. */
static void add_grid(GString *out, const HrGrid *grid, gsize share, gsize room)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    HrTimeSteps steps = grid->steps;
    for (guint n;
         !pack(bytes, grid, &steps, ((n = hr_steps_count(&steps)) > 1 ? share : room) / 4 * 3);
         steps = hr_steps_fit(steps.time, grid->steps.length, n - 1))
        if (n == 1)
            return;
    hr_emit_open(out, NULL, '{');
    hr_emit_number(out, "split", grid->split);
    hr_emit_number(out, "step", (double)steps.length);
    hr_emit_packed(out, "bytes", bytes->str, bytes->len, 1);
    hr_emit_close(out, "}");
}

static void add_adder(GString *out, const HrAdder *adder)
{
    hr_emit_number(out, "fields", adder->n_fields);
    hr_emit_texts(out, "kept", adder->kept);
    hr_emit_texts(out, "order", adder->order);
    hr_emit_text(out, "leader", adder->leader);
    hr_emit_open(out, "values", '[');
    for (guint i = 0; i < adder->n_values; i++)
        hr_emit_number(out, NULL, adder->values[i]);
    hr_emit_close(out, "]");

    hr_emit_open(out, "formulas", '{');
    for (const HrFormula *formula = adder->formulas; formula->column; formula++) {
        hr_emit_open(out, formula->column, '{');
        hr_emit_number(out, "factor", formula->factor);
        hr_emit_number(out, "over", formula->over);
        hr_emit_number(out, "under", formula->under);
        hr_emit_number(out, "when", formula->when);
        hr_emit_number(out, "ofAll", formula->of_all);
        hr_emit_close(out, "}");
    }
    hr_emit_close(out, "}");
}

/* What is left for a string that is to end at that length. */
static gsize left(const GString *out, gsize end)
{
    return end - MIN(end, out->len);
}

static void add_table(GString *out, const char *name, const HrGrids *grids, gsize end)
{
    hr_emit_open(out, name, '{');
    add_adder(out, &grids->adder);
    hr_emit_open(out, "grids", '[');
    for (guint i = 0; i < grids->n_grids; i++)
        add_grid(out, &grids->grids[i], left(out, end) / (grids->n_grids - i), left(out, end));
    hr_emit_close(out, "]}");
}

static void add_places(GString *out, const HrThreadPlaces *all)
{
    hr_emit_open(out, "places", '[');
    for (HrSplit split = 0; split < HR_N_SPLITS && all->places[split]->len <= HR_MOST_PLACES;
         split++) {
        hr_emit_open(out, NULL, '[');
        for (guint i = 0; i < all->places[split]->len; i++) {
            const HrThreadPlace *place = &g_array_index(all->places[split], HrThreadPlace, i);
            hr_emit_open(out, NULL, '[');
            hr_emit_number(out, NULL, place->node);
            hr_emit_number(out, NULL, place->socket);
            hr_emit_number(out, NULL, place->rank);
            hr_emit_close(out, "]");
        }
        hr_emit_close(out, "]");
    }
    hr_emit_close(out, "]");
}

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE((*(const HrItem *const *)a)->table->n_rows,
                      (*(const HrItem *const *)b)->table->n_rows);
}

gboolean hr_emit_sums(GString *out, const HrQuery *query, GPtrArray *tables, gsize room,
                      GError **error)
{
    gsize end = out->len + room;
    /* The shortest first, so that the others get the room that they leave. */
    g_ptr_array_sort(tables, compare_lengths);
    g_autoptr(HrThreadPlaces) places = tables->len > 0 ? hr_thread_places_new(query, error) : NULL;
    if (tables->len > 0 && !places)
        return FALSE;
    if (places)
        add_places(out, places);

    hr_emit_open(out, "sums", '{');
    for (guint i = 0; i < tables->len; i++) {
        const HrItem *item = tables->pdata[i];
        g_autoptr(HrGrids) grids = hr_grids_new(query, places, item->name, item->table, error);
        if (!grids)
            return FALSE;
        if (grids->n_grids > 0)
            add_table(out, item->name, grids, out->len + left(out, end) / (tables->len - i));
    }
    hr_emit_close(out, "}");
    return TRUE;
}
