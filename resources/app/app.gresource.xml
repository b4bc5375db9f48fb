<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/headroom/Headroom">
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui">ui/help-overlay.ui</file>
    <file>ui/filter-button.ui</file>
    <file>ui/import-dialog.ui</file>
    <file>ui/mapping-page.ui</file>
    <file>ui/measure-dialog.ui</file>
    <file>ui/message.ui</file>
    <file>ui/output-page.ui</file>
    <file>ui/page.ui</file>
    <file>ui/panel.ui</file>
    <file>ui/platform-page.ui</file>
    <file>ui/results.ui</file>
    <file>ui/selection-bar.ui</file>
    <file>ui/toast.ui</file>
    <file>ui/window.ui</file>
    <file>ui/wizard.ui</file>
    <file>icons/scalable/actions/hr-code-symbolic.svg</file>
    <file>icons/scalable/actions/hr-compare-symbolic.svg</file>
    <file>icons/scalable/actions/hr-curves-symbolic.svg</file>
    <file>icons/scalable/actions/hr-flow-symbolic.svg</file>
    <file>icons/scalable/actions/hr-histogram-symbolic.svg</file>
    <file>icons/scalable/actions/hr-mpi-symbolic.svg</file>
    <file>icons/scalable/actions/hr-objects-symbolic.svg</file>
    <file>icons/scalable/actions/hr-overview-symbolic.svg</file>
    <file>icons/scalable/actions/hr-scaling-symbolic.svg</file>
    <file>icons/scalable/actions/hr-timeline-symbolic.svg</file>
    <file>icons/scalable/apps/io.github.headroom.Headroom.svg</file>
  </gresource>
</gresources>
