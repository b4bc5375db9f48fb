<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="EPYC 7742, 8 × DDR4-3200"
          memory="DDR" clock-ghz="2.25" families="zen2" cores="64" channels="8"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="224" ipc-max="5" llc-cycles="39" miss-registers="22">
    Reorder buffer and width: the usual figures quoted for the Zen 2 core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="94" peak-gb-s="138" latency-ns="121 140 147 151 169"/>
  <model read-percent="75" peak-gb-s="140" latency-ns="120 137 144 159 237"/>
  <model read-percent="50" peak-gb-s="141" latency-ns="120 139 147 171 224"/>
  <model read-percent="0" peak-gb-s="140" latency-ns="120 132 150 176 239"/>
</platform>
