target_sources(cubelab_runtime PRIVATE queue.cc tiling_data.cc workspace.cc)
