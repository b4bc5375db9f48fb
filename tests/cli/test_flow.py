"""headroom-cli flow, and the tables of phases, iterations and loops."""

import gzip
import json
import random
import re
import signal
import unittest
from collections import defaultdict
from xml.etree import ElementTree

from harness import DATA, EPEEC, LULESH, ProgramTest, needs_data

EPOCH = DATA / "traces" / "epoch" / "epoch_16proc.prv.gz"
MPI_TYPES = range(50000001, 50000006)
CALLER_TYPES = range(80000001, 80000100)
NAMES = {3: "MPI_Isend", 5: "MPI_Wait", 10: "MPI_Allreduce", 31: "MPI_Init", 32: "MPI_Finalize"}
ISEND, WAIT, ALLREDUCE, INIT, FINALIZE = NAMES
MS = 1000000


def read_labels(trace):
    """The value labels of a trace's .pcf, by type and value."""
    labels, types, in_values = {}, [], False
    pcf = trace.with_name(re.sub(r"\.prv(\.gz)?$", ".pcf", trace.name))
    for line in pcf.read_text(errors="replace").splitlines() if pcf.exists() else []:
        words = line.split(None, 2)
        if not words or words[0] == "EVENT_TYPE":
            types, in_values = [], False
        elif words[0] == "VALUES":
            in_values = True
        elif in_values and len(words) > 1 and words[0].isdigit():
            labels.update({(t, int(words[0])): " ".join(words[1:]) for t in types})
        elif len(words) > 1 and words[1].isdigit():
            types.append(int(words[1]))
    return labels


def read_calls(trace):
    """The first application's calls, as (name, caller lines) by rank, read without Headroom."""
    labels, instants, calls = read_labels(trace), defaultdict(list), defaultdict(list)
    with (gzip.open if trace.suffix == ".gz" else open)(trace, "rt") as lines:
        for fields in (line.split(":") for line in lines if line.startswith("2:")):
            if fields[2] == "1":
                events = zip(map(int, fields[6::2]), map(int, fields[7::2]))
                instants[int(fields[3]) - 1, fields[5]] += events
    for (rank, _), events in instants.items():
        callers = [labels.get(e, "0").split()[0] for e in sorted(events) if e[0] in CALLER_TYPES]
        callers = [caller for caller in callers if caller.isdigit() and caller != "0"]
        for event in events:
            if event[0] in MPI_TYPES and event[1]:
                calls[rank].append((labels[event].split()[0], callers))
    return calls


class FlowTest(ProgramTest):
    def replay(self, rank):
        lines = self.cli("flow", "--replay", "calls.efg", "--rank", rank).stdout.splitlines()
        return [(line.split()[0], re.findall(r":(\d+)(?: <|$)", line)) for line in lines]


class Synthetic(FlowTest):
    def write(self, *ranks, source="solver.c"):
        """Each rank is a list of threads, each a list of (call, line). A call takes the last of
        every ten milliseconds."""
        records = []
        for rank, threads in enumerate(ranks, 1):
            for thread, calls in enumerate(threads, 1):
                for i, (call, line) in enumerate(calls):
                    kind = 50000002 if call == ALLREDUCE else 50000001 if call < 10 else 50000003
                    begin, head = (10 * i + 9) * MS + thread - 1, f"2:0:1:{rank}:{thread}"
                    records.append((begin, f"{head}:{begin}:{kind}:{call}:80000001:{line}"))
                    records.append((begin + MS, f"{head}:{begin + MS}:{kind}:0"))
        tasks = ",".join(f"{len(threads)}:1" for threads in ranks)
        header = f"#Paraver (01/01/2024 at 10:00):{max(records)[0]}_ns:1(8):1:{len(ranks)}({tasks})"
        (self.dir / "t.prv").write_text("\n".join([header, *(r for _, r in sorted(records)), ""]))
        (self.dir / "t.pcf").write_text("\n".join([
            "EVENT_TYPE", *(f"9 {t} MPI" for t in MPI_TYPES[:3]), "VALUES",
            *(f"{value} {name}" for value, name in NAMES.items()), "",
            "EVENT_TYPE", "0 80000001 Caller line at level 1", "VALUES",
            *(f"{line} {line} ({source})" for line in range(3, 5000)), ""]))
        return "t.prv"

    @staticmethod
    def solver(steps, sweeps):
        step = [(WAIT, 20)] + [(ISEND, 30), (WAIT, 31)] * sweeps + [(ALLREDUCE, 40)]
        return [(INIT, 10)] + step * steps + [(FINALIZE, 50)]

    def columns(self, table, names, *args):
        return [tuple(row[name] for name in names.split()) for row in self.table(table, *args)]

    def test_loops_phases_and_iterations(self):
        trace = self.write([self.solver(4, 3)])
        self.assertEqual(
            self.columns("loops", "loop iterations iterations_per_entry calls seconds", trace),
            [("1", 4, 4, 32, 0.311), ("1.1", 12, 3, 24, 0.204)])
        self.assertEqual(
            self.columns("phases", "name iterations start_ns end_ns", trace),
            [("Start", None, 0, 19 * MS), ("Loop 1", 4, 19 * MS, 330 * MS),
             ("End", None, 330 * MS, 340 * MS)])
        self.assertEqual(self.columns("iterations", "iteration seconds last_call", trace),
                         [(i, 0.08 if i > 1 else 0.071, "MPI_Allreduce") for i in (1, 2, 3, 4)])
        self.assertEqual(len(self.table("iterations", trace, "--loop", "1.1")), 12)
        self.assertIn("no loop “7”", self.cli("show", "iterations", trace, "--loop", 7,
                                              status=2).stderr)
        self.assertEqual(self.columns("flow", "from to count seconds", trace)[0],
                         ("MPI_Isend (solver.c:30)", "MPI_Wait (solver.c:31)", 12, 0.108))

    def test_follows_the_selection(self):
        window = [self.write([self.solver(4, 3)]), "--from", "90ms", "--to", "210ms"]
        self.assertEqual(self.columns("iterations", "iteration seconds", *window),
                         [(2, 0.08), (3, 0.04)])
        self.assertEqual(self.columns("loops", "iterations calls", *window), [(1, 12), (4, 9)])
        self.assertEqual(self.columns("phases", "name seconds iterations", *window),
                         [("Loop 1", 0.12, 1)])
        self.cli("flow", *window, "-o", "calls.efg")
        self.assertEqual(len(self.replay(0)), 12)

    def test_ranks_without_threads_borrow_no_calls(self):
        trace = self.write([], [self.solver(4, 3)], [])
        self.assertEqual(self.columns("flow-groups", "group ranks", trace), [(1, "1")])
        self.assertEqual(len(self.table("iterations", trace)), 4)

    def test_groups(self):
        other = [(INIT, 10), (FINALIZE, 50)]
        trace = self.write([other], [self.solver(4, 3)], [self.solver(4, 5)], [[]])
        self.assertEqual(self.columns("flow-groups", "group ranks loops", trace),
                         [(1, "1-2", 2), (2, "0", 0)])
        self.assertEqual(self.columns("loops", "iterations", trace), [(4,), (16,)])
        self.assertEqual(self.columns("loops", "iterations", trace, "--ranks", 2), [(4,), (20,)])
        self.assertEqual(self.columns("phases", "name", trace, "--rank-group", 2), [("Whole run",)])

        self.cli("flow", trace, "-o", "calls.efg")
        self.assertEqual([len(self.replay(rank)) for rank in range(4)], [2, 34, 50, 0])
        self.assertIn("no rank 4", self.cli("flow", "--replay", "calls.efg", "--rank", 4,
                                            status=1).stderr)

    def test_one_line_under_several_numbers_is_one_site(self):
        trace = self.write([self.solver(4, 3)], [[(call, line + 100) for call, line in
                                                  self.solver(4, 3)]])
        labels = self.dir / "t.pcf"
        labels.write_text(re.sub(r"^(1\d\d) 1(\d\d) ", r"\1 \2 ", labels.read_text(), flags=re.M))
        self.assertEqual(self.columns("flow-groups", "ranks", trace), [("0-1",)])

    def test_threads_of_a_rank_are_merged(self):
        trace = self.write([[(ISEND, 30)] * 2, [(WAIT, 31)] * 2])
        self.cli("flow", trace, "-o", "calls.efg")
        self.assertEqual(self.replay(0), [("MPI_Isend", ["30"]), ("MPI_Wait", ["31"])] * 2)
        self.assertIn("several threads", self.cli("show", "loops", trace).stderr)

    def test_sizes_are_true(self):
        done = self.cli("flow", self.write([self.solver(200, 30)]), "-o", "calls.efg",
                        "--format", "json")
        sizes = {row["form"]: row["bytes"] for row in json.loads(done.stdout)}
        text = self.cli("flow", "--replay", "calls.efg", "--rank", 0).stdout.encode()
        self.assertEqual(sizes["efg"], (self.dir / "calls.efg").stat().st_size)
        self.assertEqual(sizes["text"], len(text))
        self.assertAlmostEqual(sizes["gzip"], len(gzip.compress(text, 6)), delta=sizes["gzip"] / 20)
        self.assertLess(sizes["efg"], sizes["gzip"])

    def test_labels_stay_text(self):
        trace = self.write([self.solver(2, 2)], source='<script>&lt;"{}\\N\x1b.c')
        self.cli("flow", trace, "-o", "g.dot")
        self.assertIn('<script>&amp;lt;\\"{}\\\\N .c:30', (self.dir / "g.dot").read_text())
        self.cli("flow", trace, "-o", "g.svg")
        tags = {part.tag.split("}")[-1] for part in ElementTree.parse(self.dir / "g.svg").iter()}
        self.assertIn("path", tags)
        self.assertNotIn("script", tags)
        self.cli("flow", trace, "-o", "calls.efg")
        self.assertNotIn("\x1b", self.cli("flow", "--replay", "calls.efg", "--rank", 0).stdout)

    def test_thousands_of_nodes_are_folded(self):
        step = [(ISEND, line) for line in range(100, 4100)]
        trace = self.write([[(INIT, 10)] + step * 2])
        self.cli("flow", trace, "-o", "g.svg")
        self.assertIn("too many to draw",
                      self.cli("flow", trace, "-o", "all.svg", "--unfold", "all", status=1).stderr)
        self.cli("flow", trace, "-o", "g.dot")
        self.assertEqual((self.dir / "g.dot").read_text().count(" -> "), 4002)

    def test_tangles_are_drawn(self):
        for seed in range(4):
            lines = random.Random(seed).choices(range(3, 36), k=150)
            trace = self.write([[(ISEND, line) for line in lines]])
            self.cli("flow", trace, "-o", "g.svg", "--unfold", "all")

    def test_all_but_the_picture_works_without_dot(self):
        trace = self.write([self.solver(2, 2)])
        self.env["PATH"] = str(self.dir)
        self.assertIn("“graphviz”", self.cli("flow", trace, "-o", "g.svg", status=1).stderr)
        self.assertFalse((self.dir / "g.svg").exists())
        self.assertTrue(self.table("loops", trace))
        for command, name in (("flow", "g.dot"), ("flow", "g.efg"), ("report", "r.pdf"),
                              ("report", "r.html")):
            self.cli(command, trace, "-o", name)
        self.assertIn("“graphviz”", (self.dir / "r.html").read_text())

    def test_drawn_with_sigchld_ignored(self):
        trace = self.write([self.solver(2, 2)])
        self.cli("flow", trace, "-o", "plain.png")
        self.cli("flow", trace, "-o", "g.png",
                 preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertEqual((self.dir / "g.png").read_bytes(), (self.dir / "plain.png").read_bytes())

    def test_the_samples_program_is_recovered(self):
        self.cli("sample", "--plain", "--steps", 8, "s")
        loops = self.table("loops", "s")
        self.assertEqual([(row["loop"], row["iterations_per_entry"]) for row in loops
                          if row["time_percent"] > 1], [("1", 8), ("1.3", 3)])

    def test_wrong_use(self):
        trace = self.write([self.solver(2, 2)])
        for words in ([], [trace], [trace, "-o", "g.txt"], [trace, "-o", "g.efg", "--rank", 0],
                      ["--replay", "g.efg"], ["--replay", "g.efg", "--rank", "0.5"],
                      [trace, "-o", "g.svg", "--unfold", "some"],
                      [trace, "-o", "g.svg", "--rank-group", 2]):
            self.cli("flow", *words, status=2)
        self.assertIn("not an event flow graph",
                      self.cli("flow", "--replay", trace, "--rank", 0, status=1).stderr)
        self.cli("flow", trace, "-o", "g.svg", "--flow-colour", "stress", status=1)
        self.assertEqual(list(self.dir.glob("g.*")), [])

    def test_never_replaces_the_trace(self):
        trace = self.dir / self.write([self.solver(2, 2)])
        before = trace.read_bytes()
        (self.dir / "link.efg").symlink_to(trace)
        self.cli("flow", trace, "-o", "link.efg", status=1)
        self.assertEqual(trace.read_bytes(), before)


@needs_data
class Real(FlowTest):
    def test_replay_is_exact(self):
        totals = {}
        for trace in sorted([*(DATA / "traces").rglob("*.prv*"), *LULESH.glob("*.prv")]):
            with self.subTest(trace.name):
                calls = read_calls(trace)
                done = self.cli("flow", trace, "-o", "calls.efg", status=0 if calls else 1)
                self.assertTrue(calls or "MPI" in done.stderr, done.stderr)
                for rank, expected in calls.items():
                    self.assertTrue(self.replay(rank) == expected, f"rank {rank} differs")
                totals[trace.name] = sum(map(len, calls.values()))
        self.assertEqual(totals[EPOCH.name], 30664)

    def test_lulesh_has_five_iterations(self):
        trace = LULESH / "lulesh_4+4.prv"
        for rank in range(8):
            rows = self.table("iterations", trace, "--ranks", rank, "--platform", EPEEC)
            self.assertEqual([row["last_call"] for row in rows], ["MPI_Allreduce"] * 5)
            for row in rows:
                self.assertAlmostEqual(row["seconds"], 0.323, delta=0.02)
                self.assertTrue(0 < row["stress"] < 1)

    def test_stress_is_that_of_the_iterations_time(self):
        common = [LULESH / "lulesh_4+4.prv", "--platform", EPEEC]
        row = self.table("iterations", *common, "--placement", "block", "--ranks", 0)[2]
        window = ["--from", f"{row['start_ns']}ns", "--to", f"{row['end_ns']}ns"]
        socket = self.table("sockets", *common, *window)[0]
        for column in ("stress", "bandwidth_gb_s"):
            self.assertAlmostEqual(row[column], socket[column], places=4)

    def test_epoch_has_one_main_loop(self):
        """Each time step exchanges three fields from fields.f90:548."""
        steps = read_calls(EPOCH)[5].count(("MPI_Sendrecv", ["251", "150", "548"])) // 3
        main = max(self.table("phases", EPOCH, "--ranks", 5), key=lambda row: row["seconds"])
        self.assertEqual(main["iterations"], steps)

    def test_address_randomisation_splits_no_group(self):
        for case in ("loops", "loops_noaslr", "v4_loops", "cart", "rooted"):
            [group] = self.table("flow-groups", DATA / "known" / case)
            self.assertEqual(group["ranks"], "0-3", case)

    def test_jobs_change_nothing(self):
        self.assertEqual(self.table("flow", EPOCH, "--jobs", 1),
                         self.table("flow", EPOCH, "--jobs", 5))


if __name__ == "__main__":
    unittest.main()
