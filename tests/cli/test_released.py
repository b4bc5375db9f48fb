"""Files that a released Headroom stored still open, and give what they gave."""

import shutil
import unittest

from harness import DATA, LULESH, ProgramTest, needs_data

RELEASED = DATA / "released" / "0.1.0"
TRACE = LULESH / "lulesh_7+1.prv"
FOR_THE_WINDOW = {"abde32999da91394.ini", "lulesh_7+1.headroom"}  # see tests/app/test_released.py


@needs_data
class ReleasedTest(ProgramTest):
    def sockets(self, *options):
        return self.table("sockets", TRACE, "--platform", RELEASED / "platform.xml", *options)

    def test_every_file_has_a_test(self):
        stored = {path.name for path in RELEASED.parent.glob("*/*")}
        self.assertEqual(stored - FOR_THE_WINDOW,
                         {"platform.xml", "mapping.xml", "rules.xml", "epoch_2proc.efg"})

    def test_platform_and_mapping(self):
        [row] = self.sockets("--mapping", RELEASED / "mapping.xml")
        self.assertAlmostEqual(row["bandwidth_gb_s"], 22.83, places=2)
        self.assertAlmostEqual(row["latency_ns"], 110.9, places=1)

    def test_rules_double_the_bandwidth(self):
        plain = self.sockets()
        folder = self.dir / "home/.local/share/headroom/rules"
        folder.mkdir(parents=True)
        shutil.copy(RELEASED / "rules.xml", folder)
        doubled = self.sockets()
        self.assertEqual((len(plain), len(doubled)), (2, 2))
        for before, after in zip(plain, doubled):
            self.assertAlmostEqual(after["bandwidth_gb_s"], 2 * before["bandwidth_gb_s"], places=6)

    def test_flow_graphs_replay(self):
        replays = [self.cli("flow", "--replay", RELEASED / "epoch_2proc.efg", "--rank", rank)
                   for rank in (0, 1)]
        self.assertEqual(sum(len(replay.stdout.splitlines()) for replay in replays), 3488)


if __name__ == "__main__":
    unittest.main()
