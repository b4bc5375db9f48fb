uses = [layer['trace'], libxml, json]
sources = files(
  'builtin.c',
  'choice.c',
  'curve-files.c',
  'curve-text.c',
  'extrae-config.c',
  'fields.c',
  'find.c',
  'launcher-config.c',
  'library.c',
  'machines.c',
  'mapping-file.c',
  'mapping.c',
  'model.c',
  'platform-file.c',
  'platform.c',
  'recognise.c',
  'rules.c',
  'summary.c',
  'topology.c',
  'xml.c',
)
sources += platform_resources
