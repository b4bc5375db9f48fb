/* Declares the kinds of notice that lead. */
#include "base/notice-weight.h"

/* A kind belongs here if a reader who missed it could take a wrong verdict for right. What the
 * verdict says itself, such as that there is no platform, does not. */
static const char *const leading_kinds[] = {
    /* Part of the run is missing. */
    "truncated", "ends-early", "long-gaps", "empty-rows", "silent-nodes", "unrecorded-nodes",
    "no-counters", "no-labels", "burst-mode", "streams",
    /* The traffic is miscounted, or may be. */
    "missing-counters", "counter-lacking", "some-channels", "per-core", "ambiguous-event",
    "unconfirmed-bytes", "shared-nodes", "coarse-step", "open-question", "assumed-writes",
    /* The curves are not the machine's, or may not be. */
    "platform-misfit", "platform-picked", "often-past-curve", "unlike-nodes", "config-clock",
    "measured-disturbed", "measured-remote",
    /* It answers another question than the reader expects. */
    "page-faults", "trace-changed", "saved-option", "compare-saved", "past-end", "run-left-out",
    "other-program", "other-problem", "unlike-cuts", "unlike-loops", "unselected", NULL};

gboolean hr_notice_leads(const HrNotice *notice)
{
    return g_strv_contains(leading_kinds, notice->kind);
}

HrNotices *hr_notices_pick(const HrNotices *notices, gboolean leading)
{
    HrNotices *picked = hr_notices_new();
    for (guint i = 0; i < notices->len; i++) {
        const HrNotice *notice = hr_notices_get(notices, i);
        if (hr_notice_leads(notice) == leading)
            hr_notices_add(picked, notice->kind, "%s", notice->text);
    }
    return picked;
}
