/* Words and colours the boxes, links and frames of a folded flow graph. */
#include "plot/flow/diagram.h"

#include "base/units.h"

#define LABELLED_SHARE 0.005
#define NAMES_SHOWN 3

static const HrSite *site_at(const HrDiagram *diagram, guint32 node)
{
    return hr_flow_site(diagram->focus->flow, diagram->focus->group, node);
}

static double per_rank(const HrDiagram *diagram, double sum)
{
    return sum / diagram->focus->ranks->len;
}

/* A mean count, with a decimal only where ranks differ. */
static char *format_count(const HrDiagram *diagram, guint64 sum)
{
    return g_strdup_printf("%.*f", sum % diagram->focus->ranks->len != 0, per_rank(diagram, sum));
}

/* "×5 · 12.0 ms · 3%". A count of 0 is left out. */
static char *format_figures(const HrDiagram *diagram, guint64 count, const HrExposure *exposure)
{
    if (count == 0 && exposure->time == 0)
        return g_strdup("");
    g_autofree char *times = format_count(diagram, count);
    g_autofree char *time = hr_format_time(per_rank(diagram, exposure->time));
    double percent = hr_flow_percent(diagram->figures, exposure);

    GString *text = g_string_new(NULL);
    if (count > 0)
        g_string_append_printf(text, "×%s · ", times);
    g_string_append(text, time);
    if (percent >= 0.5)
        g_string_append_printf(text, " · %.0f%%", percent);
    return g_string_free(text, FALSE);
}

static void sum_tallies(HrDiagram *diagram)
{
    const HrFolding *folding = diagram->folding;
    const HrFlowGraph *graph = folding->group->graph;
    for (guint32 node = 0; node < graph->nodes->len; node++)
        hr_flow_tally_add(&diagram->boxes[folding->node_box[node]].tally,
                          &diagram->figures->nodes[node]);
    for (guint32 edge = 0; edge < graph->edges->len; edge++) {
        const HrFlowTally *tally = &diagram->figures->edges[edge];
        guint32 box = folding->node_box[hr_flow_edge(graph, edge)->to];
        if (folding->edge_link[edge] == HR_FLOW_NONE)
            hr_exposure_add(&diagram->boxes[box].tally.exposure, &tally->exposure, 1);
        else
            hr_flow_tally_add(&diagram->links[folding->edge_link[edge]].tally, tally);
    }
}

typedef struct {
    const char *names[NAMES_SHOWN + 1]; /* the first different ones */
} Names;

static void add_name(Names *names, const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(names->names); i++) {
        if (!names->names[i] || names->names[i] == name) {
            names->names[i] = name;
            return;
        }
    }
}

/* "Isend, Waitall, Irecv…" */
static char *format_names(const Names *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < NAMES_SHOWN && names->names[i]; i++) {
        const char *name = names->names[i];
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               g_str_has_prefix(name, "MPI_") ? name + strlen("MPI_") : name);
    }
    return g_string_free(g_string_append(text, names->names[NAMES_SHOWN] ? "…" : ""), FALSE);
}

static char *loop_title(const HrDiagram *diagram, guint32 loop)
{
    return g_strdup_printf(_("Loop %s"), hr_nest_loop(diagram->focus->group->nest, loop)->number);
}

static void caption_box(const HrDiagram *diagram, const HrBox *box, const Names *names,
                        HrCaption *caption)
{
    guint64 count = 0;
    const HrExposure *exposure = &caption->tally.exposure;
    switch (box->kind) {
    case HR_BOX_START:
        caption->title = g_strdup(_("Start"));
        break;
    case HR_BOX_CALL:
        caption->title = g_strdup(site_at(diagram, box->node)->name);
        caption->detail = hr_flow_callers(site_at(diagram, box->node));
        count = caption->tally.count;
        break;
    case HR_BOX_LOOP:
        caption->title = loop_title(diagram, box->loop);
        count = diagram->figures->loops[box->loop].iterations;
        exposure = &diagram->figures->loops[box->loop].calls.exposure;
        break;
    case HR_BOX_STRETCH:
        caption->title =
            g_strdup_printf(ngettext("%u call site", "%u call sites", box->n_nodes), box->n_nodes);
        break;
    }
    caption->detail = caption->detail ? caption->detail : format_names(names);
    caption->figures = format_figures(diagram, count, exposure);
}

const HrPlace *hr_diagram_link_place(const HrDiagram *diagram, guint32 link)
{
    const HrNames *names = diagram->focus->flow->names;
    const HrFlowGraph *graph = diagram->focus->group->graph;
    const HrFlowEdge *edge = hr_flow_edge(graph, hr_folding_link(diagram->folding, link)->edge);
    for (guint i = 0; i < names->computations.n; i++) {
        const HrComputation *computation = &names->computations.at[i];
        if (computation->from == hr_flow_node(graph, edge->from)->signature &&
            computation->to == hr_flow_node(graph, edge->to)->signature)
            return computation->start && computation->start->file ? computation->start : NULL;
    }
    return NULL;
}

static void write_captions(HrDiagram *diagram)
{
    const HrFolding *folding = diagram->folding;
    g_autofree Names *names = g_new0(Names, folding->boxes->len);
    for (guint32 node = 1; node < folding->group->graph->nodes->len; node++)
        add_name(&names[folding->node_box[node]], site_at(diagram, node)->name);

    for (guint i = 0; i < folding->boxes->len; i++) {
        caption_box(diagram, hr_folding_box(folding, i), &names[i], &diagram->boxes[i]);
        diagram->longest = MAX(diagram->longest, diagram->boxes[i].tally.exposure.time);
    }
    for (guint i = 0; i < folding->links->len; i++) {
        HrCaption *caption = &diagram->links[i];
        if (hr_folding_link(folding, i)->share >= LABELLED_SHARE) {
            const HrPlace *place = hr_diagram_link_place(diagram, i);
            caption->detail = g_strdup(place ? place->location : "");
        }
        caption->figures = format_figures(diagram, caption->tally.count, &caption->tally.exposure);
        diagram->longest = MAX(diagram->longest, caption->tally.exposure.time);
    }
    for (guint32 loop = 1; loop < folding->group->nest->loops->len; loop++) {
        const HrLoopTally *tally = &diagram->figures->loops[loop];
        if (folding->open[loop]) {
            diagram->frames[loop] = (HrCaption){
                loop_title(diagram, loop), NULL,
                format_figures(diagram, tally->iterations, &tally->calls.exposure), tally->calls};
        }
    }
}

static gboolean choose_colour(HrDiagram *diagram, const HrQuery *query, GError **error)
{
    enum {
        AUTO,
        TIME,
        STRESS
    };
    guint choice = hr_options_number(query->options, HR_OPTION_FLOW_COLOUR, AUTO);
    diagram->by_stress =
        choice != TIME && hr_query_require(query, HR_NEED_STRESS, choice == STRESS ? error : NULL);
    return diagram->by_stress || choice != STRESS;
}

HrDiagram *hr_diagram_new(const HrQuery *query, const char *unfold, GError **error)
{
    g_autoptr(HrDiagram) diagram = g_new0(HrDiagram, 1);
    diagram->focus = hr_flow_focus_new(query, error);
    if (!diagram->focus || !choose_colour(diagram, query, error))
        return NULL;
    diagram->figures = hr_flow_figures_new(diagram->focus, error);
    if (!diagram->figures)
        return NULL;
    const HrFlowGroup *group = diagram->focus->group;
    const char *const *asked = hr_options_value(query->options, HR_OPTION_UNFOLD);
    diagram->folding = hr_folding_new(group, asked ? asked : (const char *[]){unfold, NULL});
    diagram->boxes = g_new0(HrCaption, diagram->folding->boxes->len);
    diagram->links = g_new0(HrCaption, diagram->folding->links->len);
    diagram->frames = g_new0(HrCaption, group->nest->loops->len);
    sum_tallies(diagram);
    write_captions(diagram);
    return g_steal_pointer(&diagram);
}

static void free_captions(HrCaption *captions, guint n)
{
    for (guint i = 0; i < n; i++) {
        g_free(captions[i].title);
        g_free(captions[i].detail);
        g_free(captions[i].figures);
    }
    g_free(captions);
}

void hr_diagram_free(HrDiagram *diagram)
{
    if (diagram->folding) {
        free_captions(diagram->boxes, diagram->folding->boxes->len);
        free_captions(diagram->links, diagram->folding->links->len);
        free_captions(diagram->frames, diagram->folding->group->nest->loops->len);
        hr_folding_free(diagram->folding);
    }
    g_clear_pointer(&diagram->figures, hr_flow_figures_free);
    g_clear_pointer(&diagram->focus, hr_flow_focus_free);
    g_free(diagram);
}

static double weight(const HrDiagram *diagram, const HrFlowTally *tally)
{
    return diagram->longest > 0 ? tally->exposure.time / diagram->longest : 0;
}

HrColour hr_diagram_colour(const HrDiagram *diagram, const HrStyle *style, const HrFlowTally *tally)
{
    if (diagram->by_stress)
        return hr_stress_colour(style, hr_exposure_mean(&tally->exposure, HR_METRIC_STRESS));
    return hr_amount_colour(style, weight(diagram, tally));
}

double hr_diagram_thickness(const HrDiagram *diagram, const HrFlowTally *tally)
{
    return 1 + 7 * sqrt(weight(diagram, tally));
}

char *hr_diagram_heading(const HrDiagram *diagram)
{
    const GPtrArray *ranks = diagram->focus->ranks;
    g_autofree char *list = hr_flow_describe_ranks(ranks);
    return g_strdup_printf(ranks->len == 1 ? _("Rank %s") : _("Mean of ranks %s"), list);
}

/* Takes `text`, and adds the lines that every description ends with. */
static char *finish_description(const HrDiagram *diagram, GString *text, const HrExposure *exposure,
                                guint64 stretches)
{
    g_autofree char *time = hr_format_time(per_rank(diagram, exposure->time));
    if (exposure->time > 0) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Time: %s (%.1f%%)"), time,
                               hr_flow_percent(diagram->figures, exposure));
    }
    if (exposure->measured == 0)
        return g_string_free(text, FALSE);

    g_string_append_c(text, '\n');
    g_string_append_printf(text,
                           diagram->focus->scope->placement->whole_nodes
                               ? _("Node bandwidth: %.1f GB/s")
                               : _("Bandwidth: %.1f GB/s"),
                           hr_exposure_mean(exposure, HR_METRIC_BANDWIDTH));
    if (!isnan(hr_exposure_mean(exposure, HR_METRIC_STRESS))) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Stress: %.2f"),
                               hr_exposure_mean(exposure, HR_METRIC_STRESS));
    }
    if (hr_flow_too_short(diagram->focus, exposure, exposure->time / MAX(stretches, 1))) {
        g_string_append_printf(text, "\n%s",
                               _("Shorter than a counter reading, so it shares these figures with "
                                 "what ran around it."));
    }
    return g_string_free(text, FALSE);
}

static void append_count(const HrDiagram *diagram, GString *text, const char *label, guint64 sum)
{
    g_autofree char *count = format_count(diagram, sum);
    g_string_append_printf(text, "\n%s %s", label, count);
}

static void append_node(const HrDiagram *diagram, GString *text, const char *label, guint32 node)
{
    g_autofree char *call =
        hr_flow_describe_node(diagram->focus->flow, diagram->focus->group, node);
    g_string_append_printf(text, "\n%s %s", label, call);
}

char *hr_diagram_describe_loop(const HrDiagram *diagram, guint32 loop)
{
    const HrLoopTally *tally = &diagram->figures->loops[loop];
    g_autofree char *title = loop_title(diagram, loop);
    GString *text = g_string_new(title);
    append_node(diagram, text, _("Starts with:"),
                hr_nest_loop(diagram->focus->group->nest, loop)->header);
    append_count(diagram, text, _("Iterations:"), tally->iterations);
    append_count(diagram, text, _("Calls:"), tally->calls.count);
    return finish_description(diagram, text, &tally->calls.exposure, tally->entries);
}

char *hr_diagram_describe_box(const HrDiagram *diagram, guint32 id)
{
    const HrBox *box = hr_folding_box(diagram->folding, id);
    const HrCaption *caption = &diagram->boxes[id];
    if (box->kind == HR_BOX_LOOP)
        return hr_diagram_describe_loop(diagram, box->loop);
    if (box->kind == HR_BOX_START)
        return hr_flow_describe_node(diagram->focus->flow, diagram->focus->group, box->node);

    GString *text = g_string_new(caption->title);
    if (box->kind == HR_BOX_STRETCH)
        append_node(diagram, text, _("Starts with:"), box->node);
    for (guint i = 0; box->kind == HR_BOX_CALL && i < site_at(diagram, box->node)->n_frames; i++) {
        g_autofree char *frame = hr_place_describe(site_at(diagram, box->node)->frames[i]);
        g_string_append_printf(text, "\n  %s", frame);
    }
    append_count(diagram, text, _("Calls:"), caption->tally.count);
    return finish_description(diagram, text, &caption->tally.exposure,
                              diagram->figures->nodes[box->node].count);
}

char *hr_diagram_describe_link(const HrDiagram *diagram, guint32 link)
{
    const HrFlowTally *tally = &diagram->links[link].tally;
    const HrFlowEdge *edge =
        hr_flow_edge(diagram->focus->group->graph, hr_folding_link(diagram->folding, link)->edge);
    GString *text = g_string_new(_("Computation"));
    append_node(diagram, text, _("After:"), edge->from);
    append_node(diagram, text, _("Before:"), edge->to);
    append_count(diagram, text, _("Count:"), tally->count);
    return finish_description(diagram, text, &tally->exposure, tally->count);
}
