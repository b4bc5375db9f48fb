/* A flow graph reduced to the boxes and links that are drawn. A folded loop is one box, and so is
 * a stretch: a line of calls and loops that each take little time. It depends on no selection. */
#pragma once

#include "analysis/flow/flow.h"

#define HR_OPTION_UNFOLD "unfold"

typedef enum {
    HR_BOX_START,
    HR_BOX_CALL,
    HR_BOX_LOOP,
    HR_BOX_STRETCH,
} HrBoxKind;

typedef struct {
    HrBoxKind kind;
    guint32 node;   /* its first */
    guint32 loop;   /* the loop that it stands for, if it is one */
    guint32 parent; /* the unfolded loop in which it is drawn */
    guint32 n_nodes;
    gboolean starts_stretch; /* it is a stretch, or the first box of an unfolded one */
} HrBox;

typedef struct {
    guint32 from, to; /* boxes */
    guint32 edge;     /* the longest of those that it stands for */
    double share;     /* of the first rank's time */
} HrLink;

typedef struct {
    const HrFlowGroup *group;
    guint8 *open;   /* by loop: it is unfolded, like all around it */
    guint8 *spread; /* by node: a stretch that starts here is unfolded */

    GArray *boxes, *links;
    guint32 *node_box;
    guint32 *edge_link; /* HR_FLOW_NONE inside a box */
} HrFolding;

static inline HrBox *hr_folding_box(const HrFolding *folding, guint32 box)
{
    return &g_array_index(folding->boxes, HrBox, box);
}

static inline HrLink *hr_folding_link(const HrFolding *folding, guint32 link)
{
    return &g_array_index(folding->links, HrLink, link);
}

/* Splits the option's text into its words: "auto" (the longest loops, while the picture stays
 * small), "none", "loops", "all", or a list of loops and stretches such as "2,2.1,s14". */
gpointer hr_unfold_parse(const char *text, GError **error);

/* Loops and stretches that the group lacks are passed over. */
HrFolding *hr_folding_new(const HrFlowGroup *group, const char *const *unfold);
void hr_folding_free(HrFolding *folding);

/* The list that unfolds the same, but for one loop or one stretch. */
char *hr_folding_toggle_loop(const HrFolding *folding, guint32 loop);
char *hr_folding_toggle_stretch(const HrFolding *folding, guint32 node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFolding, hr_folding_free)
