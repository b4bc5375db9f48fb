"""The manual, the manual pages and the shell completion agree with the programs."""

import gettext
import re
import shlex
import shutil
import unittest

from harness import BIN, LULESH, ROOT, ProgramTest, needs_data

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# An indented command, with the output that the page shows for it.
EXAMPLE = re.compile(r"^    (?:\$ headroom-cli (.*)\n((?:    .*\n)*)|headroom-cli (.*))", re.M)


def options(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def manual_page(program):
    text = (ROOT / "data/man" / f"{program}.1").read_text()
    return re.sub(r"\\f[BIRP]", "", text).replace("\\-", "-")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(ProgramTest):
    def test_links_lead_somewhere(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"({page.relative_to(ROOT)})", PAGES[0].read_text())

    def test_sources_name_pages_that_exist(self):
        sources = [ROOT / "build.sh", *ROOT.glob("data/*.xml"), *ROOT.glob("src/**/*.[ch]")]
        for source in sources:
            for path in re.findall(r"docs/[\w/-]+\.md", source.read_text()):
                self.assertIn(ROOT / path, PAGES, source)

    def run_examples(self, trace):
        """Runs the examples on that trace, and looks for what is shown between the cuts."""
        examples = [(command or plain, shown) for page in PAGES for command, shown, plain
                    in EXAMPLE.findall(page.read_text().replace("\\\n", ""))
                    if trace in (command or plain).split()]
        self.assertTrue(examples)
        for command, shown in examples:
            with self.subTest(command):
                printed = " ".join(self.cli(*shlex.split(command, comments=True)).stdout.split())
                for part in shown.split("…"):
                    self.assertIn(" ".join(part.split()), printed)

    def test_examples_on_the_sample(self):
        script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/command-line.md").read_text(), re.S)
        self.env["PATH"] = f"{BIN}:{self.env['PATH']}"
        self.run_program(shutil.which("sh"), "-ec", script[1])
        self.assertTrue((self.dir / "report.html").exists())
        self.run_examples("demo")

    @needs_data
    def test_the_walk_through(self):
        for path in LULESH.glob("lulesh_*"):
            (self.dir / path.name).symlink_to(path)
        self.run_examples("lulesh_7+1.prv")

    def test_manual_pages_have_the_options_of_the_help(self):
        commands = re.findall(r"^  ([a-z]+)", self.cli("--help").stdout, re.MULTILINE)
        helps = {"headroom-cli": "".join(self.cli(name, "--help").stdout for name in commands)}
        for program in "mess-prv", "headroom":
            if program != "headroom" or (BIN / program).exists():
                helps[program] = self.run_program(program, "--help").stdout
        for program, offered in helps.items():
            self.assertEqual(options(manual_page(program)) | {"--help"}, options(offered), program)
        for name in commands:
            self.assertRegex(manual_page("headroom-cli"), rf"\.B[IR] {name} ")

    def test_every_source_with_messages_is_listed_for_translation(self):
        listed = set((ROOT / "po/POTFILES").read_text().split())
        marked = {str(path.relative_to(ROOT)) for path in (ROOT / "src").rglob("*.[ch]")
                  if re.search(r"\b(N?_|ngettext)\(\s*\"", path.read_text())}
        self.assertEqual(marked - listed, set())

    def test_translations_say_that_a_machine_made_them(self):
        for language in (ROOT / "po/LINGUAS").read_text().split():
            catalogue = BIN.parent / "po" / language / "LC_MESSAGES/headroom.mo"
            with catalogue.open("rb") as file:
                texts = gettext.GNUTranslations(file)
            self.assertEqual(texts.info()["last-translator"], "Machine translation")
            self.assertNotEqual(texts.gettext("Bandwidth"), "Bandwidth")

    def complete(self, *words):
        script = ('. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _headroom "$1";'
                  ' echo "${COMPREPLY[@]}"')
        return self.run_program(shutil.which("bash"), "-c", script, "bash",
                                ROOT / "data/completion/headroom.bash", BIN / words[0],
                                *words[1:]).stdout.split()

    def test_completion(self):
        self.assertEqual(self.complete("headroom-cli", "co"), ["convert", "compare"])
        self.assertEqual(self.complete("headroom-cli", "show", "sock"), ["sockets"])
        self.assertIn("curves", self.complete("headroom-cli", "plot", ""))
        self.assertEqual(self.complete("headroom-cli", "convert", "--keep"), ["--keep-original"])
        self.assertEqual(self.complete("headroom-cli", "info", "--platform", "=", "kun"),
                         ["kunpeng-920-ddr4"])
        self.assertEqual(self.complete("headroom-cli", "record", "--add"), ["--addresses"])
        self.assertIn("sleep", self.complete("headroom-cli", "record", "--", "slee"))
        self.assertEqual(self.complete("headroom-cli", "record", "--", "ls", "--add"), [])
        self.assertEqual(self.complete("headroom-cli", "plot", "ranks", "--colour-ranks", "f"),
                         ["function"])
        self.assertEqual(self.complete("headroom-cli", "plot", "timeline", "--panels", "l"),
                         ["latency", "links"])
        self.assertEqual(self.complete("headroom-cli", "show", "mpi", "--format", "j"), ["json"])
        self.assertEqual(self.complete("headroom-cli", "compare", "--table", "sa"), ["sampled"])
        self.assertEqual(self.complete("headroom-cli", "platforms", "im"), ["import"])
        self.assertEqual(self.complete("headroom-cli", "platforms", "show", "gr"), ["grace-lpddr5"])
        self.assertEqual(self.complete("mess-prv", "--mem"), ["--memory-channel"])
        self.assertEqual(self.complete("headroom-cli", "info", "some-file"), [])


if __name__ == "__main__":
    unittest.main()
