target_sources(cubelab_runtime PRIVATE access.cc arithmetic.cc recorder.cc shuffle.cc)
