target_sources(cubelab_runtime PRIVATE cast.cc map.cc math.cc move.cc reduce.cc vector_call.cc)
