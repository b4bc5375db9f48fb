"""What the tests of the installed programs share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("HEADROOM_BIN", ROOT / "build" / "src"))
DATA = Path(os.environ.get("HEADROOM_TEST_DATA", ROOT.parent / "shared" / "data"))
LULESH = DATA / "mess-paraver" / "traces"
EPEEC = DATA / "mess-paraver" / "configs" / "epeec.json"

# One rank and one reader of a Sandy Bridge channel, at 10 + 5 GB/s, and its platform.
SANDY = "--platform=xeon-e5-2670-ddr3"
HEADER = "#Paraver (01/01/2027 at 00:00):6400_ns:1(2):2:1(1:1),1(1:1),0\n"
COUNTERS = ("EVENT_TYPE\n7 46000001 snbep_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0 [reads]\n"
            "7 46000002 snbep_unc_imc0::UNC_M_CAS_COUNT:WR:cpu=0 [writes]\n")
READINGS = "2:2:2:1:1:0:46000001:0:46000002:0\n2:2:2:1:1:6400:46000001:1000:46000002:500\n"

needs_data = unittest.skipUnless(DATA.is_dir(), "the reference data is absent")


class ProgramTest(unittest.TestCase):
    """Runs the programs in a temporary folder that is also their home, with no display."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)
        hidden = ("XDG_", "PARAVER_", "DISPLAY", "WAYLAND_DISPLAY")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(hidden)}
        self.env.update(HOME=str(self.dir / "home"), LC_ALL="C.UTF-8")

    def run_program(self, program, *args, status=0, **options):
        done = subprocess.run([BIN / program, *map(str, args)], cwd=self.dir, env=self.env,
                              capture_output=True, text=True, timeout=300, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def cli(self, *args, **options):
        return self.run_program("headroom-cli", *args, **options)

    def table(self, name, *args):
        return json.loads(self.cli("show", name, *args, "--format", "json").stdout)

    def write_trace(self, name, records, labels=COUNTERS, header=HEADER):
        """Writes NAME.prv with its companions, and returns its path."""
        stem = self.dir / name
        stem.parent.mkdir(parents=True, exist_ok=True)
        Path(f"{stem}.pcf").write_text(labels)
        Path(f"{stem}.row").write_text("LEVEL NODE SIZE 1\nn1\n")
        Path(f"{stem}.prv").write_text(header + records)
        return Path(f"{stem}.prv")

    def write_program(self, name, script):
        """Writes a script that can be started, and returns its path."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(script)
        path.chmod(0o755)
        return path

    def snapshot(self, folder="."):
        """Every file below a folder, hidden ones too, with its content."""
        paths = (self.dir / folder).rglob("*")
        return {path: path.read_bytes() for path in paths if path.is_file()}


def result_rows(path):
    """A result trace's values, by row, time and event type."""
    rows = {}
    for line in path.read_text().splitlines():
        if line.startswith("2:") and ":940000" in line:
            fields = [int(field) for field in line.split(":")]
            rows.setdefault(tuple(fields[2:5]), {})[fields[5]] = {
                kind: value / 1e8 for kind, value in zip(fields[6::2], fields[7::2])}
    return rows
