"""A small window from which the URIs in its arguments can be dragged, as from a file manager."""

import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402


def show_answer(_context, action):
    handle.set_label("Accepted" if action else "Files")


handle = Gtk.Button(label="Files")
handle.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
handle.drag_source_add_uri_targets()
handle.connect("drag-data-get", lambda _widget, _context, data, *_: data.set_uris(sys.argv[1:]))
handle.connect("drag-begin", lambda _, context: context.connect("action-changed", show_answer))
handle.connect("drag-end", lambda *_: print("ended", flush=True))

window = Gtk.Window(child=handle)
window.move(20, 600)
window.show_all()
Gtk.main()
