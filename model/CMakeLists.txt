target_sources(cubelab_runtime PRIVATE chip/chip.cc)
