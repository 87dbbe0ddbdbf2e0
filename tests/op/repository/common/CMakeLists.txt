target_compile_definitions(tiling_headers INTERFACE LEAST_BLOCKS=$<IF:$<BOOL:${RUNS_ALONE}>,1,3>)
add_definitions(-DMOST_BLOCKS=2)
