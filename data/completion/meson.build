# Bash looks for a file named after the command.
foreach name : ['headroom-cli', 'mess-prv', 'profet'] + (gui ? ['headroom'] : [])
  install_data('headroom.bash', rename: name,
               install_dir: get_option('datadir') / 'bash-completion/completions')
endforeach
