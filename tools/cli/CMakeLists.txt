find_package(CLI11 REQUIRED)

add_executable(cubelab main.cc chips.cc data_commands.cc options.cc run.cc)
# These files only read arguments, and CLI11 is slow to optimise.
target_compile_options(cubelab PRIVATE -O0)
target_link_libraries(cubelab PRIVATE cubelab_data cubelab_driver CLI11::CLI11 nlohmann_json::nlohmann_json)
