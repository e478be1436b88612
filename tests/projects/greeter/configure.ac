AC_INIT([greeter], [1])
AC_PROG_CC
AC_PROG_CPP
AC_CHECK_FUNCS([strnlen no_such_function])
AC_CHECK_HEADERS([unistd.h no_such_header.h])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
