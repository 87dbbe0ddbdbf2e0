# Runs before project(). The compiler driver looks for the same names when this clang is gone.
set(CUBELAB_CLANG_NAMES clang++-19 clang++-20 clang++-21 clang++-18 clang++-17 clang++)
find_program(CUBELAB_CLANG NAMES $ENV{CUBELAB_CLANG} ${CUBELAB_CLANG_NAMES})
execute_process(COMMAND ${CUBELAB_CLANG} -dumpversion OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT version VERSION_GREATER_EQUAL 17)
    set(found "there is no clang++ on the PATH")
    if(CUBELAB_CLANG)
        set(found "${CUBELAB_CLANG} is version ${version}")
    endif()
    unset(CUBELAB_CLANG CACHE)
    message(FATAL_ERROR "cubelab needs clang 17 or newer, and ${found}. Run\n"
                        "  apt-get install clang-19 lld-19 llvm-19\n"
                        "or create the conda environment of environment.yml. docs/install.md lists the other packages.")
endif()
if(NOT DEFINED CMAKE_CXX_COMPILER)
    set(CMAKE_CXX_COMPILER ${CUBELAB_CLANG})
endif()
