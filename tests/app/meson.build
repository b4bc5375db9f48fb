foreach file : run_command('find', '.', '-name', 'test_*.py', '-printf', '%f ',
                           check: true).stdout().split()
  test('app-' + file.substring(5, -3), python, args: files(file), env: test_env,
       depends: programs, suite: 'app', timeout: 1800)
endforeach
