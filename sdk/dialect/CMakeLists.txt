target_sources(cubelab_runtime PRIVATE launch.cc on_chip_variable.cc scalar_faults.cc)
