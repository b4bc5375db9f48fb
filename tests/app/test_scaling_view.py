"""The Scaling view, and the ways in which several runs open as a study."""

import re

import desktop
from series import write_run, write_saturating
from story import PLATFORM


class ScalingView(desktop.DesktopTest):
    def expect_runs(self, heading, values, title="Strong scaling, without start-up"):
        self.show_tab("Runs")
        self.wait(lambda: self.column(title, heading) == values, f"{heading} to be {values}")

    def expect_shown(self, run):
        def shown():
            return self.find("Other views show", "combo box").querySelection().getSelectedChild(0)
        self.wait(lambda: shown().name == run, run)

    def answer_wizard(self, platform):
        self.choose("Platforms", re.compile(platform))
        for button in ("Next", "Next", "Analyse"):
            self.press(button)

    def test_dropped_runs_ask_once_and_reopen_when_saved(self):
        paths = write_saturating(self.dir / "runs")
        self.launch()
        self.find("Drop a trace or a recording here")
        self.drop(*reversed(paths))
        self.find("story, for all 4 runs")
        self.press("Next")
        self.answer_wizard("Xeon Gold 5218")
        self.see("What limits scaling most is falling IPC")
        self.see("saturates from 4 ranks on")
        self.see("Set it with “Kind of scaling”.")
        self.find("POP’s factors", "chart")
        self.expect_runs("Saturated (%)", ["0.0", "0.0", "100.0", "100.0"])
        self.show_tab("On the curves")
        self.find("The runs on the curves", "chart")

        self.expect_shown("8 ranks · n8/story.prv")
        self.pick("Other views show", "4 ranks · n4/story.prv")
        self.expect_shown("4 ranks · n4/story.prv")
        self.keys("ctrl+s")
        saved = self.save_as(self.dir / "study.headroom")

        paths[1].unlink()
        self.launch(saved)
        self.expect_shown("4 ranks · n4/story.prv")
        self.see("A run is left out of the study")
        self.expect_runs("Saturated (%)", ["0.0", "100.0", "100.0"])

    def test_runs_are_added_to_an_open_one(self):
        paths = write_saturating(self.dir / "runs")
        self.launch(*PLATFORM, "--view", "scaling", paths[0])
        self.find("Drop more runs here")
        self.drop(paths[1])
        self.press("Study Scaling")
        self.see("Nothing limits scaling up to 2 ranks")
        self.drop(self.dir / "runs")
        self.press("Add to Study")
        self.expect_runs("Ranks", ["1", "2", "4", "8"])

        self.keys("ctrl+comma")
        self.answer_wizard("Xeon Gold 6146")
        self.find("Scaling over 4 runs")
        self.keys("ctrl+s")
        saved = self.save_as(self.dir / "study.headroom").read_text()
        self.assertEqual(re.findall("^Id=(.*)", saved, re.M), ["xeon-6146-ddr4"] * 4)

    def test_a_folder_of_other_programs_is_listed(self):
        write_run(self.dir / "runs/a", 1, 40)
        write_run(self.dir / "runs/b", 2, 20, program="other")
        self.launch(self.dir / "runs")
        self.find("Choose one of 2 traces")
        self.press("Open All as a Scaling Study")
        self.see("runs of different programs")
        self.pick("Kind of scaling", "Strong")
        self.see("the speed-up is 2.00")


if __name__ == "__main__":
    desktop.main()
