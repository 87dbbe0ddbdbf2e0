add_library(cubelab_tune STATIC rehearsal.cc)
target_link_libraries(cubelab_tune PUBLIC cubelab_gemm)
