/* The options that choose a timeline's panels and colours, and what each choice needs. */
#include "plot/memory/parties.h"
#include "plot/plate.h"
#include "plot/timeline.h"

const HrPanelKind hr_panel_kinds[] = {
    {"stress", N_("Stress"), HR_PANEL_STRESS, HR_NEED_TRAFFIC},
    {"ranks", N_("Ranks"), HR_PANEL_RANKS, HR_NEED_CODE},
    {"iterations", N_("Iterations"), HR_PANEL_ITERATIONS, HR_NEED_CALLS},
    {"bandwidth", N_("Bandwidth"), HR_PANEL_BANDWIDTH,
     HR_NEED_TRAFFIC | HR_NEED_MISSES | HR_NEED_ANY_ONE},
    {"latency", N_("Latency"), HR_PANEL_LATENCY, HR_NEED_STRESS},
    {"links", N_("Links"), HR_PANEL_LINKS, HR_NEED_LINKS},
    {NULL},
};

static gpointer parse_panels(const char *text, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    HrPanels panels = 0;
    gboolean known = *names != NULL;
    for (GStrv name = names; known && *name; name++) {
        const HrPanelKind *kind = hr_panel_kinds;
        while (kind->name && g_ascii_strcasecmp(kind->name, g_strstrip(*name)) != 0)
            kind++;
        known = kind->name != NULL;
        panels |= kind->panel;
    }
    if (known)
        return g_memdup2(&panels, sizeof panels);

    g_autoptr(GString) list = g_string_new(NULL);
    for (const HrPanelKind *kind = hr_panel_kinds; kind->name; kind++)
        g_string_append_printf(list, "%s%s", list->len ? "," : "", kind->name);
    hr_fail(error, HR_ERROR_USAGE, _("--panels takes some of %s, not “%s”."), list->str, text);
    return NULL;
}

#define RANGE_OPTION                                                                               \
    {                                                                                              \
        "colour-range", "LOW:HIGH",                                                                \
            N_("The ends of the timeline’s colour scale; by default they fit the run"),            \
            .parse = hr_limits_parse, g_free                                                       \
    }
#define COLOUR_RANKS_OPTION                                                                        \
    {                                                                                              \
        "colour-ranks", "stress|budget|function|call|ipc",                                         \
            N_("What the colour of ranks shows; by default stress, or else the budget"),           \
            HR_OPTION_CHOICE                                                                       \
    }
#define MESSAGES_OPTION                                                                            \
    {                                                                                              \
        "no-messages", NULL, N_("Draw no messages between the ranks, however few are in view")     \
    }

const HrOption hr_ranks_options[] = {COLOUR_RANKS_OPTION, RANGE_OPTION, MESSAGES_OPTION, {NULL}};
const HrOption hr_heat_options[] = {HR_PER_CHANNEL_OPTION, RANGE_OPTION, {NULL}};

const HrOption hr_timeline_options[] = {
    HR_PER_CHANNEL_OPTION,
    HR_COLOUR_BY_OPTION,
    {"panels", "stress,ranks,iterations,bandwidth,latency,links",
     N_("Which panels the timeline has"), .parse = parse_panels, g_free},
    COLOUR_RANKS_OPTION,
    RANGE_OPTION,
    MESSAGES_OPTION,
    {NULL},
};

HrPanels hr_panels_chosen(const HrQuery *query)
{
    const HrPanels *chosen = hr_options_value(query->options, "panels");
    return chosen ? *chosen : ~(HrPanels)0;
}

gboolean hr_panels_require(const HrQuery *query, GError **error)
{
    for (const HrPanelKind *kind = hr_panel_kinds;
         hr_options_given(query->options, "panels") && kind->name; kind++)
        if (hr_panels_chosen(query) & kind->panel && !hr_query_require(query, kind->needs, error))
            return FALSE;
    return TRUE;
}

HrColourRanks hr_ranks_colouring(const HrQuery *query)
{
    return hr_options_number(query->options, "colour-ranks",
                             hr_query_require(query, HR_NEED_STRESS, NULL) ? HR_RANKS_STRESS
                             : hr_query_require(query, HR_NEED_COMPUTING, NULL)
                                 ? HR_RANKS_BUDGET
                                 : HR_RANKS_FUNCTION);
}

/* Samples alone tell what ran and when, but not what the rest of the time went on. */
HrNeeds hr_ranks_colouring_needs(HrColourRanks by)
{
    if (by == HR_RANKS_STRESS || by == HR_RANKS_FUNCTION)
        return HR_NEED_CODE | (by == HR_RANKS_STRESS ? HR_NEED_STRESS : 0);
    return HR_NEED_COMPUTING | (by == HR_RANKS_CALL  ? HR_NEED_CALLS
                                : by == HR_RANKS_IPC ? HR_NEED_INSTRUCTIONS | HR_NEED_CYCLES
                                                     : 0);
}
