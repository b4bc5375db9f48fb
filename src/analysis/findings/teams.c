/* The findings about a rank's threads: serial code, locks, and uneven parallel regions. */
#include "analysis/findings/losses.h"

#include "base/units.h"

/* Threads that queue for a lock also finish one after another, and wait about as long again at the
 * region's end. That is put down to the lock where it took this share of the time lost at the end.
 */
#define LOCK_EXPLAINS_BARRIER 0.5
/* Smaller regions than this share of a finding are not counted as further places. */
#define MINOR_REGION 0.05

/* The regions of one finding. */
typedef struct {
    double cost;
    guint32 first; /* the dearest, or the number of groups for none */
    guint n;       /* the others */
} Bundle;

static double cost_of(const guint64 *charges, HrCharge charge)
{
    double barrier = (double)charges[HR_CHARGE_BARRIER], lock = (double)charges[HR_CHARGE_LOCK];
    gboolean queued = lock >= LOCK_EXPLAINS_BARRIER * barrier;
    return charge == HR_CHARGE_SERIAL ? (double)charges[charge]
           : charge == HR_CHARGE_LOCK ? lock + queued * barrier
                                      : !queued * barrier;
}

/* Time outside any region is the dearest only for serial code, or where there is no other. */
static Bundle bundle_up(const HrBudget *budget, HrCharge charge)
{
    guint32 none = budget->regions->n_groups;
    Bundle bundle = {.first = none};
    double most = 0;
    for (guint32 i = 0; i <= none; i++) {
        double cost = cost_of(budget->by_region[i], charge);
        bundle.cost += cost;
        if (cost > most && (i < none || charge == HR_CHARGE_SERIAL)) {
            most = cost;
            bundle.first = i;
        }
    }
    for (guint32 i = 0; i < none; i++)
        bundle.n += i != bundle.first &&
                    cost_of(budget->by_region[i], charge) >= MINOR_REGION * bundle.cost;
    return bundle;
}

static void add_serial(HrLosses *losses, const Bundle *bundle, GArray *moments, HrCulprit *culprit)
{
    const HrBudget *budget = losses->budget;
    if (culprit->text) {
        g_autofree char *region = culprit->text;
        culprit->text = g_strdup_printf(_("the code before the parallel region %s"), region);
        culprit->line -= culprit->line > 1;
    } else {
        culprit->text = g_strdup(budget->region_grouping == HR_BY_OPENMP
                                     ? _("the code after the last parallel region")
                                     : _("the first thread’s own code"));
    }
    guint master =
        budget->scope->query->run->input->ranks[hr_budget_worst_rank(budget, HR_SPENT_SERIAL)]
            .first_thread;
    g_autoptr(GArray) none = hr_spans_new();
    hr_culprit_narrow(budget->scope, (guint[]){master, master}, (GArray *[]){moments, none},
                      culprit);

    HrFinding *finding =
        hr_losses_add(losses, "serial-code", bundle->cost, culprit->text, culprit,
                      g_strdup_printf(_("Threads stand idle for %.0f%% of their time while one "
                                        "runs serial code, above all %s."),
                                      hr_loss_percent(budget, bundle->cost), culprit->text));
    finding->meaning = _("Outside parallel regions only one thread works. That part takes as long "
                         "however many threads there are.");
    finding->advice = _("Parallelise that code or make it shorter. If it is input, output or "
                        "set-up, judge the run on a longer problem.");
}

static void add_lock(HrLosses *losses, const Bundle *bundle, const HrCulprit *culprit)
{
    const HrBudget *budget = losses->budget;
    const char *place = culprit->text ? culprit->text : _("code that the trace does not name");
    g_autofree char *time = hr_format_time(budget->spent[HR_SPENT_LOCK_WAIT]);
    HrFinding *finding = hr_losses_add(
        losses, "lock-contention", bundle->cost, place, culprit,
        g_strdup_printf(
            _("Threads lose %.0f%% of their time by queuing for a lock or critical section, above "
              "all in %s. Summed over threads, they wait %s for the lock itself."),
            hr_loss_percent(budget, bundle->cost), place, time));
    finding->meaning = _("Only one thread at a time can hold a lock, so the others wait for their "
                         "turn, and then for the last to finish.");
    finding->advice = _("Do less while holding it, or use a reduction, an atomic update, or data "
                        "of each thread’s own that is merged at the end.");
}

static gboolean is_self_scheduled(const HrBudget *budget, guint32 group)
{
    const HrNames *names = budget->scope->names;
    for (guint32 i = 0; i < names->regions.n; i++)
        if (budget->regions->of_id[i] == group && names->regions.at[i].self_scheduled)
            return TRUE;
    return FALSE;
}

static void add_imbalance(HrLosses *losses, const Bundle *bundle, const HrCulprit *culprit)
{
    const HrBudget *budget = losses->budget;
    gboolean named = bundle->first < budget->regions->n_groups;
    HrPace pace = named ? hr_pace_measure(budget, budget->region_grouping, bundle->first, FALSE)
                        : hr_pace_measure(budget, HR_BY_COMPUTATION, G_MAXUINT32, FALSE);
    gboolean standing = (pace.most - pace.mean) * pace.n >=
                        HR_MOSTLY * (double)budget->by_region[bundle->first][HR_CHARGE_BARRIER];
    gboolean chunks = named && is_self_scheduled(budget, bundle->first);
    g_autofree char *slowest = hr_thread_describe(budget->scope->query->run, pace.slowest);
    const char *place = named ? culprit->text : _("code that the trace does not name");
    double percent = hr_loss_percent(budget, bundle->cost);
    HrFinding *finding = hr_losses_add(
        losses, "load-imbalance", bundle->cost, standing && !chunks ? slowest : place, culprit,
        chunks ? g_strdup_printf(
                     _("Threads wait for %.0f%% of their time because no chunks or tasks are "
                       "left for them while others still work on theirs, above all in %s."),
                     percent, place)
        : standing
            ? g_strdup_printf(_("Threads wait for %.0f%% of their time because some take longer "
                                "than others, above all %s in %s."),
                              percent, slowest, place)
            : g_strdup_printf(_("Threads wait for %.0f%% of their time because they finish at "
                                "different times, one after another being last, above all in %s."),
                              percent, place));
    if (!standing || chunks) {
        g_clear_pointer(&pace.text, g_free);
        pace.work_share = NAN;
    }
    hr_pace_advise(
        pace,
        chunks ? _("The threads already take work as they become free. Make the chunks or tasks "
                   "smaller and more, and start the longest first.")
        : standing ? _("Divide that work more evenly. For a loop whose iterations differ, try a "
                       "dynamic or guided schedule.")
                   : _("Even out the work in each pass, and share out what one thread does alone, "
                       "as in a single construct. If the region holds critical sections or "
                       "locks, trace those too: untraced, waiting for them looks like work."),
        finding);
}

void hr_find_team_losses(HrLosses *losses)
{
    const HrBudget *budget = losses->budget;
    for (HrCharge charge = 0; charge < HR_N_CHARGES; charge++) {
        Bundle bundle = bundle_up(budget, charge);
        if (!hr_loss_is_notable(budget, bundle.cost))
            continue;
        HrSpent category = HR_SPENT_BARRIER_WAIT + charge;
        g_autoptr(GArray) moments =
            charge == HR_CHARGE_SERIAL || budget->scope->query->wants_moments
                ? hr_budget_moments(budget, (int)hr_budget_worst_rank(budget, category), category,
                                    bundle.first)
                : NULL;
        g_auto(HrCulprit) culprit = {0};
        if (bundle.first < budget->regions->n_groups)
            hr_culprit_set(&culprit, hr_groups_at(budget->regions, bundle.first),
                           budget->region_grouping, 1);
        if (charge == HR_CHARGE_SERIAL)
            add_serial(losses, &bundle, moments, &culprit);
        else if (charge == HR_CHARGE_LOCK)
            add_lock(losses, &bundle, &culprit);
        else
            add_imbalance(losses, &bundle, &culprit);

        HrFinding *finding = losses->findings->pdata[losses->findings->len - 1];
        if (bundle.n > 0)
            hr_finding_append(finding,
                              g_strdup_printf(ngettext("%u other place adds to it.",
                                                       "%u other places add to it.", bundle.n),
                                              bundle.n));
        finding->evidence =
            moments ? hr_selection_narrow(budget->scope->query->selection, moments) : NULL;
        double own = MIN(bundle.cost, budget->spent[category]);
        losses->explained[category] += own;
        losses->explained[HR_SPENT_BARRIER_WAIT] += bundle.cost - own;
    }
}
