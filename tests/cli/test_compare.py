"""Comparing two runs, predicting another memory, and the job-array script."""

import csv
import json
import os
import subprocess
import unittest

from harness import BIN, EPEEC, LULESH, ROOT, ProgramTest, needs_data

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
                             ("seconds", 0.2, 0.24),
                             ("socket_imbalance_percent", 0, 100 * 64 / 72)):
            self.assertAlmostEqual(rows[metric]["a"], a, 4)
            self.assertAlmostEqual(rows[metric]["b"], b, 4)
        self.assertAlmostEqual(rows["seconds"]["change_percent"], 20, 4)
        self.assertRegex(self.compare(self.even, self.uneven).stdout,
                         r"^Socket imbalance changed most: it rose from 0.0% in A to 88.9% in B")

    def test_a_run_equals_itself(self):
        for row in self.rows(self.uneven, self.uneven).values():
            self.assertEqual(row["a"], row["b"])
        self.assertIn("no difference", self.compare(self.uneven, self.uneven).stdout)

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
                         r"(?s)Duration +0.200 s +0.240 s +\+0.040 s.*Ranks +1 +1 +0 ")

    def test_findings_come_and_go(self):
        for a, b, change in ((self.even, self.uneven, "came"), (self.uneven, self.even, "went"),
                             (self.uneven, self.uneven, "stayed")):
            rows = self.rows(a, b, "--table", "findings", key="kind")
            self.assertEqual(rows["socket-imbalance"]["change"], change)

    def test_limits(self):
        for limit, status in (("peak_gb_s>+31", 1), ("peak_gb_s > +33", 0), ("seconds>+19%", 1),
                              ("seconds>+21%", 0), ("peak_gb_s>71", 1), ("peak_gb_s<71", 0),
                              ("ranks>=1", 1), ("seconds<-1%", 0), ("stres>1", 2), ("stress", 2),
                              ("stress>", 2), ("stress>5%", 2)):
            self.compare(self.even, self.uneven, "--fail-if", limit, status=status)
        self.compare(self.even, self.uneven, "--fail-if", "ranks>0", "--fail-if", "ranks>9",
                     status=1)

    def test_an_unknown_figure_fails_its_limit(self):
        done = self.cli("compare", self.even, self.even, "--fail-if", "stress>+1", status=1)
        self.assertIn("cannot be checked", done.stderr)

    def test_platforms_may_differ(self):
        latency = self.rows(self.even, self.even, "--platform-b", "xeon-6146-ddr4")["latency_ns"]
        self.assertNotEqual(latency["a"], latency["b"])

    def test_a_longer_run_does_not_stretch_the_timeline(self):
        longer = write_trace(self.dir / "longer.prv", (40, 40), steps=30)
        for name, traces in (("alone", [self.even]), ("pair", [self.even, longer])):
            self.cli("plot", "timeline", *traces, "-o", name + ".png",
                     "--platform", "xeon-5218-ddr4")
        self.assertEqual((self.dir / "alone.png").read_bytes(),
                         (self.dir / "pair.png").read_bytes())

    def test_pictures_and_reports(self):
        for plot in ("curves", "timeline", "histogram"):
            self.cli("plot", "compare-" + plot, self.even, self.uneven, "-o", "plot.png",
                     "--platform", "xeon-5218-ddr4")
            self.assertEqual((self.dir / "plot.png").read_bytes()[1:4], b"PNG")
        self.compare(self.even, self.uneven, "-o", "report.html")
        self.assertIn("Socket imbalance changed most", (self.dir / "report.html").read_text())
        self.compare(self.even, self.uneven, "-o", "report.pdf")
        self.assertEqual((self.dir / "report.pdf").read_bytes()[:4], b"%PDF")

    @needs_data
    def test_lulesh(self):
        done = self.cli("compare", LULESH / "lulesh_4+4.prv", LULESH / "lulesh_7+1.prv",
                        "--platform", EPEEC)
        self.assertRegex(done.stdout, r"^Socket imbalance changed most: it rose from 8.6% .* 91.6%")
        self.assertNotIn("Duration went", done.stdout)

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
