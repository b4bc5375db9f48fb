"""Comparing two runs, predicting another memory, and the job-array script."""

import csv
import json
import os
import subprocess
import unittest

from harness import BIN, DATA, EPEEC, LULESH, ROOT, ProgramTest, needs_data
from steps import write_steps
from story import PLATFORM as XEON, Rows, Story

MS = 1_000_000
PLATFORM = """<platform version="1" name="{name}" clock-ghz="1" memory="DDR">
  <core reorder-buffer="1" ipc-max="4" llc-cycles="20" miss-registers="10"/>
  <curve read-percent="100">0 {latency} {peak} {latency}</curve>
</platform>"""


def write_trace(path, loads, calls=("MPI_Recv", "MPI_Barrier"), steps=10, misses=True):
    """A synthetic run with those GB/s on its sockets. In every 20 ms, its rank computes for 10 ms
    at 1 GHz, with 2 cycles and 0.01 misses per instruction, and is in MPI for the rest."""
    labels = ["42000050 PAPI_TOT_INS [i]", "42000059 PAPI_TOT_CYC [c]"]
    labels += ["42000008 PAPI_L3_TCM [m]"] * misses
    labels += [f"{46000000 + 2 * socket + i} skx_unc_imc0::UNC_M_CAS_COUNT:{mask}:cpu={16 * socket}"
               for socket in range(len(loads)) for i, mask in enumerate(("RD", "WR"))]
    path.with_suffix(".pcf").write_text(
        "".join(f"EVENT_TYPE\n7 {label}\n\n" for label in labels)
        + "EVENT_TYPE\n9 50000001 MPI Point-to-point\nVALUES\n"
        + "".join(f"{i + 1} {name}\n" for i, name in enumerate(calls)))

    def counts(scale):
        return (f"42000050:{5_000_000 * scale}:42000059:{10_000_000 * scale}"
                + f":42000008:{50_000 * scale}" * misses)

    traffic = "".join(f":{46000000 + 2 * socket}:{load * 20 * MS // 64}:{46000001 + 2 * socket}:0"
                      for socket, load in enumerate(loads))
    lines = [f"#Paraver (01/01/2027 at 10:00):{steps * 20 * MS + 1}_ns:1(2):2:1(1:1),1(1:1)",
             f"2:1:1:1:1:0:{counts(0)}", f"2:2:2:1:1:0{traffic}"]
    for step in range(steps):
        begin, middle, end = (step * 20 * MS + part * 10 * MS for part in range(3))
        call = calls.index("MPI_Recv") + 1 if step % 2 else calls.index(max(calls, key=len)) + 1
        lines += [f"1:1:1:1:1:{begin}:{middle}:1", f"1:1:1:1:1:{middle}:{end}:3",
                  f"2:1:1:1:1:{middle}:50000001:{call}:{counts(1)}",
                  f"2:1:1:1:1:{end}:50000001:0:{counts(0)}", f"2:2:2:1:1:{end}{traffic}"]
    path.write_text("\n".join(lines) + "\n")
    return path


class CompareTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.even = write_trace(self.dir / "even.prv", (40, 40))
        self.uneven = write_trace(self.dir / "un even.prv", (72, 8), steps=12,
                                  calls=("MPI_Allreduce", "MPI_Recv"))

    def compare(self, *args, **options):
        return self.cli("compare", *args, "--platform", "xeon-5218-ddr4", **options)

    def rows(self, *args, key="metric"):
        return {row[key]: row for row in json.loads(self.compare(*args, "--format", "json").stdout)}

    def test_figures(self):
        rows = self.rows(self.even, self.uneven)
        for metric, a, b in (("bandwidth_gb_s", 40, 40), ("peak_gb_s", 40, 72),
                             ("seconds", 0.2, 0.24), ("worst_socket_bandwidth_gb_s", 40, 72),
                             ("socket_imbalance_percent", 0, 100 * 64 / 72)):
            self.assertAlmostEqual(rows[metric]["a"], a, 4)
            self.assertAlmostEqual(rows[metric]["b"], b, 4)
        self.assertAlmostEqual(rows["seconds"]["change_percent"], 20, 4)
        sockets = self.table("sockets", self.uneven, "--platform", "xeon-5218-ddr4")
        for metric, worst in (("stress", max), ("latency_ns", max), ("headroom_percent", min)):
            row = rows["worst_socket_" + metric]
            self.assertAlmostEqual(row["b"], worst(socket[metric] for socket in sockets), 4)
            self.assertEqual(row["effect"], "worse")
        self.assertRegex(self.compare(self.even, self.uneven).stdout,
                         r"^un even .B. is about as fast as even .A.: 40.0 ms .* per iteration. In "
                         r"all, B takes 240 ms against 200 ms.*\n“Socket imbalance” rose from 0.0%")

    def test_a_run_equals_itself(self):
        for row in self.rows(self.uneven, self.uneven).values():
            self.assertEqual(row["a"], row["b"])
        self.assertIn("about as fast", self.compare(self.uneven, self.uneven).stdout)

    def test_different_programs_are_named_as_such(self):
        def sampled(name, function, file):
            labels = (f"EVENT_TYPE\n0 30000000 Sampled functions\nVALUES\n3 {function}\n\n"
                      f"EVENT_TYPE\n0 30000100 Sampled line functions\nVALUES\n3 7 ({file}, app)\n")
            return self.write_trace(name, "2:1:1:1:1:100:30000000:3:30000100:3\n", labels)

        first = sampled("first", "solve", "a.c")
        for other, differs in ((sampled("other", "render", "b.c"), True),
                               (sampled("moved", "solve", "b.c"), False), (self.even, False)):
            self.assertEqual("different programs" in self.compare(first, other).stdout, differs)

    def test_calls_are_matched_by_name(self):
        rows = self.rows(self.even, self.uneven, "--table", "mpi", key="name")
        self.assertEqual({name: row["only_in"] for name, row in rows.items()},
                         {"MPI_Recv": None, "MPI_Barrier": "A", "MPI_Allreduce": "B"})
        self.assertAlmostEqual(rows["MPI_Recv"]["seconds_change"], 0.01)

    def test_each_run_has_its_own_placement(self):
        def stresses(*options):
            rows = self.rows(self.uneven, self.uneven, "--table", "mpi", *options, key="name")
            return rows["MPI_Recv"]["stress_a"], rows["MPI_Recv"]["stress_b"]

        busy, quiet = stresses("--placement", "0", "--placement-b", "1")
        self.assertGreater(busy, quiet)
        self.assertEqual(stresses("--placement", "1", "--placement-b", "0"), (quiet, busy))
        for option, run in (("--placement", "A"), ("--placement-b", "B")):
            self.assertEqual(stresses(option, "1"), stresses())
            done = self.compare(self.uneven, self.uneven, "--table", "mpi", option, "1")
            self.assertIn(f"Only {run} has a placement", done.stdout + done.stderr)

    def test_a_selection_past_the_end_of_one_run(self):
        done = self.compare(self.uneven, self.even, "--from", "210ms")
        self.assertRegex(done.stdout, "^The selection lies past the end of even")

    def test_figures_are_rounded_by_their_metric(self):
        self.assertRegex(self.compare(self.even, self.uneven).stdout,
                         r"(?s)Duration +200 ms +240 ms +\+40.0 ms.*Ranks +1 +1 +0 ")

    def test_findings_come_and_go(self):
        for a, b, change in ((self.even, self.uneven, "came"), (self.uneven, self.even, "went"),
                             (self.uneven, self.uneven, "stayed")):
            rows = self.rows(a, b, "--table", "findings", key="kind")
            self.assertEqual(rows["socket-imbalance"]["change"], change)

    def test_platforms_may_differ(self):
        latency = self.rows(self.even, self.even, "--platform-b", "xeon-6146-ddr4")["latency_ns"]
        self.assertNotEqual(latency["a"], latency["b"])

    def test_a_plot_drops_no_trace_or_option_in_silence(self):
        options = ("-o", "plot.svg", "--platform", "xeon-5218-ddr4")
        for plot in (("timeline",), ("histogram", "--colour-by=run"), ("ranks", "--colour-by=run")):
            self.assertIn("draws one trace", self.cli("plot", *plot, self.even, self.uneven,
                                                      *options, status=2).stderr)
        self.cli("plot", "timeline", self.even, "--platform-b=xeon-6146-ddr4", *options, status=2)
        said = self.cli("plot", "histogram", self.even, "--colour-by=socket", "--bands=5,9",
                        *options).stderr
        self.assertIn("--colour-by has no effect", said)
        self.assertNotIn("--bands", said)

    def test_pictures_and_reports(self):
        for plot in ("budget", "curves", "timeline", "histogram"):
            self.cli("plot", "compare-" + plot, self.even, self.uneven, "-o", "plot.png",
                     "--platform", "xeon-5218-ddr4")
            self.assertEqual((self.dir / "plot.png").read_bytes()[1:4], b"PNG")
        self.compare(self.even, self.uneven, "-o", "report.html")
        self.assertIn("as fast as even (A)", (self.dir / "report.html").read_text())
        self.compare(self.even, self.uneven, "-o", "report.pdf")
        self.assertEqual((self.dir / "report.pdf").read_bytes()[:4], b"%PDF")

    def test_job_array(self):
        def campaign(*args, task=""):
            env = dict(self.env, PATH=f"{BIN}:{os.environ['PATH']}", SLURM_ARRAY_TASK_ID=str(task))
            return subprocess.run(["sh", ROOT / "docs" / "campaign.sh", *args], cwd=self.dir,
                                  env=env, capture_output=True, text=True)

        (self.dir / "list").write_text("even.prv\r\n\nlost.prv\nun even.prv")
        statuses = [campaign("list", "out", "sockets", "--platform", "xeon-5218-ddr4",
                             task=task).returncode for task in range(5)]
        self.assertEqual(statuses, [1, 0, 1, 0, 1])

        gathered = campaign("--gather", "list", "out")
        self.assertEqual((gathered.returncode, gathered.stderr),
                         (1, "Task 2 has no result: lost.prv\n"))
        self.assertEqual([(row["trace"], round(float(row["bandwidth_gb_s"])))
                          for row in csv.DictReader(gathered.stdout.splitlines())],
                         [("even.prv", 40)] * 2 + [("un even.prv", 72), ("un even.prv", 8)])


class LikeWithLikeTest(ProgramTest, Rows):
    def steps(self, name, *args, **options):
        return write_steps(self.dir / name, *args, **options)

    def rows(self, table, a, b, *options):
        return json.loads(self.cli("compare", a, b, "--table", table, "--format=json", *XEON,
                                   *options).stdout)

    def verdict(self, *args):
        return self.rows("summary", *args)[0]

    def test_cuts_compare_by_iteration(self):
        long = self.steps("long", [88] * 8, head=20, tail=5)
        short = self.steps("short", [98] * 4, late=20, head=50, tail=50)
        verdict = self.verdict(long, short)
        self.check(verdict, basis="iteration", faster="A", speedup=100 / 130)
        self.assertRegex(verdict["text"],
                         r"^short .B. is slower than long .A.: 130 ms against 100 ms per iteration"
                         r".*\n.*computing, \+20.0 ms; waiting at collective calls, \+10.0 ms.*"
                         r"solve \(steps.c:10\), \+20.0 ms; MPI_Barrier in main")

        figures = self.by("metric", self.rows("compare", long, short))
        self.check(figures["seconds_per_iteration"], change_percent=30.0, effect="worse")
        self.check(figures["iterations"], a=6, b=2, change=None)
        self.check(figures["seconds"], change=None, change_percent=None, effect=None)
        for table, key, name in (("functions", "name", "solve"),
                                 ("budget", "category", "computing")):
            self.check(self.by(key, self.rows(table, short, long))[name], effect="better",
                       seconds_per_iteration_change=-0.02, seconds_change=None,
                       seconds_per_thread_change=None)

    def test_cuts_without_a_common_loop_have_no_winner(self):
        long = self.steps("long", [88] * 8, head=20, tail=5)
        short = self.steps("short", [88], head=20)
        for pair in ((long, short), (long, self.steps("other", [88] * 4, head=1), "--totals")):
            verdict = self.verdict(*pair)
            self.check(verdict, basis="share", faster=None, speedup=None)
            self.assertRegex(verdict["text"], "^Which run is faster cannot be told")
            for row in self.rows("functions", *pair):
                self.check(row, seconds_change=None, seconds_per_iteration_change=None, effect=None)
                self.assertIsNotNone(row["time_percent_change"])

    def test_whole_runs_also_compare_in_all(self):
        few, many = self.steps("few", [88] * 4), self.steps("many", [78] * 8)
        self.assertRegex(self.verdict(few, many)["text"],
                         "(?s)is faster.*In all, B takes 720 ms against 400 ms, for 8 whole")
        self.check(self.verdict(few, many, "--totals"), basis="total", faster="A")
        self.check(self.by("name", self.rows("functions", few, many, "--totals"))["solve"],
                   seconds_change=2 * (8 * 0.078 - 4 * 0.088))

    def test_a_difference_within_the_spread(self):
        verdict = self.verdict(self.steps("a", [88, 78, 98, 88]),
                               self.steps("b", [92, 82, 102, 92]))
        self.check(verdict, faster=None)
        self.assertRegex(verdict["text"], "about as fast.*\n.*within the spread.*±10.0 ms")

        # A wide but regular rhythm does not hide a change that many iterations show.
        verdict = self.verdict(self.steps("c", [68, 108] * 20), self.steps("d", [83, 123] * 20))
        self.assertRegex(verdict["text"], "is slower.*\n.*within the spread.*enough of them")

    def test_a_finding_keeps_its_size_under_the_threshold(self):
        bad, fair = self.steps("bad", [76] * 4, late=12), self.steps("fair", [80] * 4, late=8)
        self.check(self.by("kind", self.rows("findings", bad, fair))["load-imbalance"],
                   change="went", status="under threshold", size_a=6.0, size_b=4.0)
        uneven = self.steps("uneven", [88] * 4, memory=[70, 5])
        self.check(self.by("kind", self.rows("findings", uneven, fair))["socket-imbalance"],
                   change="unchecked", size_b=None)

    def test_code_that_moved_is_matched(self):
        before, after = self.steps("before", [88] * 4), self.steps("after", [88] * 4, shift=2)
        for table in ("call-sites", "computations", "functions"):
            for row in self.rows(table, before, after):
                self.check(row, only_in=None, seconds_change=0.0)
                self.assertNotIn(row["moved_from"], (None, row["location"]))

    def test_a_call_that_was_added_is_not_taken_for_a_moved_one(self):
        def calls(name, lines):
            story = Story(1, 10 * len(lines))
            for i, line in enumerate(lines):
                story.compute(0, 10 * i, 10 * i + 5)
                story.call(0, "MPI_Barrier", 10 * i + 5, 10 * i + 10, ("main", "a.c", line))
            (self.dir / name).mkdir()
            return story.write(self.dir / name)

        rows = self.rows("call-sites", calls("a", [10, 15, 40]), calls("b", [10, 15, 20, 45]))
        self.assertEqual({row["location"]: row["moved_from"] or row["only_in"] for row in rows},
                         {"a.c:10": "B", "a.c:15": "a.c:10", "a.c:20": "a.c:15",
                          "a.c:45": "a.c:40"})

    @needs_data
    def test_real_runs(self):
        even, uneven = LULESH / "lulesh_4+4.prv", LULESH / "lulesh_7+1.prv"
        options = ("--platform", EPEEC, "--fail-if", "seconds_per_iteration>+3%")
        self.assertRegex(self.cli("compare", even, uneven, *options, status=3).stdout,
                         r"^lulesh_7\+1 .B. is slower .*: 341 ms against 323 ms per iteration")
        self.assertRegex(self.cli("compare", uneven, even, *options).stdout,
                         r"(?s)is faster.*worst\ssocket”\sfell.*\nDuration[^\n]*not comparable")
        known = [DATA / "known" / name for name in ("imbalance_nocallers", "imbalance")]
        self.check(self.verdict(*known), basis="iteration", faster=None)
        epoch = [DATA / f"traces/epoch/epoch_{ranks}proc.prv.gz" for ranks in (1, 16)]
        self.assertAlmostEqual(self.verdict(*epoch)["speedup"], 15.0, delta=0.05)


class PredictTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.trace = write_trace(self.dir / "run.prv", (10,))
        self.own = self.platform("own", 120, 100)

    def platform(self, name, latency, peak):
        path = self.dir / f"{name}.xml"
        path.write_text(PLATFORM.format(name=name, latency=latency, peak=peak))
        return path

    def predict(self, target, *args):
        done = self.cli("predict", self.trace, "--platform", self.own, "--on", target, *args,
                        "--format", "json")
        self.assertIn("estimate", done.stderr)
        return json.loads(done.stdout)[0]

    def test_only_computation_is_scaled(self):
        # Each miss saves 50 cycles, so computation takes 3/4 as long, and it is half of the run.
        row = self.predict(self.platform("quick", 70, 100))
        self.assertAlmostEqual(row["speedup_high"], 1 / 0.875, 5)
        self.assertTrue(1.13 < row["speedup_low"] < row["speedup"] < row["speedup_high"])

    def test_the_core_can_be_changed(self):
        row = self.predict(self.platform("quick", 70, 100), "--ipc-max", 0.5)
        self.assertAlmostEqual(row["speedup"], 1, 5)

    def test_bandwidth_stays_on_the_curve(self):
        row = self.predict(self.platform("narrow", 120, 4))
        self.assertAlmostEqual(row["speedup"], 0.4, 5)
        self.assertAlmostEqual(row["predicted_bandwidth_gb_s"], 4, 5)

    def test_own_platform_changes_nothing(self):
        self.cli("sample", "sample")
        done = self.cli("predict", "sample", "--on", "xeon-5218-ddr4", "--format", "json")
        rows = json.loads(done.stdout)
        self.assertGreater(len(rows), 1)
        for row in rows:
            for column in ("speedup", "speedup_low", "speedup_high"):
                self.assertAlmostEqual(row[column], 1, 6)

        self.own = self.platform("overrun", 120, 5)
        self.assertAlmostEqual(self.predict(self.own)["speedup"], 1, 6)

    def test_missing_counters_are_named(self):
        write_trace(self.trace, (10,), misses=False)
        done = self.cli("predict", self.trace, "--platform", self.own, "--on", self.own, status=1)
        self.assertIn("lacks PAPI_L3_TCM.", done.stderr)

    def test_plot(self):
        self.cli("plot", "predict", self.trace, "--platform", self.own, "--on", "grace-lpddr5",
                 "-o", "plot.svg")
        self.assertIn("<svg", (self.dir / "plot.svg").read_text())


if __name__ == "__main__":
    unittest.main()
