/* The plots of ranks and messages, on the synthetic sample. */
#include "support/support.h"

static gboolean is_painted(const HrPlot *plot, const HrCanvas *canvas, double x, double y)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    cairo_translate(cr, -floor(x), -floor(y));
    hr_plot_draw(plot, cr, canvas);
    cairo_destroy(cr);
    const guint8 *pixel = cairo_image_surface_get_data(surface);
    gboolean coloured = pixel[0] != pixel[2];
    cairo_surface_destroy(surface);
    return coloured;
}

static void test_matrix(void)
{
    g_autoptr(HrQuery) query = test_demo();
    g_autoptr(HrTable) pairs = test_table(query, "messages");
    guint sender = hr_table_number(pairs, 0, "sender");
    guint receiver = hr_table_number(pairs, 0, "receiver");

    HrStyle style = hr_style_default(FALSE);
    g_autoptr(HrPlot) plot = hr_plot_new(hr_plot_kind_find("messages", NULL), query, NULL);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    HrRect area = hr_plot_area(plot, &canvas, 0, 0);
    double cell = area.width / hr_recording_ranks(query->run->recording);
    double x = area.x + (receiver + 0.3) * cell, y = area.y + area.height - (sender + 0.3) * cell;
    g_assert_true(is_painted(plot, &canvas, x, y));
    g_assert_false(is_painted(plot, &canvas, area.x + (sender + 0.3) * cell, y));

    g_autofree char *text = hr_plot_describe(plot, &canvas, x, y);
    g_autofree char *expected = g_strdup_printf("From rank %u to rank %u\n%.0f messages", sender,
                                                receiver, hr_table_number(pairs, 0, "messages"));
    assert_contains(text, expected);

    g_auto(HrPick) pick = {0};
    g_assert_true(hr_plot_pick(plot, &canvas, &(HrGesture){HR_GESTURE_CLICK, x, y}, &pick));
    g_assert_cmpuint(pick.selection->ranks->len, ==, 2);
    g_assert_true(hr_selection_has(pick.selection->ranks, sender) &&
                  hr_selection_has(pick.selection->ranks, receiver));
}

static void test_rank_rows(void)
{
    g_autoptr(HrQuery) query = test_demo();
    const HrRecording *recording = query->run->recording;
    HrSlices calls = hr_slices(recording->activity, 0, HR_TRACK_CALLS);
    HrSlice longest = {0};
    for (const HrSlice *call; (call = hr_slices_next(&calls));)
        longest = call->end - call->begin > longest.end - longest.begin ? *call : longest;
    query->selection->from = longest.begin;
    query->selection->to = longest.end;

    HrStyle style = hr_style_default(FALSE);
    g_autoptr(HrPlot) plot = hr_plot_new(hr_plot_kind_find("ranks", NULL), query, NULL);
    HrCanvas canvas = hr_plot_canvas(plot, &style);
    HrRect area = hr_plot_area(plot, &canvas, 0, 0);
    g_autofree char *text = hr_plot_describe(plot, &canvas, area.x + area.width / 2, area.y + 2);
    assert_contains(text, "thread 0 of rank 0\n");
    assert_contains(text, recording->names->sites.at[longest.name].name);
}

TEST_CASES
{
    g_test_add_func("/code-plots/matrix", test_matrix);
    g_test_add_func("/code-plots/rank-rows", test_rank_rows);
}
