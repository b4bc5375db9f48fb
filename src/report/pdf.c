/* Lays out a report's contents as PDF pages, with bookmarks. */
#include "report/report.h"

#include "plot/export.h"
#include "report/front.h"
#include "report/pages.h"
#include "report/text.h"

#include <cairo-pdf.h>

#define FONT_SIZE 8.6
#define TITLE_SIZE 19
#define CHAPTER_SIZE 14
#define SPACE 7.0
#define INDENT 10.0

/* Points to a unit of a plot's canvas, which makes its text about as large as a table's. */
#define PLOT_SCALE 0.62
#define TALLEST_PLOT 640
/* A plot shrinks to this share of its height rather than leave a hole. */
#define LEAST_SQUEEZE 0.72
/* On the first page, the pictures beside the main one are no taller than this, and that no shorter.
 */
#define FRONT_PLOT 140
#define LEAST_FINDING (8 * FONT_SIZE) /* a finding starts on a page only if this much fits */
#define UNBROKEN_ROWS 8               /* a table starts on a page only if this many rows fit */

static void put_sized(HrPages *pages, double size, const char *text)
{
    pages->style.font_size = size;
    hr_pages_text(pages, 0, pages->style.text, HR_TEXT_BOLD, text);
    pages->style.font_size = FONT_SIZE;
}

static int add_bookmark(HrPages *pages, int parent, const char *title)
{
    g_autofree char *name = hr_text_harmless(title);
    g_autofree char *link =
        g_strdup_printf("page=%u pos=[0 %.0f]", pages->number, pages->y - SPACE);
    return cairo_pdf_surface_add_outline(cairo_get_target(pages->cr), parent, name, link, 0);
}

/* Keeps the heading with that much of what follows, and returns its bookmark. */
static int put_heading(HrPages *pages, const char *title, double following)
{
    pages->y += 1.5 * SPACE;
    hr_pages_need(pages, 2 * CHAPTER_SIZE + following);
    int bookmark = add_bookmark(pages, CAIRO_PDF_OUTLINE_ROOT, title);
    put_sized(pages, CHAPTER_SIZE, title);
    hr_fill_rect(pages->cr, (HrRect){HR_PAGE_MARGIN, pages->y, HR_BODY_WIDTH, 0.8},
                 pages->style.accent);
    pages->y += SPACE;
    return bookmark;
}

/* Paints a tinted box with a bar at its left, behind that much text. */
static void put_box(HrPages *pages, HrColour colour, double text_height)
{
    HrRect box = {HR_PAGE_MARGIN, pages->y, HR_BODY_WIDTH + SPACE,
                  MIN(text_height + 2 * SPACE, HR_BODY_BOTTOM - pages->y)};
    hr_fill_rect(pages->cr, box, hr_colour_mix(pages->style.background, colour, 0.08));
    box.width = 3;
    hr_fill_rect(pages->cr, box, colour);
    pages->y += SPACE;
}

static void put_verdict(HrPages *pages, const HrContents *contents)
{
    const HrStyle *style = &pages->style;
    double rest = *contents->rest ? hr_pages_text_height(pages, INDENT, 0, contents->rest) : 0;
    put_box(pages, style->accent,
            hr_pages_text_height(pages, INDENT, HR_TEXT_LARGE, contents->lead) + rest);
    hr_pages_text(pages, INDENT, style->text, HR_TEXT_LARGE, contents->lead);
    if (*contents->rest)
        hr_pages_text(pages, INDENT, style->text, 0, contents->rest);
    pages->y += 1.5 * SPACE;

    for (guint i = 0; i < contents->n_warnings; i++) {
        const char *warning = contents->notices->pdata[i];
        double height = hr_pages_text_height(pages, INDENT, 0, warning);
        hr_pages_need(pages, height + 2 * SPACE);
        put_box(pages, style->write, height);
        hr_pages_text(pages, INDENT, style->text, 0, warning);
        pages->y += 1.5 * SPACE;
    }
}

static void put_front(HrPages *pages, const HrContents *contents)
{
    hr_pages_text(pages, 0, pages->style.accent, HR_TEXT_BOLD, _("Headroom report"));
    put_sized(pages, TITLE_SIZE, contents->title);
    for (guint i = 0; i < contents->caption->len; i++)
        hr_pages_text(pages, 0, pages->style.muted, 0, contents->caption->pdata[i]);
    pages->y += 1.5 * SPACE;
    put_verdict(pages, contents);
}

static char *advice_of(const HrFinding *finding)
{
    return g_strdup_printf(_("What to try: %s"), finding->advice);
}

/* With the heading of its chapter. */
static double leading_finding_height(const HrPages *pages, const HrContents *contents)
{
    if (contents->n_findings == 0)
        return 0;
    const HrFinding *finding = contents->verdict->findings->pdata[0];
    g_autofree char *heading = hr_finding_heading(finding), *advice = advice_of(finding);
    g_autofree char *text = g_strjoin("\n", finding->text, finding->meaning, advice, NULL);
    return 3 * SPACE + 2 * CHAPTER_SIZE +
           MAX(hr_pages_text_height(pages, 0, HR_TEXT_BOLD, heading) +
                   hr_pages_text_height(pages, INDENT, 0, text),
               LEAST_FINDING);
}

static void put_findings(HrPages *pages, const HrContents *contents)
{
    if (contents->n_findings > 0)
        put_heading(pages, hr_contents_findings_title(contents), LEAST_FINDING);

    for (guint i = 0; i < contents->n_findings; i++) {
        const HrFinding *finding = contents->verdict->findings->pdata[i];
        g_autofree char *heading = hr_finding_heading(finding);
        g_autofree char *advice = advice_of(finding);
        hr_pages_need(pages, LEAST_FINDING);
        hr_pages_text(pages, 0, pages->style.text, HR_TEXT_BOLD, heading);
        hr_pages_text(pages, INDENT, pages->style.text, 0, finding->text);
        if (hr_contents_explains(contents, i)) {
            hr_pages_text(pages, INDENT, pages->style.muted, 0, finding->meaning);
            hr_pages_text(pages, INDENT, pages->style.text, 0, advice);
        }
        pages->y += SPACE;
    }

    g_autofree char *more = hr_contents_more_findings(contents);
    if (more)
        hr_pages_text(pages, 0, pages->style.muted, 0, more);
}

static void put_list(HrPages *pages, const char *title, const GPtrArray *sentences, guint first)
{
    if (sentences->len > first)
        put_heading(pages, title, 3 * FONT_SIZE);
    for (guint i = first; i < sentences->len; i++) {
        hr_pages_need(pages, 3 * FONT_SIZE);
        hr_fill_rect(pages->cr, (HrRect){HR_PAGE_MARGIN + 2, pages->y + FONT_SIZE / 2, 2.5, 2.5},
                     pages->style.muted);
        hr_pages_text(pages, INDENT, pages->style.text, 0, sentences->pdata[i]);
        pages->y += SPACE / 2;
    }
}

/* A plot of the usual width is laid out for the page; any other is scaled to fit it. */
static double fit_plot(const HrPlot *plot, const HrStyle *style, HrCanvas *canvas)
{
    *canvas = hr_plot_canvas(plot, style);
    if (canvas->width == HR_PLOT_WIDTH * style->font_size) {
        canvas->width = round(HR_BODY_WIDTH / PLOT_SCALE);
        if (canvas->height == HR_PLOT_HEIGHT * style->font_size)
            canvas->height = round(canvas->width * HR_PLOT_HEIGHT / HR_PLOT_WIDTH);
    }
    return MIN(PLOT_SCALE, MIN(HR_BODY_WIDTH / canvas->width, TALLEST_PLOT / canvas->height));
}

static double item_lead(const HrItem *item, const HrStyle *plot_style)
{
    const double titles = 4 * FONT_SIZE;
    if (item->table)
        return titles + hr_pages_table_height(MIN(item->table->n_rows, UNBROKEN_ROWS));
    HrCanvas canvas;
    double scale = fit_plot(item->plot, plot_style, &canvas);
    return titles + LEAST_SQUEEZE * scale * canvas.height;
}

static void put_canvas(HrPages *pages, const HrPlot *plot, const HrCanvas *canvas, double scale)
{
    cairo_save(pages->cr);
    cairo_translate(pages->cr, (HR_PAGE_WIDTH - scale * canvas->width) / 2, pages->y);
    cairo_scale(pages->cr, scale, scale);
    hr_plot_draw(plot, pages->cr, canvas);
    cairo_restore(pages->cr);
    pages->y += scale * canvas->height;
}

static void put_plot(HrPages *pages, const HrPlot *plot, const HrStyle *style)
{
    HrCanvas canvas;
    double scale = fit_plot(plot, style, &canvas);
    double squeeze = CLAMP((HR_BODY_BOTTOM - pages->y) / (scale * canvas.height), LEAST_SQUEEZE, 1);
    if (plot->kind->flags & HR_PLOT_TALL || scale < PLOT_SCALE)
        scale *= squeeze;
    else
        canvas.height = floor(canvas.height * squeeze);
    put_canvas(pages, plot, &canvas, scale);
}

/* The pictures that stand with the verdict, in the order of HrFront. */
typedef struct {
    guint n;
    const HrItem *items[3];
} Pictures;

/* A report that was asked for a comparison or a prediction opens on that instead. */
static Pictures find_pictures(const HrContents *contents)
{
    HrFront front = hr_front_of(contents->query);
    const HrPlotKind *const kinds[] = {front.main, front.sockets, front.budget};
    Pictures pictures = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds) && contents->n_leading == 0; i++) {
        const HrItem *item = kinds[i] ? hr_contents_plot(contents, kinds[i]->name) : NULL;
        if (item)
            pictures.items[pictures.n++] = item;
    }
    return pictures;
}

static gboolean is_among(const Pictures *pictures, const HrItem *item)
{
    for (guint i = 0; i < pictures->n; i++)
        if (pictures->items[i] == item)
            return TRUE;
    return FALSE;
}

/* The main picture gives way, so that the leading finding is on the first page too. */
static void put_pictures(HrPages *pages, const HrContents *contents, const Pictures *pictures,
                         const HrStyle *style)
{
    const double title = 1.6 * FONT_SIZE + SPACE, width = round(HR_BODY_WIDTH / PLOT_SCALE);
    double heights[G_N_ELEMENTS(pictures->items)];
    double room = HR_BODY_BOTTOM - pages->y - leading_finding_height(pages, contents);
    for (guint i = pictures->n; i-- > 0;) {
        room -= title;
        heights[i] = MIN(PLOT_SCALE * hr_plot_height(pictures->items[i]->plot, style, width),
                         i == 0 ? MAX(room, FRONT_PLOT) : FRONT_PLOT);
        room -= heights[i];
    }
    for (guint i = 0; i < pictures->n; i++) {
        const HrItem *item = pictures->items[i];
        hr_pages_need(pages, title + heights[i]);
        double top = pages->y;
        pages->y += SPACE / 2;
        add_bookmark(pages, CAIRO_PDF_OUTLINE_ROOT, item->title);
        put_sized(pages, 1.15 * FONT_SIZE, item->title);
        pages->y = top + title;
        put_canvas(
            pages, item->plot,
            &(HrCanvas){width, floor(heights[i] / PLOT_SCALE + 0.01), style, HR_VIEWPORT_ALL},
            PLOT_SCALE);
    }
}

static const char *first_reason(const HrItem *item)
{
    for (gsize row = 0; item->table && row < item->table->n_rows; row++)
        for (guint column = 0; column < item->table->n_columns; column++)
            if (hr_table_reason(item->table, row, column))
                return hr_table_reason(item->table, row, column);
    return NULL;
}

static void put_item(HrPages *pages, int chapter, const HrItem *item, const HrStyle *plot_style)
{
    hr_pages_need(pages, item_lead(item, plot_style));
    add_bookmark(pages, chapter, item->title);
    put_sized(pages, 1.15 * FONT_SIZE, item->title);
    hr_pages_text(pages, 0, pages->style.muted, HR_TEXT_SMALL, item->summary);
    pages->y += SPACE / 2;
    if (item->plot)
        put_plot(pages, item->plot, plot_style);
    else
        hr_pages_table(pages, item->table);

    pages->y += SPACE / 2;
    const char *reason = first_reason(item);
    g_autofree char *key =
        reason ? g_strdup_printf(_("Figures in red are past a threshold. The first: %s"), reason)
               : NULL;
    if (key)
        hr_pages_text(pages, 0, pages->style.muted, HR_TEXT_SMALL, key);
    for (guint i = 0; i < item->notes->len; i++)
        hr_pages_text(pages, 0, pages->style.muted, HR_TEXT_SMALL, item->notes->pdata[i]);
    pages->y += 1.5 * SPACE;
}

static void put_chapters(HrPages *pages, const HrContents *contents, guint first, guint end,
                         const Pictures *shown, const HrStyle *plot_style)
{
    for (guint i = first; i < end && hr_query_check(contents->query, NULL); i++) {
        const HrChapter *chapter = contents->chapters->pdata[i];
        int bookmark =
            put_heading(pages, chapter->title, item_lead(chapter->items->pdata[0], plot_style));
        for (guint k = 0; k < chapter->items->len && hr_query_check(contents->query, NULL); k++)
            if (!is_among(shown, chapter->items->pdata[k]))
                put_item(pages, bookmark, chapter->items->pdata[k], plot_style);
    }
}

static void put_contents(HrPages *pages, const HrContents *contents, const HrStyle *plot_style)
{
    Pictures pictures = find_pictures(contents);
    put_front(pages, contents);
    put_pictures(pages, contents, &pictures, plot_style);
    put_chapters(pages, contents, 0, contents->n_leading, &pictures, plot_style);
    put_findings(pages, contents);
    put_list(pages, _("Notices"), contents->notices, contents->n_warnings);
    put_chapters(pages, contents, contents->n_leading, contents->chapters->len, &pictures,
                 plot_style);
    put_list(pages, _("Not in this report"), contents->absences, 0);
    hr_pages_turn(pages);
}

GBytes *hr_pdf_render(const HrContents *contents, const HrStyle *style, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *title = hr_text_harmless(contents->title);
    g_autofree char *footer =
        g_strjoin(" · ", "Headroom " HR_VERSION, title,
                  hr_query_is_synthetic(contents->query) ? _("Synthetic data") : NULL, NULL);
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(hr_append_to_string, out,
                                                                   HR_PAGE_WIDTH, HR_PAGE_HEIGHT);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Headroom " HR_VERSION);

    HrStyle plot_style = hr_report_style(style, FALSE);
    HrPages pages = {cairo_create(surface), plot_style, footer, 1, HR_PAGE_MARGIN};
    pages.style.font_size = FONT_SIZE;
    put_contents(&pages, contents, &plot_style);
    return hr_drawing_finish(pages.cr, surface, g_steal_pointer(&out), error);
}
