/* The views in the list of features, what they need, and which shows a finding's evidence. */
#include "app/view.h"

#include "analysis/scope/needs.h"

#define VIEW(name) &hr_##name##_view,

const HrViewKind *const *hr_views(void)
{
    static const HrViewKind *const views[] = {HR_FEATURES(HR_SKIP, HR_SKIP, VIEW) NULL};
    return views;
}

static gboolean is_called(const HrViewKind *kind, const char *name)
{
    return name && (g_str_equal(kind->name, name) || g_ascii_strcasecmp(kind->title, name) == 0);
}

const HrViewKind *hr_view_find(const char *name)
{
    const HrViewKind *const *view = hr_views();
    while (*view && !is_called(*view, name))
        view++;
    return *view;
}

static gboolean shows(const HrViewKind *kind, const char *name)
{
    return kind->shows[0] ? g_strv_contains(kind->shows, name) : g_str_equal(kind->name, name);
}

gboolean hr_view_require(const HrViewKind *kind, const HrQuery *query, GError **error)
{
    g_autoptr(GError) first_lack = NULL;
    for (const HrFeature *feature = hr_features(); feature->name; feature++)
        /* A view that asks for a second run or a target is there to be given one. */
        if (shows(kind, feature->name) &&
            (feature->needs & HR_NEED_ASKED ||
             hr_query_require(query, feature->needs, first_lack ? NULL : &first_lack)))
            return TRUE;
    if (!first_lack)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&first_lack));
    return FALSE;
}

static HrSpot evidence_spot(const HrFinding *finding)
{
    static const struct {
        const char *kinds[5];
        HrSpot spot;
    } spots[] = {
        {{"bandwidth-saturation", "core-limit", "serial-code"}, {"code"}},
        {{"late-sender", "late-receiver", "collective-wait"}, {"mpi", "waits"}},
        {{"lost-time"}, {"mpi", "budget"}},
        {{"channel-imbalance"}, {"overview", "channels"}},
        {{"bandwidth-contention", "remote-memory", "unclassified-loads"}, {"objects", "accesses"}},
        {{"false-sharing", "true-sharing"}, {"objects", "sharing"}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(spots); i++)
        if (g_strv_contains(spots[i].kinds, finding->kind) &&
            (finding->function || finding->file || !g_str_equal(spots[i].spot.view, "code")))
            return spots[i].spot;
    return (HrSpot){"timeline"};
}

static gboolean has_room_for_source(HrSpot spot)
{
    return g_str_equal(spot.view, "code") || g_str_equal(spot.view, "objects");
}

void hr_show_evidence(HrSession *session, const HrFinding *finding, const HrSelection *evidence)
{
    HrSpot spot = evidence_spot(finding);
    spot.file = has_room_for_source(spot) ? finding->file : NULL;
    spot.line = finding->line;
    spot.mark = finding->object ? finding->object
                : finding->site ? finding->site
                : spot.panel    ? finding->subject
                                : finding->function;
    hr_session_go(session, spot, evidence);
}

void hr_show_finding_source(HrSession *session, const HrFinding *finding)
{
    HrSpot spot = evidence_spot(finding);
    spot = has_room_for_source(spot) ? spot : (HrSpot){"code"};
    hr_session_go(session, (HrSpot){spot.view, spot.panel, finding->file, finding->line}, NULL);
}
