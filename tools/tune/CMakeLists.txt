add_library(cubelab_tune STATIC
    cells.cc estimate.cc explain.cc forecast.cc json.cc project.cc rehearsal.cc search.cc shape_columns.cc shape_list.cc
    space.cc)
target_link_libraries(cubelab_tune PUBLIC cubelab_gemm cubelab_csv)
target_precompile_headers(cubelab_tune REUSE_FROM cubelab_gemm)
# These only handle short texts, with code that is slow to optimise.
set_source_files_properties(cells.cc explain.cc forecast.cc json.cc project.cc shape_columns.cc shape_list.cc
                            PROPERTIES COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")

file(READ project_main.asc MAIN)
file(CONFIGURE OUTPUT project_main.inc CONTENT "R\"main(@MAIN@)main\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS project_main.asc)
target_include_directories(cubelab_tune PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
