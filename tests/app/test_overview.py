"""The Overview's first screen, the strip without counters, and the Efficiency view."""

import re

import desktop
from harness import EPEEC, LULESH, needs_data
from story import OPENMP, PLATFORM, Story

CURVES, SOCKETS = "Bandwidth–latency curves", "Bandwidth and headroom"
BUDGET, TREE = "Where the time went", "Parallel efficiency"


class Overview(desktop.DesktopTest):
    def assert_first_screen(self, charts, *sentences):
        """Those are wholly in sight, as is the first advice, and nothing was scrolled."""
        def whole(widget):
            area, view = desktop.box(widget), desktop.box(self.present(role="viewport")[-1].parent)
            return view.y <= area.y and area.y + area.height <= view.y + view.height

        def answered():
            texts = [w.name for w in self.present(role="label") if whole(w)]
            return (all(any(part in text for text in texts) for part in sentences)
                    and {w.name for w in self.present(role="chart") if whole(w)} == set(charts))
        self.wait(answered, f"{charts} and {sentences}")
        frame = desktop.box(self.find(role="frame"))
        self.assertTrue(frame.width <= 1280 and frame.height <= 800)

    def assert_says(self, name, across, down, pattern):
        chart = self.find(name, "chart")

        def described():
            x, y = desktop.point(chart, across, down)
            desktop.xdotool("mousemove", x + 1, y, "mousemove", x, y)
            chart.clearCache()
            return re.search(pattern, chart.description)
        self.wait(described, f"{name} to say {pattern}")

    def test_the_worst_socket_leads_and_a_click_selects_it(self):
        story = Story(2, 100)
        for rank in range(2):
            story.compute(rank, 0, 100)
        story.memory(20, 105)
        self.launch(*PLATFORM, story.write(self.dir))
        self.assert_first_screen([CURVES, SOCKETS, BUDGET], "Memory bandwidth is a limit on",
                                 "Memory saturation: ", "What to try: ")
        self.assert_says(SOCKETS, 0.4, 0.3, r"Skt1\nBandwidth 105\.00 GB/s")
        self.assert_says(BUDGET, 0.5, 0.3, r"Computing\n100\.0% of the time")

        self.click(self.find(SOCKETS, "chart"), 0.5, 0.7)
        self.find("Socket 0", "button")
        self.assert_first_screen([CURVES, SOCKETS, BUDGET], "Memory bandwidth is not the limit")

        self.scroll_to("Trace and machine", over=desktop.point(self.find(CURVES, "chart")))

    def test_only_a_notice_that_changes_the_answer_leads(self):
        trace = self.sample("sample", "--plain")
        trace.with_suffix(".row").unlink()
        trace.write_bytes(trace.read_bytes()[:-100000].rstrip(b"\n"))
        self.launch(*PLATFORM, trace)
        self.assert_first_screen([CURVES, SOCKETS, BUDGET], "is truncated", "What to try: ")
        self.assertFalse(self.present(re.compile("nodes are numbered")))
        self.see_below("nodes are numbered")

    def test_evidence_further_down_comes_into_sight(self):
        story = Story(1, 100)
        story.compute(0, 0, 100)
        story.memory(30, shares=(0.2, 0.6, 0.2))
        self.launch(*PLATFORM, story.write(self.dir))
        self.assert_first_screen([CURVES, SOCKETS, BUDGET], "Channel imbalance: ")
        self.press("Select Evidence")
        views = desktop.box(self.find("Views", "list box"))
        self.wait(lambda: [w for w in desktop.within(self.app) if w.name == "Memory channels"
                           and w.getRoleName() == "label"
                           and 0 < desktop.box(w).y - views.y < views.height])

    def test_an_openmp_run_without_counters(self):
        story = Story(1, 100, threads=4)
        story.compute((0, 0), 0, 60)
        for thread in range(4):
            story.region((0, thread), OPENMP, 60, 100, ("solve", "a.c", 7))
            story.compute((0, thread), 60, 100)
        trace = story.write(self.dir)
        self.launch(*PLATFORM, trace)
        self.assert_first_screen([BUDGET, TREE], "Threads stand idle for 45%", "What to try: ")
        self.find(role="table")
        self.assert_says("Time strip", 0.3, 0.4, "Idle during serial code 75% · Computing 25%")
        self.assert_says("Time strip", 0.8, 0.4, "Computing 100%")

        for name in "mpi", "efficiency":
            self.launch(*PLATFORM, "--view", name, trace)
            self.assert_says(TREE, 0.5, 0.2, r"Parallel efficiency: 55\.00%")
        self.assertEqual([w.name for w in self.present(role="radio button")],
                         ["Budget", "Regions", "Threads", "Figures"])

    def test_a_run_with_only_samples_leads_with_its_code(self):
        labels = ("EVENT_TYPE\n0 30000000 Sampled functions\nVALUES\n3 work\n\n"
                  "EVENT_TYPE\n0 30000100 Sampled line functions\nVALUES\n3 7 (k.c, app)\n")
        samples = "".join(f"2:1:1:1:1:{time}:30000000:3:30000100:3\n" for time in (100, 200, 300))
        self.launch(*PLATFORM, self.write_trace("sampled", samples, labels))
        self.find("Sampled lines by function", role="table")

    @needs_data
    def test_a_real_run(self):
        self.launch("--platform", EPEEC, LULESH / "lulesh_7+1.prv")
        self.assert_first_screen([CURVES, SOCKETS, BUDGET], "has 74% headroom left",
                                 "Load imbalance: ", "What to try: ")
        self.assertFalse(self.present(re.compile("share of writes")))


if __name__ == "__main__":
    desktop.main()
