/* Shows what a session tells and announces, floating over the results. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

#define HR_TYPE_TOAST (hr_toast_get_type())
G_DECLARE_FINAL_TYPE(HrToast, hr_toast, HR, TOAST, GtkRevealer)

void hr_toast_follow(HrToast *toast, HrSession *session);
