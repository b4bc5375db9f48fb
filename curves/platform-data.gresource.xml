<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/headroom/Headroom/hardware">
    <file>counter-rules.xml</file>
  </gresource>
  <gresource prefix="/io/github/headroom/Headroom/hardware/platforms">
    <file>epyc-7742-ddr4.xml</file>
    <file>grace-lpddr5.xml</file>
    <file>kunpeng-920-ddr4.xml</file>
    <file>xeon-5218-ddr4.xml</file>
    <file>xeon-6146-ddr4.xml</file>
    <file>xeon-8460y-ddr5.xml</file>
    <file>xeon-8480-ddr5.xml</file>
    <file>xeon-8480-ddr5-highmem.xml</file>
    <file>xeon-e5-2670-ddr3.xml</file>
    <file>xeon-max-9480-hbm.xml</file>
  </gresource>
</gresources>
