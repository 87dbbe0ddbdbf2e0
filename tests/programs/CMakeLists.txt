cubelab_add_test(programs_test calling_test.cc programs_test.cc)
target_compile_definitions(programs_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(programs_test PRIVATE test_workspace nlohmann_json::nlohmann_json)
