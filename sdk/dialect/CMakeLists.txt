target_sources(cubelab_runtime PRIVATE cpu_debug.cc launch.cc on_chip_variable.cc scalar_faults.cc)
