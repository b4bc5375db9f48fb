"""The real traces: the expected metrics, Mess-Paraver's own output, and every command on each."""

import json
import subprocess
import unittest

from harness import BIN, DATA, EPEEC, LULESH, ProgramTest, needs_data, result_rows

COLUMNS = ("intervals", "begin_ns", "end_ns", "bandwidth_gb_s", "peak_gb_s", "write_percent",
           "latency_ns", "stress")
DECIMALS = (0, 0, 0, 4, 4, 3, 3, 4)
EXPECTED = {
    "lulesh_4+4": [(950, 7492010, 1611292840, 12.6020, 22.9475, 33.357, 90.214, 0.1152),
                   (949, 9567451, 1611965349, 11.5129, 23.1412, 34.837, 89.564, 0.1113)],
    "lulesh_7+1": [(331, 2438116, 562651690, 22.8288, 41.0984, 30.236, 93.163, 0.1314),
                   (331, 2058129, 565002395, 1.9097, 4.5754, 35.474, 85.976, 0.0890)],
}


@needs_data
class ReferenceTest(ProgramTest):
    def test_expected_values(self):
        for name, expected in EXPECTED.items():
            options = (LULESH / f"{name}.prv", "--platform", EPEEC)
            converted = self.cli("convert", *options, "-o", ".", "--format", "json")
            for rows in self.table("sockets", *options), json.loads(converted.stdout):
                self.assertEqual([tuple(round(row[c], d) for c, d in zip(COLUMNS, DECIMALS))
                                  for row in rows], expected)

    def test_classic_matches_mess_paraver(self):
        compared = 0
        for name in EXPECTED:
            self.run_program("mess-prv", "-k", "--classic", LULESH / f"{name}.prv", ".", EPEEC)
            theirs = result_rows(DATA / "mess-paraver/outputs/per-socket" / f"{name}.prv")
            for row, records in result_rows(self.dir / f"{name}.prv").items():
                for time, values in list(records.items())[1:]:
                    for kind, value in theirs[row][time].items():
                        self.assertAlmostEqual(values[kind], value, delta=1e-6 * max(1, value))
                    compared += 1
        self.assertEqual(compared, 2561)

    def test_original_records_are_unchanged(self):
        source = LULESH / "lulesh_4+4.prv"
        self.cli("convert", source, "--platform", EPEEC, "--keep-original", "-o", "out.prv")

        def program(path):
            return [line for line in path.read_text().splitlines()[1:]
                    if line[0] in "c#" or line.split(":")[2] == "1" and ":9400001" not in line]

        self.assertEqual(program(self.dir / "out.prv"), program(source))
        lines = (self.dir / "out.prv").read_text().splitlines()
        times = [int(line.split(":")[5]) for line in lines if line[0] in "12"]
        self.assertEqual(times, sorted(times))

    def test_channels_add_up(self):
        options = (LULESH / "lulesh_7+1.prv", "--platform", EPEEC, "--from", "20ms", "--to", ".5s")
        channels = self.table("channels", *options)
        self.assertEqual(len(channels), 12)
        for socket in self.table("sockets", *options):
            total = sum(c["bandwidth_gb_s"] for c in channels if c["socket"] == socket["socket"])
            self.assertAlmostEqual(total, socket["bandwidth_gb_s"], places=5)

    def test_cut_by_paraver(self):
        cut = self.table("intervals", LULESH / "lulesh_4+4.chop1.prv", "--platform", EPEEC)
        whole = self.table("intervals", LULESH / "lulesh_4+4.prv", "--platform", EPEEC)
        stress = {(row["socket"], row["end_ns"] - 325154702): row["stress"] for row in whole}
        self.assertGreater(len(cut), 400)
        for row in cut:
            self.assertEqual(row["stress"], stress[row["socket"], row["end_ns"]])

    def test_mess_paravers_result_is_recognised(self):
        result = DATA / "mess-paraver/outputs/per-socket/lulesh_7+1.prv"
        self.assertIn("is a result that", self.cli("convert", result, "-o", ".", status=1).stderr)
        self.assertEqual(self.table("mpi", result)[0]["calls"],
                         self.table("mpi", LULESH / "lulesh_7+1.prv")[0]["calls"])

    def test_every_trace_in_every_command(self):
        def names(command):
            listing = self.cli(command).stdout.splitlines()
            return [line.split()[0] for line in listing[1:] if line[0] != " "]

        commands = [["info"], ["convert", "-o", "."], ["report", "-o", "r.html"],
                    ["report", "-o", "r.pdf"], ["flow", "-o", "f.efg"],
                    ["predict", "--on", "xeon-max-9480-hbm"]]
        commands += [["plot", plot, "-o", "p.png"] for plot in names("plot")
                     if not plot.startswith(("compare", "scaling"))]
        traces = [path for path in sorted(DATA.rglob("*.prv*"))
                  if "per-channel" not in path.parts and not path.name.startswith("epoch_16")]
        self.assertGreater(len(traces), 12)

        def check(command, *group):
            platform = ["--platform", EPEEC] if group[0].parent == LULESH else []
            target = ["--on", "xeon-6146-ddr4"] if "predict" in " ".join(command[1:]) else []
            with self.subTest(trace=group[0].name, command=command):
                done = subprocess.run([BIN / "headroom-cli", *command, *group, *platform, *target],
                                      cwd=self.dir, env=self.env, text=True, capture_output=True)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertNotRegex(done.stderr, "CRITICAL|WARNING|Sanitizer")
                self.assertEqual(done.returncode == 1, "Error:" in done.stderr)
                for line in done.stderr.splitlines():
                    # That one has 24 states that end before they begin.
                    self.assertTrue("malformed" not in line or "cholesky" in line, line)
                for error in done.stderr.split("Error:")[1:]:
                    cause = error.split("is left out.")[-1]
                    self.assertTrue(any(t.name.split(".prv")[0] in cause for t in group), error)

        for trace in traces:
            for command in commands:
                check(command, trace)
        for table in names("show"):
            for lulesh in (True, False) if "compare" not in table else ():
                check(["show", table], *(t for t in traces if (t.parent == LULESH) == lulesh))


if __name__ == "__main__":
    unittest.main()
