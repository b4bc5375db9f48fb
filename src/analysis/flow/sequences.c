#include "analysis/flow/sequences.h"

#include "analysis/flow/efg.h"
#include "analysis/flow/pack.h"
#include "analysis/flow/scope.h"
#include "analysis/program/meter.h"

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

static GStrv site_lines(const HrProgram *program)
{
    GStrv lines = g_new0(char *, program->n_sites + 1);
    for (guint i = 0; i < program->n_sites; i++) {
        g_autofree char *callers = hr_flow_callers(&program->sites[i]);
        GString *line = g_string_new(NULL);
        append_printable(line, program->sites[i].name);
        g_string_append(line, *callers ? "\t" : "");
        append_printable(line, callers);
        lines[i] = g_string_free(line, FALSE);
    }
    return lines;
}

/* The sites of the calls that begin in the selected time. */
static guint32 *selected_sites(const HrFlowScope *scope, const HrFlowRank *rank, guint32 *n)
{
    HrMeter meter;
    hr_meter_init(&meter, NULL, scope->base->spans);
    guint32 *sites = g_new(guint32, rank->n_calls);
    *n = 0;
    for (guint32 i = 0; i < rank->n_calls; i++) {
        if (hr_meter_selects(&meter, rank->calls[i].begin))
            sites[(*n)++] = rank->calls[i].site;
    }
    return sites;
}

GBytes *hr_flow_efg(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowScope) scope = hr_flow_scope_new(query, error);
    if (!scope)
        return NULL;
    g_auto(GStrv) lines = site_lines(scope->flow->program);
    g_autoptr(HrEfgWriter) writer =
        hr_efg_writer_new((const char *const *)lines, scope->flow->traits);

    for (guint i = 0; i < scope->selected->len; i++) {
        if (!hr_scope_check(scope->base, error))
            return NULL;
        const HrFlowRank *rank = scope->selected->pdata[i];
        guint32 n = 0;
        g_autofree guint32 *sites = selected_sites(scope, rank, &n);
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

static gboolean add_rank(Text *text, const HrFlowScope *scope, const HrFlowRank *rank,
                         GError **error)
{
    guint32 n = 0;
    g_autofree guint32 *sites = selected_sites(scope, rank, &n);
    text->calls += n;
    for (guint32 i = 0; i < n; i++) {
        g_string_append_c(g_string_append(text->block, text->lines[sites[i]]), '\n');
        if (text->block->len < TEXT_BLOCK)
            continue;
        pack_block(text);
        if (!hr_scope_check(scope->base, error))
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
    g_autoptr(HrFlowScope) scope = hr_flow_scope_new(query, error);
    if (!scope)
        return NULL;
    g_auto(GStrv) lines = site_lines(scope->flow->program);
    g_autoptr(GOutputStream) packer = hr_packer_new();
    g_autoptr(GString) block = g_string_new(NULL);
    Text text = {lines, packer, block};
    for (guint i = 0; i < scope->selected->len; i++) {
        if (!add_rank(&text, scope, scope->selected->pdata[i], error))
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
