"""Synthetic traces of memory controllers, with a chosen layout of sockets and readers."""

import bisect
import itertools
import random

PERIOD = 10_000_000
STEP = PERIOD // 10
SHARES = {"RD": 0.75, "WR": 0.25}


def steady(gb_s):
    """One channel's load: GB/s at each step of time."""
    return lambda channel, step: gb_s


def noisy(gb_s, seed, spread=0.05):
    return lambda channel, step: gb_s * (
        1 + spread * random.Random(f"{seed} {channel} {step}").uniform(-1, 1))


def write_machine(path, sockets, unit="spr_unc_imc{}::UNC_M_CAS_COUNT:{}", channels=8,
                  readings=120, stagger=True, size=64, spoil=lambda node, channel, count: count,
                  nodes=1):
    """`sockets` lists each socket's load with the CPUs that read it. A quarter is writes."""
    labels, records = ["EVENT_TYPE"], []
    steps = (readings + 1) * PERIOD // STEP
    readers = [(load, cpu) for load, cpus in sockets for cpu in cpus]
    sums = {(load, channel): [0, *itertools.accumulate(
        load(channel, step) * STEP / size for step in range(steps))]
        for load, _ in sockets for channel in range(channels)}
    edges = range(0, (steps + 1) * STEP, STEP)

    def counted(load, channel, share, time):
        step, curve = bisect.bisect(edges, time) - 1, sums[load, channel]
        return int(share * (curve[step] + (curve[step + 1] - curve[step]) * (time % STEP) / STEP))

    for reader, (load, cpu) in enumerate(readers):
        counters = {}
        for channel, (mask, share) in itertools.product(range(channels), SHARES.items()):
            counters[46000000 + len(labels)] = channel, share
            labels.append(f"7 {46000000 + len(labels)} {unit.format(channel, mask)}:cpu={cpu} [x]")
        start = reader * PERIOD // len(readers) if stagger else 0
        for node, time in itertools.product(range(nodes),
                                            range(start, start + readings * PERIOD, PERIOD)):
            before = max(time - PERIOD, start)
            values = "".join(
                f":{kind}:" + str(spoil(node, channel, counted(load, channel, share, time) -
                                        counted(load, channel, share, before)))
                for kind, (channel, share) in counters.items())
            records.append((time, f"2:0:2:{node * len(readers) + reader + 1}:1:{time}{values}\n"))

    tasks = ",".join(f"1:{node + 1}" for node in range(nodes) for _ in readers)
    path.write_text(
        f"#Paraver (01/01/2027 at 00:00):{steps * STEP}_ns:{nodes}({','.join(['9'] * nodes)}):2:"
        f"1(1:1),{nodes * len(readers)}({tasks}),0\n" +
        "".join(line for _, line in sorted(records)))
    path.with_suffix(".pcf").write_text("\n".join(labels) + "\n")
    path.with_suffix(".row").write_text(
        f"LEVEL NODE SIZE {nodes}\n" + "".join(f"n{node}\n" for node in range(nodes)))
    return path
