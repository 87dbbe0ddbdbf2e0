cubelab_add_test(cli_test cache_test.cc commands_test.cc)
target_link_libraries(cli_test PRIVATE test_workspace nlohmann_json::nlohmann_json)
