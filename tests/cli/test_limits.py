"""--fail-if on two runs and on one, and the saved summary that stands in for a baseline."""

import json
import re
import shutil
import unittest

from harness import BIN, ROOT, ProgramTest
from steps import write_steps
from story import PLATFORM

PASSED, ERROR, USAGE, BROKEN = range(4)


class Limits(ProgramTest):
    def setUp(self):
        super().setUp()
        self.old = self.steps("old", [88] * 4, memory=[20, 20])
        self.new = self.steps("new", [88] * 4, late=20, memory=[72, 8], shift=3)

    def steps(self, folder, *args, **options):
        return write_steps(self.dir / folder, *args, **options)

    def expect(self, command, *outcomes):
        """Each outcome is a limit, its exit status, and perhaps a part of what is said."""
        for limit, status, *said in outcomes:
            with self.subTest(limit):
                done = self.cli(*command, "--fail-if", limit, status=status)
                self.assertIn(said[0] if said else "", done.stderr)


class LimitTest(Limits):
    def test_on_figures(self):
        self.expect(("compare", self.old, self.new, *PLATFORM),
                    ("seconds_per_iteration>+19%", BROKEN, "100 ms in A and 120 ms in B (+20.00%)"),
                    (" Seconds_per_iteration > + 21 % ", PASSED, "passed"),
                    ("seconds_per_iteration>+19ms", BROKEN), ("seconds>0,49", PASSED),
                    ("peak_gb_s>+51", BROKEN), ("peak_gb_s>+53", PASSED), ("ranks>=2", BROKEN),
                    ("load_balance<-5", BROKEN), ("load_balance<90%", PASSED))

    def test_mistakes_are_refused(self):
        self.expect(("compare", "absent.prv", "absent.prv"),
                    ("stres>1", USAGE, "worst_socket_stress"), ("stress", USAGE), ("", USAGE),
                    ("stress>", USAGE), ("stress>5%", USAGE), ("stress>nan", USAGE),
                    ("stress>1 ipc<1", USAGE), ("traffic_gb<1,000", USAGE, "thousands"),
                    ("stress>3ms", USAGE), ("ipc[solve]<1", USAGE), ("seconds[]>1", USAGE),
                    ("new_findings>+0", USAGE))

    def test_on_named_code(self):
        self.expect(("compare", self.old, self.new, *PLATFORM),
                    ("seconds_per_iteration[solve]>+10%", BROKEN, "88.0 ms in A and 98.0 ms in B"),
                    ("seconds_per_iteration[update]>+1%", PASSED),
                    ("seconds[MPI_Barrier]>+0.079", BROKEN),
                    ("seconds[MPI_Barrier]>+0.081", PASSED),
                    ("time_percent[steps.c:13]>81", BROKEN), ("stress[solve]>+0.05", BROKEN),
                    ("seconds[solv]>+1", ERROR, "Some that it has: solve, update"))
        template = self.steps("template", [88] * 4, name="run<int>(double)")
        self.expect(("compare", self.old, template),
                    ("seconds[solve]>+1", ERROR, "template has no function"),
                    ("seconds[run<int>]>+1", ERROR, "old has no function"),
                    ("time_percent[run<int>]>87", BROKEN))

    def test_on_new_findings(self):
        self.expect(("compare", self.old, self.new, *PLATFORM),
                    ("new_findings>0", BROKEN, "\n  socket-imbalance: Memory traffic is uneven"))
        for pair in ((self.new, self.old), (self.new, self.new)):
            self.expect(("compare", *pair, *PLATFORM), ("new_findings>0", PASSED))
        self.expect(("compare", self.new, self.steps("blind", [88] * 4), *PLATFORM),
                    ("new_findings>0", ERROR, "blind lacks what that needs"))

    def test_a_known_kind_of_finding_is_new_in_other_code(self):
        moved, other = (self.steps(name, [88] * 4, late=20, shift=9, name=name)
                        for name in ("solve", "smooth"))
        late = self.steps("late", [88] * 4, late=20)
        self.expect(("compare", late, moved), ("new_findings>0", PASSED))
        self.expect(("compare", late, other), ("new_findings>0", BROKEN, "smooth"))
        rows = json.loads(self.cli("compare", late, other, "--table=findings",
                                   "--format=json").stdout)
        self.assertEqual([row["status"] for row in rows], ["new", "now elsewhere"])

    def test_a_second_object_with_a_known_kind_of_finding_is_new(self):
        self.cli("sample", "a", "--steps=4")
        self.cli("check", "a", "-o", "a.summary")
        self.expect(("compare", "a.summary", "a"), ("new_findings>0", PASSED))
        saved = self.dir / "a.summary"
        saved.write_text(saved.read_text().replace("total_energy", "total_mass"))
        self.expect(("compare", "a.summary", "a"), ("new_findings>0", BROKEN, "it is 1.\n  true-"))

    def test_on_one_run(self):
        self.expect(("check", self.new, *PLATFORM),
                    ("worst_socket_bandwidth_gb_s>70", BROKEN, "is 72.0 GB/s"),
                    ("seconds_per_iteration>121ms", PASSED), ("time_percent[solve]>80", BROKEN),
                    ("findings>0", BROKEN), ("stress>+0.1", USAGE, "needs a baseline"),
                    ("new_findings>0", USAGE), ("ipc<1", ERROR, "unknown for new"))
        self.expect(("check", self.old, *PLATFORM), ("findings>0", PASSED))

    def test_what_does_not_compare_never_passes(self):
        cut = self.steps("cut", [98] * 4, head=50, tail=50)
        self.expect(("compare", self.old, cut), ("seconds>+3%", ERROR, "Only a part of cut"),
                    ("seconds>10", ERROR), ("seconds[solve]>+3%", ERROR), ("stress>+1", ERROR),
                    ("iterations<2", PASSED), ("seconds_per_iteration>+3%", BROKEN))
        self.expect(("compare", self.old, self.new, "--to=300ms"), ("seconds>+3%", ERROR))
        once = self.steps("once", [88])
        for pair in ((self.old, once), (once, self.old)):
            self.expect(("compare", *pair), ("seconds_per_iteration>+3%", ERROR, "no main loop"),
                        ("seconds_per_iteration[solve]>+3%", ERROR, "no main loop"))
        self.expect(("check", once), ("seconds_per_iteration[solve]>1", ERROR, "no main loop"))

        text = self.new.read_text()
        self.new.write_text(text[:len(text) // 2])
        self.expect(("compare", self.old, self.new), ("seconds>+3%", ERROR, "truncated"))

    def test_an_error_outweighs_a_broken_limit(self):
        self.expect(("check", self.new, "--fail-if", "ipc<1"), ("ranks>0", ERROR, "failed"))
        self.expect(("check", self.new, "--fail-if", "ranks>0"), ("ipc<1", ERROR),
                    ("ranks>9", BROKEN))


class SummaryTest(Limits):
    def save(self, trace, *options, name="base.summary"):
        self.cli("check", trace, *PLATFORM, *options, "-o", name)
        return self.dir / name

    def test_it_compares_as_its_trace_does(self):
        self.cli("sample", "a", "--steps=4")
        self.cli("sample", "b", "--steps=5", "--seed=2", "--clean")
        for a, b, tables in ((self.old, self.new, ("compare", "budget", "call-sites", "functions")),
                             ("a", "b", ("findings", "computations", "sampled", "objects"))):
            saved = self.save(a, name="base.json")
            self.assertNotIn(str(self.dir), saved.read_text())
            for table in tables:
                live, kept = (self.cli("compare", first, b, *PLATFORM, "--table", table,
                                       "--format=csv").stdout for first in (a, saved))
                self.assertEqual(live, kept)
                self.assertGreater(len(live.splitlines()), 2)

    def test_limits_and_reports_need_no_baseline_trace(self):
        saved = self.save(self.old)
        shutil.rmtree(self.old.parent)
        self.expect(("compare", saved, self.new, *PLATFORM, "-o", "report.html"),
                    ("seconds_per_iteration[solve]>+10%", BROKEN))
        self.assertIn("is slower than old, saved (A)", (self.dir / "report.html").read_text())
        self.cli("plot", "compare-budget", saved, self.new, *PLATFORM, "-o", "budgets.svg")
        self.expect(("compare", saved, self.new, *PLATFORM), ("new_findings>0", BROKEN),
                    ("seconds>+21%", PASSED))

    def test_misuse(self):
        saved = self.save(self.old, "--ranks=0")
        self.assertIn("It has: --ranks 0", self.cli("compare", saved, self.new, status=1).stderr)
        self.cli("compare", saved, self.new, "--ranks=0")
        self.cli("compare", self.new, saved, status=USAGE)
        for command in ("check", saved), ("show", "sockets", saved), ("info", saved):
            self.assertIn("is a summary", self.cli(*command, status=USAGE).stderr)
        self.cli("check", self.old, "-o", "report.pdf", status=USAGE)
        self.cli("compare", saved, self.new, "--placement-b=block", status=USAGE)
        before = self.old.read_bytes()
        self.cli("check", self.old, "-o", self.old, status=ERROR)
        self.assertEqual(self.old.read_bytes(), before)

    def test_a_newer_or_damaged_file_is_refused(self):
        saved = self.save(self.old)
        text = saved.read_text()
        without = json.loads(text)
        del without["loop"]["figures"]["stress"]
        for content, said in (
                (text.replace('summary": 1', 'summary": 2'), "format 2, and this Headroom reads"),
                (text[:len(text) // 2], "damaged"), ("", "damaged"), ("{}", "not a run’s summary"),
                ("<<<<<<< HEAD\n" + text, "damaged"), (json.dumps(without), "“stress” is missing"),
                (text.replace('"partial": false', '"partial": 0'), "“partial”"),
                (text.replace('"iterations": 4', '"iterations": 0'), "“iterations”"),
                (text.replace('["solve",', '[null,'), "“functions”"),
                (text.replace('["computing",null,', '["computing",'), "“budget”")):
            with self.subTest(said):
                saved.write_text(content)
                done = self.cli("compare", saved, self.new, status=ERROR)
                self.assertRegex(done.stderr, f"(?s)base.summary.*{said}")

        saved.write_text("\ufeff" + json.dumps(json.loads(text), sort_keys=True, indent=1),
                         newline="\r\n")
        self.expect(("compare", saved, self.old, *PLATFORM), ("seconds_per_iteration>+0", PASSED))

    def test_the_manuals_example(self):
        page = (ROOT / "docs/compare.md").read_text()
        script, output = re.search(r"```sh\n(.*?)```.*?```text\n(.*?)```", page, re.S).groups()
        self.env["PATH"] = f"{BIN}:{self.env['PATH']}"
        done = self.run_program(shutil.which("sh"), "-ec", script, status=BROKEN)
        self.assertEqual(re.findall("^The check .*?:", done.stderr, re.M),
                         re.findall("^The check .*?:", output, re.M))


if __name__ == "__main__":
    unittest.main()
