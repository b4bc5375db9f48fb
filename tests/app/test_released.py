"""Files that a released Headroom's window stored still open as they were."""

import re
import shutil

import desktop
from harness import DATA, LULESH, needs_data

RELEASED = DATA / "released" / "0.1.0"


@needs_data
class Released(desktop.DesktopTest):
    def setUp(self):
        super().setUp()
        for file in LULESH.glob("lulesh_7+1.*"):
            shutil.copy(file, self.dir)

    def test_saved_analysis(self):
        self.launch(shutil.copy(RELEASED / "lulesh_7+1.headroom", self.dir))
        self.find("Separate plots", "check box")  # only the Curves view has it
        for name, time in (("From", "131.1 ms"), ("To", "319.0 ms")):
            entry = self.find(name, "text").queryText()
            self.wait(lambda: entry.getText(0, -1) == time, f"{time} under {name}")

    def test_remembered_machine(self):
        folder = self.dir / "home/.config/headroom/machines"
        folder.mkdir(parents=True)
        record = (RELEASED / "abde32999da91394.ini").read_text()
        # The stored mapping is also the default one; one changed figure tells the two apart.
        (folder / "abde32999da91394.ini").write_text(record.replace('bytes="64"', 'bytes="96"', 1))

        self.launch(self.dir / "lulesh_7+1.prv")
        self.find("What is in the trace")
        self.keys("Return")
        self.find("Which machine did it run on?")
        self.choose("Platforms", re.compile("Xeon Gold 5218"))
        self.keys("Return")
        self.find("What does each counter measure?")
        self.assertEqual(self.column("Counters", "Bytes per count"), ["96"] + ["64"] * 23)


if __name__ == "__main__":
    desktop.main()
