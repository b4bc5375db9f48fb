"""The platforms command, and the launcher configs."""

import json
import unittest
import xml.etree.ElementTree as ElementTree

from harness import BIN, DATA, READINGS, ProgramTest, needs_data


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

    def extrae(self, platform, inside):
        (self.dir / "extrae.xml").write_text(f"<trace>{inside}</trace>")
        self.cli("platforms", "extrae", platform, "extrae.xml", "-o", "memory.xml")
        return ElementTree.parse(self.dir / "memory.xml")

    def test_extrae_config_merges(self):
        [added] = self.extrae("xeon-8480-ddr5", "").findall("merge")
        self.assertEqual((added.attrib, added.text), ({"enabled": "yes"}, None))
        off = '<merge enabled="no" keep-mpits="yes">my.prv</merge>'
        [kept] = self.extrae("xeon-8480-ddr5", off).findall("merge")
        self.assertEqual((kept.attrib, kept.text),
                         ({"enabled": "yes", "keep-mpits": "yes"}, "my.prv"))

    def test_extrae_config_spells_counters_as_the_processor_does(self):
        typed = ('<counters><uncore enabled="yes">unc_m_cas_count:rd,'
                 'unc_upi_txl_flits:all_data</uncore></counters>')
        for platform, link in (("xeon-5218-ddr4", "TXL"), ("xeon-8480-ddr5", "TxL")):
            self.assertEqual(
                self.extrae(platform, typed).find("counters/uncore").text,
                f"UNC_M_CAS_COUNT:RD,UNC_M_CAS_COUNT:WR,UNC_UPI_{link}_FLITS:ALL_DATA")

    def test_nobody_is_sent_to_papi_for_events_that_it_lacks(self):
        for platform in ("epyc-7742-ddr4", "grace-lpddr5", "xeon-max-9480-hbm"):
            done = self.cli("platforms", "extrae", platform, "extrae.xml", "-o", "m.xml", status=1)
            self.assertIn("cannot record", done.stderr)
            self.assertNotIn("papi", done.stderr.lower())

    def test_nothing_in_a_mapping_or_a_rule_is_ignored(self):
        trace = self.write_trace("t", READINGS)
        (self.dir / "m.xml").write_text(
            '<mapping version="1">\n<counter name="*"><bytes>32</bytes></counter></mapping>')
        done = self.cli("show", "sockets", trace, "--mapping", "m.xml", status=1)
        self.assertIn("m.xml:2: <bytes> does not belong in <counter>", done.stderr)

        rules = self.dir / "home/.local/share/headroom/rules/mine.xml"
        rules.parent.mkdir(parents=True)
        for rest, named in ((' bytes="32">', "“bytes”"), ("><unit>UNC_X</unit>", "“UNC_X”"),
                            ('><unit><other event="a"><b/></other></unit>', "<b>")):
            rules.write_text(f'<counter-rules version="1"{rest}</counter-rules>')
            self.assertIn(named, self.cli("show", "sockets", trace, status=1).stderr)

    @needs_data
    def test_mistyped_key_is_refused(self):
        folder = DATA / "faults" / "config-mistyped-key"
        [row] = self.table("sockets", folder / "t.prv", "--platform", folder / "right.json")
        self.assertAlmostEqual(row["bandwidth_gb_s"], 8)
        done = self.cli("show", "sockets", folder / "t.prv", "--platform", folder / "typo.json",
                        status=1)
        self.assertIn("“cpu_freq”", done.stderr)

    @needs_data
    def test_sound_curves_outlast_one_without_latencies(self):
        folder = DATA / "faults" / "curve-without-latencies" / "cxl"
        done = self.cli("platforms", "show", folder, "--clock", 2, "--format", "json")
        [row] = json.loads(done.stdout)
        self.assertEqual((row["peak_gb_s"], row["unloaded_latency_ns"]), (40, 115))
        self.assertIn("0% reads", done.stderr)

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
