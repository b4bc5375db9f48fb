"""Synthetic runs of one program at several sizes, whose figures can be worked out by hand."""

from story import FUNCTION, MS, Story

STEPS = 4
GHZ = 2


def write_run(folder, ranks, step, *, start=0, late=0, ipc=2.0, gb_s=None, program="solver",
              steps=STEPS, cut=False, call=0):
    """After `start` ms of MPI_Init, each rank computes for `step` ms and enters MPI_Allreduce,
    `steps` times. The last rank computes for `late` ms longer, and the call then takes `call` ms.
    No `ipc` means no core counters."""
    folder.mkdir(parents=True)
    period = step + late + call
    end = start + steps * period
    story = Story(ranks, end, cut=cut)
    for rank in range(ranks):
        if start:
            story.call(rank, "MPI_Init", 0, start)
        own = step + late * (rank == ranks - 1)
        for begin in range(start, end, period):
            story.compute(rank, begin, begin + own)
            story.region(rank, FUNCTION, begin, begin + own, (f"{program}_step", f"{program}.c", 5))
            if ipc:
                cycles = own * MS * GHZ
                story.counts(rank, begin, 0, 0)
                story.counts(rank, begin + own, round(cycles * ipc), cycles)
            story.call(rank, "MPI_Allreduce", begin + own, begin + period,
                       ("main", f"{program}.c", 20))
    if gb_s:
        story.memory(gb_s)
    return story.write(folder)


def write_saturating(folder):
    """Equal instructions on 1, 2, 4 and 8 ranks, with a socket that is saturated from 4 on."""
    return [write_run(folder / f"n{ranks}", ranks, step, ipc=ipc, gb_s=gb_s)
            for ranks, step, ipc, gb_s in ((1, 80, 2, 35), (2, 40, 2, 70), (4, 25, 1.6, 110),
                                           (8, 25, 0.8, 110))]
