<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="headroom">
  <schema id="io.github.headroom.Headroom" path="/io/github/headroom/Headroom/">
    <key name="dark" type="b">
      <default>false</default>
      <summary>Use the dark theme</summary>
    </key>
    <key name="colour-blind" type="b">
      <default>false</default>
      <summary>Draw stress in colour-blind-safe colours</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1240, 720)</default>
      <summary>The width and height of a new window</summary>
    </key>
    <key name="maximised" type="b">
      <default>false</default>
      <summary>Start maximised</summary>
    </key>
    <key name="recent" type="as">
      <default>[]</default>
      <summary>The traces and analyses opened last, as URIs</summary>
    </key>
    <key name="source-folder" type="ay">
      <default>b''</default>
      <summary>The folder in which source code was last found</summary>
    </key>
  </schema>
</schemalist>
