/* Which notices change the answer. Those stand beside the verdict, and the others after it. */
#pragma once

#include "base/notices.h"

gboolean hr_notice_leads(const HrNotice *notice);

/* A new list of those that lead, or of those that do not. */
HrNotices *hr_notices_pick(const HrNotices *notices, gboolean leading);
