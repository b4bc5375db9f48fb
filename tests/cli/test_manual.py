"""The manual, the manual pages and the shell completion agree with the programs."""

import gettext
import re
import shutil
import unittest

from harness import BIN, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(ProgramTest):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())

    def test_examples_run(self):
        script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/command-line.md").read_text(), re.S)
        self.env["PATH"] = f"{BIN}:{self.env['PATH']}"
        self.run_program(shutil.which("sh"), "-ec", script[1])
        self.assertTrue((self.dir / "report.html").exists())

    def test_manual_pages_name_real_options(self):
        commands = re.findall(r"^  ([a-z]+)", self.cli("--help").stdout, re.MULTILINE)
        helps = {"headroom-cli": "".join(self.cli(name, "--help").stdout for name in commands),
                 "mess-prv": self.run_program("mess-prv", "--help").stdout}
        for program, offered in helps.items():
            page = (ROOT / "data/man" / f"{program}.1").read_text().replace("\\-", "-")
            for option in re.findall(r"--[a-z-]+", page):
                self.assertIn(option, offered)
        for name in commands:
            self.assertRegex((ROOT / "data/man/headroom-cli.1").read_text(), rf"\.B[IR] {name} ")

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
        self.assertEqual(self.complete("mess-prv", "--mem"), ["--memory-channel"])
        self.assertEqual(self.complete("headroom-cli", "info", "some-file"), [])


if __name__ == "__main__":
    unittest.main()
