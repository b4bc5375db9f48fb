"""Real Extrae traces of programs with planted behaviour, and real runs with published figures."""

import csv
import unittest

from harness import DATA, EPEEC, LULESH, ProgramTest, needs_data

KNOWN, FAULTS, EPOCH = DATA / "known", DATA / "faults", DATA / "traces" / "epoch"

# Each case: its efficiencies, its budget's seconds, and the leading finding's kind, line and words.
UNEVEN = {"load_balance": 62.5, "communication_efficiency": 100}
CASES = {
    "imbalance imbalance_nopie v4_imbalance_nopie": (
        UNEVEN, {"collective-wait": 3}, "load-imbalance", 6,
        "rank 2 in the code from line 9 round"),
    "imbalance_nocallers v4_imbalance": (
        UNEVEN, {"collective-wait": 3}, "load-imbalance", None, "rank 2 in the code between MPI_A"),
    "burst": (UNEVEN, {}, "load-imbalance", None, "rank 2"),
    "rotating icoll": ({"load_balance": 100, "communication_efficiency": 50},
                       {"collective-wait": 3.6}, "collective-wait", 6, "one rank after another"),
    "late_sender": ({"load_balance": 75}, {"late-sender": 2}, "late-sender", 7, "rank 3"),
    "late_waitall": ({"load_balance": 62.5}, {"late-sender": 2, "collective-wait": 1},
                     "load-imbalance", 9, "rank 1"),
    "late_receiver": ({"communication_efficiency": 50}, {"late-receiver": 2, "collective-wait": 2},
                      "late-receiver", 15, "received late"),
    "probe": ({"parallel_efficiency": 50}, {"late-sender": 2}, "late-sender", 7, "MPI_Probe"),
    "test_poll": ({"load_balance": 62.5}, {"late-sender": 1.5}, "late-sender", 7, "MPI_Test"),
    "master_block": ({"load_balance": 75}, {"late-sender": 1.5}, "late-sender", 14, "MPI_Probe"),
    "master_poll": ({}, {}, "late-sender", 7, "Up to 23% of the time may be lost"),
    "persistent": ({"load_balance": 87.5}, {"late-sender": 1}, "load-imbalance", 8, "MPI_Waitall"),
    "subcomm v4_subcomm": ({}, {"collective-wait": 1.4}, "load-imbalance", None, "rank 2"),
    "sampling_uneven": ({"load_balance": 62.5}, {}, "load-imbalance", 7, "rank 0 in hot"),
    "omp_uneven newomp_uneven": ({"load_balance": 50}, {"barrier-wait": 3}, "load-imbalance", 8,
                                 "thread 2"),
    "omp_serial": ({"parallel_efficiency": 50}, {"serial": 3}, "serial-code", 12, "serial code"),
    "omp_critical_locks": ({"parallel_efficiency": 25}, {"lock-wait": 2.4}, "lock-contention", 17,
                           "critical"),
    "omp_dynamic newomp_dynamic": ({"parallel_efficiency": 75}, {"barrier-wait": 1.5},
                                   "load-imbalance", 32, "no chunks or tasks"),
    "hybrid_thread hybrid_burst": ({"load_balance": 66.7, "mpi_load_balance": 100},
                                   {"barrier-wait": 4}, "load-imbalance", None, "thread 2 of"),
}

WAITS = {
    "cart": {10: 0.4, 11: 0.8, 13: 0.4, 14: 0.8, 17: 1.2},
    "subcomm": {8: 0.8, 10: 0.6},
    "late_waitall": {12: 2, 13: 1},
    "late_receiver": {8: 1, 12: 1, 18: 2},
    "rooted": {**dict.fromkeys((7, 9, 11, 19, 21, 23, 25), 0.6),
               **dict.fromkeys((13, 15, 17), 0.2)},
}


@needs_data
class Known(ProgramTest):
    def near(self, value, right):
        self.assertAlmostEqual(value, right, delta=0.03 * right + 0.005)

    def budget(self, trace, column="seconds"):
        return {row["category"]: row[column] for row in self.table("budget", trace)}

    def test_planted_causes_lead(self):
        for names, (figures, seconds, kind, line, words) in CASES.items():
            for name in names.split():
                with self.subTest(name):
                    efficiency, = self.table("efficiency", KNOWN / name)
                    for column, right in figures.items():
                        self.near(efficiency[column], right)
                    budget = self.budget(KNOWN / name)
                    for category, right in seconds.items():
                        self.near(budget[category], right)
                    first = self.table("findings", KNOWN / name)[0]
                    self.assertEqual((first["kind"], line and first["line"]), (kind, line))
                    self.assertIn(words, first["text"])

    def test_sound_programs_have_no_finding(self):
        for name in ("balanced omp_balanced hybrid_balanced omp_tasks newomp_tasks onoff_all "
                     "loops sampling").split():
            with self.subTest(name):
                self.assertEqual(self.table("findings", KNOWN / name), [])
                self.near(self.table("efficiency", KNOWN / name)[0]["parallel_efficiency"], 100)
        self.near(self.budget(KNOWN / "onoff_all")["not-traced"], 4)

    def test_waits_by_line_and_by_rank(self):
        for name, lines in WAITS.items():
            found = {row["location"]: row["seconds"] for row in self.table("waits", KNOWN / name)
                     if row["time_percent"] > 1}
            self.assertEqual(set(found), {f"{name}.c:{line}" for line in lines})
            for line, right in lines.items():
                self.assertAlmostEqual(found[f"{name}.c:{line}"], right, delta=0.03)
        rows = self.table("waits", KNOWN / "late_sender", "--waits-by", "rank")
        self.assertEqual([(row["late_rank"], round(row["seconds"], 1)) for row in rows],
                         [(3, 1.5), (1, 0.5)])

    def test_samples_have_their_callers(self):
        rows = self.table("code-by-caller", KNOWN / "sampling")
        self.assertEqual([(row["depth"], row["name"], row["line"]) for row in rows],
                         [(0, "hot", 7), (1, "step", 14), (2, "main", 20),
                          (0, "cold", 11), (1, "step", 15), (2, "main", 20)])
        self.near(rows[2]["seconds"], 3)

    def test_a_dynamic_loop_is_not_told_to_be_dynamic(self):
        for name in "omp_dynamic", "newomp_dynamic":
            self.assertNotIn("dynamic", self.table("findings", KNOWN / name)[0]["advice"])

    def test_faults(self):
        self.near(self.budget(FAULTS / "gather-roots")["collective-wait"], 1)
        self.near(self.budget(FAULTS / "reduce-tree", "percent")["collective-wait"], 44)
        self.assertIn("44%", self.table("findings", FAULTS / "reduce-tree")[0]["text"])
        self.near(self.table("efficiency", FAULTS / "gpu-streams")[0]["load_balance"], 100)
        found, = self.table("findings", FAULTS / "gpu-streams")
        self.assertIn("waiting for a GPU", found["text"])
        self.near(self.budget(FAULTS / "circular-buffer")["not-traced"], 0.56)
        done = self.cli("show", "findings", FAULTS / "ovni")
        self.assertIn("Nothing could be judged", done.stdout)

    def test_every_budget_adds_up_and_agrees_with_the_efficiency(self):
        traces = [path for folder in (KNOWN, DATA / "traces", LULESH, FAULTS / "circular-buffer")
                  for path in folder.rglob("*.prv*")]
        self.assertGreater(len(traces), 60)
        for trace in traces:
            with self.subTest(trace.name):
                shares = self.budget(trace, "percent")
                self.assertAlmostEqual(sum(shares.values()), 100, places=5)
                if "tareador" not in trace.parent.name:
                    judged = 100 - shares.get("start-up", 0) - shares.get("not-traced", 0)
                    efficiency, = self.table("efficiency", trace)
                    self.assertAlmostEqual(efficiency["parallel_efficiency"],
                                           100 * shares["computing"] / judged, places=2)

    def test_the_replay_matches_dimemas(self):
        with open(EPOCH / "modelfactors.csv") as file:
            published = {row[0]: row[1:] for row in csv.reader(file, delimiter=";")}
        for ranks, margin in (2, 0.003), (4, 0.003), (16, 0.7):
            column = published["Number of processes"].index(str(ranks))
            row, = self.table("efficiency", EPOCH / f"epoch_{ranks}proc.prv.gz", "--with-startup")
            for name, title in ("serialisation", "Serialization"), ("transfer", "Transfer"):
                self.assertAlmostEqual(row[f"{name}_efficiency"],
                                       float(published[f"{title} efficiency"][column]),
                                       delta=margin)
        first = self.table("findings", EPOCH / "epoch_16proc.prv.gz")[0]
        self.assertEqual(first["kind"], "start-up")

    def test_imagemagick_matches_pypop(self):
        trace = DATA / "traces" / "pypop-omp4-gz"
        shares = self.budget(trace, "percent")
        self.assertEqual((round(shares["serial"], 2), round(shares["computing"], 2)),
                         (50.15, 48.85))
        for serial in trace, DATA / "traces" / "mandel-omp":
            self.assertEqual([row["kind"] for row in self.table("findings", serial)],
                             ["serial-code"])

    def test_lulesh_is_part_work_and_part_pace(self):
        rows = self.table("findings", LULESH / "lulesh_7+1.prv", "--platform", EPEEC)
        found, = [row for row in rows if row["kind"] == "load-imbalance"]
        self.assertRegex(found["text"], r"60% is more work and 40% a slower pace: instructions \+8")


if __name__ == "__main__":
    unittest.main()
