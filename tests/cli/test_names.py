"""Code is named as its source spells it, and by the program's own frames."""

import unittest

from harness import DATA, ProgramTest, needs_data
from story import Story

MAIN = ("main", "main.c", 9)


class Names(ProgramTest):
    def sites(self, *chains):
        story = Story(1, 100)
        for i, callers in enumerate(chains):
            story.call(0, "MPI_Send", 5 * i, 5 * i + 4 - i / 10, *callers)
        trace = story.write(self.dir)
        labels = trace.with_suffix(".pcf")
        labels.write_text(labels.read_text().replace(".so, a.out)", ".so)").replace("?, a.out", ""))
        return [row["function"] for row in self.table("call-sites", trace)]

    def test_mangled_names(self):
        names = {
            "_ZN6Domain5buildEii": "Domain::build",
            "_ZNK4Mesh4sizeEv": "Mesh::size",
            "_Z5solvePd._omp_fn.0": "solve._omp_fn.0",
            "_ZZ4mainENKUliE_clEi": "main::{lambda(int)#1}::operator()",
            "__field_ops_MOD_halo_swap": "field_ops::halo_swap",
            "__fields_MOD_push._omp_fn.2": "fields::push._omp_fn.2",
            "field_ops_mp_update_": "field_ops::update",
            "_QMgridPrefine": "grid::refine",
            "_Znonsense": "_Znonsense",
            "init_mp_grid": "init_mp_grid",
            "Already::plain": "Already::plain",
        }
        self.assertEqual(self.sites(*([(name, "a.c", 1)] for name in names)), list(names.values()))

    def test_system_frames_are_passed_over(self):
        for frame in (("progress", "ch4.c, libmpi.so", 3), ("MPI_Test", "x.c, libmpitrace.so", 1),
                      ("PMPI_Send", "send.c", 5), ("wrap", "mpi_wrapper.c?", 5)):
            self.assertEqual(self.sites([frame, MAIN]), ["main"], frame)
        self.assertEqual(self.sites([("MPI_Halo", "halo.c", 5), MAIN]), ["MPI_Halo"])
        self.assertNotIn("system libraries", self.cli("show", "findings", self.dir).stderr)

    def test_only_system_frames(self):
        self.assertEqual(self.sites([("__libc_start_call_main", "s.c, libc.so", 58)]), [None])
        self.assertIn("system libraries", self.cli("show", "findings", self.dir).stderr)


@needs_data
class RealNames(ProgramTest):
    def test_fortran_modules(self):
        rows = self.table("call-sites", DATA / "traces" / "epoch" / "epoch_2proc.prv.gz")
        self.assertIn("partlist::partlist_sendrecv", [row["function"] for row in rows])
        self.assertNotIn("_MOD_", str(rows))

    def test_a_failed_test_is_placed_in_the_program(self):
        rows = self.table("call-sites", DATA / "known" / "test_poll")
        self.assertEqual([(row["function"], row["line"]) for row in rows
                          if row["name"] == "MPI_Test"], [("main", 12)])

    def test_libc_is_never_blamed(self):
        for table in ("findings", "computations", "call-sites", "waits", "flow"):
            done = self.cli("show", table, DATA / "known" / "v4_imbalance")
            self.assertNotIn("libc", done.stdout)
            self.assertIn("-no-pie", done.stderr)


if __name__ == "__main__":
    unittest.main()
