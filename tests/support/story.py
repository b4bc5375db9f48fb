"""Small synthetic Extrae traces, told call by call. Times are in milliseconds."""

MS = 1_000_000
INSTRUCTIONS, CYCLES, MISSES = 42000050, 42000059, 42000008
COUNTER_SET, CPU, MODE = 41999999, 40000033, 40000018
FUNCTION, OPENMP, SAMPLE, CALLER = 60000019, 60000018, 30000000, 70000000
ROUTINE, PTHREAD = 60000020, 61000000
POINT, COLLECTIVE, OTHER, ONE_SIDED = 50000001, 50000002, 50000003, 50000004

CALLS = {
    "MPI_Send": (POINT, 1), "MPI_Recv": (POINT, 2), "MPI_Isend": (POINT, 3),
    "MPI_Waitall": (POINT, 6), "MPI_Bcast": (COLLECTIVE, 7), "MPI_Barrier": (COLLECTIVE, 8),
    "MPI_Reduce": (COLLECTIVE, 9), "MPI_Allreduce": (COLLECTIVE, 10),
    "MPI_Comm_rank": (OTHER, 19), "MPI_Init": (OTHER, 31), "MPI_Finalize": (OTHER, 32),
    "MPI_Probe": (POINT, 61), "MPI_Test": (POINT, 39), "MPI_Iallreduce": (COLLECTIVE, 155),
    "MPI_Comm_split": (OTHER, 23), "MPI_Put": (ONE_SIDED, 65), "MPI_Get": (ONE_SIDED, 66),
}

# On this platform 10 GB/s is a light load and 110 GB/s saturates.
PLATFORM = ("--platform", "xeon-5218-ddr4")
PERIOD = 10


def ns(time):
    return round(time * MS)


class Story:
    """One node. A place is (function, file, line); `who` is a rank or (rank, thread)."""

    def __init__(self, ranks, end, threads=1, cut=False):
        self.ranks, self.end, self.threads, self.cut = ranks, end, threads, cut
        self.records = []
        self.places = []
        self.counters = {}

    def _who(self, who):
        rank, thread = who if isinstance(who, tuple) else (who, 0)
        return f"1:1:{rank + 1}:{thread + 1}"

    def _place(self, place):
        if place not in self.places:
            self.places.append(place)
        return self.places.index(place) + 3

    def state(self, who, begin, end, state):
        self.records.append((ns(begin), f"1:{self._who(who)}:{ns(begin)}:{ns(end)}:{state}"))

    def events(self, who, time, *pairs):
        values = ":".join(f"{kind}:{value}" for kind, value in pairs)
        self.records.append((ns(time), f"2:{self._who(who)}:{ns(time)}:{values}"))

    def compute(self, who, begin, end):
        self.state(who, begin, end, 1)

    def counts(self, who, time, instructions, cycles, misses=0):
        self.events(who, time, (INSTRUCTIONS, instructions), (CYCLES, cycles), (MISSES, misses))

    def enter(self, who, name, time, *callers, root=False, communicator=1):
        pairs = [CALLS[name]]
        if pairs[0][0] == COLLECTIVE and communicator:
            pairs += [(50100004, communicator)] + [(50100003, 1)] * root
        for depth, place in enumerate(callers, 1):
            pairs += [(CALLER + depth, self._place(place)), (80000000 + depth, self._place(place))]
        self.events(who, time, *pairs)

    def call(self, who, name, begin, end, *callers, **collective):
        self.state(who, begin, end, 15)
        self.enter(who, name, begin, *callers, **collective)
        self.events(who, end, (CALLS[name][0], 0))

    def message(self, sender, sent, receiver, received, size=8, posted=None):
        posted = received if posted is None else posted
        self.records.append((ns(sent), f"3:{self._who(sender)}:{ns(sent)}:{ns(sent)}:"
                             f"{self._who(receiver)}:{ns(posted)}:{ns(received)}:{size}:0"))

    def mark(self, who, kind, time, place):
        """Takes a sample, or enters a function or an OpenMP region."""
        self.events(who, time, (kind, self._place(place)), (kind + 100, self._place(place)))

    def region(self, who, kind, begin, end, place):
        self.mark(who, kind, begin, place)
        self.events(who, end, (kind, 0))

    def memory(self, *sockets, shares=(0.5, 0.5)):
        """Each socket is its GB/s of reads, or a function from time to that."""
        for socket, rate in enumerate(sockets):
            for channel, share in enumerate(shares):
                name = f"skx_unc_imc{channel}::UNC_M_CAS_COUNT:%s:cpu={16 * socket}"
                read = 46000000 + len(self.counters)
                self.counters.update({read: name % "RD", read + 1: name % "WR"})
                for time in range(0, self.end + 1, PERIOD):
                    gb_s = rate(time - PERIOD / 2) if callable(rate) else rate
                    count = round(gb_s * share * ns(PERIOD) / 64)
                    self.records.append((ns(time), f"2:1:2:1:1:{ns(time)}:{SAMPLE}:1:{read}:"
                                         f"{count}:{read + 1}:{int(count > 0)}"))

    def _labels(self):
        def block(kinds, values=()):
            lines = ["EVENT_TYPE"] + [f"0 {kind} {label}" for kind, label in kinds]
            if values:
                lines += ["VALUES"] + [f"{value} {label}" for value, label in values]
            return "\n".join(lines) + "\n\n"

        text = "".join(block([(kind, "MPI")], [(value, name) for name, (of, value) in CALLS.items()
                                               if of == kind])
                       for kind in (POINT, COLLECTIVE, OTHER, ONE_SIDED))
        core = {INSTRUCTIONS: "PAPI_TOT_INS", CYCLES: "PAPI_TOT_CYC", MISSES: "PAPI_L3_TCM"}
        text += block((kind, f"{name} [a counter]")
                      for kind, name in {**core, **self.counters}.items())
        places = list(enumerate(self.places, 3))
        kinds = [FUNCTION, ROUTINE, OPENMP, SAMPLE]
        text += block([(kind, "Function") for kind in kinds + [CALLER + 1, CALLER + 2]],
                      [(1, "Unresolved")] + [(i, place[0]) for i, place in places])
        return text + block([(kind, "Line") for kind in [k + 100 for k in kinds]
                             + [80000001, 80000002]],
                            [(i, f"{line} ({file}, a.out)") for i, (_, file, line) in places])

    def write(self, folder):
        tasks = ",".join([f"{self.threads}:1"] * self.ranks)
        apps = f"2:{self.ranks}({tasks}),1(1:1)" if self.counters else f"1:{self.ranks}({tasks})"
        lines = [f"#Paraver (01/01/2024 at 12:00):{ns(self.end) + bool(self.counters)}_ns:1(1):"
                 f"{apps},0"]
        if self.cut:
            lines.append('#20240101120000:CUTTER:RUNAPP:"whole.prv":1000:1000:2000')
        records = sorted(self.records, key=lambda r: r[0])
        path = folder / "story.prv"
        path.write_text("\n".join(lines + [text for _, text in records]) + "\n")
        path.with_suffix(".pcf").write_text(self._labels())
        path.with_suffix(".row").write_text("LEVEL NODE SIZE 1\nnode\n")
        return path


class Rows:
    """Checks on tables, for a ProgramTest."""

    def by(self, column, rows):
        found = {row[column]: row for row in rows}
        self.assertEqual(len(found), len(rows))
        return found

    def check(self, row, **expected):
        for column, value in expected.items():
            if isinstance(value, float):
                self.assertAlmostEqual(row[column], value, delta=abs(value) * 1e-4 + 1e-9,
                                       msg=column)
            else:
                self.assertEqual(row[column], value, column)
