target_sources(cubelab_runtime PRIVATE batch.cc convert.cc map.cc rearrange.cc reduce.cc)
