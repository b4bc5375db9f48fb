/* The numbers in Extrae's traces that more than one part of Headroom needs. */
#pragma once

enum {
    HR_STATE_IDLE,
    HR_STATE_RUNNING,
    HR_STATE_NOT_CREATED,
    HR_STATE_SYNCHRONISING = 5,
    HR_STATE_FORK_JOIN = 7,
    HR_STATE_IO = 12, /* and the tracer's flushes */
    HR_STATE_NOT_TRACED = 14,
};

/* MPI calls have one type for each family. */
#define HR_FIRST_MPI_TYPE 50000001
#define HR_LAST_MPI_TYPE 50000005
#define HR_POINT_TO_POINT_TYPE 50000001
#define HR_COLLECTIVE_TYPE 50000002
#define HR_OTHER_MPI_TYPE 50000003
#define HR_ROOT_TYPE 50100003
#define HR_COMMUNICATOR_TYPE 50100004

/* A caller's depth, from 1, is added to these. */
#define HR_CALLER_TYPE 70000000
#define HR_CALLER_LINE_TYPE 80000000

#define HR_SAMPLED_TYPE 30000000
#define HR_SAMPLED_LINE_TYPE 30000100

#define HR_ROUTINE_TYPE 60000020
#define HR_PTHREAD_TYPE 61000000
#define HR_PTHREAD_CREATE 2

#define HR_TRACING_MODE_TYPE 40000018
#define HR_CPU_TYPE 40000033
#define HR_COUNTER_SET_TYPE 41999999
