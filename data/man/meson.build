install_man('headroom-cli.1', 'mess-prv.1', 'profet.1')
if gui
  install_man('headroom.1')
endif
