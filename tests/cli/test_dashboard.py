"""The HTML report, in a real browser."""

import csv
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import Browser, needs_browser
from harness import DATA, EPEEC, LULESH, ProgramTest, needs_data
from machines import steady, write_machine
from reports import HOSTILE, sample, with_hostile_labels

FOLLOWING = ("sockets", "budget", "computations", "functions", "openmp", "lines", "mpi",
             "call-sites", "waits", "objects", "accesses")


def identity(row):
    return [str("" if row.get(name) is None else row[name]).lstrip("'")
            for name in ("depth", "node", "socket", "category", "kind", "name", "location")]


@needs_browser
class DashboardTest(ProgramTest):
    """One browser serves all tests, and most of them share one report."""

    @classmethod
    def setUpClass(cls):
        cls.shared = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.shared, ignore_errors=True)
        cls.page = Browser(cls.shared / "profile")
        cls.addClassCleanup(cls.page.close)
        cls.trace = None

    def open(self, *args, address=""):
        self.cli("report", *args, "-o", "report.html")
        self.page.open(self.dir / "report.html", address)

    def open_shared(self, address=""):
        """Two nodes of a hybrid program, whose first node and hottest function have bad names."""
        if not self.trace:
            trace = with_hostile_labels(sample(self, self.shared / "sample", "--nodes", 2,
                                               "--ranks", 4, "--steps", 2))
            self.cli("report", trace, "-o", self.shared / "report.html")
            type(self).trace = trace
        shutil.copy(self.shared / "report.html", self.dir)
        self.page.open(self.dir / "report.html", address)

    def tearDown(self):
        self.assertEqual(self.page.reported("Runtime.exceptionThrown"), [])
        self.assertEqual(self.page.reported("Log.entryAdded"), [])
        urls = [sent["request"]["url"] for sent in self.page.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in urls if not url.startswith("data:")],
                         [(self.dir / "report.html").as_uri()])
        self.assertLess((self.dir / "report.html").stat().st_size, 10_000_000)

    def address(self):
        return self.page.evaluate("location.hash")

    def options(self):
        """The address as options of the command line."""
        return ["--" + part for part in self.address()[1:].split("&") if part and part != "run=b"]

    def go(self, address):
        self.page.go(f"location.hash = {json.dumps(address)}")

    def each(self, selector, member="textContent"):
        return self.page.evaluate(f"findAll({json.dumps(selector)}).map(one => one.{member})")

    def tag(self, selector):
        return self.page.text(f"{selector} .tag")

    def is_on_screen(self, selector):
        return self.page.evaluate(f"""(box => box.height > 0 && box.top >= 0 &&
            box.bottom <= innerHeight)(findOne({json.dumps(selector)}).getBoundingClientRect())""")

    def download(self, name, prefix=""):
        path = self.page.download(f"#{prefix}table-{name} .download", self.dir)
        rows = list(csv.DictReader(path.read_text().splitlines()))
        path.unlink()
        return rows

    def assert_follows(self, names, *args, prefix=""):
        """Each figure that the page gives is that of `show` with the address as its options."""
        for name in names:
            with self.subTest(name, address=self.address()):
                self.assertEqual(self.each(f"#{prefix}table-{name} .tag", "className"), ["tag"])
                self.assert_rows(self.download(name, prefix),
                                 self.table(name, *args, *self.options()))

    def assert_rows(self, shown, wanted):
        self.assertTrue(wanted)
        self.assertEqual(sorted(map(identity, shown)), sorted(map(identity, wanted)))
        self.assertIn("seconds" if "seconds" in wanted[0] else "samples", shown[0])
        for row, truth in zip(sorted(shown, key=identity), sorted(wanted, key=identity)):
            self.assert_row(row, truth)

    def assert_row(self, row, truth):
        for column, text in row.items():
            value = truth[column]
            if isinstance(value, (int, float)):
                slack = 0.5 if column == "llc_misses" else 1e-8
                self.assertAlmostEqual(float(text or "nan"), value, delta=1e-5 * value + slack,
                                       msg=f"{column} of {truth}")
            elif column != "resolution":
                self.assertEqual(text.lstrip("'"), value or "", f"{column} of {truth}")

    @needs_data
    def test_a_calm_run_has_a_colour_scale_of_its_own(self):
        self.open(LULESH / "lulesh_7+1.prv", "--platform=xeon-5218-ddr4", "--main-loop",
                  address="#to=300ms")
        self.assertRegex(self.page.text(".timeline .legend"), r"Stress 0\s*0\.1\d")
        self.assertRegex(self.tag("#table-mpi"), r"\b\d+(\.\d\d?)? ms to 300 ms$")

    def test_first_screen_and_its_words(self):
        self.open_shared()
        for part in ".verdict", ".curves canvas", ".loads", ".stack", ".finding .advice":
            self.assertTrue(self.is_on_screen(part), part)
        worst = self.each(".loads button")[0]
        self.assertIn(worst, self.page.text(".verdict"))
        budget = self.table("budget", self.trace)
        self.assertIn(f"Computing {budget[0]['percent']:.1f}%", self.page.text(".budget .legend"))

        self.assertEqual(self.page.evaluate("document.title"), self.trace.stem)
        self.assertEqual(self.each("img[onerror]"), [])
        self.page.mouse("Moved", ".timeline canvas", 0.5, 0.1)
        for selector in "#tip", ".loads", "#node-names", "#table-sockets", "#table-functions":
            self.assertIn(HOSTILE, self.page.text(selector))

        names = [line.split()[0] for command in ("show", "plot")
                 for line in self.cli(command).stdout.splitlines() if line[:1].islower()]
        self.assertIn("call-sites", names)
        names += [row["kind"] for row in self.table("findings", self.trace)]
        text = re.sub(r"--[a-z-]+|“headroom-cli .*?”", "", self.each("body", "innerText")[0])
        self.assertEqual([name for name in names if "-" in name and name in text], [])
        self.assertNotRegex(text, r"_percent|_gb_s|undefined|NaN|\bnull\b")

        look = "[getComputedStyle(document.body).color, findOne('img.dark').offsetWidth > 0]"
        light = self.page.evaluate(look)
        self.page.click("#theme")
        dark = self.page.evaluate(look)
        self.assertEqual((light[0] == dark[0], light[1], dark[1]), (False, False, True))

    def test_tables_follow_the_address(self):
        self.open_shared("#from=100ms&to=0.35s&nodes=node02&sockets=1")
        self.assert_follows(FOLLOWING, self.trace)
        self.assertEqual(self.tag("#table-mpi"), "100 ms to 350 ms · Nodes: node02 · Sockets: 1")
        for part in ".answer", "#findings", "#table-efficiency", "#plot-histogram":
            self.assertEqual(self.tag(part), "Does not follow the selection")
        self.assertEqual([part for part in self.each("article", "id") if not self.tag("#" + part)],
                         [])
        self.assertIn("Largest part", self.page.text("#table-budget .lost"))

        self.go("#from=220ms&ranks=1,4-6")
        self.assert_follows(("budget", "computations", "waits", "objects"), self.trace)
        self.assertIn("not by rank", self.tag("#table-sockets"))

        self.go("#from=100.1ms&to=349.9ms")
        self.assertEqual(self.tag("#table-mpi"), "Rounded to 100 ms to 350 ms")
        self.assert_follows(["sockets"], self.trace)

        self.go("#from=1&to=0.2s&nodes=nowhere&colour=red")
        for part in "“1” is not a time", "“nowhere”", "“colour”":
            self.assertIn(part, self.page.text("#problem"))
        self.assertEqual(self.tag("#table-mpi"), "0 s to 200 ms")

    def test_keyboard_alone_with_back_and_reload(self):
        self.open_shared()
        whole = self.page.text("#table-budget tbody")
        for _ in self.each("nav a, #theme, #from"):
            self.page.press("Tab")
        self.assertEqual(self.each(":focus", "id"), ["from"])
        self.page.type("#from", "100 ms")
        self.page.type("#to", "0.3")
        self.assertIn("is not a time", self.page.text("#problem"))
        self.assertEqual(self.address(), "#from=100ms")
        self.page.type("#to", "0.3s")
        self.assertEqual((self.address(), self.page.text("#problem")), ("#from=100ms&to=0.3s", ""))
        part = self.page.text("#table-budget tbody")
        self.assertNotEqual(part, whole)

        self.page.focus(".timeline canvas")
        self.page.press("+", "ArrowRight")
        self.assertEqual(self.address(), "#from=200ms&to=300ms")
        self.page.type("#to", "150ms")
        self.assertEqual(self.address(), "#to=150ms")
        self.page.go("history.go(-3)")
        self.page.focus("nav a[href='#findings']")
        self.page.press("Enter")
        self.assertEqual(self.each(":focus", "id"), ["findings"])
        for _ in range(2):
            self.assertEqual(self.each("#from, #to", "value"), ["100ms", "0.3s"])
            self.assertEqual(self.page.text("#table-budget tbody"), part)
            self.page.reload()

        self.page.focus(".loads button")
        self.page.press("Enter")
        self.assertEqual(len(self.each("#table-sockets tbody tr")), 1)
        self.page.press("Enter")
        self.assertEqual(self.address(), "#from=100ms&to=0.3s")
        self.page.focus(".picture")
        self.page.press("Enter")
        self.assertEqual(len(self.each(".zoomed")), 1)
        self.page.focus("#reset")
        self.page.press("Enter")
        self.assertEqual((self.address(), self.page.text("#table-budget tbody")), ("", whole))

    def test_sort_search_and_download(self):
        self.open_shared()
        saved = self.page.download("#table-functions .download", self.dir).read_text()
        printed = self.cli("show", "functions", self.trace, "--format", "csv").stdout
        self.assertEqual(*(re.sub(r"\.0\b", "", text) for text in (saved, printed)))
        self.assertIn("\"'=</script>", saved)

        times = "#table-mpi td:nth-child(3)"
        first = self.each(times)
        self.page.focus("#table-mpi th:nth-child(3) button")
        self.page.press("Enter", "Enter")
        self.assertEqual(self.each(times), sorted(first, key=float))
        self.assertNotEqual(self.each(times), first)
        self.page.press("Enter")
        self.assertEqual(self.each(times), first)

        self.page.type("#table-accesses input", "tallycells")
        found = self.download("accesses")
        self.assertEqual({row["name"] for row in found if row["depth"] == "1"}, {"TallyCells"})
        self.assertEqual(found[0]["depth"], "0")
        self.assertEqual(self.each("#table-accesses td:first-child"), [r["name"] for r in found])

    def test_pointer_then_touch_on_a_phone(self):
        self.open_shared()
        lane, curves = ".timeline canvas", ".curves canvas"
        dots = self.each(curves, "toDataURL()")
        self.page.drag(curves, (0.5, 0.2), (0.9, 0.7))
        self.assertNotEqual(self.each(curves, "toDataURL()"), dots)
        self.page.click(curves, clicks=2)
        self.assertEqual(self.each(curves, "toDataURL()"), dots)
        self.page.drag(lane, (0.6, 0.5), (0.4, 0.5))
        self.assertRegex(self.address(), r"^#from=\d+ms&to=\d+ms$")
        self.assertNotEqual(self.each(curves, "toDataURL()"), dots)
        self.assertEqual(self.each("#table-lines .tag", "className"), ["tag"])
        self.page.click(lane, clicks=2)
        self.assertEqual(self.address(), "")

        self.page.resize(390, 844, touch=True)
        self.addCleanup(self.page.resize, 1280, 800)
        self.page.reload()
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 390)
        self.page.touch(lane, (0.4, 0.3), (0.6, 0.3), (0.8, 0.3))
        self.assertRegex(self.address(), r"^#from=\d+ms&to=\d+ms$")
        self.page.touch(lane, (0.5, 0.3))
        self.assertTrue(self.is_on_screen("#tip"))
        self.assertRegex(self.page.text("#tip"), r"Skt\d\nAt .*\nBandwidth \d")
        self.assertFalse(self.is_on_screen("#reset"))
        self.page.touch(".summary")
        self.page.wait_for("findOne('#reset').offsetWidth > 0")
        self.page.touch("#reset")
        self.page.wait_for("location.hash === ''")

    @unittest.skipUnless(shutil.which("pdftotext"), "poppler is not installed")
    def test_prints_its_numbers(self):
        self.open_shared("#from=100ms&to=350ms")
        self.page.click("#theme")
        cells = {name: self.each(f"#table-{name} tr:first-child td.number")
                 for name in ("sockets", "computations", "objects")}
        self.page.save(self.dir / "page.pdf")
        text = subprocess.check_output(["pdftotext", "-layout", self.dir / "page.pdf", "-"],
                                       text=True)
        self.assertIn("Selection: 100 ms to 350 ms", text)
        self.assertNotIn("Download CSV", text)
        for numbers in cells.values():
            self.assertRegex(text, ".*".join(map(re.escape, numbers)))
        self.assertEqual(self.each("html", "dataset.theme"), ["dark"])

    def test_comparison_explores_either_run(self):
        """B has no memory counters."""
        one = sample(self, "one", "--plain", "--ranks", 2, "--steps", 2)
        other = sample(self, "other", "--plain", "--ranks", 4, "--steps", 2)
        labels = other.with_suffix(".pcf")
        labels.write_text(labels.read_text().replace("unc_", "").replace("UNC_", ""))
        self.open(one, other, "--theme", "dark", address="#from=100ms&to=300ms")
        self.assertEqual(self.each("html", "dataset.theme"), ["dark"])
        self.assertEqual(self.tag("#table-compare"), "Does not follow the selection")
        self.assert_follows(["budget"], one)

        self.page.focus("#run")
        self.page.press("ArrowDown")
        self.assertEqual(self.address(), "#run=b&from=100ms&to=300ms")
        self.assertEqual(self.each(".run", "hidden"), [True, False])
        self.page.drag("#b-overview .timeline canvas", (0.3, 0.5), (0.7, 0.5))
        self.page.type("#ranks", "3")
        self.assert_follows(["budget", "mpi"], other, prefix="b-")
        tops = [row for row in self.table("code-by-function", other, *self.options())
                if not row.get("depth")]
        self.assert_rows(*([{name: row[name] for name in ("name", "seconds", "time_percent")}
                            for row in rows]
                           for rows in (self.download("code-by-function", "b-"), tops)))
        self.assertEqual(self.each("#b-overview .curves, #b-overview .sockets"), [])
        self.assertIn("Memory", self.page.text("#b-absences"))
        self.page.click("nav a[href='#overview']")
        self.assertEqual(self.each(".run", "hidden"), [False, True])
        self.assertRegex(self.address(), r"^#from=\d+ms&to=\d+ms$")

    def test_wide_run_keeps_each_node(self):
        trace = sample(self, "wide", "--plain", "--nodes", 70, "--ranks", 2, "--steps", 1)
        self.open(trace, address="#from=50ms&to=150ms&nodes=node03,60-62")
        self.assert_follows(["sockets", "budget", "call-sites"], trace)
        self.assertIn("Late rank: a dash", self.page.text("#table-waits .lost"))
        self.page.click("#reset")
        self.assertIn("135 more", self.page.text(".loads"))

    def test_curves_without_a_knee_do_not_saturate(self):
        trace = write_machine(self.dir / "t.prv", [(steady(20), [0])], channels=32, readings=5,
                              size=32, unit="uncore_hbm_{}::CAS_COUNT_{}")
        self.open(trace, "--platform", "xeon-max-9480-hbm")
        self.assertEqual(self.each(".tiles .saturated, .tiles .coreLimit"), ["0.0", "100.0"])

    @needs_data
    def test_real_trace(self):
        args = LULESH / "lulesh_7+1.prv", "--platform", EPEEC
        self.open(*args, address="#sockets=0")
        self.assertEqual(self.each(".tiles :is(.bandwidth, .peak, .stress)"),
                         ["22.83", "41.10", "0.131"])
        self.go("#from=200ms&to=400ms&sockets=0")
        self.assert_follows(["sockets", "budget", "computations", "call-sites", "waits"], *args)

    @needs_data
    def test_real_job_without_a_platform(self):
        job = DATA / "counters" / "clustercockpit" / "emmy-1403244"
        self.open(job, address="#from=100min&to=200min&nodes=e0102,e0433")
        self.assert_follows(["sockets"], job)
        self.assertEqual(self.each(".curves, .tiles .stress"), [])


if __name__ == "__main__":
    unittest.main()
