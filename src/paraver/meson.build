uses = [layer['analysis'], layer['import']]
sources = files(
  'body.c',
  'convert.c',
  'feed.c',
  'hints.c',
  'instance.c',
  'layout.c',
  'link.c',
  'marks.c',
  'original.c',
  'queue.c',
  'record-text.c',
  'views.c',
)
