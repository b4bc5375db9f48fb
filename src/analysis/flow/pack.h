/* Packing text in memory as gzip does by default. */
#pragma once

#include "base/common.h"

/* A stream that takes the text, and cannot fail. */
GOutputStream *hr_packer_new(void);

/* Closes the stream and returns what it made. */
GBytes *hr_packer_finish(GOutputStream *gzip);
