<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Xeon Platinum 8460Y+, 8 × DDR5-4800"
          memory="DDR" clock-ghz="2.79" families="spr" cores="40" channels="8"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="512" ipc-max="6" llc-cycles="100" miss-registers="48">
    Reorder buffer and width: the usual figures quoted for the Golden Cove core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="267" latency-ns="111 123 139 162 223"/>
  <model read-percent="90" peak-gb-s="240" latency-ns="110 124 145 167 231"/>
  <model read-percent="75" peak-gb-s="241" latency-ns="110 128 160 191 257"/>
  <model read-percent="50" peak-gb-s="235" latency-ns="110 135 172 248 347"/>
</platform>
