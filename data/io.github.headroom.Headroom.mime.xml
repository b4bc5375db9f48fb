<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-paraver-trace">
    <comment>Paraver trace</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.prv"/>
    <magic><match type="string" offset="0" value="#Paraver ("/></magic>
  </mime-type>
  <mime-type type="application/x-compressed-paraver-trace">
    <comment>Compressed Paraver trace</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.prv.gz"/>
  </mime-type>
  <mime-type type="application/x-headroom-analysis">
    <comment>Headroom analysis</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.headroom"/>
    <magic><match type="string" offset="0" value="[Headroom analysis]"/></magic>
  </mime-type>
</mime-info>
