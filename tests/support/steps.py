"""A synthetic time-stepping program of two ranks. Times are in milliseconds."""

from story import FUNCTION, Story

EXCHANGE = 1


def write_steps(path, solve, late=0, shift=0, head=0, tail=0, memory=(), name="solve"):
    """A step for each of `solve`: that long in the function `name`, a barrier, 10 ms in `update`
    and an all-reduce. Rank 1 solves for `late` longer. The source lies `shift` lines further down.
    With `head` or `tail`, the trace is a cut that lacks so much at that end."""
    end = sum(solve) + len(solve) * (late + 10 + 2 * EXCHANGE) - head - tail
    story = Story(2, end, cut=bool(head or tail))

    def add(tell, rank, what, begin, finish, place):
        if finish > 0 and begin < end:
            tell(rank, what, max(begin, 0), min(finish, end), place)

    def work(rank, function, begin, finish, line):
        story.compute(rank, begin, finish)
        story.region(rank, FUNCTION, begin, finish, (function, "steps.c", line + shift))

    time = -head
    for length in solve:
        met = time + length + late + EXCHANGE
        for rank in range(2):
            done = time + length + rank * late
            add(work, rank, name, time, done, 10)
            add(story.call, rank, "MPI_Barrier", done, met, ("main", "steps.c", 31 + shift))
            add(work, rank, "update", met, met + 10, 20)
            add(story.call, rank, "MPI_Allreduce", met + 10, met + 10 + EXCHANGE,
                ("main", "steps.c", 33 + shift))
        time = met + 10 + EXCHANGE
    story.memory(*memory)
    path.mkdir()
    written = story.write(path)
    for suffix in (".prv", ".pcf", ".row"):
        written.with_suffix(suffix).rename(path / (path.name + suffix))
    return path / (path.name + ".prv")
