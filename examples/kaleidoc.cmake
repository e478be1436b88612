# A CMake toolchain file: cmake --toolchain kaleidoc.cmake
#
# CMake takes kaleidoc for the GNU C 4.2 that `__GNUC__` names, and knows of no C11 in that.
if(NOT DEFINED ENV{CC})
  set(CMAKE_C_COMPILER kaleidoc)
endif()
foreach(year 11 17 23)
  set(CMAKE_C${year}_STANDARD_COMPILE_OPTION -std=c${year})
  set(CMAKE_C${year}_EXTENSION_COMPILE_OPTION -std=gnu${year})
  set(CMAKE_C${year}_STANDARD__HAS_FULL_SUPPORT ON)
endforeach()
