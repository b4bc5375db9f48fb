"""Which code ran under what load, on traces whose figures can be worked out on paper."""

import subprocess
import unittest

from harness import BIN, DATA, EPEEC, LULESH, ProgramTest, needs_data
from story import (CALLER, COUNTER_SET, CPU, CYCLES, FUNCTION, INSTRUCTIONS, MISSES, MODE, OPENMP,
                   OTHER, PLATFORM, POINT, PTHREAD, ROUTINE, SAMPLE, Rows, Story)

TABLES = ("mpi", "call-sites", "computations", "functions", "openmp", "lines", "code-by-band",
          "code-by-function", "code-by-caller", "worst-moments", "efficiency", "waits",
          "messages", "ranks", "findings")
SEND, STEP_A, STEP_B = ("halo", "comm.c", 7), ("step", "main.c", 20), ("step", "main.c", 30)


def two_phases():
    """Socket 0 is saturated from 40 to 100 ms, while both ranks run from line 20 to line 30."""
    story = Story(2, 200)
    story.memory(lambda time: 110 if 40 < time < 100 else 10, 4)
    for rank in (0, 1):
        story.compute(rank, 0, 39)
        story.call(rank, "MPI_Send", 39, 40, SEND, STEP_A)
        story.compute(rank, 40, 100)
        story.call(rank, "MPI_Send", 100, 120, SEND, STEP_B)
        story.compute(rank, 120, 200)
    return story


class Computations(ProgramTest, Rows):
    def test_figures_of_the_code_between_two_sites(self):
        first = self.table("computations", two_phases().write(self.dir), *PLATFORM)[0]
        self.check(first, name="MPI_Send → MPI_Send", function="step", location="main.c:20 → 30",
                   file="main.c", line=20, calls=2, seconds=0.12, time_percent=30.0,
                   bandwidth_gb_s=114.0, saturated_seconds=0.12, resolution=None)
        self.assertGreater(first["stress"], 0.5)

    def test_calls_and_sites(self):
        trace = two_phases().write(self.dir)
        self.check(self.table("mpi", trace, *PLATFORM)[0], name="MPI_Send", calls=4, seconds=0.042,
                   bandwidth_gb_s=14.0, saturated_seconds=0.0)
        self.check(self.table("call-sites", trace)[0], name="MPI_Send", function="halo",
                   location="comm.c:7", calls=4, stress=None, saturated_seconds=None)

    def test_selection_of_time_and_ranks(self):
        trace = two_phases().write(self.dir)
        rows = self.table("computations", trace, "--from", "90ms", "--to", "130ms", "--ranks", "1")
        rows = self.by("name", rows)
        self.assertEqual(len(rows), 2)
        self.check(rows["MPI_Send → MPI_Send"], calls=1, seconds=0.01, time_percent=25.0)
        self.check(rows["MPI_Send → End"], calls=1, seconds=0.01, bandwidth_gb_s=14.0)

    def test_short_code_is_marked(self):
        done = self.cli("show", "mpi", two_phases().write(self.dir), "--to", "50ms")
        self.assertIn("too short", done.stdout)
        self.assertIn("read every 10", done.stderr)

    def test_trees(self):
        trace = two_phases().write(self.dir)

        def tree(name, code):
            return [(row["depth"], row["name"], row["location"], round(row["seconds"], 3))
                    for row in self.table(name, trace, "--code", code, *PLATFORM)]
        self.assertEqual(tree("code-by-caller", "mpi"),
                         [(0, "MPI_Send", None, 0.042), (1, "halo", "comm.c:7", 0.042),
                          (2, "step", "main.c:30", 0.04), (2, "step", "main.c:20", 0.002)])
        self.assertEqual(tree("code-by-function", "computations")[:2],
                         [(0, "step", "main.c:20 → 30", 0.12),
                          (1, "MPI_Send → MPI_Send", "main.c:20 → 30", 0.12)])

    def test_the_worst_moment(self):
        rows = self.table("worst-moments", two_phases().write(self.dir), *PLATFORM)
        self.assertEqual(len(rows), 1)
        self.check(rows[0], memory="node.Skt0", begin_ns=40_000_000, end_ns=100_000_000,
                   bandwidth_gb_s=110.0, code_percent=100.0, file="main.c", line=29)

    def test_a_few_samples_name_no_cause(self):
        for period, named, note in (10, "step", "few samples"), (2, "kernel", None):
            story = two_phases()
            for time in range(1, 200, period):
                story.mark(0, SAMPLE, time, ("kernel" if 40 < time < 100 else "rest", "a.c", 1))
            trace = story.write(self.dir)
            found = self.by("kind", self.table("findings", trace, *PLATFORM, "--ranks", "0"))
            self.check(found["bandwidth-saturation"], function=named)
            self.check(self.table("functions", trace, *PLATFORM)[0], name="kernel",
                       samples=60 // period, resolution=note)

    def test_bands(self):
        rows = self.table("code-by-band", two_phases().write(self.dir), *PLATFORM)
        self.assertEqual([row["name"] for row in rows[:4]],
                         ["High", "MPI_Send → MPI_Send", "Medium", "Low"])
        self.check(rows[0], seconds=0.12)
        self.check(rows[3], seconds=0.238)
        rows = self.table("code-by-band", self.dir / "story.prv", "--bands", "8,200", "--code",
                          "mpi")
        self.assertEqual([row["name"] for row in rows], ["High", "Medium", "MPI_Send", "Low"])


class Placement(ProgramTest, Rows):
    def bandwidths(self, *options):
        story = Story(4, 100)
        story.memory(30, 4)
        for rank, cpus in enumerate([(1,), (17,), (18, 19), (2, 20)]):
            story.compute(rank, 0, 100)
            for i, cpu in enumerate(cpus):
                story.events(rank, 50 * i, (CPU, cpu))
        trace = story.write(self.dir)
        return [round(self.table("computations", trace, "--ranks", rank, *options)[0]
                      ["bandwidth_gb_s"]) for rank in range(4)]

    def test_the_node_stands_in_and_says_so(self):
        self.assertEqual(self.bandwidths(), [34] * 4)
        self.assertIn("whole node", self.cli("show", "computations", self.dir).stderr)

    def test_block_cyclic_and_list(self):
        self.assertEqual(self.bandwidths("--placement", "block"), [30, 30, 4, 4])
        self.assertEqual(self.bandwidths("--placement", "Cyclic"), [30, 4, 30, 4])
        self.assertEqual(self.bandwidths("--placement", "1, 1, 1, 0"), [4, 4, 4, 30])
        rows = self.table("ranks", self.dir, "--placement", "cyclic", "--sockets", "1")
        self.assertEqual([row["rank"] for row in rows], [1, 3])

    def test_cpu_events_with_a_topology(self):
        packages = "".join(
            f'<object type="Package" os_index="{socket}">'
            + "".join(f'<object type="PU" os_index="{16 * socket + i}"/>' for i in range(16))
            + "</object>" for socket in (0, 1))
        (self.dir / "node.xml").write_text(
            f'<topology><object type="Machine">{packages}</object></topology>')
        self.assertEqual(self.bandwidths("--topology", "node.xml"), [30, 4, 4, 34])

        pair = ("compare", self.dir, self.dir, "--table", "computations", "--topology", "node.xml")
        self.assertIn("Only A has a placement", self.cli(*pair).stderr)
        self.assertNotIn("has a placement", self.cli(*pair, "--topology-b", "node.xml").stderr)

    def test_wrong_placements(self):
        self.bandwidths()
        for placement, cause in (("spread", "not a placement"), ("0,1", "length is 2"),
                                 ("0,1,2,0", "socket 2")):
            done = self.cli("show", "computations", self.dir, "--placement", placement, status=2)
            self.assertIn(cause, done.stderr)


class Regions(ProgramTest, Rows):
    def test_nested_functions_get_their_own_time_and_counters(self):
        story = Story(1, 100)
        story.compute(0, 0, 100)
        story.region(0, FUNCTION, 10, 90, ("outer", "a.c", 1))
        story.region(0, FUNCTION, 20, 50, ("inner", "a.c", 9))
        for time, instructions in ((10, 7), (20, 1000), (50, 6000), (90, 3000)):
            story.counts(0, time, instructions, 2000, 12)
        rows = self.by("name", self.table("functions", story.write(self.dir)))
        self.check(rows["outer"], calls=1, seconds=0.05, ipc=1.0, llc_misses=24, llc_mpki=6.0)
        self.check(rows["inner"], calls=1, seconds=0.03, ipc=3.0, location="a.c:9")

    def test_openmp_threads_are_summed_and_an_open_region_lasts_to_the_end(self):
        story = Story(1, 100, threads=2)
        story.region((0, 0), OPENMP, 10, 30, ("loop", "a.c", 4))
        story.mark((0, 1), OPENMP, 60, ("loop", "a.c", 4))
        self.check(self.table("openmp", story.write(self.dir))[0], calls=2, seconds=0.06)

    def test_samples_leave_out_the_counter_readers(self):
        story = Story(1, 100)
        story.memory(lambda time: 50 if time > 70 else 10)
        for time in range(5, 100, 10):
            story.mark(0, SAMPLE, time, ("kernel", "a.c", 12 if time > 70 else 11))
        rows = self.by("line", self.table("lines", story.write(self.dir)))
        self.assertEqual(set(rows), {11, 12})
        self.check(rows[11], samples=7, seconds=0.07, bandwidth_gb_s=10.0)
        self.check(rows[12], samples=3, seconds=0.03, bandwidth_gb_s=50.0)

    def test_what_is_missing_is_named(self):
        trace = two_phases().write(self.dir)
        for table, setting in (("functions", "<user-functions>"), ("openmp", "<openmp"),
                               ("lines", "<sampling"), ("messages", "point-to-point")):
            self.assertIn(setting, self.cli("show", table, trace, status=1).stderr)


class OddTraces(ProgramTest, Rows):
    def test_garbage_and_counter_set_changes(self):
        story = Story(1, 40)
        story.compute(0, 0, 40)
        story.events(0, 0, (COUNTER_SET, 1), (INSTRUCTIONS, 0), (CYCLES, 0))
        story.events(0, 10, (INSTRUCTIONS, 4000), (CYCLES, 2000), (COUNTER_SET, 2), (MISSES, 0))
        story.counts(0, 20, 2000, 1000, 10)
        story.counts(0, 30, 2**63 + 5, 1000, 10**13)
        done = self.cli("show", "computations", story.write(self.dir))
        self.assertIn("2 readings of core counters", done.stderr)
        self.check(self.table("computations", self.dir)[0], ipc=2.0, llc_misses=10, llc_mpki=5.0)

    def test_a_type_twice_in_a_record(self):
        story = Story(1, 30)
        story.compute(0, 0, 10)
        story.events(0, 10, (OTHER, 19), (OTHER, 0), (POINT, 1))
        story.events(0, 20, (POINT, 0), (POINT, 2))
        story.events(0, 25, (POINT, 0))
        rows = self.by("name", self.table("mpi", story.write(self.dir)))
        self.assertEqual({name: (row["calls"], row["seconds"]) for name, row in rows.items()},
                         {"MPI_Comm_rank": (1, 0), "MPI_Send": (1, 0.01), "MPI_Recv": (1, 0.005)})

    def test_a_cut_that_starts_and_ends_inside_calls(self):
        story = Story(1, 50, cut=True)
        story.events(0, 5, (POINT, 0))
        story.compute(0, 5, 30)
        story.enter(0, "MPI_Recv", 30)
        [row] = self.table("mpi", story.write(self.dir))
        self.check(row, name="MPI_Recv", calls=1, seconds=0.02)

    def test_the_cutters_closing_event_stretches_nothing(self):
        story = Story(1, 50, cut=True)
        story.compute(0, 0, 30)
        story.mark(0, FUNCTION, 0, ("f", "a.c", 1))
        story.state(0, 30, 31, 11)
        story.enter(0, "MPI_Recv", 30)
        story.events(0, 50, (POINT, 0), (FUNCTION, 0))
        self.check(self.table("mpi", story.write(self.dir))[0], seconds=0.001)
        self.check(self.table("functions", self.dir)[0], seconds=0.031)

    def test_creating_a_thread_is_not_a_call_of_its_routine(self):
        story = Story(1, 50, threads=2)
        story.region(0, FUNCTION, 0, 40, ("main", "a.c", 1))
        story.region(0, ROUTINE, 1, 3, ("worker", "a.c", 9))
        story.events(0, 1, (PTHREAD, 2))
        story.events(0, 3, (PTHREAD, 0))
        story.region((0, 1), ROUTINE, 2, 22, ("worker", "a.c", 9))
        rows = self.by("name", self.table("functions", story.write(self.dir)))
        self.check(rows["worker"], calls=1, seconds=0.02)
        self.check(rows["main"], calls=1, seconds=0.04)

    def test_a_short_time_is_not_shown_as_zero(self):
        story = Story(1, 0.06)
        story.compute(0, 0, 0.06)
        self.assertIn(" 0.000060", self.cli("show", "efficiency", story.write(self.dir)).stdout)

    def test_callers_of_an_allocation_do_not_name_the_next_call(self):
        story = two_phases()
        story.events(0, 150, (CALLER + 1, 3), (80000001, 3))
        story.call(0, "MPI_Recv", 200, 200)
        rows = self.by("name", self.table("call-sites", story.write(self.dir)))
        self.check(rows["MPI_Recv"], location=None)

    def test_without_states_time_between_calls_is_useful(self):
        story = two_phases()
        story.records = [record for record in story.records if not record[1].startswith("1:")]
        [row] = self.table("computations", story.write(self.dir))
        self.check(row, seconds=0.12)

    def test_burst_mode(self):
        story = Story(2, 100)
        for rank in (0, 1):
            story.events(rank, 0, (MODE, 2))
            story.compute(rank, 10, 90)
        trace = story.write(self.dir)
        self.assertIn("burst mode", self.cli("show", "mpi", trace, status=1).stderr)
        self.assertIn("burst mode", self.cli("show", "efficiency", trace).stderr)
        self.check(self.table("computations", trace)[0], seconds=0.16)

    def test_a_hundred_thousand_ranks(self):
        story = Story(100_000, 10)
        for rank in range(story.ranks):
            story.compute(rank, 0, 8 if rank == 7 else 4)
            story.call(rank, "MPI_Barrier", 8 if rank == 7 else 4, 10)
        trace = story.write(self.dir)
        self.check(self.table("waits", trace)[0], waits=99_999, seconds=399.996, late_rank=7)
        self.check(self.by("kind", self.table("findings", trace))["load-imbalance"],
                   subject="rank 7")


@needs_data
class RealTraces(ProgramTest, Rows):
    def test_every_table_works_or_says_what_is_missing(self):
        for trace in [*DATA.glob("traces/*/*.prv*"), *LULESH.glob("*.prv")]:
            for table in TABLES:
                with self.subTest(trace=trace.name, table=table):
                    done = subprocess.run([BIN / "headroom-cli", "show", table, trace], text=True,
                                          env=self.env, capture_output=True, timeout=300)
                    if done.returncode != 0:
                        self.assertEqual(done.returncode, 1)
                        self.assertRegex(done.stderr, r"(?m)^Error: .* has no ")

    def test_lulesh_spends_most_in_the_force_calculation(self):
        rows = self.table("computations", LULESH / "lulesh_4+4.prv", "--platform", EPEEC)
        self.check(rows[0], function="CalcForceForNodes", line=1137, calls=32)

    def test_the_end_of_a_real_cut(self):
        trace = LULESH / "lulesh_7+1.prv"
        self.assertLess(self.by("name", self.table("mpi", trace))["MPI_Irecv"]["seconds"], 0.0015)
        [row] = self.table("efficiency", trace)
        self.assertAlmostEqual(row["communication_efficiency"], 99.1, delta=0.05)

    def test_real_pthreads(self):
        [row] = self.table("functions", DATA / "known/pthreads")
        self.assertEqual(row["calls"], 3)
        self.assertAlmostEqual(row["seconds"], 2.0, delta=0.06)

    def test_results_do_not_depend_on_the_jobs(self):
        trace = DATA / "traces" / "epoch" / "epoch_16proc.prv.gz"
        for table in ("computations", "waits"):
            self.assertEqual(self.table(table, trace, "--jobs", 1),
                             self.table(table, trace, "--jobs", 5))


if __name__ == "__main__":
    unittest.main()
