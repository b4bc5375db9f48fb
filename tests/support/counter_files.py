"""One synthetic run of two seconds, as each counter tool would write it."""

import gzip
import json

# The GB that were read and written, by second and socket.
RUN = [[(8, 2), (3, 1)], [(16, 4), (3, 1)]]
EVENTS = "uncore_imc/cas_count_read/", "uncore_imc/cas_count_write/"


def perf(line):
    """Each second has an event of no interest, and then those of memory."""
    text = ""
    for second, sockets in enumerate(RUN, 1):
        text += line(f"{second}.000000000", 0, 1000.0, "msec", "cpu-clock")
        for direction, event in enumerate(EVENTS):
            for socket, gb in enumerate(sockets):
                mib = gb[direction] * 1e9 / 2**20
                text += line(f"{second}.000000000", socket, mib, "MiB", event)
    return text


PERF_CSV = perf("     {},S{},1,{:.2f},{},{},6000000000,100.00,,\n".format)
PERF_PLAIN = "#           time CPU     counts unit events\n" + perf(
    lambda time, socket, *rest: "{:>16} CPU{:<4} {:18,.2f} {:4} {}   #  1.0 M/sec\n".format(
        time, 8 * socket, *rest))
PERF_JSON = perf(('{{"interval" : {}, "socket" : "S{}", "aggregate-number" : 1, "counter-value" : '
                  '"{:f}", "unit" : "{}", "event" : "{}", "pcnt-running" : 100.00}}\n').format)

PCM_MEMORY = (
    ",," + 9 * "SKT0," + 4 * "SKT1," + "System,System,System\n"
    "Date,Time,Ch0Read,Ch0Write,Ch1Read,Ch1Write,Ch2Read,Ch2Write,Mem Read (MB/s),Mem Write (MB/s),"
    "P. Write (T/s),Ch0Read,Ch0Write,Mem Read (MB/s),Mem Write (MB/s),Read,Write,Memory\n"
    "2027-01-01,10:00:00.250, 4000.00, 1000.00,,, 4000.00, 1000.00, 8000.00, 2000.00,77,"
    " 3000.00, 1000.00, 3000.00, 1000.00,11000.00, 3000.00,14000.00\n"
    "2027-01-01,10:00:01.250, 8000.00, 2000.00,,, 8000.00, 2000.00,16000.00, 4000.00,77,"
    " 3000.00, 1000.00, 3000.00, 1000.00,19000.00, 5000.00,24000.00\n")

# An old version, past midnight.
PCM = ("System;;;;;Socket0;;;Socket1;;;Core0 (Socket 0);\n"
       "Date;Time;L2MISS;READ;WRITE;READ;WRITE;TEMP;READ;WRITE;TEMP;L2MISS;\n"
       "2027-01-01;23:59:59.500;0.6;11;3;8;2;N/A;3;1;N/A;0.1;\n"
       "2027-01-02;00:00:00.500;0.6;19;5;1.6e+01;4;N/A;3;1;N/A;0.1;\n")

LIKWID_HEAD = ("CPU type:\tIntel Xeon SandyBridge EN/EP processor\nCPU clock:\t2.60 GHz\n"
               "# HWThreads: 0|1|8\n"
               "# GID|MetricsCount|CpuCount|Total runtime [s]|Runtime (RDTSC) [s]|CPI|"
               "Memory read bandwidth [MBytes/s]|Memory write bandwidth [MBytes/s]|"
               "Memory bandwidth [MBytes/s]\n")
LIKWID_ROWS = ("1 5 3 1.0 1.0 1.0 1.0 0.7 0.7 - 8000.0 0 3000.0 2000.0 0 1000.0 10000.0 0 4000.0\n"
               "1 5 3 2.0000000001 1.0 1.0 1.0 0.7 0.7 - 16000.0 0 3000.0 4000.0 0 1000.0 "
               "20000.0 0 4000.0\n")

UPROF = ("AMDuProfPcm Report\n\nNumber of Sockets :,2\nSocket, CCX, Core(s)\n0,0, 0 1 2 3\n"
         "Multiplex interval (ms):,250\nSample interval (ms):,1000\n\n"
         "DF METRICS,,,\nSystem (Aggregated),,,\n"
         "Total Mem Bw (GB/s),Total Mem RdBw (GB/s),Total Mem WrBw (GB/s),\nProfiling started.\n"
         "14.00,11.00,3.00,\n24.00,19.00,5.00,\n")

MESS = ("Timestamp(s),Bandwidth(GB/s),ReadBytes,WriteBytes\n"
        "1.0000,14.0000,11000000000,3000000000\n2.0000,24.0000,19000000000,5000000000\n")


def job_data(scope="node", nodes=None):
    """`nodes` has each node's series of GB/s, a minute apart."""
    nodes = nodes or {"n1": [[30, None, 70]], "n2": [[10, 20, 30]]}
    series = [{"data": values, "hostname": name, "id": str(i)}
              for name, parts in nodes.items() for i, values in enumerate(parts)]
    metric = {"unit": {"base": "B/s", "prefix": "G"}, "timestep": 60, "series": series}
    other = {"node": {"timestep": 1, "series": [{"hostname": 'a "}\\', "data": [1]}]}}
    return json.dumps({"clock": other, "mem_bw": {scope: metric}}, indent=1)


def write_job(folder, *contents):
    folder.mkdir(parents=True)
    meta = {"startTime": 1610612736, "subCluster": "main", "shared": "none"}
    (folder / "meta.json").write_text(json.dumps(meta))
    (folder / "data.json.gz").write_bytes(gzip.compress(job_data(*contents).encode()))
    return folder


# What each tool's fuzz target starts from.
SEEDS = {"perf-stat": [PERF_CSV, PERF_PLAIN, PERF_JSON], "pcm": [PCM_MEMORY, PCM],
         "likwid": [LIKWID_HEAD + LIKWID_ROWS], "uprof": [UPROF], "mess": [MESS],
         "cockpit": [job_data(), job_data("socket")]}
