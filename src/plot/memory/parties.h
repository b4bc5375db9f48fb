/* The rows of memory that share a colour in a plot that is coloured by socket or by run. */
#pragma once

#include "analysis/memory/series-set.h"
#include "plot/legend.h"

#define HR_COLOUR_BY_OPTION                                                                        \
    {                                                                                              \
        "colour-by", "stress|socket|run", N_("What the colour of dots and lines shows"),           \
            HR_OPTION_CHOICE                                                                       \
    }

typedef enum {
    HR_COLOUR_BY_STRESS,
    HR_COLOUR_BY_SOCKET,
    HR_COLOUR_BY_RUN,
} HrColourBy;

typedef struct {
    char *label;
    HrQuery *query; /* about its run, with its nodes and sockets selected */
} HrParty;

/* By stress there is one, without a label. Party i has hr_category_colour() i. */
typedef struct {
    HrColourBy by;
    guint n;
    HrParty at[HR_N_CATEGORIES];
} HrParties;

/* By the option `colour-by`. Too many sockets go by their number within the node. Fails where that
 * does not help, and for want of a second run that meets the needs. */
HrParties *hr_parties_new(const HrQuery *query, HrNeeds needs, GError **error);
void hr_parties_free(HrParties *parties);

GPtrArray *hr_party_rows(const HrParty *party, HrRowKind kind, HrMemoryKind memory);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrParties, hr_parties_free)
