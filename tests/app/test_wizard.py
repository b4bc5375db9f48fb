"""From a trace, through the wizard, to results and a written trace."""

import os
import re
import shutil
import unittest

import desktop
from counter_files import write_job
from harness import LULESH, needs_data
from machines import noisy, steady, write_machine

BANDWIDTH = "Bandwidth (GB/s)"
QUESTIONS = ["What is in the trace", "Which machine did it run on?",
             "What does each counter measure?", "What should Paraver get?"]


class Wizard(desktop.DesktopTest):
    def advance_to(self, page):
        for question in QUESTIONS[:page]:
            self.find(question)
            self.keys("Return")
        if page < len(QUESTIONS):
            self.find(QUESTIONS[page])

    def measured_sample(self, folder="sample"):
        """The sample without its synthetic mark, so that it names no platform."""
        trace = self.sample(folder)
        trace.write_text(re.sub(r"(?m)^#SYNTHETIC.*\n", "", trace.read_text()))
        return trace

    def expect_bandwidth(self, figures):
        self.wait(lambda: self.column("Sockets", BANDWIDTH) == figures, f"bandwidths of {figures}")

    def bandwidths(self, trace, *options):
        return [row["bandwidth_gb_s"] for row in self.table("sockets", trace, *options)]

    def test_measuring_can_be_cancelled(self):
        self.launch(self.measured_sample())
        self.advance_to(1)
        self.press("Measure This Machine")
        if len(os.sched_getaffinity(0)) > 1:
            self.find("The curves so far")
            self.press("Cancel")
            self.wait(lambda: not self.present("The curves so far"), "the dialog to close")
        else:
            self.see("needs two cores")
        self.quit()
        self.assertEqual(list(self.dir.rglob("platforms/*.xml")), [])

    @needs_data
    def test_real_trace_reaches_the_curves_and_a_written_trace(self):
        for file in LULESH.rglob("lulesh_7+1*"):
            if file.is_file():
                shutil.copy(file, self.dir)
        trace, = self.dir.glob("*.prv")
        self.launch(trace)
        self.advance_to(1)
        self.see("This fits what the trace shows")
        self.choose("Platforms", re.compile("Xeon Gold 6146"))
        self.keys("Return")
        self.find(QUESTIONS[2])
        self.keys("Return")
        self.find(QUESTIONS[3])
        self.keys("Return")

        self.expect_bandwidth(["22.83", "1.91"])
        self.show_view("Curves")
        plot = self.find(role="chart", name=re.compile("urves"))
        picture = self.export(plot.name, self.dir / "curves.png")
        self.assertTrue(picture.read_bytes().startswith(b"\x89PNG"))
        self.assertIn(":94000007:", trace.with_suffix(".headroom.prv").read_text())

        self.launch(trace)
        self.advance_to(1)
        self.see("You chose this for the same machine")

    def test_enter_four_times_is_enough(self):
        trace = self.measured_sample()
        self.launch(trace.with_suffix(".pcf"))
        self.advance_to(4)
        self.see("Wrote ")
        self.see("Memory was saturated")
        self.assertTrue(trace.with_suffix(".headroom.prv").exists())
        self.assertTrue(list(trace.parent.glob("*.cfg")))

    def test_platform_is_not_guessed_and_a_socket_is_counted_once(self):
        self.launch(write_machine(self.dir / "t.prv", [(noisy(8, 1), range(0, 56, 14))]))
        self.advance_to(1)
        self.see("Choose the platform of the DDR memory")
        self.choose("Platforms", re.compile("8480.*64 GB"))
        for button in ("Next", "Next", "Analyse"):
            self.press(button)
        self.wait(lambda: [round(float(x)) for x in self.column("Sockets", BANDWIDTH)] == [64])

    def test_user_says_how_many_sockets_there_are(self):
        trace = write_machine(self.dir / "t.prv", [(steady(8), [0, 16, 32, 48])],
                              unit="icx_unc_imc{}::UNC_M_CAS_COUNT:{}")
        for asked in (True, False):
            self.launch(trace)
            self.advance_to(1)
            self.choose("Platforms", "None of these")
            self.press("Next")
            if asked:
                self.see("Say how many sockets a node has")
                self.press("2 Sockets")
            self.press("Analyse")
            self.expect_bandwidth(["64.00", "64.00"])

    def test_edited_mapping_changes_the_figures_and_is_remembered(self):
        trace = self.measured_sample()
        before = self.bandwidths(trace, "--platform", "xeon-5218-ddr4")
        self.launch(trace)
        self.advance_to(2)
        self.assertEqual(self.cell("Counters", 0, "Socket").name, "0")

        self.cell("Counters", 0, "Bytes per count").queryComponent().grabFocus()
        self.keys("Return", "1", "2", "8", "Return")
        self.wait(lambda: self.cell("Counters", 0, "Bytes per count").name == "128")
        self.press("Save Mapping…")
        mapping = self.save_as(self.dir / "edited.xml")
        self.press("Next")
        self.press("Analyse")

        after = self.bandwidths(trace, "--platform", "xeon-5218-ddr4", "--mapping", mapping)
        self.assertGreater(after[0], before[0] + 1)
        self.assertEqual(after[1], before[1])
        self.expect_bandwidth([f"{figure:.2f}" for figure in after])

        self.launch(trace)
        self.advance_to(2)
        self.assertEqual(self.cell("Counters", 0, "Bytes per count").name, "128")

    def test_another_trace_is_not_replaced_unasked(self):
        trace, other = self.sample(), self.sample("other")
        original = other.read_bytes()
        self.launch("--output", other, trace)
        self.advance_to(4)
        self.find("Replace this file?")
        self.press("Cancel")
        self.wait(lambda: not self.present(role="alert"))
        other.rename(other.with_suffix(".moved"))
        self.press("Analyse")
        self.see("synthetic.pcf exists")
        self.press("Cancel")
        self.wait(lambda: not self.present(role="alert"))
        self.enter("Output file", trace)
        self.see("That is the trace itself")
        self.assertEqual(other.with_suffix(".moved").read_bytes(), original)

    def test_thread_stress_is_written_on_request(self):
        trace = self.sample()
        self.launch("--output", self.dir / "out.prv", trace)
        self.advance_to(3)
        self.press(re.compile("each thread’s stress"), "check box")
        self.press("Analyse")
        self.see("Wrote ")
        self.assertRegex((self.dir / "out.prv").read_text(), r"(?m)^2:\d+:1:1:1:\d+:940000\d\d:")

    @unittest.skipIf(os.geteuid() == 0, "root can write anywhere")
    def test_read_only_folder_leads_to_a_writable_default(self):
        trace = self.sample()
        trace.parent.chmod(0o555)
        self.addCleanup(trace.parent.chmod, 0o755)
        self.launch(trace)
        self.advance_to(4)
        self.see("Wrote ")
        self.assertTrue((self.dir / "home" / "synthetic.headroom.prv").exists())

    def test_counters_that_do_not_split_take_a_write_share(self):
        trace = self.measured_sample()
        self.launch(trace)
        self.advance_to(2)
        self.press("Save Mapping…")
        mapping = self.save_as(self.dir / "mapping.xml")
        mapping.write_text(mapping.read_text().replace('direction="read"', 'direction="both"'))

        self.launch("--mapping", mapping, trace)
        self.advance_to(2)
        self.see("or empty for a range")
        self.enter("Share of writes", "25")
        self.press("Analyse")
        self.see("a write share of 25% is assumed")

    def test_job_asks_for_its_sockets_and_is_saved_with_them(self):
        self.launch()
        self.find("Drop a trace or a recording here")
        self.drop(write_job(self.dir / "17"))
        self.see("2 (n1, n2)")

        self.launch("17")
        self.advance_to(1)
        self.click(self.find(re.compile("^Xeon E5-2670"), "label"))
        self.press("Next")
        self.see("Say how many sockets")
        self.press("2 Sockets")
        self.press("Next")
        self.press("Analyse")
        self.see("saturated for 0% to 50% of the time")
        self.keys("ctrl+s")
        self.launch(self.save_as(self.dir / "kept.headroom"))
        self.see_below("its 2 sockets share the traffic")
        self.wait(lambda: self.column("Sockets", "Node bandwidth (GB/s)") == ["50.00", "20.00"])

    def test_imported_curves_ask_for_their_clock(self):
        curves = self.dir / "mine"
        curves.mkdir()
        (curves / "bwlat_100.txt").write_text("200000 900\n150000 300\n1000 200\n")
        self.launch(self.measured_sample())
        self.advance_to(1)
        self.press("Import Folder…")
        self.open_file(curves)
        self.find("These curves need more details")
        self.find(role="spin button").queryValue().currentValue = 2
        self.press("Import")
        self.see("Measured, up to 200 GB/s")
        for button in ("Next", "Next", "Analyse"):
            self.press(button)
        self.wait(lambda: self.column("Sockets", "Saturated (%)") == ["0.0", "0.0"])

    def test_results_can_be_redone_with_another_platform(self):
        trace = self.sample()
        self.launch("--platform", "xeon-5218-ddr4", trace)
        self.enter("To", "1s")
        self.keys("ctrl+comma")
        self.choose("Platforms", re.compile("Xeon Gold 6146"))
        for button in ("Next", "Next", "Analyse"):
            self.press(button)
        rows = self.table("sockets", trace, "--platform", "xeon-6146-ddr4", "--to", "1s")
        stress = [f"{row['stress']:.3f}" for row in rows]
        self.wait(lambda: self.column("Sockets", "Stress") == stress, f"stress of {stress}")

    def test_trace_without_counters_offers_the_rest(self):
        trace = self.measured_sample()
        labels = trace.with_suffix(".pcf")
        labels.write_text(re.sub(r"(?m)^.*unc_.*\n", "", labels.read_text()))
        self.launch(trace)
        self.see("no memory counters that Headroom knows")
        (self.dir / "extrae.xml").write_text('<trace><counters enabled="yes"/></trace>')
        self.pick("Your machine", "Xeon Gold 5218, 6 × DDR4-2666")
        self.press("Prepare a Copy of extrae.xml…")
        self.open_file(self.dir / "extrae.xml")
        self.assertIn("<uncore", self.save_as(self.dir / "copy.xml").read_text())

        self.press("Next")
        self.see("This is optional")
        self.press("Analyse")
        self.show_view("Curves")
        self.find("This trace cannot feed this view")
        self.see("<uncore")


if __name__ == "__main__":
    desktop.main()
