<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Xeon Gold 6146, 6 × DDR4-2666"
          memory="DDR" clock-ghz="3.2" families="skx" cores="12" channels="6"
          cpu-model="xeon_6146" memory-system="ddr4_2666"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="224" ipc-max="4" llc-cycles="70" miss-registers="32">
    Reorder buffer and width: the usual figures quoted for the Skylake core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="108" latency-ns="87 108 121 134 147"/>
  <model read-percent="90" peak-gb-s="94" latency-ns="87 106 117 128 179"/>
  <model read-percent="75" peak-gb-s="91" latency-ns="86 106 119 136 198"/>
  <model read-percent="50" peak-gb-s="89" latency-ns="86 104 116 137 201"/>
  <model read-percent="0" peak-gb-s="72" latency-ns="86 101 109 116 128"/>
</platform>
