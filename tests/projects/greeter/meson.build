project('greeter', 'c', default_options: ['c_std=gnu17', 'warning_level=3', 'werror=true'])

compiler = meson.get_compiler('c')
assert(compiler.has_argument('-Wshadow') and not compiler.has_argument('-fsanitize=thread'))

answers = {
  'HAVE_STRNLEN': compiler.has_function('strnlen'),
  'HAVE_NO_SUCH_FUNCTION': compiler.has_function('no_such_function'),
  'HAVE_UNISTD_H': compiler.has_header('unistd.h'),
  'HAVE_NO_SUCH_HEADER_H': compiler.has_header('no_such_header.h'),
}
flags = []
foreach name, answer : answers
  flags += '-D@0@=@1@'.format(name, answer.to_int())
endforeach

greeter = shared_library(
  'greeter',
  'src/greeter.c',
  c_args: flags,
  include_directories: 'include',
  gnu_symbol_visibility: 'hidden',
)
executable(
  'greet',
  'src/main.c',
  include_directories: 'include',
  link_with: greeter,
  dependencies: dependency('threads'),
)
