<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/headroom/Headroom/report">
    <file>bar.js</file>
    <file>chart.js</file>
    <file>csv.js</file>
    <file>curves.js</file>
    <file>data.js</file>
    <file>figures.js</file>
    <file>format.js</file>
    <file>main.js</file>
    <file>page.js</file>
    <file>report.css</file>
    <file>run.js</file>
    <file>selection.js</file>
    <file>sums.js</file>
    <file>table.js</file>
    <file>timeline.js</file>
  </gresource>
</gresources>
