<?xml version="1.0" encoding="UTF-8"?>
<platform version="1" name="Kunpeng 920, 8 × DDR4-2933"
          memory="DDR" clock-ghz="2.6" families="hisi_sccl" channels="8"
          cpu-model="920" memory-system="ddr4_2933"
          credit="the Barcelona Supercomputing Center">
  <core reorder-buffer="128" ipc-max="4" llc-cycles="40" miss-registers="16">
    Width: the usual figure quoted for the TaiShan v110 core. Reorder buffer, last-level cache
    latency and miss registers: assumed. None was measured on this machine.
  </core>
  <model read-percent="100" peak-gb-s="158" latency-ns="98 129 158 208 405"/>
  <model read-percent="90" peak-gb-s="130" latency-ns="99 132 165 239 434"/>
  <model read-percent="75" peak-gb-s="126" latency-ns="99 134 170 227 500"/>
  <model read-percent="50" peak-gb-s="114" latency-ns="99 126 193 259 590"/>
  <model read-percent="0" peak-gb-s="114" latency-ns="99 132 197 257 304"/>
</platform>
