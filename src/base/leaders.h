/* For each of many things, which of its parts has the largest sum: which rank a call site waited
 * for longest, say. */
#pragma once

#include "base/interner.h"
#include "base/list.h"

/* Start both zeroed. */
typedef struct {
    guint32 part, n_parts;
    double sum;
} HrLeader;

typedef struct {
    HrInterner pairs;
    HR_LIST(double) sums;
} HrLeaders;

/* `leader` is that thing's. */
static inline void hr_leaders_add(HrLeaders *all, guint32 thing, guint32 part, double amount,
                                  HrLeader *leader)
{
    guint32 pair = hr_intern_pair(&all->pairs, thing, part);
    if (pair == all->sums.n) {
        *hr_list_push(all->sums, 2) = 0;
        leader->n_parts++;
    }
    double sum = all->sums.at[pair] += amount;
    if (sum > leader->sum)
        *leader = (HrLeader){part, leader->n_parts, sum};
}

static inline void hr_leaders_clear(HrLeaders *all)
{
    hr_interner_clear(&all->pairs);
    hr_list_clear(all->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrLeaders, hr_leaders_clear)
