"""mess-prv and profet, as Paraver and Mess-Paraver's users call them."""

import json
import os
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from harness import BIN, COUNTERS, READINGS, ProgramTest, result_rows

PROGRESS = re.compile(r"\[[# ]{30}\] \d+\.\d%")

# Stands in for the desktop program, and tells how it was started.
WINDOW = """#!/usr/bin/python3
import json, os, sys
with open("started.tmp", "w") as out:
    json.dump({"args": sys.argv[1:], "leader": os.getsid(0) == os.getpid(),
               "streams": [os.readlink(f"/proc/self/fd/{fd}") for fd in range(3)]}, out)
os.rename("started.tmp", "started.json")
"""


class MessPrvTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.trace = self.write_trace("run 1/t", "1:1:1:1:1:0:6400:1\n" + READINGS)
        self.config = self.dir / "config.json"
        self.config.write_text(json.dumps({"memory_system": "ddr3_1600", "cpu_freq_ghz": 3,
                                           "cpu_model": "xeon_e5_2670", "cache_line_bytes": 64}))

    def test_probe_and_lists(self):
        for program in "mess-prv", "profet":
            self.assertIn(f"{program} version", self.run_program(program, "--version").stdout)
        self.assertIn("--memory-channel", self.run_program("mess-prv", "-h").stdout)
        self.assertIn("kunpeng-920-ddr4", self.run_program("mess-prv", "-p").stdout)
        self.run_program("mess-prv", self.trace, status=2)

    def test_paravers_command_line(self):
        self.env["PARAVER_LOADED"] = "1"
        output = self.trace.with_suffix(".profet.prv")
        lines = self.run_program("profet", "-w", "--plot-interactive", "-e", self.trace, output,
                                 self.config).stdout.splitlines()
        bars = [line for line in lines if PROGRESS.fullmatch(line)]
        self.assertTrue(bars[-1].endswith("100.0%"))

        trace, *views = [Path(word) for line in lines for word in line.split()
                         if word.endswith((".prv", ".cfg"))]
        self.assertEqual(trace.resolve(), output)
        self.assertIn("PRECISION 8", trace.with_suffix(".pcf").read_text())
        self.assertEqual({view.resolve() for view in views}, set(output.parent.glob("*.cfg")))
        self.assertEqual(len(views), 5)

    def test_outlives_paravers_progress_dialog(self):
        self.env["PARAVER_LOADED"] = "1"
        with subprocess.Popen([BIN / "profet", self.trace, self.dir, self.config], env=self.env,
                              stdout=subprocess.PIPE, text=True) as tool:
            with self.assertRaises(subprocess.TimeoutExpired):
                tool.wait(1)
            self.assertEqual(tool.stdout.read().splitlines()[-1], "Headroom has finished.")

    def test_flags_and_folder(self):
        done = self.run_program("mess-prv", "-mkq", self.trace, ".", self.config)
        self.assertEqual(done.stdout, "")
        self.assertIn("1:1:1:1:1:0:6400:1\n", (self.dir / "t.prv").read_text())
        self.assertIn("n1.Skt0.MC0\n", (self.dir / "t.row").read_text())
        self.assertEqual(result_rows(self.dir / "t.prv")[2, 1, 1][6400][94000002], 15)

    def test_no_warnings_still_tells_of_lost_data(self):
        self.trace.write_text(self.trace.read_text() + "2:2:2:1:1:7000:46000001:12")
        done = self.run_program("mess-prv", "-w", self.trace, ".", self.config)
        self.assertIn("truncated", done.stderr)

    def start_with_window(self, config):
        shutil.copy(BIN / "mess-prv", self.dir)
        self.write_program("headroom", WINDOW)
        self.env["DISPLAY"] = ":none"
        self.run_program(self.dir / "mess-prv", "-I", "-e", self.trace, "out.prv", config)
        deadline = time.monotonic() + 60
        while not (self.dir / "started.json").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        return json.loads((self.dir / "started.json").read_text())

    def test_window_is_detached(self):
        started = self.start_with_window(self.config)
        self.assertTrue(started["leader"])
        self.assertEqual(started["streams"], [os.devnull] * 3)
        self.assertCountEqual(started["args"], ["--result", str(self.dir / "out.prv"), "--expert",
                                                f"--platform={self.config}", str(self.trace)])

    def test_config_that_asks(self):
        ask = BIN.parent / "curves" / "ask.json"
        self.trace.with_suffix(".pcf").write_text(COUNTERS.replace("snbep", "skx"))
        self.assertIn("xeon-5218-ddr4",
                      self.run_program("mess-prv", self.trace, "out.prv", ask, status=1).stderr)
        self.assertEqual(self.start_with_window(ask)["args"][:2], ["--output", "out.prv"])
        self.assertFalse((self.dir / "out.prv").exists())

    @unittest.skipUnless(shutil.which("paramedir"), "Paraver is not installed")
    def test_paramedir_loads_every_view(self):
        self.cli("sample", "sample")
        self.cli("convert", "sample", "-o", "out.prv", "--thread-stress")
        views = list(self.dir.glob("out.*.cfg"))
        self.assertEqual(len(views), 11)
        for view in views:
            subprocess.run(["paramedir", "out.prv", view, f"{view.stem}.txt"], cwd=self.dir,
                           env={**os.environ, "HOME": str(self.dir)}, capture_output=True)
            table = next(self.dir.glob(f"{view.stem}.txt*")).read_text()
            self.assertRegex(table, r"\t\d+\.\d*[1-9]\d*\s", view)


if __name__ == "__main__":
    unittest.main()
