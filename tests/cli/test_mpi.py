"""Efficiencies, waiting and messages."""

import csv
import gzip
import shutil
import subprocess
import unittest

from harness import DATA, LULESH, ProgramTest, needs_data
from story import Rows, Story

EPOCH = DATA / "traces" / "epoch"

TIME_PER_CALL = """#ParaverCFG
ConfigFile.Version: 3.4
ConfigFile.NumWindows: 1

window_name Call
window_type single
window_id 1
window_units Nanoseconds
window_level thread
window_begin_time_relative 0.0
window_end_time_relative 1.0
window_selected_functions { 2, { {thread, Last Evt Val}, {evt_type, =} } }
window_filter_module evt_type 5 50000001 50000002 50000003 50000004 50000005

< NEW ANALYZER2D >
Analyzer2D.Name: Time
Analyzer2D.ControlWindow: 1
Analyzer2D.DataWindow: 1
Analyzer2D.Accumulator: Semantic
Analyzer2D.Statistic: Time
Analyzer2D.CalculateAll: True
Analyzer2D.AnalysisLimits: Alltrace
Analyzer2D.ComputeYScale: False
Analyzer2D.Minimum: 1
Analyzer2D.Maximum: 300
Analyzer2D.Delta: 1
Analyzer2D.HideCols: True
"""


def meeting(name, arrivals, end=100, root=None):
    story = Story(len(arrivals), end)
    for rank, time in enumerate(arrivals):
        story.compute(rank, 0, time)
        story.call(rank, name, time, end, ("main", "a.c", 5), root=rank == root)
    return story


class Efficiency(ProgramTest, Rows):
    def test_figures_follow_the_selection(self):
        trace = meeting("MPI_Barrier", (80, 40)).write(self.dir)
        self.check(self.table("efficiency", trace)[0], load_balance=75.0,
                   communication_efficiency=80.0, parallel_efficiency=60.0)
        self.check(self.table("efficiency", trace, "--from", "30ms", "--to", "50ms")[0],
                   load_balance=75.0, communication_efficiency=100.0)
        self.check(self.table("efficiency", trace, "--ranks", "1")[0], load_balance=100.0,
                   parallel_efficiency=40.0)
        self.check(self.table("efficiency", trace, "--from", "90ms")[0], load_balance=None)

    def test_the_ragged_end_of_a_cut_is_not_imbalance(self):
        story = Story(2, 100, cut=True)
        story.compute(0, 0, 100)
        story.compute(1, 0, 50)
        self.check(self.table("efficiency", story.write(self.dir))[0], load_balance=100.0,
                   seconds=0.05)

    @needs_data
    def test_published_figures_of_epoch(self):
        with open(EPOCH / "modelfactors.csv") as file:
            published = {row[0]: row[1:] for row in csv.reader(file, delimiter=";")}
        for ranks in ("1", "2", "4", "16"):
            [row] = self.table("efficiency", EPOCH / f"epoch_{ranks}proc.prv.gz", "--with-startup")
            for name in ("Load balance", "Communication efficiency", "Parallel efficiency",
                         "Average IPC"):
                value = published[name][published["Number of processes"].index(ranks)]
                column = name.lower().replace("average ", "").replace(" ", "_")
                self.assertAlmostEqual(row[column], float(value), delta=0.001)


class Waits(ProgramTest, Rows):
    def waits(self, story, *options):
        return self.table("waits", story.write(self.dir), *options)

    def test_a_late_sender(self):
        story = Story(2, 100)
        story.call(0, "MPI_Recv", 10, 50, ("get", "a.c", 3))
        story.call(1, "MPI_Send", 40, 45)
        story.message(1, 40, 0, 50)
        story.call(0, "MPI_Recv", 70, 80, ("get", "a.c", 3))
        story.message(1, 60, 0, 80)
        self.check(self.waits(story)[0], kind="late-sender", location="a.c:3", waits=1,
                   seconds=0.03, late_rank=1)
        self.check(self.waits(story, "--from", "25ms")[0], seconds=0.015)
        self.assertEqual(self.waits(story, "--ranks", "1"), [])

    def test_waitall_waits_for_its_last_message(self):
        story = Story(3, 100)
        story.call(0, "MPI_Waitall", 10, 60)
        story.message(1, 50, 0, 60)
        story.message(2, 30, 0, 35)
        self.check(self.waits(story)[0], waits=1, seconds=0.04, late_rank=1)

    def test_unmatched_and_backward_messages_are_told(self):
        story = Story(2, 100)
        story.call(0, "MPI_Recv", 10, 20)
        story.call(0, "MPI_Recv", 30, 40)
        story.message(1, 90, 0, 40)
        self.assertEqual(self.waits(story), [])
        told = self.cli("show", "waits", self.dir).stderr
        self.assertIn("1 message arrives before it is sent", told)
        self.assertIn("1 receive has no message", told)

    def test_collective_patterns(self):
        for name, root, seconds, late in (("MPI_Allreduce", None, 0.1, 2),
                                          ("MPI_Bcast", 1, 0.02, 1),
                                          ("MPI_Reduce", 1, 0.04, 2)):
            with self.subTest(name):
                self.check(self.waits(meeting(name, (10, 30, 70), root=root))[0], name=name,
                           kind="collective-wait", seconds=seconds, late_rank=late)

    def test_communicators_are_matched_apart(self):
        story = Story(4, 100)
        for rank, time in enumerate((10, 20, 80, 85)):
            story.call(rank, "MPI_Barrier", time, 90, communicator=1 + rank // 2)
        self.check(self.waits(story)[0], waits=2, seconds=0.015)

    def test_a_cut_between_two_ranks_entries(self):
        story = Story(2, 100, cut=True)
        story.call(0, "MPI_Barrier", 1, 2)
        story.compute(1, 3, 25)
        for begin in (10, 40):
            story.call(0, "MPI_Barrier", begin, begin + 20)
            story.call(1, "MPI_Barrier", begin + 15, begin + 20)
        story.enter(1, "MPI_Barrier", 95)
        self.check(self.waits(story)[0], waits=2, seconds=0.03, late_rank=1)
        self.assertIn("2 collective calls", self.cli("show", "waits", self.dir).stderr)


class Messages(ProgramTest, Rows):
    def test_pairs_follow_the_selection(self):
        story = Story(3, 100)
        story.message(0, 10, 1, 20, 100)
        story.message(0, 60, 1, 70, 2**32)
        story.message(2, 30, 0, 40, 7)
        trace = story.write(self.dir)

        def pairs(*options):
            return [tuple(row.values()) for row in self.table("messages", trace, *options)]

        self.assertEqual(pairs(), [(0, 1, 2, 2**32 + 100), (2, 0, 1, 7)])
        self.assertEqual(pairs("--to", "50ms", "--ranks", "1"), [(0, 1, 1, 100)])


@needs_data
@unittest.skipUnless(shutil.which("paramedir"), "paramedir is not on the PATH")
class AgainstParamedir(ProgramTest):
    def paramedir(self, trace):
        """Seconds by call."""
        stem = trace.name.split(".prv")[0]
        with (gzip.open if trace.suffix == ".gz" else open)(trace, "rb") as file:
            (self.dir / "t.prv").write_bytes(file.read())
        shutil.copy(trace.with_name(stem + ".pcf"), self.dir / "t.pcf")
        (self.dir / "time.cfg").write_text(TIME_PER_CALL)
        (self.dir / "home").mkdir(exist_ok=True)
        subprocess.run(["paramedir", "t.prv", "time.cfg", "out.tsv"], cwd=self.dir, env=self.env,
                       check=True, capture_output=True, timeout=300)
        rows = [line.rstrip("\t").split("\t")
                for line in (self.dir / "out.tsv").read_text().splitlines()]
        total = next(row for row in rows if row[0] == "Total")
        return {name: float(value.replace(",", "")) / 1e9
                for name, value in zip(rows[0][1:], total[1:])}

    def test_times_per_call(self):
        for trace in (EPOCH / "epoch_16proc.prv.gz", EPOCH / "epoch_2proc.prv.gz",
                      DATA / "traces" / "mpi-blast" / "mpi-blast.prv", *LULESH.glob("*.prv")):
            with self.subTest(trace.name):
                expected = self.paramedir(trace)
                found = {row["name"]: row["seconds"] for row in self.table("mpi", trace)
                         if row["seconds"] > 0}
                self.assertEqual(set(found), set(expected))
                if trace.name == "lulesh_7+1.prv":
                    # Its cut ends in these calls, which Paraver then counts to the trace's end.
                    self.assertLess(found["MPI_Irecv"], expected.pop("MPI_Irecv"))
                for name, seconds in expected.items():
                    self.assertAlmostEqual(found[name], seconds, delta=2e-9, msg=name)


if __name__ == "__main__":
    unittest.main()
