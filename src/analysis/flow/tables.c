/* The tables of loops, edges and groups, and the flow area's list of tables and options. */
#include "analysis/flow/tables.h"

#include "analysis/flow/efg.h"
#include "base/shortlist.h"
#include "base/table.h"

#define PER_RANK N_("For the average rank of the group")

static const HrColumn loop_columns[] = {
    {"loop", N_("Loop"), NULL, HR_COLUMN_TEXT},
    {"depth", N_("Depth"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"iterations", N_("Iterations"), NULL, HR_COLUMN_REAL, 0, 0, PER_RANK},
    {"iterations_per_entry", N_("Per entry"), NULL, HR_COLUMN_REAL, 1, 0,
     N_("How many iterations it makes each time that it is entered")},
    {"calls", N_("Calls"), NULL, HR_COLUMN_REAL, 0, 0, PER_RANK},
    {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 3, 0, PER_RANK},
    {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1},
    HR_FLOW_MEMORY_COLUMNS,
    {"first_call", N_("Starts with"), NULL, HR_COLUMN_TEXT},
};

static const HrColumn edge_columns[] = {
    {"loop", N_("Loop"), NULL, HR_COLUMN_TEXT},
    {"count", N_("Count"), NULL, HR_COLUMN_REAL, 0, 0, PER_RANK},
    {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 3, 0, PER_RANK},
    {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1},
    HR_FLOW_MEMORY_COLUMNS,
    {"from", N_("After"), NULL, HR_COLUMN_TEXT},
    {"to", N_("Before"), NULL, HR_COLUMN_TEXT},
};

static const HrColumn group_columns[] = {
    {"group", N_("Group"), NULL, HR_COLUMN_INTEGER},
    {"size", N_("Size"), NULL, HR_COLUMN_INTEGER},
    {"nodes", N_("Nodes"), NULL, HR_COLUMN_INTEGER, 0, 0,
     N_("The calls at call sites in its graph")},
    {"edges", N_("Edges"), NULL, HR_COLUMN_INTEGER},
    {"loops", N_("Loops"), NULL, HR_COLUMN_INTEGER},
    {"calls", N_("Calls"), NULL, HR_COLUMN_INTEGER, 0, 0, N_("Of these ranks, in the whole run")},
    {"ranks", N_("Ranks"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
};

HrTable *hr_flow_table_finish(HrTable *table, const HrFlowFocus *focus)
{
    hr_flow_focus_notices(focus, table->notices);
    hr_placement_name_bandwidth(focus->scope->placement, table);
    hr_table_hide_unknown(table);

    int note = hr_table_column(table, "resolution");
    if (table->n_rows > 0 && !(table->columns[note].flags & HR_COLUMN_DETAIL))
        hr_placement_explain_short(focus->scope->placement, table->notices);
    return table;
}

static void set_row(HrTable *table, gsize row, const HrFlowFocus *focus, guint64 key, guint32 node)
{
    hr_table_edit_info(table, row)->key = key;
    hr_table_locate(table, row, hr_flow_site(focus->flow, focus->group, node)->place);
}

static void add_loop(HrTable *table, const HrFlowFocus *focus, const HrFlowFigures *figures,
                     guint32 id)
{
    const HrLoop *loop = hr_nest_loop(focus->group->nest, id);
    const HrLoopTally *tally = &figures->loops[id];
    const HrExposure *exposure = &tally->calls.exposure;
    double ranks = focus->ranks->len, entries = MAX(tally->entries, ranks);
    g_autofree char *first = hr_flow_describe_node(focus->flow, focus->group, loop->header);

    gsize row = hr_table_append(
        table, HR_TEXT(loop->number), HR_INTEGER(loop->depth), HR_REAL(tally->iterations / ranks),
        HR_REAL(tally->iterations / entries), HR_REAL(tally->calls.count / ranks),
        HR_REAL(exposure->time / ranks / HR_SECOND), HR_REAL(hr_flow_percent(figures, exposure)),
        HR_FLOW_MEMORY_CELLS(focus, exposure, exposure->time / entries), HR_TEXT(first));
    set_row(table, row, focus, id, loop->header);
    hr_table_edit_info(table, row)->depth = loop->depth - 1;
}

static HrTable *build_loops(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    g_autoptr(HrFlowFigures) figures = focus ? hr_flow_figures_new(focus, error) : NULL;
    if (!figures)
        return NULL;

    HrTable *table = hr_table_new(_("Loops"), loop_columns, G_N_ELEMENTS(loop_columns));
    for (guint32 id = 1; id < focus->group->nest->loops->len; id++) {
        const HrFlowTally *calls = &figures->loops[id].calls;
        if (calls->count > 0 || calls->exposure.time > 0)
            add_loop(table, focus, figures, id);
    }
    return hr_flow_table_finish(table, focus);
}

static HrSelection *select_loop(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, NULL);
    return focus ? hr_flow_select_loop(focus, hr_table_info(table, row)->key) : NULL;
}

static void add_edge(HrTable *table, const HrFlowFocus *focus, const HrFlowFigures *figures,
                     guint32 id)
{
    const HrNest *nest = focus->group->nest;
    const HrFlowEdge *edge = hr_flow_edge(nest->graph, id);
    const HrFlowTally *tally = &figures->edges[id];
    double ranks = focus->ranks->len;
    g_autofree char *from = hr_flow_describe_node(focus->flow, focus->group, edge->from);
    g_autofree char *to = hr_flow_describe_node(focus->flow, focus->group, edge->to);
    guint32 loop = nest->edge_loop[id];

    gsize row = hr_table_append(
        table, HR_TEXT(loop ? hr_nest_loop(nest, loop)->number : NULL),
        HR_REAL(tally->count / ranks), HR_REAL(tally->exposure.time / ranks / HR_SECOND),
        HR_REAL(hr_flow_percent(figures, &tally->exposure)),
        HR_FLOW_MEMORY_CELLS(focus, &tally->exposure, tally->exposure.time / tally->count),
        HR_TEXT(from), HR_TEXT(to));
    set_row(table, row, focus, id, edge->from == HR_FLOW_START ? edge->to : edge->from);
}

static HrTable *build_edges(const HrQuery *query, GError **error)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, error);
    g_autoptr(HrFlowFigures) figures = focus ? hr_flow_figures_new(focus, error) : NULL;
    if (!figures)
        return NULL;

    HrTable *table =
        hr_table_new(_("Edges of the flow graph"), edge_columns, G_N_ELEMENTS(edge_columns));
    struct Ranked {
        guint64 rank, id;
    };
    g_auto(HrShortlist) longest = hr_shortlist_new(sizeof(struct Ranked), query->most_rows);
    for (guint32 id = 0; id < focus->group->graph->edges->len; id++) {
        if (figures->edges[id].count > 0)
            hr_shortlist_offer(&longest, figures->edges[id].exposure.time,
                               &(struct Ranked){.id = id});
    }
    hr_shortlist_close(&longest);
    for (guint i = 0; i < longest.items->len; i++)
        add_edge(table, focus, figures, g_array_index(longest.items, struct Ranked, i).id);
    table->n_omitted = longest.n_offered - table->n_rows;
    return hr_flow_table_finish(table, focus);
}

static HrSelection *select_edge(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(query, NULL);
    if (!focus)
        return NULL;
    g_autofree guint8 *parts = g_new0(guint8, focus->group->graph->edges->len);
    parts[hr_table_info(table, row)->key] = HR_FLOW_COMPUTATION;
    return hr_flow_select_parts(focus, parts);
}

static void add_group(HrTable *table, const HrFlowGroup *group, const gboolean *is_selected)
{
    g_autoptr(GPtrArray) ranks = g_ptr_array_new();
    guint64 calls = 0;
    for (guint i = 0; i < group->ranks->len; i++) {
        HrFlowRank *rank = group->ranks->pdata[i];
        if (is_selected[rank->task]) {
            g_ptr_array_add(ranks, rank);
            calls += rank->n_calls;
        }
    }
    if (ranks->len == 0)
        return;

    /* The counts leave out the start node, its edge and loop 0, which the program does not have. */
    g_autofree char *list = hr_flow_describe_ranks(ranks);
    hr_table_append(table, HR_INTEGER(group->number), HR_INTEGER(ranks->len),
                    HR_INTEGER(group->graph->nodes->len - 1),
                    HR_INTEGER(group->graph->edges->len - 1),
                    HR_INTEGER(group->nest->loops->len - 1), HR_INTEGER(calls), HR_TEXT(list));
}

static HrTable *build_groups(const HrQuery *query, GError **error)
{
    g_autoptr(HrQuery) any_group = hr_query_copy(query);
    hr_query_set(any_group, HR_OPTION_RANK_GROUP, NULL, NULL);
    g_autoptr(HrFlowFocus) focus = hr_flow_focus_new(any_group, error);
    if (!focus)
        return NULL;

    g_autofree gboolean *is_selected = g_new0(gboolean, focus->flow->n_ranks);
    for (guint i = 0; i < focus->selected->len; i++)
        is_selected[((const HrFlowRank *)focus->selected->pdata[i])->task] = TRUE;

    HrTable *table = hr_table_new(_("Ranks with the same flow graph"), group_columns,
                                  G_N_ELEMENTS(group_columns));
    hr_notices_extend(table->notices, focus->flow->notices);
    for (guint i = 0; i < focus->flow->groups->len; i++)
        add_group(table, focus->flow->groups->pdata[i], is_selected);
    return table;
}

static HrSelection *select_group(const HrQuery *query, const HrTable *table, gsize row)
{
    HrSelection *selection = hr_selection_copy(query->selection);
    g_clear_pointer(&selection->ranks, g_array_unref);
    selection->ranks = hr_selection_parse_set(hr_table_text(table, row, "ranks"), NULL);
    return selection;
}

static HrTable *build_sizes(const HrQuery *query, GError **error)
{
    g_autoptr(GBytes) efg = hr_flow_efg(query, error);
    return efg ? hr_flow_sizes(query, efg, error) : NULL;
}

static const HrTableKind tables[] = {
    {"phases", N_("The run cut into phases by its outermost loops"), HR_NEED_CALLS, hr_phases_table,
     hr_phases_select},
    {"iterations", N_("Each iteration of those loops"), HR_NEED_CALLS, hr_iterations_table,
     hr_phases_select},
    {"loops", N_("The nest of loops that the MPI calls form"), HR_NEED_CALLS, build_loops,
     select_loop},
    {"flow", N_("The computation from one MPI call to the next, the longest first"), HR_NEED_CALLS,
     build_edges, select_edge},
    {"flow-groups", N_("The ranks that have the same event flow graph"), HR_NEED_CALLS,
     build_groups, select_group},
    {"flow-size", N_("The size of the .efg file against plain and gzipped text"), HR_NEED_CALLS,
     build_sizes, .flags = HR_TABLE_UNREPORTED},
    {NULL},
};

static gpointer parse_loop(const char *text, GError **error)
{
    if (g_ascii_isdigit(*text) && !text[strspn(text, "0123456789.")])
        return g_strdup(text);
    hr_fail(error, HR_ERROR_USAGE, _("“%s” is not a loop’s number, such as 2.1."), text);
    return NULL;
}

static const HrOption options[] = {
    {HR_OPTION_RANK_GROUP, "N", N_("Whose flow graph to use, from the table flow-groups"),
     HR_OPTION_COUNT, 1, HR_MAX_THREADS},
    {HR_OPTION_LOOP, "NUMBER", N_("The loop whose iterations to list, such as 2.1"),
     .parse = parse_loop, .free = g_free},
    {NULL},
};

const HrArea hr_flow_area = {tables, options};
