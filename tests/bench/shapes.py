"""Writes synthetic traces in shapes that the sample does not have. Factor 10 gives about 100 MB."""

import random
from collections.abc import Callable
from itertools import product
from pathlib import Path

STEP = 100_000  # nanoseconds
PLACES = 2000
READS = 46000000  # the first channel's; writes and the other channels follow
FUNCTION, OPENMP, TASK, SAMPLE, CALLER = 60000019, 60000018, 60000023, 30000000, 70000001
STACK = range(SAMPLE, SAMPLE + 7)  # a sample and its callers
SEND, RECEIVE, ALLREDUCE = (50000001, 1), (50000001, 2), (50000002, 10)
LINE_OF = {kind: kind + 100 for kind in (FUNCTION, OPENMP, TASK, *STACK)} | {CALLER: 80000001}


def place(kind: int, number: int) -> str:
    return f"{kind}:{number + 3}:{LINE_OF[kind]}:{number + 3}"


class Trace:
    """Unless that is changed, one node, whose one channel is read a thousand times."""

    def __init__(self, ranks: int, threads: int = 1) -> None:
        self.ranks, self.threads = ranks, threads
        self.nodes, self.readings = 1, 1000
        self.channels = [(0, 0)]  # the first CPU of each one's socket, and its controller
        self.records: list[tuple[int, str]] = []
        self.chance = random.Random(1)
        self.places, self.function, self.labels = PLACES, "f{}", ""

    def event(self, who: str, time: int, pairs: str) -> None:
        self.records.append((time, f"2:1:1:{who}:{time}:{pairs}\n"))

    def compute(self, who: str, begin: int) -> int:
        """For up to half a step. Returns the end."""
        end = begin + self.chance.randrange(STEP // 4, STEP // 2)
        self.records.append((begin, f"1:1:1:{who}:{begin}:{end}:1\n"))
        self.event(who, end, f"42000050:{end - begin}:42000059:{2 * (end - begin)}:42000008:99")
        return end

    def call(self, who: str, begin: int, end: int, call: tuple[int, int], more: str = "") -> None:
        self.records.append((begin, f"1:1:1:{who}:{begin}:{end}:3\n"))
        self.event(who, begin, f"{call[0]}:{call[1]}:{place(CALLER, call[1])}{more}")
        self.event(who, end, f"{call[0]}:0")

    def write(self, folder: Path) -> Path:
        end = max(time for time, _ in self.records) + STEP
        period, channels = end // self.readings, range(len(self.channels))
        for time, node in product(range(0, end, period), range(1, self.nodes + 1)):
            counts = "".join(f":{READS + 2 * i}:{self.chance.randrange(period // len(channels))}"
                             f":{READS + 2 * i + 1}:99" for i in channels)
            self.records.append((time, f"2:1:2:{node}:1:{time}{counts}\n"))
        self.records.sort(key=lambda record: record[0])

        folder.mkdir(parents=True)
        path = folder / "synthetic.prv"
        ranks = ",".join(f"{self.threads}:{i % self.nodes + 1}" for i in range(self.ranks))
        cpus = ",".join([str(self.ranks * self.threads // self.nodes)] * self.nodes)
        readers = ",".join(f"1:{i + 1}" for i in range(self.nodes))
        with path.open("w") as file:
            file.write(f"#Paraver (01/01/2027 at 00:00):{end}_ns:{self.nodes}({cpus}):2:"
                       f"{self.ranks}({ranks}),0:{self.nodes}({readers}),0\n")
            file.writelines(text for _, text in self.records)
        path.with_suffix(".row").write_text(
            f"LEVEL NODE SIZE {self.nodes}\n" + "".join(f"node{i}\n" for i in range(self.nodes)))
        path.with_suffix(".pcf").write_text(
            "EVENT_TYPE\n9 50000001 MPI\nVALUES\n1 MPI_Send\n2 MPI_Recv\n\n"
            "EVENT_TYPE\n9 50000002 MPI\nVALUES\n10 MPI_Allreduce\n\n"
            "EVENT_TYPE\n7 42000050 PAPI_TOT_INS\n7 42000059 PAPI_TOT_CYC\n7 42000008 PAPI_L3_TCM\n"
            + "".join(f"7 {READS + i} skx_unc_imc{imc}::UNC_M_CAS_COUNT:{way}:cpu={cpu}\n"
                      for i, ((cpu, imc), way) in enumerate(product(self.channels, ("RD", "WR"))))
            + "\nEVENT_TYPE\n"
            + "".join(f"0 {kind} Function\n" for kind in LINE_OF) + "VALUES\n"
            + "".join(f"{i + 3} {self.function.format(i // 10)}\n" for i in range(self.places))
            + "\nEVENT_TYPE\n"
            + "".join(f"0 {kind} Line\n" for kind in LINE_OF.values()) + "VALUES\n"
            + "".join(f"{i + 3} {i + 1} (a.c, a.out)\n" for i in range(self.places))
            + self.labels)
        return path


def team(factor: int) -> Trace:
    """One rank's 256 threads run short parallel regions."""
    trace = Trace(1, 256)
    for step in range(220 * factor):
        for thread in range(trace.threads):
            who = f"1:{thread + 1}"
            trace.event(who, step * STEP, place(OPENMP, step % 7))
            trace.event(who, trace.compute(who, step * STEP), f"{OPENMP}:0")
    return trace


def recursion(factor: int) -> Trace:
    """Sampled user functions call each other at random, up to 500 deep."""
    trace, depth = Trace(1), 0
    for step in range(55_000 * factor):
        enters = depth == 0 or depth < 500 and trace.chance.random() < 0.5
        depth += 1 if enters else -1
        trace.event("1:1", step * STEP,
                    place(FUNCTION, trace.chance.randrange(30)) if enters else f"{FUNCTION}:0")
        trace.event("1:1", trace.compute("1:1", step * STEP),
                    place(SAMPLE, trace.chance.randrange(PLACES)))
    return trace


def communicators(factor: int) -> Trace:
    """Pairs of 512 ranks reduce, on a new communicator each time."""
    trace = Trace(512)
    for step in range(85 * factor):
        for rank in range(trace.ranks):
            who = f"{rank + 1}:1"
            trace.call(who, trace.compute(who, step * STEP), (step + 1) * STEP, ALLREDUCE,
                       f":50100004:{step * trace.ranks + rank // 2 + 1}")
    return trace


def master(factor: int) -> Trace:
    """Rank 0 receives from each of 2,000 workers in turn."""
    trace = Trace(2001)
    for step in range(20_000 * factor):
        who, begin, end = f"{step % 2000 + 2}:1", step * STEP, (step + 1) * STEP
        sent, posted = trace.compute(who, begin), trace.compute("1:1", begin)
        trace.call(who, sent, end, SEND)
        trace.call("1:1", posted, end, RECEIVE)
        trace.records.append((sent, f"3:1:1:{who}:{sent}:{sent}:1:1:1:1:{posted}:{end}:8:0\n"))
    return trace


def short_threads(factor: int) -> Trace:
    """One rank starts thousands of threads that each live briefly."""
    trace = Trace(1, 5000 * factor)
    for thread in range(trace.threads):
        for step in range(16):
            trace.compute(f"1:{thread + 1}", (thread + step) * STEP)
    return trace


def tasks(factor: int) -> Trace:
    """32 threads take short OpenMP tasks of 50 kinds."""
    trace = Trace(1, 32)
    for thread in range(trace.threads):
        who, time = f"1:{thread + 1}", 0
        trace.event(who, time, place(OPENMP, 0))
        for _ in range(1750 * factor):
            trace.event(who, time + 50, place(TASK, 10 * trace.chance.randrange(50)))
            time = trace.compute(who, time + 50)
            trace.event(who, time, f"{TASK}:0")
        trace.event(who, time + 50, f"{OPENMP}:0")
    return trace


def templates(factor: int) -> Trace:
    """Samples with six callers each, in C++ functions whose names take 600 characters."""
    trace = Trace(8)
    trace.places = 2000 * factor
    trace.function = "_ZN6Kokkos4Impl11ParallelForIN3app6Kernel" + "ILi{}EEE" + "".join(
        f"NS_4ViewIPPdNS_10LayoutLeftENS_9HostSpaceELi{i}EEE" for i in range(12)) + "E7executeEv"
    for step in range(3300 * factor):
        for rank in range(trace.ranks):
            who, line = f"{rank + 1}:1", trace.chance.randrange(trace.places)
            stack = [line, *(line // 3**depth + trace.chance.randrange(2) for depth in range(1, 7))]
            trace.event(who, trace.compute(who, step * STEP),
                        ":".join(place(*frame) for frame in zip(STACK, stack)))
    return trace


def linked(factor: int) -> Trace:
    """16 threads are sampled at random on the small blocks of a large linked structure."""
    trace = Trace(1, 16)
    trace.labels = ("\nEVENT_TYPE\n6 32000000 Load\n6 32000001 Store\n\nEVENT_TYPE\n"
                    "0 32000007 Object\n0 32000009 Object\nVALUES\n"
                    + "".join(f"{i + 1} (a.c:{i + 1} > a.c:99)\n" for i in range(40)))
    blocks = 50_000 * factor
    for block in range(blocks):
        trace.event("1:1", block * 1000,
                    f"40000041:96:32000009:{block % 40 + 1}:40000043:{2**40 + 128 * block}")
    for step in range(blocks, 2 * blocks):
        address = 2**40 + 128 * trace.chance.randrange(blocks)
        trace.event(f"1:{step % trace.threads + 1}", step * 1000,
                    f"{place(SAMPLE, trace.chance.randrange(200))}:{32000000 + (step % 5 == 0)}:"
                    f"{address}:32000002:7:32000003:1:32000006:300")
    return trace


def cluster(factor: int) -> Trace:
    """A brief run with a rank on each of thousands of nodes, which have twelve channels."""
    trace = Trace(400 * factor)
    trace.nodes, trace.readings = trace.ranks, 40
    trace.channels = list(product((0, 24), range(6)))
    for step, rank in product(range(trace.readings), range(trace.ranks)):
        who = f"{rank + 1}:1"
        trace.call(who, trace.compute(who, step * STEP), (step + 1) * STEP, ALLREDUCE)
    return trace


SHAPES: dict[str, Callable[[int], Trace]] = {
    shape.__name__.replace("_", "-"): shape
    for shape in (team, recursion, communicators, master, short_threads, tasks, templates, linked,
                  cluster)}
