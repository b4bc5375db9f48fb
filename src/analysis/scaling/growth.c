/* Sets each expense of a study's largest run against what perfect scaling would make it. */
#include "analysis/scaling/study.h"

static int compare_growths(gconstpointer a, gconstpointer b)
{
    const HrGrowth *x = a, *y = b;
    int order = HR_COMPARE(y->expense.time - y->ideal, x->expense.time - x->ideal);
    order = order ? order : HR_COMPARE(x->expense.category, y->expense.category);
    return order ? order : g_strcmp0(x->expense.code, y->expense.code);
}

static void growth_clear(gpointer data)
{
    g_free(((HrGrowth *)data)->expense.code);
}

static void add_growth(GArray *growths, HrGrowth growth)
{
    growth.expense.code = g_strdup(growth.expense.code);
    g_array_append_val(growths, growth);
}

/* More ranks make calls that fewer do not, and those cut the same code into other computations. So
 * computing that only one run has is set against the other's as a whole. */
GArray *hr_study_growths(const HrStudy *study)
{
    const HrPartFigures *first = &study->first->reduced->parts[study->basis],
                        *last = &study->last->reduced->parts[study->basis];
    double work = last->iterations / first->iterations * study->last->reduced->threads /
                  study->first->reduced->threads / hr_study_ideal_speedup(study, study->last);
    GArray *growths = g_array_new(FALSE, FALSE, sizeof(HrGrowth));
    g_array_set_clear_func(growths, growth_clear);

    HrGrowth unmatched = {{HR_SPENT_COMPUTING}};
    const HrExpense *newest = NULL;
    GHashTableIter iter;
    gpointer key, value;
    for (g_hash_table_iter_init(&iter, last->expenses);
         g_hash_table_iter_next(&iter, &key, &value);) {
        const HrExpense *now = value, *before = g_hash_table_lookup(first->expenses, key);
        if (before || now->category != HR_SPENT_COMPUTING || !now->code) {
            add_growth(growths, (HrGrowth){*now, before ? work * before->time : 0});
            continue;
        }
        unmatched.expense.time += now->time;
        newest = !newest || now->time > newest->time ? now : newest;
    }
    for (g_hash_table_iter_init(&iter, first->expenses);
         g_hash_table_iter_next(&iter, &key, &value);) {
        HrGrowth gone = {*(HrExpense *)value, work * ((HrExpense *)value)->time};
        gone.expense.time = 0;
        if (g_hash_table_contains(last->expenses, key))
            continue;
        if (gone.expense.category == HR_SPENT_COMPUTING && gone.expense.code)
            unmatched.ideal += gone.ideal;
        else
            add_growth(growths, gone);
    }

    g_autofree char *code =
        newest ? g_strdup_printf(_("code that only one of the runs has, such as %s"), newest->code)
               : g_strdup(_("code that only the smallest run has"));
    unmatched.expense = (HrExpense){HR_SPENT_COMPUTING, code, newest ? newest->file : NULL,
                                    newest ? newest->line : 0, unmatched.expense.time};
    if (newest || unmatched.ideal > 0)
        add_growth(growths, unmatched);
    g_array_sort(growths, compare_growths);
    return growths;
}

/* What is left of a factor in the largest run, against the smallest. */
static double kept(const HrStudy *study, const char *name)
{
    return hr_study_figure(study, study->last, study->basis, name) /
           hr_study_figure(study, study->first, study->basis, name);
}

static HrLimiter limiter_of_computing(const HrStudy *study)
{
    static const HrLimiter limiters[] = {
        {"instruction_scalability", N_("Extra instructions")},
        {"ipc_scalability", N_("Falling IPC")},
        {"frequency_scalability", N_("Falling frequency")},
    };
    HrLimiter worst = {"computation_scalability", N_("Extra computing time")};
    double least = INFINITY;
    for (guint i = 0; i < G_N_ELEMENTS(limiters); i++) {
        worst = kept(study, limiters[i].name) < least ? limiters[i] : worst;
        least = fmin(least, kept(study, limiters[i].name));
    }
    return worst;
}

HrLimiter hr_study_limiter(const HrStudy *study, HrSpent category)
{
    switch (category) {
    case HR_SPENT_COMPUTING:
        return limiter_of_computing(study);
    case HR_SPENT_WAITING:
        return kept(study, "serialisation_efficiency") < kept(study, "mpi_load_balance")
                   ? (HrLimiter){"serialisation_efficiency", N_("Serialisation")}
                   : (HrLimiter){"load_balance", N_("Load imbalance")};
    case HR_SPENT_TRANSFER:
        return (HrLimiter){"transfer_efficiency", N_("Transfer")};
    case HR_SPENT_BARRIER_WAIT:
        return (HrLimiter){"load_balance", N_("Load imbalance between threads")};
    case HR_SPENT_SERIAL:
        return (HrLimiter){"serial", N_("Serial code")};
    case HR_SPENT_START_UP:
        return (HrLimiter){"start-up", N_("Start-up")};
    case HR_SPENT_OTHER:
        return (HrLimiter){"other", N_("Time that the trace does not explain")};
    default:
        return (HrLimiter){hr_categories[category].name, hr_categories[category].title};
    }
}
