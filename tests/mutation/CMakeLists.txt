add_library(mutation STATIC mutants.cc order_graph.cc recording.cc)
target_compile_options(mutation PRIVATE -O1)
target_link_libraries(mutation PRIVATE cubelab_runtime GTest::gtest fmt::fmt)
