target_sources(cubelab_runtime PRIVATE launch.cc scalar_faults.cc)
