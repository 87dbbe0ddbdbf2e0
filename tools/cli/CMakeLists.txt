find_package(CLI11 REQUIRED)

add_executable(cubelab
    main.cc check_options.cc chips.cc data_commands.cc gemm.cc gemm_options.cc op.cc op_tensors.cc options.cc progress_bar.cc run.cc
    summary.cc tune.cc)
# These files only read arguments, and CLI11 is slow to optimise.
target_compile_options(cubelab PRIVATE -O0)
target_link_libraries(cubelab PRIVATE cubelab_op cubelab_tune CLI11::CLI11)
target_precompile_headers(cubelab PRIVATE <CLI/App.hpp> <CLI/Config.hpp> <CLI/Formatter.hpp> <nlohmann/json.hpp>)
add_dependencies(cubelab cubelab-c++) # whose contents name the entries of the compile cache
