platform_resources = gnome.compile_resources('platform-data', 'platform-data.gresource.xml',
  source_dir: ['.', '../data'], c_name: 'hr_platform_data', extra_args: '--manual-register')

# Paraver runs no tool without a config, so each platform has one. "ask" opens the wizard.
foreach id : [
  'ask',
  'epyc-7742-ddr4',
  'grace-lpddr5',
  'kunpeng-920-ddr4',
  'xeon-5218-ddr4',
  'xeon-6146-ddr4',
  'xeon-8460y-ddr5',
  'xeon-8480-ddr5',
  'xeon-8480-ddr5-highmem',
  'xeon-e5-2670-ddr3',
  'xeon-max-9480-hbm',
]
  configure_file(input: '../data/launcher-config.json.in', output: id + '.json',
                 configuration: {'ID': id}, install_dir: pkgdatadir / 'configs')
endforeach
