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
