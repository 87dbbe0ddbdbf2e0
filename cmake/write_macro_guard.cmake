# Keeps a program's macros out of cubelab's headers, so that `-D INT8=1` or `#define RoundUp(a, b)` cannot break them.
#
# Writes into OUT a header for each of PUBLIC, which the driver finds first. It hides the macros whose names our headers
# spell, includes the real header, and restores them. A macro that our headers define or test stays as it is.
#
#   cmake -D ROOT=source -D ROOTS=include;dirs -D PUBLIC=a.h;b.h -D CLANG=clang++ -D OUT=dir -P write_macro_guard.cmake
cmake_minimum_required(VERSION 3.22)

set(NAME "[A-Za-z_][A-Za-z0-9_]*")

list(TRANSFORM ROOTS PREPEND -I OUTPUT_VARIABLE flags)
list(TRANSFORM PUBLIC PREPEND -include OUTPUT_VARIABLE includes)
execute_process(COMMAND ${CLANG} -std=c++17 -DCUBELAB_ARCH=3510 ${flags} ${includes} -dM -E -x c++ /dev/null
                -MMD -MF - OUTPUT_VARIABLE macros ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "#define ${NAME}" kept "${macros}")

# Of the model, only a few headers are in a kernel's compilation.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/model/*.h)
foreach(file ${files})
    string(FIND "${macros}" "/${file}" at)
    if(at EQUAL -1)
        list(REMOVE_ITEM files ${file})
    endif()
endforeach()
list(TRANSFORM files PREPEND ${ROOT}/)
file(GLOB_RECURSE others ${ROOT}/sdk/*.h ${ROOT}/library/*.h ${ROOT}/matmul/*.h)
list(FILTER others EXCLUDE REGEX "/sdk/host/op/")
foreach(file ${files} ${others})
    if(EXISTS ${file})
        file(READ ${file} text)
        string(REGEX REPLACE "//[^\n]*|\"[^\"\n]*\"" "" text "${text}")
        string(REGEX MATCHALL "#(if|elif)[^\n]*|#define ${NAME}" directives "${text}")
        string(APPEND kept " ${directives}")
        string(REGEX MATCHALL ${NAME} words "${text}")
        list(REMOVE_DUPLICATES words)
        list(APPEND names ${words})
    endif()
endforeach()
string(REGEX MATCHALL ${NAME} kept "${kept}")
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names ${kept})
list(FILTER names EXCLUDE REGEX "^(_|CUBELAB_|(and|or|not|xor)$)")
list(SORT names)

list(TRANSFORM names REPLACE ".+"
     "#ifdef \\0\n#pragma push_macro(\"\\0\")\n#undef \\0\n#define CUBELAB_HID_\\0\n#define CUBELAB_HID\n#endif\n"
     OUTPUT_VARIABLE hide)
list(TRANSFORM names REPLACE ".+" "#ifdef CUBELAB_HID_\\0\n#pragma pop_macro(\"\\0\")\n#undef CUBELAB_HID_\\0\n#endif\n"
     OUTPUT_VARIABLE restore)
list(JOIN hide "" hide)
list(JOIN restore "" restore)

# file(CONFIGURE) leaves an unchanged file its date, so nothing is compiled again.
file(CONFIGURE OUTPUT ${OUT}/cubelab_hide_macros.h CONTENT "@hide@" @ONLY)
file(CONFIGURE OUTPUT ${OUT}/cubelab_restore_macros.h CONTENT "@restore@#undef CUBELAB_HID\n" @ONLY)
foreach(header ${PUBLIC})
    file(CONFIGURE OUTPUT ${OUT}/${header} @ONLY CONTENT [[
#pragma once
#ifdef CUBELAB_GUARDED
#include_next <@header@>
#else
#define CUBELAB_GUARDED
#include <cubelab_hide_macros.h>
#include_next <@header@>
#ifdef CUBELAB_HID
#include <cubelab_restore_macros.h>
#endif
#undef CUBELAB_GUARDED
#endif
]])
endforeach()
