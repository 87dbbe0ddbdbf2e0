# Operators laid out as in a team's repository. cubelab only reads these files.
option(RUNS_ALONE "May use a single core" ON)
add_subdirectory(common)
set(SPLITS_FINELY ON)
target_compile_definitions(${NAME}_tiling_obj PRIVATE $<$<BOOL:${SPLITS_FINELY}>:MOST_BLOCKS=4>
                           $<$<BOOL:${IS_UNIT_TEST}>:MOST_BLOCKS=1>)
