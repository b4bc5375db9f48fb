"""A file manager must know the files that Headroom opens, and offer Headroom for them."""

import shutil
import subprocess
import unittest

from harness import ROOT, ProgramTest

TYPES = {
    "run.prv": "application/x-paraver-trace",
    "run.prv.gz": "application/x-compressed-paraver-trace",
    "run.headroom": "application/x-headroom-analysis",
}


@unittest.skipUnless(shutil.which("update-mime-database") and shutil.which("gio"),
                     "the MIME tools are absent")
class FileTypes(ProgramTest):
    def test_each_type_is_recognised_and_claimed(self):
        packages = self.dir / "share" / "mime" / "packages"
        packages.mkdir(parents=True)
        shutil.copy(next((ROOT / "data").glob("*.mime.xml")), packages)
        self.env["XDG_DATA_HOME"] = str(self.dir / "share")
        built = subprocess.run(["update-mime-database", packages.parent], env=self.env, check=True,
                               capture_output=True, text=True)
        self.assertEqual(built.stdout + built.stderr, "")

        launcher = next((ROOT / "data").glob("*.desktop.in")).read_text()
        for name, kind in TYPES.items():
            (self.dir / name).write_text("text\n")
            self.assertIn(f"content-type: {kind}\n", subprocess.check_output(
                ["gio", "info", self.dir / name], env=self.env, text=True))
            self.assertIn(f"{kind};", launcher)


if __name__ == "__main__":
    unittest.main()
