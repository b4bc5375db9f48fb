/* The MPI view: efficiency, waiting and messages. */
#pragma once

#include "app/view.h"

extern const HrViewKind hr_mpi_view;
