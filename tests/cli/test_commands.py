"""headroom-cli's info, convert and show, as a user calls them."""

import json
import os
import pty
import re
import subprocess
import unittest

from harness import BIN, COUNTERS, READINGS, ROOT, SANDY, ProgramTest, result_rows


def label(number, name):
    return f"7 4600000{number} {name} [description]\n"


def readings(*counts):
    events = "".join(f":4600000{i + 1}:{count}" for i, count in enumerate(counts))
    return f"2:2:2:1:1:0{events}\n2:2:2:1:1:6400{events}\n"


class CommandTest(ProgramTest):
    def test_usage(self):
        self.write_trace("t", READINGS)
        for words in ([], ["nonsense"], ["convert"], ["show", "nonsense", "t.prv"],
                      ["show", "sockets", "t.prv", "--from", "5"], ["info", "t.prv", "--what"],
                      ["show", "sockets", "t.prv", "--from", "2s", "--to", "1s"],
                      ["show", "sockets", "t.prv", "--sockets", "4"], ["plot", "curves", "t.prv"],
                      ["info", "t.prv", "--jobs", "0"], ["info", "t.prv", "--format", "xml"]):
            with self.subTest(words):
                self.assertEqual(self.cli(*words, status=2).stdout, "")
        self.assertIn("show findings t.prv", self.cli("t.prv", status=2).stderr)
        self.assertIn("convert", self.cli("--help").stdout)
        self.assertIn("--keep-original", self.cli("convert", "--help").stdout)

    def test_nonsense_is_refused_whether_or_not_it_is_used(self):
        self.write_trace("t", READINGS)
        usage = self.cli("report", "--help").stdout
        free_text = {"output", "object", "sources", "loop", "platform-b", "mapping-b", "on"}
        options = set(re.findall(r"--([a-z-]+)=", usage)) - free_text
        self.assertGreater(len(options), 30)
        for option in options:
            with self.subTest(option):
                plot = ["compare-timeline", "t.prv"] if option.endswith("-b") else ["strip"]
                done = subprocess.run(
                    [BIN / "headroom-cli", "plot", *plot, "t.prv", "-o", "s.svg",
                     f"--{option}=nonsense"], cwd=self.dir, env=self.env, capture_output=True)
                self.assertIn(done.returncode, (1, 2))
                self.assertIn(b"nonsense", done.stderr)

    def test_counter_options_are_refused_for_samples(self):
        samples = ROOT / "tests" / "fuzz" / "perf-seed.txt"
        self.cli("show", "objects", samples)
        for option in "--mapping=m.xml", "--write-share=30":
            done = self.cli("show", "objects", samples, option, status=2)
            self.assertIn("is about memory counters", done.stderr)

    def test_odd_names(self):
        trace = self.write_trace("my.prv runs, é/a.prv.b c,1.5", READINGS)
        for given in trace, trace.with_suffix(".pcf"), trace.parent:
            self.assertIn("modelled", self.cli("convert", given, SANDY).stdout)
        rows = result_rows(trace.parent / "a.prv.b c,1.5.headroom.prv")
        self.assertEqual(rows[1, 1, 1][6400][94000002], 15)

    def test_no_counters(self):
        self.write_trace("t", "1:1:1:1:1:0:6400:1\n", labels="EVENT_TYPE\n0 1 Something\n")
        self.assertRegex(self.cli("convert", "t.prv", status=1).stderr, "t.prv has no .*<uncore")
        self.assertRegex(self.cli("info", "t.prv").stdout, r"Memory counters +none")
        (self.dir / "t.pcf").unlink()
        self.assertIn("t.pcf is missing", self.cli("convert", "t.prv", status=1).stderr)

    def test_platform_choice(self):
        self.write_trace("t", READINGS, labels=COUNTERS.replace("snbep", "skx"))
        self.assertRegex(self.cli("convert", "t.prv", status=1).stderr, "(?s)xeon-5218.*xeon-6146")
        self.cli("convert", "t.prv", "--platform", "xeon-8480-ddr5", status=1)
        self.cli("convert", "t.prv", "--platform", "xeon-8480-ddr5", "--force")

    def test_unsplit_counters_give_a_range_or_take_a_write_share(self):
        labels = "EVENT_TYPE\n" + label(1, "snbep_unc_imc0::UNC_M_CAS_COUNT:ALL:cpu=0")
        self.write_trace("t", readings(1000), labels=labels)
        self.assertIn("a range", self.cli("convert", "t.prv", SANDY).stderr)
        done = self.cli("convert", "t.prv", SANDY, "--write-share", "25")
        self.assertIn("assumed", done.stdout)
        self.assertIn("assumed", (self.dir / "t.headroom.pcf").read_text())
        self.assertEqual(result_rows(self.dir / "t.headroom.prv")[1, 1, 1][6400][94000001], 25)

    def test_memories_and_links_stay_apart(self):
        labels = ("EVENT_TYPE\n" + label(1, "spr_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0")
                  + label(2, "spr_unc_hbm0::CAS_COUNT_RD:cpu=0")
                  + label(3, "spr_unc_upi0::UNC_UPI_TxL_FLITS:ALL_DATA:cpu=0"))
        self.write_trace("t", readings(1000, 60000, 900), labels=labels)
        self.cli("convert", "t.prv", "--platform", "xeon-8480-ddr5",
                 "--platform", "xeon-max-9480-hbm")
        ddr, hbm, link = (row[6400] for row in result_rows(self.dir / "t.headroom.prv").values())
        self.assertEqual((ddr[94000002], ddr[94000003]), (10, 241))
        self.assertEqual((hbm[94000002], hbm[94000003]), (300, 623))
        self.assertEqual(link, {94000011: 1})
        self.assertIn("n1.Skt0\nn1.Skt0.HBM\nn1.Skt0.Link\n",
                      (self.dir / "t.headroom.row").read_text())
        self.assertTrue((self.dir / "t.headroom.link_bandwidth.cfg").exists())

    def test_byte_counters_count_cache_lines(self):
        labels = "EVENT_TYPE\n" + label(1, "cmem_rd_data") + label(2, "cmem_wr_total_bytes")
        self.write_trace("t", readings(2000, 6400), labels=labels)
        self.cli("convert", "t.prv", "--platform", "grace-lpddr5")
        values = result_rows(self.dir / "t.headroom.prv")[1, 1, 1][6400]
        self.assertEqual([values[kind] for kind in (94000002, 94000008, 94000009)],
                         [11, 2000 / 6.4e-6, 100 / 6.4e-6])

    def test_channel_that_reads_only_garbage(self):
        self.write_trace("t", readings(1000, 2 ** 63 + 5))
        self.assertRegex(self.cli("convert", "t.prv", SANDY, status=1).stderr,
                         "10 TB/s.*CAS_COUNT:WR")

    def test_results_name_their_curves(self):
        self.write_trace("t", READINGS)
        self.assertIn("modelled", self.cli("show", "sockets", "t.prv", SANDY).stderr)
        self.cli("convert", "t.prv", SANDY)
        self.assertIn("modelled", (self.dir / "t.headroom.stress.cfg").read_text())

    def test_only_reads_were_counted(self):
        labels = "EVENT_TYPE\n" + label(1, "snbep_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0")
        self.write_trace("t", readings(1000), labels=labels)
        self.assertIsNone(self.table("sockets", "t.prv")[0]["write_percent"])
        self.assertIn("Only reads or only writes", self.cli("convert", "t.prv", SANDY).stderr)

    def test_nodes_that_number_their_cpus_differently(self):
        labels = "EVENT_TYPE\n" + "".join(
            label(i + 1, f"snbep_unc_imc0::UNC_M_CAS_COUNT:RD:cpu={cpu}")
            for i, cpu in enumerate((0, 8, 16)))
        records = "".join(f"2:0:2:{task}:1:{time}:46000001:100:4600000{task + 1}:{task}000\n"
                          for time in (0, 6400) for task in (1, 2))
        self.write_trace("t", records, labels, "#Paraver (d):6400_ns:2:2:1(1:1),2(1:1,1:2),0\n")
        rows = self.table("sockets", "t.prv")
        self.assertEqual([(row["socket"], row["bandwidth_gb_s"]) for row in rows],
                         [(0, 1), (1, 10), (0, 1), (1, 20)])

    def test_nodes_with_different_processors(self):
        labels = COUNTERS + label(3, "spr_unc_imc0::UNC_M_CAS_COUNT:RD:cpu=0")
        self.write_trace("t", READINGS, labels)
        refusal = self.cli("convert", "t.prv", "--platform", "xeon-e5-2670-ddr3", status=1)
        self.assertIn("the trace has spr counters", refusal.stderr)

    def test_task_without_threads_is_mended_for_paraver(self):
        self.write_trace("t", READINGS, header="#Paraver (d):6400_ns:1:2:2(1:1,0:0),1(1:1),0\n")
        self.cli("convert", "t.prv", SANDY, "--keep-original")
        self.assertIn(":2:2(1:1,1:1):1(1:1),0\n", (self.dir / "t.headroom.prv").read_text())

    def test_many_traces(self):
        self.write_trace("a", READINGS)
        self.write_trace("b", readings(1500, 500))
        (self.dir / "bad.prv").write_text("not a trace\n")
        done = self.cli("show", "sockets", "a.prv", "bad.prv", "b.prv", "--format=json", status=1)
        self.assertEqual([(row["trace"], row["bandwidth_gb_s"]) for row in json.loads(done.stdout)],
                         [("a.prv", 15), ("b.prv", 20)])
        self.assertIn("bad.prv is left out", done.stderr)
        self.cli("convert", "a.prv", SANDY)
        self.assertEqual(len(self.table("sockets", "a.headroom.prv", "a.prv", "b.prv")), 2)

    def test_too_many_threads_for_paraver(self):
        header = "#Paraver (d):6400_ns:1:2:1(100000:1),1(1:1),0\n"
        self.write_trace("t", "1:0:1:1:100000:0:6400:1\n" + READINGS, header=header)
        refusal = self.cli("convert", "t.prv", SANDY, "--keep-original", status=1).stderr
        self.assertRegex(refusal, "100001 threads.*65,535.*without the original")
        self.assertFalse((self.dir / "t.headroom.prv").exists())
        self.cli("convert", "t.prv", SANDY)
        self.cli("show", "findings", "t.prv")

    def test_results_that_cannot_be_printed(self):
        self.write_trace("t", READINGS)
        with open("/dev/full", "w") as full:
            done = subprocess.run([BIN / "headroom-cli", "show", "sockets", self.dir / "t.prv"],
                                  stdout=full, stderr=subprocess.PIPE, text=True, env=self.env)
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)

    def test_terminal_escapes_in_names_are_harmless(self):
        self.write_trace("t", READINGS)
        (self.dir / "t.row").write_text("LEVEL NODE SIZE 1\n\x1b[2Jnode\n")
        leader, follower = pty.openpty()
        subprocess.run([BIN / "headroom-cli", "info", self.dir / "t.prv"], stdout=follower,
                       stderr=follower, env=self.env, check=True)
        shown = os.read(leader, 65536)
        os.close(leader)
        os.close(follower)
        self.assertIn(b"[2Jnode", shown)
        self.assertNotIn(b"\x1b[2J", shown)

    def test_decimal_comma_locale(self):
        self.write_trace("t", READINGS)
        locales = self.dir / "locales"
        locales.mkdir()
        if subprocess.run(["sh", "-c", 'localedef -i de_DE -f UTF-8 "$0"/de_DE.UTF-8', locales],
                          capture_output=True).returncode != 0:
            self.skipTest("no German locale can be built")

        def everything():
            self.cli("convert", "t.prv", SANDY, "-o", "out/")
            self.cli("info", "t.prv", "--save-mapping", "out/mapping")
            self.cli("plot", "curves", "t.prv", SANDY, "-o", "out/curves.svg")
            table = self.cli("show", "sockets", "t.prv", "--format=csv", "--to", "3.2us").stdout
            return self.snapshot("out"), table

        plain = everything()
        self.env.update(LOCPATH=str(locales), LC_ALL="de_DE.UTF-8")
        self.assertEqual(everything(), plain)


if __name__ == "__main__":
    unittest.main()
