/* What the page's scripts say, in the reader's language. */
#include "report/dashboard.h"
#include "report/json.h"

/* The keys of Words in resources/report/page.js. Each %s is filled in in its turn. */
static const struct {
    const char *key, *text;
} words[] = {
    {"all", N_("all")},
    {"allRanks", N_("Memory is counted by socket, not by rank")},
    {"at", N_("At %s, for %s")},
    {"atLimit", N_("At limit")},
    {"backwards", N_("The end must come after the start.")},
    {"badList", N_("“%s” is not a list of numbers, such as 0,2,4-7.")},
    {"badNodes", N_("“%s” is not a list of this run’s nodes, by name or by number from 0.")},
    {"badNumber", N_("There is no number %s: the run has %s, from 0.")},
    {"badRun", N_("This report has no run “%s”.")},
    {"badTime", N_("“%s” is not a time. Give a number and its unit (ns, us, ms, s, min or h), as "
                   "in 1.5s.")},
    {"bandwidth", N_("Bandwidth")},
    {"budget", N_("Where the time went")},
    {"coreLimit", N_("At the cores’ limit")},
    {"download", N_("Download CSV")},
    {"empty", N_("The selection holds nothing to show.")},
    /* Translators: as in "1.5 s to the end". */
    {"end", N_("the end")},
    {"everything", N_("Everything")},
    {"extremes", N_("Dots: the extremes of each step of time")},
    {"fewer", N_("Show fewer")},
    {"fixed", N_("Does not follow the selection")},
    {"from", N_("From")},
    {"grouped", N_("With neighbouring nodes")},
    {"headroom", N_("Headroom")},
    {"highest", N_("Highest in each pixel")},
    {"ignored", N_("A part of the address is ignored: %s")},
    {"latency", N_("Latency")},
    {"latencyAxis", N_("Latency (ns)")},
    {"lost", N_("Left out, since they cannot follow the selection: %s.")},
    {"mean", N_("Mean")},
    {"more", N_("%s more")},
    {"noMatch", N_("No row holds that text.")},
    {"nodeAxis", N_("Bandwidth per node (GB/s)")},
    {"nodeBandwidth", N_("Node bandwidth")},
    {"nodes", N_("Nodes")},
    {"nothing", N_("Nothing was measured")},
    {"outside", N_("The report covers only %s.")},
    {"partly", N_("%s: a dash means that the page cannot tell it for this selection.")},
    {"peak", N_("Peak")},
    {"perNode", N_("Used by the node")},
    {"ranks", N_("Ranks")},
    {"read", N_("Read")},
    {"reset", N_("Select all")},
    {"rounded", N_("Rounded to %s")},
    {"rows", N_("%s of %s rows")},
    {"run", N_("Run")},
    {"saturated", N_("Saturated")},
    {"search", N_("Search")},
    {"selection", N_("Selection")},
    {"showAll", N_("Show all")},
    {"socketAxis", N_("Bandwidth per socket (GB/s)")},
    {"sockets", N_("Sockets")},
    {"span", N_("%s to %s")},
    {"steps", N_("The page holds this in steps of %s.")},
    {"stress", N_("Stress")},
    {"to", N_("To")},
    {"tooWide", N_("All nodes and ranks: there are too many to hold apart")},
    {"total", N_("Total")},
    {"unknownName", N_("“%s” is none of run, from, to, nodes, sockets and ranks.")},
    {"used", N_("Used")},
    {"write", N_("Write")},
    {"writes", N_("Writes")},
    {"writesAssumed", N_("Writes, assumed")},
};

void hr_emit_words(GString *out)
{
    hr_emit_open(out, NULL, '{');
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        hr_emit_text(out, words[i].key, _(words[i].text));
    hr_emit_close(out, "}");
}
