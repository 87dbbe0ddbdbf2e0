target_sources(cubelab_runtime PRIVATE dispatch.cc portable.cc)
