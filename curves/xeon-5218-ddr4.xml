<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Xeon Gold 5218, 6 × DDR4-2666"
          memory="DDR" clock-ghz="2.3" families="skx" cores="16" channels="6"
          cpu-model="xeon_5218" memory-system="ddr4_2666"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="224" ipc-max="4" llc-cycles="60" miss-registers="32">
    Reorder buffer and width: the usual figures quoted for the Cascade Lake core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="112" latency-ns="85 108 125 144 185"/>
  <model read-percent="90" peak-gb-s="101" latency-ns="85 104 119 140 204"/>
  <model read-percent="75" peak-gb-s="97" latency-ns="85 101 118 149 237"/>
  <model read-percent="50" peak-gb-s="94" latency-ns="84 99 123 168 285"/>
</platform>
