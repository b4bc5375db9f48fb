"""Usage: seeds.py HEADROOM-CLI TARGET

Writes a fuzz target's first inputs into ./corpus, and beside it the trace that they apply to.
Small inputs keep a fuzzer fast.
"""
import gzip
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Sequence, Union

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
COUNTERS: dict[str, list[str]] = runpy.run_path(f"{ROOT}/tests/support/counter_files.py")["SEEDS"]

MAPPING = ('<mapping version="1" write-percent="30" sockets="2">'
           '<counter name="*imc1*" use="no"/><counter name="*:RD:cpu=0" socket="1" memory="HBM"/>'
           '<counter name="PAPI_TOT_INS" channel="3" direction="both" bytes="1" per-core="yes"/>'
           '</mapping>')

RULES = """<counter-rules version="1">
<unit families="a b" prefix="{family}_unc_imc{channel}::" memory="HBM" unconfirmed="yes">
<counter event="*:RD" direction="read" bytes="64"/><other event="?*"/></unit>
<unit families="skx" prefix="{unit}x{die}" dies-per-socket="2" per-core="yes" only-with="y"
 group-total="yes"><counter event="W" direction="write" bytes="-1"/></unit>
<pmu name="mc_[0-9]*" family="a" whole-socket="yes" only-on="a">
<event terms="event=0x0a,umask=2" channel="1" direction="write" bytes="64"/></pmu>
<processor family="a" models="6-250 6-251"/></counter-rules>"""

TOPOLOGY = """<!DOCTYPE topology SYSTEM "hwloc2.dtd"><topology version="2.0">
<object type="Machine"><object type="Socket"><object type="PU" os_index="16"/></object>
<object type="Package"><object type="Group"><object type="PU" os_index="0"/>
<object type="PU" os_index="14"/></object></object></object></topology>"""

MLC = """Intel(R) Memory Latency Checker - v3.9
Measuring idle latencies (in ns)...
Numa node\t0\t1
0\t90\t140
1\t140\t90
Measuring Loaded Latencies for the system
Using Read-only traffic type
 00000\t250.00\t200000.0
 20000\t90.00\t1500.0
Command line parameters: --loaded_latency -W5
Measuring Loaded Latencies for the system
 00000\t300.00\t160000.0
 00500\t120.00\t80000.0
 20000\t95.00\t1800.0
"""

PLATFORM = ('<platform version="1" name="P" clock-ghz="2" cores="4" channels="2" families="skx">'
            '<model read-percent="50" peak-gb-s="81" latency-ns="129 157 183 200 220"/></platform>')

MACHINE = f"""[Machine]
Version=2
Mapping={MAPPING}
SocketsStated=true
[DDR]
Platform=xeon-5218-ddr4
ClockGHz=2.1
"""

SAVED = f"""[Headroom analysis]
Version=1
View=curves
Zoom=0.2;0.5;
[Selection]
From=100
To=90000000
Nodes=0
Sockets=0
Ranks=0 1
Moments=5 900 20000 70000000
MainLoop=true
[Options]
window=1ms
fast-memory=1GiB
placement=block
group-by=object,function
ipc-max=4
[Trace]
Path=input.prv
Nearby=input.prv
Size=SIZE
Classic=true
Notices=kind;text;
Mapping=<mapping version="1"/>
[Trace DDR]
Id=p
Platform={PLATFORM}
"""
SECOND = '[Second trace]\nPath=x\nNearby=input.prv\nMapping=<mapping version="1"/>\n'

EXTRAE = """<?xml version='1.0'?><trace enabled="yes"><!-- c --><counters enabled="no">
<uncore enabled="">A,UNC_M_CAS_COUNT:RD</uncore></counters><merge enabled="no">a</merge></trace>"""

WORKSPACES = """<boost_serialization version="10"><workspace_manager><workspaces><count>1</count>
<item><first>Headroom</first><second version="2"/></item></workspaces>
<workspacesOrder><count>1</count><item>Headroom</item></workspacesOrder></workspace_manager>
</boost_serialization>"""

JOINED = """#Paraver (d):3000_ns:1(2):1:1(1:1)
1:1:1:1:1:0:3000:1
2:1:1:1:1:10:40000001:1:40000050:1500
\fLEVEL NODE SIZE 1
a
\f"""


def run(*args: str) -> None:
    subprocess.run([sys.argv[1], *args], check=True, capture_output=True)


def pieces(lines: list[str], length: int) -> list[str]:
    return ["".join(lines[i:i + length]) for i in range(0, len(lines), length)]


def traces() -> list[str]:
    """Writes input.pcf, and returns short traces that have every kind of the sample's records."""
    run("sample", "sample", "--ranks=2", "--threads=2", "--steps=2", "--stalls")
    labels = Path("sample/synthetic.pcf").read_text()
    Path("input.pcf").write_text(re.sub(r"(VALUES\n(?:.+\n){12})(?:.+\n)+", r"\1", labels))
    lines = Path("sample/synthetic.prv").read_text().splitlines(keepends=True)
    header = "".join(lines[:2])
    records = [line for line in lines if line[0] in "123"]
    own = [line for line in records if line.split(":")[2] == "1"]
    readers = [line for line in records if re.match(r"2:\d+:2:[12]:", line)][:8]
    calls = [line for line in own if re.search(r"^3|:5000000\d:", line)]
    parts = pieces(calls, 12)[:6] + pieces(own, 16)[::len(own) // 160]
    return [header + "".join(readers) + part for part in parts]


def seeds(target: str) -> Sequence[Union[str, bytes]]:
    if target in COUNTERS:
        return COUNTERS[target]
    samples = traces()
    Path("input.prv").write_text(samples[0])
    recording = (HERE / "recording-seed.txt").read_text()
    saved = SAVED.replace("SIZE", str(len(samples[0])))
    if target == "efg":
        run("flow", "sample/synthetic.prv", "-o", "seed.efg")
        return [gzip.decompress(Path("seed.efg").read_bytes())]
    if target == "elf":
        subprocess.run("cc -x c - -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro -o seed.so"
                       .split(), input=b"int a[900], _ZN1n1bE[900] = {0};", check=True)
        return [Path("seed.so").read_bytes()]
    by_target: dict[str, Sequence[Union[str, bytes]]] = {
        "prv": [*samples, gzip.compress(samples[0].encode())],
        "tables": samples,
        "pcf": pieces(Path("input.pcf").read_text().splitlines(keepends=True), 30),
        "row": [Path("sample/synthetic.row").read_text()],
        "perf": [(HERE / "perf-seed.txt").read_text()],
        "recording": [recording],
        "join": [JOINED + recording.split("\f")[0]],
        "curves": ['{"50": [[1.5, 90], [80, 200]], "100": [[0, 88], [99, 170]]}',
                   "read_pct_rounded,bandwidth_smooth,latency_smooth\n50.0,1,90\n50.0,80,200\n"],
        "platform": [PLATFORM, (ROOT / "curves/xeon-max-9480-hbm.xml").read_text(),
                     '<platform version="1" name="P"><curve read-percent="100">1 90 80 200</curve>'
                     "</platform>", '{"platform": "ask"}',
                     '{"cpu_model": 920, "memory_system": "x", "cpu_freq_ghz": 2.6, '
                     '"cache_line_bytes": 64}'],
        "mlc": [MLC],
        "curve-folder": ["# MB/s cycles\n90000 400\n45000.5\t220\n-3 190\n\f80000 450\n100 200\n\f"
                         'CPU_FREQ=2.1\nBUS_WIDTH=64\nMEMORY_BINDING="local"\n'],
        "mapping": [MAPPING],
        "rules": [RULES],
        "topology": [TOPOLOGY],
        "machine": [MACHINE],
        "saved": [saved, saved + SECOND],
        "extrae": [EXTRAE],
        "workspaces": [WORKSPACES],
    }
    return by_target[target]


if __name__ == "__main__":
    Path("corpus").mkdir(exist_ok=True)
    for number, seed in enumerate(seeds(sys.argv[2])):
        content = seed if isinstance(seed, bytes) else seed.encode()
        Path("corpus", f"seed-{number}").write_bytes(content)
    shutil.rmtree("sample", ignore_errors=True)
