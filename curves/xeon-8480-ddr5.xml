<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Xeon Platinum 8480+, 8 × DDR5-4800"
          memory="DDR" clock-ghz="2.98" families="spr" cores="56" channels="8"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="512" ipc-max="6" llc-cycles="100" miss-registers="48">
    Reorder buffer and width: the usual figures quoted for the Golden Cove core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="241" latency-ns="117 132 151 182 254"/>
  <model read-percent="90" peak-gb-s="211" latency-ns="115 133 158 197 255"/>
  <model read-percent="75" peak-gb-s="201" latency-ns="115 138 171 218 295"/>
  <model read-percent="57" peak-gb-s="192" latency-ns="115 147 189 254 357"/>
</platform>
