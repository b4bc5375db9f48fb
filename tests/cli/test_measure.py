"""Measuring this machine, and importing Intel MLC's output. No test asserts a speed."""

import ctypes
import json
import os
import subprocess
import sys
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness import DATA, ProgramTest, needs_data
from test_record import needs_counters

PR_SET_THP_DISABLE = 41
CPUS = sorted(os.sched_getaffinity(0))


def place_of(cpu):
    folder = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology")
    return (folder / "physical_package_id").read_text(), (folder / "core_id").read_text()


# Two cores of one socket, which keeps the tests small on a large machine.
PAIR = next(({CPUS[0], cpu} for cpu in CPUS if place_of(cpu) != place_of(CPUS[0]) and
             place_of(cpu)[0] == place_of(CPUS[0])[0]), None)


@unittest.skipUnless(PAIR, "there is only one core")
class MeasureTest(ProgramTest):
    def measure(self, *args, status=0, first=lambda: None):
        def prepare():
            os.sched_setaffinity(0, PAIR)
            first()
        return self.cli("measure", "--quick", "--jobs=2", *args, status=status, preexec_fn=prepare)

    def saved(self):
        return {path.stem: ElementTree.parse(path).getroot() for path in self.dir.rglob("*.xml")}

    def keep_busy(self):
        for cpu in [*PAIR] * 3:
            rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            self.addCleanup(rival.wait)
            self.addCleanup(rival.kill)
            os.sched_setaffinity(rival.pid, {cpu})

    def test_saves_curves_that_say_how_they_were_measured(self):
        rows = json.loads(self.measure("--force", "--id=here", "--format=json").stdout)
        self.assertEqual([row["write_percent"] for row in rows], [0, 10, 20, 30, 40, 50])

        platform = self.saved()["here"]
        how = platform.find("measurement").attrib
        self.assertEqual((how["cores"], how["samples"], how["remote"]), ("2", "1", "no"))
        self.assertEqual([len(curve.text.split()) for curve in platform.iter("curve")], [34] * 6)
        [shown] = json.loads(self.cli("platforms", "show", "here", "--format=json").stdout)
        self.assertIn("with 2 cores", shown["measurement"])
        self.assertEqual(shown["peak_gb_s"], max(row["peak_gb_s"] for row in rows))

        before = self.snapshot()
        self.assertIn("--replace", self.measure("--force", "--id=here", status=1).stderr)
        self.assertEqual(self.snapshot(), before)

    def test_notices_missing_huge_pages_and_keeps_an_earlier_measurement(self):
        self.measure("--force", "--name=Node")
        done = self.measure("--force", "--name=Node",
                            first=lambda: ctypes.CDLL(None).prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0))
        self.assertIn("without huge pages", done.stderr)
        self.assertEqual(set(self.saved()), {"node", "node-2"})
        self.assertEqual(self.saved()["node-2"].find("measurement").get("huge-pages"), "no")

    def test_a_busy_machine_is_refused_or_marked(self):
        self.keep_busy()
        self.assertIn("This machine is busy", self.measure(status=1).stderr)
        self.assertEqual(self.saved(), {})

        done = self.measure("--force", "--id=busy")
        self.assertIn("not sound", done.stderr)
        self.assertNotIn("need no --platform", done.stderr)

    @needs_counters
    def test_a_recording_picks_it_and_steady_controllers_are_not_believed(self):
        # A unit that counts the CPU clock, and so reads 64 GB/s at every load.
        for name, text in {"type": 1, "cpumask": CPUS[0], "format/event": "config:0-7",
                           "events/cas_count_read": "event=0",
                           "events/cas_count_write": "event=9"}.items():
            path = self.dir / "pmu/uncore_imc_0" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{text}\n")
        self.env["HEADROOM_PMU_DIR"] = str(self.dir / "pmu")
        self.assertIn("does not follow the load", self.measure("--force", "--name=Here").stderr)

        # The machine that runs this test may be busy.
        [path] = self.dir.rglob("here.xml")
        path.write_text(path.read_text().replace('disturbed="yes"', 'disturbed="no"'))
        self.cli("record", "-o", "run", "--frequency=0", "--", "sleep", "0.2")
        self.assertIn("Here (measured)", self.cli("info", "run").stdout)
        self.assertGreater(self.table("sockets", "run")[0]["latency_ns"], 0)

    def test_refuses_what_it_cannot_do(self):
        for option, status, cause in [("--jobs=1", 1, "needs two cores"),
                                      ("--memory-node=999", 2, "only these memory nodes"),
                                      ("--memory-node=near", 2, "not a list"),
                                      ("--socket=99", 2, "no socket 99"),
                                      ("--id=a/b", 2, "cannot be a platform’s id"),
                                      ("--like=nothing", 1, "neither a platform")]:
            with self.subTest(option):
                self.assertIn(cause, self.measure(option, status=status).stderr)


def mlc_run(options="", matrix=(), points=((300, 200000), (150, 160000), (90, 2000))):
    """Synthetic output of MLC. `matrix` is the first row of its idle latencies."""
    lines = ["Intel(R) Memory Latency Checker - v3.11"]
    if options:
        lines.append(f"Command line parameters: --loaded_latency {options}")
    if matrix:
        lines += ["Measuring idle latencies (in ns)...", "\t\tNuma node", "Numa node\t0\t1"]
        lines += ["\t".join(map(str, [node, *matrix])) for node in range(len(matrix))]
    lines += ["", "Measuring Loaded Latencies for the system", "Inject\tLatency\tBandwidth"]
    lines += [f" {delay:05}\t{ns:.2f}\t{mb_s:.1f}" for delay, (ns, mb_s) in enumerate(points)]
    return "\n".join(lines) + "\n"


class MlcTest(ProgramTest):
    def imported(self, text, *args):
        (self.dir / "mlc.txt").write_text(text)
        done = self.cli("platforms", "import", "mlc.txt", "--replace", "--format=json", *args)
        [row] = json.loads(done.stdout)
        return round(row["peak_gb_s"], 2), row["unloaded_latency_ns"]

    def refusal(self, text, *args):
        (self.dir / "mlc.txt").write_text(text)
        return self.cli("platforms", "import", "mlc.txt", *args, status=1).stderr

    def test_bandwidth_is_one_sockets(self):
        self.assertEqual(self.imported(mlc_run(matrix=[90])), (200, 90))
        self.assertEqual(self.imported(mlc_run(matrix=[90, 140])), (100, 90))
        for unclear in [mlc_run("-R"), mlc_run(matrix=[80, 88]), mlc_run(matrix=[80, 88, 140, 145]),
                        mlc_run(matrix=[90, 140]) + mlc_run("-W5 -k1-7")]:
            self.assertIn("--sockets", self.refusal(unclear))
            self.assertEqual(self.imported(unclear, "--sockets=4"), (50, 90))

    def test_each_run_is_a_curve(self):
        text = mlc_run(matrix=[90]) + mlc_run("-W3") + mlc_run("-W2 -t2") + mlc_run("-W5")
        self.imported(text.replace("\n", "\r\n").replace(".00", ",00"))
        [saved] = self.dir.rglob("mlc.xml")
        curves = ElementTree.parse(saved).iter("curve")
        self.assertEqual([curve.get("read-percent") for curve in curves], ["50", "67", "75", "100"])

    def test_refusals_name_the_cause(self):
        for text, cause in [(mlc_run("-W4"), "share of writes"),
                            (mlc_run("-R", points=[]), "no loaded latencies"),
                            (mlc_run("-R", points=[(300, 9000), (290, 8900)]), "cut short"),
                            (mlc_run("-R", points=[(90, 9000), (9, 100)]), "mlc.txt:7: 9 ns"),
                            (mlc_run("-R") + " 00900\t80.00\n", "mlc.txt:9: Expected"),
                            (mlc_run("-R") * 2, "two curves for 100%")]:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(text, "--sockets=1"))

    @needs_data
    def test_real_outputs(self):
        text = (DATA / "counters/mlc/icelake_mlc.txt").read_text()
        self.assertEqual(self.imported(text), (175.94, 91.23))
        for name, peak in [("haswell", 61.34), ("ivybridge", 55.33)]:
            text = (DATA / f"counters/mlc/{name}_mlc.txt").read_text()
            self.assertEqual(self.imported(text)[0], peak)


if __name__ == "__main__":
    unittest.main()
