/* The numbers of a process's live blocks, in the order of their addresses. */
#pragma once

#include "model/accesses.h"

typedef struct HrBlockIndex HrBlockIndex;

HrBlockIndex *hr_block_index_new(void);
void hr_block_index_free(HrBlockIndex *index);

/* The address must not be there yet, and must be there. */
void hr_block_index_add(HrBlockIndex *index, guint64 address, guint32 block);
void hr_block_index_remove(HrBlockIndex *index, guint64 address);

/* The block that starts at the address or nearest below it, or HR_NO_BLOCK. */
guint32 hr_block_index_find(HrBlockIndex *index, guint64 address);
