"""The platforms command, and the launcher configs."""

import json
import unittest
import xml.etree.ElementTree as ElementTree

from harness import BIN, DATA, ProgramTest, needs_data


class PlatformsTest(ProgramTest):
    def platforms(self, *args):
        return json.loads(self.cli("platforms", *args, "--format", "json").stdout)

    def test_every_platform_has_a_launcher_config(self):
        listed = self.platforms()
        self.assertEqual(len(listed), 10)
        for platform in listed:
            config = BIN.parent / "curves" / (platform["id"] + ".json")
            self.assertEqual(self.platforms("show", config), [platform])

    def test_import_asks_for_the_clock_and_keeps_what_is_there(self):
        curves = self.dir / "My node"
        curves.mkdir()
        (curves / "bwlat_100.txt").write_text("90000 600\n10 200\n")
        self.assertIn("--clock", self.cli("platforms", "import", curves, status=1).stderr)

        [row] = self.platforms("import", curves, "--clock", 2, "--like", "xeon-6146-ddr4")
        self.assertEqual((row["id"], row["measured"], row["counters"]), ("my-node", 1, "skx"))
        self.assertEqual((row["peak_gb_s"], row["unloaded_latency_ns"]), (90, 100))

        refused = self.cli("platforms", "import", curves, "--clock", 4, status=1)
        self.assertIn("--replace", refused.stderr)
        self.assertEqual(self.platforms()[0], row)

    def test_extrae_config(self):
        (self.dir / "extrae.xml").write_text('<trace><counters enabled="yes"/></trace>')
        self.cli("platforms", "extrae", "xeon-8480-ddr5", "extrae.xml", "-o", "memory.xml")
        uncore = ElementTree.parse(self.dir / "memory.xml").find("counters/uncore")
        self.assertEqual(uncore.get("enabled"), "yes")
        self.assertEqual(uncore.text, "UNC_M_CAS_COUNT:RD,UNC_M_CAS_COUNT:WR")

    def test_wrong_usage(self):
        self.assertIn("import PATH", self.cli("platforms", "export", "x", status=2).stderr)

    @needs_data
    def test_mess_results_agree_in_every_form(self):
        for folder in (DATA / "mess-results").iterdir():
            [whole] = self.platforms("show", folder)
            for name in ("plotter.txt", "processed/memory_curves.json",
                         "processed/memory_curves.csv"):
                self.assertEqual(self.platforms("show", folder / name), [whole])


if __name__ == "__main__":
    unittest.main()
