/* Saves the selected calls as an .efg file, and measures its size against plain text. */
#include "analysis/flow/efg.h"

#include "analysis/flow/focus.h"
#include "analysis/scope/meter.h"

#define TEXT_BLOCK (1 << 18)

static const HrColumn size_columns[] = {
    {"form", N_("Form"), NULL, HR_COLUMN_TEXT},
    {"calls", N_("Calls"), NULL, HR_COLUMN_INTEGER},
    {"bytes", N_("Size"), "bytes", HR_COLUMN_INTEGER},
    {"ratio", N_("Times the .efg"), NULL, HR_COLUMN_REAL, 1},
};

/* Labels are the user's text, and a replay prints them. */
static void append_printable(GString *line, const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        g_string_append_unichar(line, g_unichar_iscntrl(character) ? ' ' : character);
    }
}

static GStrv site_lines(const HrNames *names)
{
    GStrv lines = g_new0(char *, names->sites.n + 1);
    for (guint i = 0; i < names->sites.n; i++) {
        g_autofree char *callers = hr_flow_callers(&names->sites.at[i]);
        GString *line = g_string_new(NULL);
        append_printable(line, names->sites.at[i].name);
        g_string_append(line, *callers ? "\t" : "");
        append_printable(line, callers);
        lines[i] = g_string_free(line, FALSE);
    }
    return lines;
}

/* The sites of the calls that begin in the selected time. */
static guint32 *selected_sites(const HrFlowFocus *focus, const HrFlowRank *rank, guint32 *n)
{
    HrMeter meter;
    hr_meter_init(&meter, NULL, focus->scope->spans);
    guint32 *sites = g_new(guint32, rank->n_calls);
    *n = 0;
    HrSlices calls = hr_flow_calls(rank);
    for (const HrSlice *call; (call = hr_slices_next(&calls));)
        if (hr_meter_selects(&meter, call->begin))
            sites[(*n)++] = call->name;
    return sites;
}

GBytes *hr_flow_efg(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    if (!focus)
        return NULL;
    g_auto(GStrv) lines = site_lines(focus->flow->names);
    g_autoptr(HrEfgWriter) writer =
        hr_efg_writer_new((const char *const *)lines, focus->flow->traits);

    for (guint i = 0; i < focus->selected->len; i++) {
        if (!hr_query_check(focus->scope->query, error))
            return NULL;
        const HrFlowRank *rank = focus->selected->pdata[i];
        guint32 n = 0;
        g_autofree guint32 *sites = selected_sites(focus, rank, &n);
        hr_efg_writer_add(writer, rank->task, sites, n);
    }
    return hr_efg_writer_finish(writer, error);
}

/* The text is packed a block at a time, since it can be far larger than memory allows. */
typedef struct {
    GStrv lines;
    GOutputStream *packer;
    GString *block;
    guint64 calls, size;
} Text;

static void pack_block(Text *text)
{
    g_output_stream_write_all(text->packer, text->block->str, text->block->len, NULL, NULL, NULL);
    text->size += text->block->len;
    g_string_truncate(text->block, 0);
}

static gboolean add_rank(Text *text, const HrFlowFocus *focus, const HrFlowRank *rank,
                         GError **error)
{
    guint32 n = 0;
    g_autofree guint32 *sites = selected_sites(focus, rank, &n);
    text->calls += n;
    for (guint32 i = 0; i < n; i++) {
        g_string_append_c(g_string_append(text->block, text->lines[sites[i]]), '\n');
        if (text->block->len < TEXT_BLOCK)
            continue;
        pack_block(text);
        if (!hr_query_check(focus->scope->query, error))
            return FALSE;
    }
    return TRUE;
}

static void add_size(HrTable *table, const char *form, guint64 calls, guint64 size, GBytes *efg)
{
    hr_table_append(table, HR_TEXT(form), HR_INTEGER(calls), HR_INTEGER(size),
                    HR_REAL((double)size / g_bytes_get_size(efg)));
}

HrTable *hr_flow_sizes(const HrQuery *query, GBytes *efg, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    if (!focus)
        return NULL;
    g_auto(GStrv) lines = site_lines(focus->flow->names);
    g_autoptr(GOutputStream) packer = hr_packer_new();
    g_autoptr(GString) block = g_string_new(NULL);
    Text text = {lines, packer, block};
    for (guint i = 0; i < focus->selected->len; i++) {
        if (!add_rank(&text, focus, focus->selected->pdata[i], error))
            return NULL;
    }
    pack_block(&text);
    g_autoptr(GBytes) packed = hr_packer_finish(packer);

    HrTable *table =
        hr_table_new(_("Size of the call sequences"), size_columns, G_N_ELEMENTS(size_columns));
    add_size(table, "efg", text.calls, g_bytes_get_size(efg), efg);
    add_size(table, "text", text.calls, text.size, efg);
    add_size(table, "gzip", text.calls, g_bytes_get_size(packed), efg);
    return table;
}
