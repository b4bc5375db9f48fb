"""What other tools write while they read the memory counters opens like a trace."""

import csv
import gzip
import json
import unittest

from counter_files import (LIKWID_HEAD, LIKWID_ROWS, MESS, PCM, PCM_MEMORY, PERF_CSV, PERF_JSON,
                           PERF_PLAIN, UPROF, write_job)
from harness import DATA, SANDY, ProgramTest, needs_data, result_rows

COUNTERS = DATA / "counters"
# The socket, mean GB/s and percentage of writes that the synthetic files hold.
TWO_SOCKETS = [(0, 15, 20), (1, 4, 25)]
ONE_NODE = [(None, 19, 21.05)]
FILES = {
    "perf -x": (PERF_CSV, TWO_SOCKETS),
    "perf": (PERF_PLAIN, TWO_SOCKETS),
    "perf -j": (PERF_JSON, TWO_SOCKETS),
    "pcm-memory": (PCM_MEMORY, TWO_SOCKETS),
    "pcm": (PCM, TWO_SOCKETS),
    "likwid": (LIKWID_HEAD + LIKWID_ROWS, TWO_SOCKETS),
    "uprof": (UPROF, ONE_NODE),
    "mess": (MESS, ONE_NODE),
}


def rounded(value):
    return None if value is None else round(value, 2)


class CounterTest(ProgramTest):
    def save(self, text, name="run.txt"):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def figures(self, path, *options):
        return [(row["socket"], rounded(row["bandwidth_gb_s"]), rounded(row["write_percent"]))
                for row in self.table("sockets", path, *options)]

    def read(self, text):
        return self.figures(self.save(text))

    def notes(self, text, *options):
        return self.cli("show", "sockets", self.save(text), *options).stderr

    def refusal(self, text):
        return self.cli("info", self.save(text), status=1).stderr

    def perf(self, *events, scope=""):
        """One second of perf stat -x, in which each event has that many GB of 64-byte counts."""
        return "".join(f"1.000000000,{scope}{int(gb * 1e9 / 64)},,{event},1,100.00,,\n"
                       for event, gb in events)


class Formats(CounterTest):
    def test_each_as_people_save_it(self):
        stray = "Iteration 3 took 1.25 s\n100 cells, 2 ranks\n0.5 12 residual\n\n"
        changes = {
            "as written": lambda text: text,
            "CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
            "CR": lambda text: text.replace("\n", "\r"),
            "gzip": lambda text: gzip.compress(text.encode()),
            "no last line end": lambda text: text.rstrip("\n"),
            "stray lines": lambda text: stray + "".join(
                line + (stray if line.strip()[:1].isdigit() else "")
                for line in text.splitlines(True)),
        }
        for name, (text, expected) in FILES.items():
            for how, change in changes.items():
                with self.subTest(name, how=how):
                    self.assertEqual(self.read(change(text)), expected)

    def test_separators_quotes_and_decimal_commas(self):
        for name in "perf -x", "pcm-memory", "uprof", "mess":
            text, expected = FILES[name]
            for separator, quote, point in (";", "", ","), ("\t", "", "."), (",", '"', ","):
                rows = [separator.join(quote + field.replace(".", point) + quote for field in row)
                        for row in csv.reader(text.splitlines())]
                with self.subTest(name, separator=separator):
                    self.assertEqual(self.read("\n".join(rows) + "\n"), expected)

    def test_each_gives_every_output(self):
        for name, (text, expected) in FILES.items():
            with self.subTest(name):
                path = self.save(text, f"{name}/run.csv")
                options = [path.parent, SANDY, "--force", "--node-sockets=2"]
                self.cli("convert", *options)
                result = path.with_suffix(".headroom.prv")
                rows = result_rows(result).values()
                self.assertEqual([rounded((row[10**9][94000002] + row[2 * 10**9][94000002]) / 2)
                                  for row in rows], [figures[1] for figures in expected])
                self.assertIn("a result", self.cli("info", result).stdout)
                self.assertEqual(self.figures(path.parent), expected)
        for command in ["plot", "curves"], ["plot", "timeline"], ["report"]:
            self.cli(*command, *options, "-o", "out.pdf")
            self.assertEqual((self.dir / "out.pdf").read_bytes()[:4], b"%PDF")

    def test_a_trace_in_the_folder_goes_first(self):
        self.save(MESS, "demo/memory.csv")
        self.cli("sample", "demo")
        self.assertIn("synthetic.prv", self.cli("info", "demo").stdout)

    def test_coarse_step_is_told(self):
        self.assertIn("1.00 s, which hides shorter peaks", self.notes(MESS))
        fine = MESS.replace("\n1.0", "\n0.1").replace("\n2.0", "\n0.2")
        self.assertNotIn("hides", self.notes(fine))

    def test_a_lost_row_is_a_gap(self):
        text = MESS + "3.0000,19.0\n4.0000,1.0,1000000000,0\n5.0000,19.0,19000000000,0\n"
        row, = self.table("sockets", self.save(text))
        self.assertEqual((row["bandwidth_gb_s"], row["seconds"]), (19, 3))
        self.assertIn("1 row is damaged and left out: line 4", self.notes(text))
        self.assertIn("line 3", self.notes(MESS[:-6]))
        self.assertEqual(self.read(MESS.replace("\n1.0000", "\nn/a") + "3.0,1.0,1000000000,0\n"),
                         [(None, 1, 0)])

    def test_files_of_no_use_say_why_and_what_to_run(self):
        zeros = "".join(f"1 5 1 {time} 0.5 1.1 0.0 0.0 0.0\n" for time in (0.5, 1.5))
        for text, cause, command in [
            (self.perf(("cycles", 1)), "no counters of memory", "cas_count_read"),
            ("1.000000000,<not supported>,,uncore_imc/cas_count_read/,0,100.00,,\n",
             "perf_event_paranoid", "perf stat -a"),
            (" Performance counter stats for 'ls':\n", "no readings over time", "-I 100"),
            (LIKWID_HEAD + zeros, "only zero", "likwid-perfctr"),
            (LIKWID_HEAD.replace("Memory", "L3") + LIKWID_ROWS, "no counters of memory", "-g MEM"),
            (LIKWID_ROWS, "not the header", "NAME.out"),
            ("|-- NODE 0 Mem Read (MB/s) : 12.00 --|\n", "no readings over time", "-csv"),
            ("".join(PCM_MEMORY.splitlines(True)[:3]), "single row", "pcm-memory 0.1"),
            (UPROF.replace("Sample interval", "x"), "no times", "AMDuProfPcm -m memory"),
            (MESS.replace(".", ","), "Decimal commas", "mess-profiler"),
            (MESS.replace("\n1.0000", "\nNaN"), "single row", "mess-profiler"),
            (PERF_JSON.replace("MiB", "Mo"), "no row that can be read, from line 2", "perf stat"),
            (MESS.replace("WriteBytes", "W"), "no column “WriteBytes”", "as the tool wrote it"),
            (PCM_MEMORY.replace("Time", "t"), "no column “Time”", "as the tool wrote it"),
            (PCM.replace("Socket1", ""), "two columns “Socket0 READ”", "as the tool wrote it"),
            (PERF_CSV + PERF_CSV, "line 11: the time goes back", "one run"),
            (MESS.encode("utf-16"), "UTF-8", "mess-profiler"),
        ]:
            with self.subTest(cause):
                self.assertRegex(self.refusal(text), f"run.txt.*{cause}")
                self.assertIn(command, self.refusal(text))

    def test_size_limit(self):
        with self.save(MESS).open("r+b") as file:
            file.truncate(2**30 + 1)
        self.assertIn("limit of 1 GiB", self.cli("info", "run.txt", status=1).stderr)
        with self.save(MESS).open("r+b") as file:
            file.truncate(2**27)
        self.assertIn("limit of 64 MiB", self.cli("info", "run.txt", status=1).stderr)


class Perf(CounterTest):
    def test_numbers_in_any_locale(self):
        for count, unit in [("15,625,000", ""), ("15.625.000", ""), ("15\u202f625\u202f000", ""),
                            ("15'625'000", ""), ("953,67", "MiB"), ("1000000000", "Bytes")]:
            with self.subTest(count):
                line = f"  1.000000000 {count} {unit} uncore_imc/cas_count_read/  (50,00%)\n"
                self.assertEqual(self.read(line)[0][1], 1)
        self.assertEqual(self.read("1.000000000,953,67,MiB,imc/cas_count_read/,1,100\n")[0][1], 1)

    def test_an_unknown_unit_is_no_count(self):
        self.assertIn("damaged", self.notes(PERF_JSON.replace("MiB", "KB", 1)))

    def test_an_event_that_is_not_text(self):
        self.assertEqual(self.read(PERF_CSV.encode().replace(b"cpu-clock", b"cpu\xce\xf5")),
                         TWO_SOCKETS)

    def test_a_lost_line_is_told(self):
        self.assertNotIn("missing", self.notes(PERF_CSV))
        self.assertIn("1 line about memory is missing", self.notes(PERF_CSV.replace("iB", "IB", 1)))

    def test_events(self):
        raw = "imc/event=0x04,umask={}/".format
        for events, expected in [
            ([(raw("0x0f"), 3), (raw("0x30"), 1)], (4, 25)),
            ([(raw("0x03"), 3), (raw("0x0c"), 1), (raw("0x0f"), 4)], (4, 25)),
            ([(raw("0x0f"), 4)], (4, None)),
            ([("UNC_M_CAS_COUNT.RD", 3), ("UNC_M_CAS_COUNT.WR", 1),
              ("uncore_imc/cas_count_read/", 3), ("uncore_imc/cas_count_write/", 1)], (4, 25)),
            ([("uncore_imc/cas_count_read_sch0/", 2), ("uncore_imc/cas_count_read_sch1/", 1),
              ("uncore_imc/cas_count_write_sch0/", 1)], (4, 25)),
            ([("umc_cas_cmd.rd", 3), ("umc_cas_cmd.wr", 1), ("umc_cas_cmd.all", 4)], (4, 25)),
            ([("amd_df/event=0x07,umask=0x38/", 3), ("amd_df/event=0x47,umask=0x38/", 1)],
             (4, None)),
            ([("hisi_sccl1_ddrc0/flux_rd/", 6), ("hisi_sccl3_ddrc0/flux_wr/", 2)], (4, 25)),
            ([("uncore_hbm/cas_count_read/", 6), ("uncore_hbm/cas_count_write/", 2)], (4, 25)),
        ]:
            with self.subTest(events):
                self.assertEqual([row[1:] for row in self.read(self.perf(*events))], [expected])
        self.assertIn("Ice Lake", self.notes(self.perf((raw("0x0f"), 4))))

    def test_channels_and_idle_scopes(self):
        events = [("unc_m_cas_count.rd [uncore_imc_0]", 1),
                  ("unc_m_cas_count.rd [uncore_imc_3]", 2)]
        text = (self.perf(*events, scope="N0,1,") + self.perf((events[0][0], 0), scope="N1,1,")
                + self.perf(*events, scope="N2,1,"))
        self.assertEqual([(row["socket"], row["channel"], row["bandwidth_gb_s"])
                          for row in self.table("channels", self.save(text))],
                         [(0, 0, 1), (0, 3, 2), (1, 0, 1), (1, 3, 2)])
        self.assertIn("only one memory channel", self.notes(self.perf(events[0], scope="S0,1,")))


class Others(CounterTest):
    def test_pcm_channels(self):
        self.assertEqual([(row["socket"], row["channel"], rounded(row["bandwidth_gb_s"]))
                          for row in self.table("channels", self.save(PCM_MEMORY))],
                         [(0, 0, 7.5), (0, 2, 7.5), (1, 0, 4)])
        self.assertEqual(self.table("channels", self.save(PCM)), [])

    def test_pcm_of_many_cpus(self):
        def widened(n):
            return "".join(row + extra * n + "\n" for row, extra in zip(
                PCM.splitlines(), ["Core100 (Socket 1);", "IPC;", "1;", "1;"]))

        self.assertEqual(self.read(widened(30000)), TWO_SOCKETS)
        self.assertIn("limit of 100000 columns", self.refusal(widened(100000)))

    def test_pcm_clock_as_a_spreadsheet_writes_it(self):
        for times in ("59:59.5", "00:00.5"), ("12:59:59 PM", "1:00:00 PM"):
            text = PCM.replace("23:59:59.500", times[0]).replace("00:00:00.500", times[1])
            self.assertEqual(self.read(text), TWO_SOCKETS)

    def test_likwid_with_a_metric_that_has_no_name(self):
        path = self.save(LIKWID_HEAD.replace("|CPI|", "||") + LIKWID_ROWS)
        self.assertEqual(self.figures(path), TWO_SOCKETS)

    def test_likwid_in_two_files(self):
        for head, rows in ("a/job.out", "a/job.err"), ("b/out/job.out", "b/err/job.err"):
            for path in self.save(LIKWID_HEAD, head), self.save(LIKWID_ROWS, rows), head[0]:
                self.assertEqual(self.figures(path), TWO_SOCKETS)

    def test_likwid_with_its_own_output_file(self):
        head = LIKWID_HEAD[LIKWID_HEAD.index("#"):]
        for separator in " ", ",":
            text = head.replace("|", separator) + LIKWID_ROWS.replace(" ", separator)
            self.assertEqual(self.read(text), TWO_SOCKETS)

    def test_likwid_with_countless_names(self):
        text = "# GID MetricsCount CpuCount Total runtime [s] " + "a [b] " * 10**6
        self.assertIn("no readings", self.refusal(text))

    def test_likwid_other_groups_and_stopped_counters_are_gaps(self):
        first = LIKWID_ROWS.splitlines(True)[0]
        text = (LIKWID_HEAD + LIKWID_ROWS + "2 2 3 3.001 1 1 1 9 9 9\n"
                + "1 5 3 4.001 1 1 1 1 1 1" + " 0.0" * 9 + "\n"
                + first.replace("1.0 ", "5.001 ", 1))
        row = self.table("sockets", self.save(text))[0]
        self.assertEqual((row["seconds"], rounded(row["bandwidth_gb_s"])), (3, 13.33))
        self.assertIn("2 readings are exactly zero", self.notes(text))

    def test_likwid_cannot_split_on_zen_2(self):
        text = LIKWID_HEAD.replace("Intel Xeon SandyBridge EN/EP", "AMD K17 (Zen2)") + LIKWID_ROWS
        self.assertEqual(self.read(text), [(0, 15, None), (1, 4, None)])

    def test_uprof_packages_go_before_the_system(self):
        names = "Total Mem RdBw (GB/s),Total Mem WrBw (GB/s),"
        text = (UPROF[:UPROF.index("System (Agg")] + "System (Aggregated),,Package-0,,Package-1,,\n"
                + 3 * names + "\n15,4,12,3,3,1,\n")
        self.assertEqual(self.read(text), TWO_SOCKETS)


class Jobs(CounterTest):
    def test_nodes_gaps_and_the_ways_to_name_it(self):
        job = write_job(self.dir / "jobs" / "17")
        for path in job, job / "meta.json", job / "data.json.gz", job.parent:
            self.assertEqual([(row["node"], row["bandwidth_gb_s"], row["seconds"])
                              for row in self.table("sockets", path)],
                             [("n1", 50, 120), ("n2", 20, 180)])
        self.assertIn("2021-01-14", self.cli("info", job).stdout)

    def test_a_sum_is_never_set_against_one_socket(self):
        job = write_job(self.dir / "17")
        self.assertIsNone(self.table("sockets", job)[0]["latency_ns"])
        for command in ["show", "sockets"], ["convert"]:
            self.assertIn("--node-sockets", self.cli(*command, job, SANDY, status=1).stderr)
        done = self.cli("show", "sockets", job, SANDY, "--node-sockets=2", "--format=json")
        self.assertIn("2 sockets share the traffic evenly", done.stderr)

        halves = write_job(self.dir / "18", "socket", {"n1": [[15, None, 35]] * 2})
        node, socket = json.loads(done.stdout)[0], self.table("sockets", halves, SANDY)[1]
        self.assertEqual((node["socket"], socket["socket"]), (None, 1))
        self.assertEqual(node["bandwidth_gb_s"], 2 * socket["bandwidth_gb_s"])
        for figure in "latency_ns", "stress", "best_stress", "headroom_percent":
            self.assertAlmostEqual(node[figure], socket[figure], 4)
        compared = self.cli("compare", job, halves, SANDY, "--node-sockets=2", "--to=60s").stdout
        self.assertRegex(compared, r"Peak bandwidth +15.0 GB/s +15.0 GB/s")

    def test_an_archive_tells_the_sockets(self):
        job = write_job(self.dir / "cluster/1/17/1610612736")
        parts = [{"name": "fat", "socketsPerNode": 4}, {"name": "main", "socketsPerNode": 2}]
        self.save(json.dumps({"subClusters": parts}), "cluster/cluster.json")
        self.assertIn("2 sockets share", self.cli("show", "sockets", job, SANDY).stderr)

    def test_the_range_holds_every_share_of_writes(self):
        options = [write_job(self.dir / "17"), SANDY, "--node-sockets=2"]
        ranged = self.table("intervals", *options)[1]
        self.assertIsNone(ranged["write_percent"])
        stated = [self.table("intervals", *options, "--write-share", share)[1]
                  for share in range(0, 51, 10)]
        for figure in "latency_ns", "stress":
            values = [row[figure] for row in stated]
            self.assertAlmostEqual(ranged[f"best_{figure}"], min(values), delta=min(values) / 50)
            self.assertAlmostEqual(ranged[figure], max(values), delta=max(values) / 50)
            self.assertLess(ranged[f"best_{figure}"], ranged[figure])
        self.assertIn("for 0% to 50% of the time", self.table("findings", *options)[0]["text"])

        converted = json.loads(self.cli("convert", *options, "--format=json").stdout)[0]
        for figure, value in self.table("sockets", *options)[0].items():
            self.assertAlmostEqual(converted[figure], value, 3, figure)
        self.assertIn("Stress score, worst case", (self.dir / "17.headroom.pcf").read_text())

    def test_damage(self):
        data = gzip.decompress((write_job(self.dir / "17") / "data.json.gz").read_bytes())
        self.assertIn("cut short", self.refusal(data[:-30]))
        self.assertIn("administrators", self.refusal(data.replace(b"mem_bw", b"l3_bw")))
        self.assertIn("bytes per second", self.refusal(data.replace(b"B/s", b"W")))


@needs_data
class RealFiles(CounterTest):
    def with_means(self, sockets, path):
        """Pairs each of `sockets` with its mean bandwidth in the file."""
        means = [row["bandwidth_gb_s"] for row in self.table("sockets", path)]
        self.assertEqual(len(means), len(sockets))
        return zip(sockets, means)

    def test_perf_stat(self):
        path = COUNTERS / "perf-stat/icelake-6326.txt"
        rows = [line.split("\t") for line in path.read_text().splitlines() if "\timc/" in line]
        for cpu, mean in self.with_means(("CPU0", "CPU16"), path):
            counts = sum(int(row[2]) for row in rows if row[1] == cpu)
            self.assertAlmostEqual(mean, counts * 64e-9 / float(rows[-1][0]), 5)
        done = self.cli("info", COUNTERS / "perf-stat/arm-no-memory-events.csv.gz", status=1)
        self.assertIn("no counters of memory traffic", done.stderr)

    def test_pcm_memory(self):
        path = COUNTERS / "pcm-memory/xeon-8-channels.csv"
        _, names, *rows = csv.reader(path.read_text().splitlines())
        totals = [i for i, name in enumerate(names) if name == "Memory (MB/s)"]
        for column, mean in self.with_means(totals, path):
            self.assertAlmostEqual(mean, sum(float(row[column]) for row in rows) / 3000, delta=0.05)

    def test_clustercockpit(self):
        job = COUNTERS / "clustercockpit/emmy-1403244"
        metrics = json.loads(gzip.decompress((job / "data.json.gz").read_bytes()))
        for series, mean in self.with_means(metrics["mem_bw"]["node"]["series"], job):
            values = [value for value in series["data"] if value is not None]
            self.assertAlmostEqual(mean, sum(values) / len(values), 4)


if __name__ == "__main__":
    unittest.main()
