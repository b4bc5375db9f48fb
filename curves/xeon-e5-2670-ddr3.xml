<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Xeon E5-2670, 4 × DDR3-1600"
          memory="DDR" clock-ghz="3.0" families="snbep" cores="8" channels="4"
          cpu-model="xeon_e5_2670" memory-system="ddr3_1600"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="168" ipc-max="4" llc-cycles="30" miss-registers="16">
    Reorder buffer and width: the usual figures quoted for the Sandy Bridge core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="45" latency-ns="77 89 96 112 154"/>
  <model read-percent="90" peak-gb-s="41" latency-ns="76 90 98 113 151"/>
  <model read-percent="75" peak-gb-s="40" latency-ns="76 90 97 114 153"/>
  <model read-percent="50" peak-gb-s="38" latency-ns="77 89 97 109 125"/>
</platform>
