cmake_minimum_required(VERSION 3.16)
project(greeter C)

include(CheckCCompilerFlag)
include(CheckFunctionExists)
include(CheckIncludeFile)
find_package(Threads REQUIRED)

check_c_compiler_flag(-Wshadow TAKES_WARNING)
check_c_compiler_flag(-fsanitize=thread TAKES_SANITIZER)
if(NOT TAKES_WARNING OR TAKES_SANITIZER)
  message(FATAL_ERROR "a probe for a flag got the wrong answer")
endif()

if(NOT "/usr/include" IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES
   OR NOT "c" IN_LIST CMAKE_C_IMPLICIT_LINK_LIBRARIES)
  message(FATAL_ERROR "the output of -v was not understood")
endif()

check_function_exists(strnlen HAVE_STRNLEN)
check_function_exists(no_such_function HAVE_NO_SUCH_FUNCTION)
check_include_file(unistd.h HAVE_UNISTD_H)
check_include_file(no_such_header.h HAVE_NO_SUCH_HEADER_H)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_library(greeter SHARED src/greeter.c)
target_include_directories(greeter PUBLIC include)
target_precompile_headers(greeter PRIVATE <stdio.h>)
foreach(answer HAVE_STRNLEN HAVE_NO_SUCH_FUNCTION HAVE_UNISTD_H HAVE_NO_SUCH_HEADER_H)
  target_compile_definitions(greeter PRIVATE ${answer}=$<BOOL:${${answer}}>)
endforeach()

add_executable(greet src/main.c)
target_link_libraries(greet greeter Threads::Threads)
