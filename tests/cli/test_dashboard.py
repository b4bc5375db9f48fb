"""The HTML report, in a real browser."""

import tempfile
import unittest

from browser import Browser, needs_browser
from harness import EPEEC, LULESH, ProgramTest, needs_data
from machines import steady, write_machine
from reports import HOSTILE, sample, with_hostile_labels

# Each tile's column in the table `sockets`, and its decimals.
TILES = {"bandwidth": ("bandwidth_gb_s", 2), "peak": ("peak_gb_s", 2), "stress": ("stress", 3),
         "writes": ("write_percent", 1), "latency": ("latency_ns", 1),
         "saturated": ("saturated_percent", 1)}


@needs_browser
class DashboardTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        cls.page = Browser(profile.name)
        cls.addClassCleanup(cls.page.close)

    def open(self, *args):
        self.cli("report", *args, "-o", "report.html")
        self.page.open(self.dir / "report.html")

    def tearDown(self):
        self.assertEqual(self.page.reported("Runtime.exceptionThrown"), [])
        self.assertEqual(self.page.reported("Log.entryAdded"), [])
        urls = [sent["request"]["url"] for sent in self.page.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in urls if not url.startswith("data:")],
                         [(self.dir / "report.html").as_uri()])

    def figure(self, name):
        return float(self.page.text(f"#figure-{name}"))

    def times(self):
        """The time filter, as options of the command line."""
        start, end = (self.page.evaluate(f"element('{name}').value") for name in ("from", "to"))
        return "--from", f"{start}s", "--to", f"{end}s"

    def assert_tiles(self, row):
        for name, (column, decimals) in TILES.items():
            self.assertAlmostEqual(self.figure(name), row[column], delta=0.51 * 10 ** -decimals)

    def picture(self, selector):
        return self.page.evaluate(f"document.querySelector('{selector}').toDataURL()")

    def test_filters_give_the_figures_of_the_command_line(self):
        trace = sample(self)
        self.open(trace)
        whole = self.figure("bandwidth")
        self.page.set_value("#socket", "node01.Skt1")
        self.assert_tiles(self.table("sockets", trace)[1])

        self.page.set_value("#from", "0.1")
        self.page.set_value("#to", "0.175")
        self.assert_tiles(self.table("sockets", trace, "--from", "0.1s", "--to", "0.175s")[1])

        self.page.click("#reset")
        self.assertEqual(self.figure("bandwidth"), whole)

    def test_typed_times_stand_in_either_order(self):
        trace = sample(self)
        self.open(trace)
        self.page.set_value("#socket", "node01.Skt1")
        for typed in ({"from": "0.05", "to": "0.1"}, {"from": "0.15", "to": "0.175"},
                      {"to": "0.07", "from": "0.02"}, {"from": "0.07", "to": "0.12"}):
            for name, text in typed.items():
                self.page.type(f"#{name}", text)
            self.assertEqual(self.times()[1::2], (typed["from"] + "s", typed["to"] + "s"))
            self.assert_tiles(self.table("sockets", trace, *self.times())[1])

    def test_filters_and_figures_agree_after_back(self):
        self.open(sample(self))

        def state():
            return (self.page.evaluate("element('socket').value"), self.times(),
                    self.page.text("#sockets"))

        whole = state()
        self.page.focus("#socket")
        self.page.press("ArrowDown")
        self.page.type("#from", "0.1")
        narrowed = state()
        self.assertTrue(all(a != b for a, b in zip(whole, narrowed)))
        self.page.leave_and_go_back(self.dir / "report.html")
        self.assertIn(state(), (whole, narrowed))

    def test_keys_on_a_picture(self):
        self.open(sample(self))
        picture = "document.querySelector('.picture')"
        self.page.focus(".picture")
        self.page.press("Enter")
        self.assertTrue(self.page.evaluate(f"{picture}.classList.contains('zoomed')"))
        self.page.evaluate("addEventListener('keydown', key => passed = !key.defaultPrevented)")
        self.page.press("ArrowDown")
        self.assertTrue(self.page.evaluate("passed"))
        self.page.press("Tab")
        self.assertFalse(self.page.evaluate(f"document.activeElement === {picture}"))

    def test_pointer_on_the_timeline(self):
        trace = sample(self)
        self.open(trace)
        whole, dots = self.times(), self.picture("#curves canvas")
        self.page.mouse("Moved", "#timeline", 0.5, 0.1)
        self.assertRegex(self.page.text("#tip"), r"node01\.Skt0\nAt .*\nBandwidth \d")

        self.page.click("#timeline", (0.1, 0.1))
        self.page.drag("#timeline", (0.6, 0.5), (0.4, 0.5))
        self.assertNotEqual(self.times(), whole)
        self.assertNotEqual(self.picture("#curves canvas"), dots)
        self.assert_tiles(self.table("sockets", trace, *self.times())[0])

        self.page.click("#timeline", clicks=2)
        self.assertEqual(self.times(), whole)

    def test_pointer_on_the_curves(self):
        self.open(sample(self))
        curves = "#curves canvas"
        whole = self.picture(curves)
        self.page.mouse("Moved", curves, 0.1, 0.665)
        self.assertRegex(self.page.text("#tip"), r"node01\.Skt\d\nAt .*\n(.*\n)*Latency \d")
        self.page.drag(curves, (0.5, 0.2), (0.9, 0.7))
        self.assertNotEqual(self.picture(curves), whole)
        self.page.click(curves, clicks=2)
        self.assertEqual(self.picture(curves), whole)

    def test_themes(self):
        self.open(sample(self), "--theme", "dark")
        look = """[getComputedStyle(document.body).backgroundColor,
                   [...document.querySelectorAll('#plot-curves img')].map(img => img.width > 0 &&
                       img.naturalWidth > 0 && img.offsetParent !== null)]"""
        self.assertEqual(self.page.evaluate(look), ["rgb(35, 38, 41)", [False, True]])
        self.page.click("#theme")
        self.assertEqual(self.page.evaluate(look), ["rgb(255, 255, 255)", [True, False]])

    def test_labels_stay_text(self):
        trace = with_hostile_labels(sample(self))
        self.open(trace)
        self.page.mouse("Moved", "#timeline", 0.5, 0.1)
        self.assertEqual(self.page.evaluate("document.title"), trace.stem)
        self.assertEqual(self.page.evaluate("document.querySelectorAll('img[onerror]').length"), 0)
        for selector in "#tip", "#socket", "#sockets", "#table-sockets", "#table-functions":
            self.assertIn(HOSTILE, self.page.text(selector))

    def test_wide_trace_is_reduced_with_exact_figures(self):
        trace = sample(self, "wide", "--nodes", 70, "--ranks", 2, "--steps", 2)
        self.open(trace)
        self.assertIn("steps of", self.page.text("#reduction"))
        self.assertEqual(self.page.evaluate("element('sockets').rows.length"), 1 + 70)

        self.page.drag("#timeline", (0.3, 0.5), (0.5, 0.5))
        rows = self.table("sockets", trace, *self.times())
        seconds = sum(row["seconds"] for row in rows)
        whole = {column: sum(row[column] * row["seconds"] for row in rows) / seconds
                 for column in [column for column, _ in TILES.values()] + ["write_gb_s"]}
        whole["peak_gb_s"] = max(row["peak_gb_s"] for row in rows)
        whole["write_percent"] = 100 * whole["write_gb_s"] / whole["bandwidth_gb_s"]
        self.assert_tiles(whole)

    def test_trace_without_memory_counters(self):
        trace = sample(self)
        labels = trace.with_suffix(".pcf")
        labels.write_text(labels.read_text().replace("unc_", "").replace("UNC_", ""))
        self.open(trace)
        self.assertIsNone(self.page.evaluate("element('explore')"))
        self.assertIn("MPI_Allreduce", self.page.text("#table-mpi"))
        self.assertIn("curves", self.page.text("#absences"))

    @needs_data
    def test_real_trace(self):
        self.open(LULESH / "lulesh_7+1.prv", "--platform", EPEEC)
        self.page.set_value("#socket", "epeec04.Skt0")
        self.assertEqual([self.figure(name) for name in ("bandwidth", "peak", "stress")],
                         [22.83, 41.1, 0.131])

    def test_curves_without_a_knee_do_not_saturate(self):
        trace = write_machine(self.dir / "t.prv", [(steady(20), [0])], channels=32, readings=5,
                              size=32, unit="uncore_hbm_{}::CAS_COUNT_{}")
        self.open(trace, "--platform", "xeon-max-9480-hbm")
        self.assertEqual((self.figure("saturated"), self.figure("coreLimit")), (0, 100))

    @needs_data
    def test_real_trace_without_a_platform(self):
        labels = (LULESH / "lulesh_7+1.pcf").read_text().replace("cpu=16", "cpu=24")
        self.open(self.write_trace("t", (LULESH / "lulesh_7+1.prv").read_text(), labels, ""))
        self.assertEqual(self.figure("peak"), 41.1)
        self.assertEqual(self.page.text("#figure-stress"), "–")
        self.assertEqual(self.page.evaluate("element('curves').children.length"), 0)


if __name__ == "__main__":
    unittest.main()
