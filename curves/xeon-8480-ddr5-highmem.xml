<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Xeon Platinum 8480+, 8 × DDR5-4800 in 64 GB modules"
          memory="DDR" clock-ghz="2.97" families="spr" cores="56" channels="8"
          cpu-model="xeon_platinum_8480" memory-system="ddr5_4800"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="512" ipc-max="6" llc-cycles="100" miss-registers="48">
    Reorder buffer and width: the usual figures quoted for the Golden Cove core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="263" latency-ns="117 129 147 177 250"/>
  <model read-percent="90" peak-gb-s="234" latency-ns="116 131 150 186 246"/>
  <model read-percent="75" peak-gb-s="235" latency-ns="116 135 161 199 288"/>
  <model read-percent="50" peak-gb-s="226" latency-ns="116 142 180 258 388"/>
</platform>
