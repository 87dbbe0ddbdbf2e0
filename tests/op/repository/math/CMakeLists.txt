add_subdirectory(compact)
add_subdirectory(weighted_sum)
