<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/headroom/Headroom/report">
    <file>chart.js</file>
    <file>curves.js</file>
    <file>data.js</file>
    <file>figures.js</file>
    <file>format.js</file>
    <file>main.js</file>
    <file>report.css</file>
    <file>timeline.js</file>
  </gresource>
</gresources>
