catalogues = i18n.gettext('headroom', preset: 'glib', args: ['--no-location', '--sort-output'])[0]
