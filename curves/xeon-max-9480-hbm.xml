<?xml version="1.0" encoding="UTF-8"?>
<!-- The measurement stops at half the theoretical bandwidth, before any knee. -->
<platform version="1" name="Xeon Max 9480, 4 × HBM2"
          memory="HBM" clock-ghz="2.19" families="spr_hbm" cores="56" channels="32"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="512" ipc-max="6" llc-cycles="75" miss-registers="48">
    Reorder buffer and width: the usual figures quoted for the Golden Cove core. Last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="82" peak-gb-s="623" latency-ns="129 147 161 182 197"/>
  <model read-percent="50" peak-gb-s="817" latency-ns="129 157 183 200 220"/>
</platform>
