"""Picture files and the PDF report."""

import shutil
import struct
import subprocess
import unittest
import zlib
from xml.etree import ElementTree

from harness import DATA, EPEEC, LULESH, ProgramTest, needs_data
from reports import HOSTILE, sample, with_hostile_labels

needs_poppler = unittest.skipUnless(shutil.which("pdftotext"), "poppler-utils is not installed")


def poppler(*args):
    done = subprocess.run(args, capture_output=True, text=True, check=True)
    assert not done.stderr, done.stderr
    return " ".join(done.stdout.split())


class PictureTest(ProgramTest):
    def test_formats_and_size(self):
        trace = sample(self)
        for name in "a.PNG", "a.svg", "a.pdf":
            self.cli("plot", "curves", trace, "-o", name, "--width", 600, "--theme", "dark")
        self.assertEqual(struct.unpack(">I", (self.dir / "a.PNG").read_bytes()[16:20]), (1200,))
        self.assertEqual(ElementTree.parse(self.dir / "a.svg").getroot().get("width"), "600px")
        self.assertTrue((self.dir / "a.pdf").read_bytes().startswith(b"%PDF"))
        self.assertIn(".png", self.cli("plot", "curves", trace, "-o", "a.gif", status=2).stderr)

    @needs_poppler
    def test_a_figure_for_one_column(self):
        trace = sample(self)
        figure = ("--width", "85mm", "--height", "2.5in", "--title", "Waves <b> & more",
                  "--x-range", "40:100", "--colour-by", "socket")
        for name in "a.png", "a.svg", "a.pdf":
            self.cli("plot", "curves", trace, *figure, "-o", name)
        png = (self.dir / "a.png").read_bytes()
        self.assertEqual(struct.unpack(">II", png[16:24]), (2008, 1500))
        self.assertEqual(struct.unpack(">4sIIBI", png[37:54]),
                         (b"pHYs", 23622, 23622, 1, zlib.crc32(png[37:50])))
        width = ElementTree.parse(self.dir / "a.svg").getroot().get("width")
        self.assertRegex(width, r"^240\.94\d*pt$")
        self.assertRegex(poppler("pdfinfo", self.dir / "a.pdf"), r"240\.94\d* x 180 pts")
        text = poppler("pdftotext", "-layout", self.dir / "a.pdf", "-")
        for part in "Waves <b> & more", "node01.Skt1", "40 60 80 100", "Synthetic data":
            self.assertIn(part, text)

        self.cli("plot", "curves", trace, "--width", 340, "-o", "b.pdf")
        text = poppler("pdftotext", "-layout", self.dir / "b.pdf", "-")
        self.assertRegex(text, r"Writes 0% 50% .*intervals.* 0 20 40 60 80 100 120")

    def test_wrong_options_of_a_figure(self):
        trace = sample(self, "plain", "--plain", "--steps", 1)
        for kind, option, value, status, part in (
                ("curves", "--width", "85 miles", 2, "is no size"),
                ("curves", "--width", "11mm", 2, "no room"),
                ("curves", "--x-range", "5:1", 2, "is not a range"),
                ("curves", "--x-range", "1s:2s", 2, "is not time"),
                ("flow", "--y-range", "0:1", 2, "has no axis"),
                ("timeline", "--panels", "ranks,rank", 2, "takes some of"),
                ("timeline", "--panels", "links", 1, "link")):
            done = self.cli("plot", kind, trace, option, value, "-o", "a.png", status=status)
            self.assertIn(part, done.stderr)
        self.assertFalse((self.dir / "a.png").exists())

    def test_an_input_is_never_replaced(self):
        trace = sample(self)
        before = trace.read_bytes()
        (self.dir / "link.pdf").symlink_to(trace)
        for command in ("plot", "timeline"), ("report",):
            self.assertIn("input", self.cli(*command, trace, "-o", "link.pdf", status=1).stderr)
        self.assertEqual(trace.read_bytes(), before)

    @needs_poppler
    def test_labels_stay_text(self):
        trace = with_hostile_labels(sample(self))
        for name in "a.svg", "a.pdf":
            self.cli("plot", "curves", trace, "--grid", "--width", 2400, "-o", name)
        picture = ElementTree.parse(self.dir / "a.svg")
        tags = {element.tag.split("}")[1] for element in picture.iter()}
        self.assertFalse(tags & {"script", "img"})
        text = poppler("pdftotext", self.dir / "a.pdf", "-")
        for part in HOSTILE, "Latency (ns)", "modelled", "Synthetic data":
            self.assertIn(part, text)


class ContentsTest(ProgramTest):
    def test_a_report_does_not_depend_on_the_threads(self):
        trace = sample(self)
        for jobs in 1, 4:
            self.cli("report", trace, "--jobs", jobs, "-o", f"{jobs}.html")
        self.assertEqual((self.dir / "1.html").read_bytes(), (self.dir / "4.html").read_bytes())


@needs_poppler
class PdfTest(ProgramTest):
    def report(self, *args):
        self.cli("report", *args, "-o", "report.pdf")
        return poppler("pdftotext", "-raw", self.dir / "report.pdf", "-")

    def test_holds_every_area(self):
        trace = sample(self)
        text = self.report(trace)
        for part in ("Memory was saturated", "What to try", "Synthetic data", "MPI_Allreduce",
                     "Bandwidth histogram", "Event flow graph", "Memory objects",
                     f"{self.table('sockets', trace)[1]['bandwidth_gb_s']:.2f}"):
            self.assertIn(part, text)
        self.assertNotIn("Comparison", text)
        self.assertNotIn("Prediction", text)

    def test_the_first_page_answers(self):
        trace = sample(self)
        trace.with_suffix(".row").unlink()
        trace.write_bytes(trace.read_bytes()[:-1000].rstrip(b"\n"))
        whole = self.report(trace)
        first = poppler("pdftotext", "-raw", "-l", "1", self.dir / "report.pdf", "-")
        parts = ("Memory bandwidth is a limit", "is truncated", "Bandwidth–latency curves",
                 "Bandwidth and headroom", "Where the time went", "What to try")
        places = [first.index(part) for part in parts]
        self.assertEqual(places, sorted(places))
        self.assertEqual([whole.count(part) for part in parts[1:5]], [1] * 4)
        self.assertGreater(whole.index("nodes are numbered"), whole.index("What to try"))

    def test_comparison_and_prediction_come_first(self):
        text = self.report(sample(self), sample(self, "b", "--seed", 2), "--on", "xeon-8480-ddr5")
        parts = ("against B", "about as fast", "Comparison", "Prediction", "Findings in A",
                 "Trace and machine")
        places = [text.index(part) for part in parts]
        self.assertEqual(places, sorted(places))

    def test_a_wrong_option_is_not_passed_over(self):
        trace = sample(self)
        for option, status in (("--bands", "9,1"), 2), (("--on", "nowhere"), 1):
            with self.subTest(option):
                self.cli("report", trace, *option, "-o", "report.pdf", status=status)
                self.assertFalse((self.dir / "report.pdf").exists())

    def test_says_what_it_covers_and_leaves_out(self):
        trace = sample(self, "wide", "--nodes", 14, "--ranks", 2, "--steps", 2)
        trace.with_suffix(".row").unlink()
        text = self.report(trace, "--from", "100ms", "--to", "300ms")
        self.assertIn("Selected time: 100 ms to 300 ms", text)
        self.assertIn("the 24 busiest of 28 rows", text)
        self.assertIn("synthetic.row", text)
        self.assertNotIn(self.dir.name, text)

    def test_labels_stay_text(self):
        trace = with_hostile_labels(sample(self))
        self.assertIn(HOSTILE, self.report(trace))
        self.assertIn(trace.stem, poppler("pdfinfo", self.dir / "report.pdf"))

    @needs_data
    def test_real_trace(self):
        text = self.report(LULESH / "lulesh_7+1.prv", "--platform", EPEEC)
        for part in "22.83 41.10 30.2 93.2 0.131", "measured by", "Not in this report":
            self.assertIn(part, text)

    @needs_data
    def test_every_reference_trace(self):
        traces = sorted((DATA / "traces").rglob("*.prv*"))
        self.assertTrue(traces)
        for trace in traces:
            with self.subTest(trace.name):
                self.assertIn("Trace and machine", self.report(trace))


if __name__ == "__main__":
    unittest.main()
