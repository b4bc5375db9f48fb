<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="NVIDIA Grace, LPDDR5"
          memory="DDR" clock-ghz="3.29" families="grace" cores="72"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="320" ipc-max="8" llc-cycles="125" miss-registers="48">
    Reorder buffer and width: the usual figures quoted for the Neoverse V2 core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="442" latency-ns="177 193 222 261 308"/>
  <model read-percent="90" peak-gb-s="429" latency-ns="177 201 248 282 347"/>
  <model read-percent="75" peak-gb-s="408" latency-ns="177 210 271 311 430"/>
  <model read-percent="50" peak-gb-s="376" latency-ns="177 208 300 357 574"/>
</platform>
