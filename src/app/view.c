/* The views in the list of features. */
#include "app/view.h"

#define VIEW(name) &hr_##name##_view,

const HrViewKind *const *hr_views(void)
{
    static const HrViewKind *const views[] = {HR_FEATURES(HR_SKIP, HR_SKIP, VIEW) NULL};
    return views;
}

const HrViewKind *hr_view_find(const char *name)
{
    const HrViewKind *const *view = hr_views();
    while (*view && g_strcmp0((*view)->name, name) != 0)
        view++;
    return *view;
}
