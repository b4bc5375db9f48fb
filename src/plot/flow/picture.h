/* Drawing a laid-out diagram, and finding what lies at a point of it. */
#pragma once

#include "plot/flow/layout.h"

#include <cairo.h>

typedef struct {
    HrDiagram *diagram;
    HrFlowLayout *layout;
} HrFlowPicture;

/* Draws in the layout's units what is within the clip. Text is left out when it is too small. */
void hr_flow_picture_draw(const HrFlowPicture *picture, cairo_t *cr, const HrStyle *style,
                          gboolean with_text);

typedef enum {
    HR_SPOT_NOTHING,
    HR_SPOT_BOX,
    HR_SPOT_LINK,
    HR_SPOT_FRAME,          /* `index` is a loop */
    HR_SPOT_LOOP_BUTTON,    /* likewise */
    HR_SPOT_STRETCH_BUTTON, /* `index` is a node */
} HrSpotKind;

typedef struct {
    HrSpotKind kind;
    guint32 index;
} HrSpot;

HrSpot hr_flow_picture_find(const HrFlowPicture *picture, HrFlowPoint point);
