/* The numbers of a process's live blocks, in the order of their addresses. */
#pragma once

#include "model/accesses.h"

typedef struct HrBlockIndex HrBlockIndex;

HrBlockIndex *hr_block_index_new(void);
void hr_block_index_free(HrBlockIndex *index);

/* The block must overlap no other. */
void hr_block_index_add(HrBlockIndex *index, guint64 address, guint64 size, guint32 block);
/* A block must start there. */
void hr_block_index_remove(HrBlockIndex *index, guint64 address);

/* The highest block that holds any of those addresses, or HR_NO_BLOCK. */
guint32 hr_block_index_find(HrBlockIndex *index, guint64 first, guint64 last);
