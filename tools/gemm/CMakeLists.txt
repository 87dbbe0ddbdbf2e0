add_library(cubelab_gemm STATIC
    device_data.cc generate.cc inputs.cc json.cc kernel.cc kernel_source.cc options.cc plan.cc problem.cc
    reference.cc reference_operands.cc request.cc run.cc)
target_link_libraries(cubelab_gemm PUBLIC cubelab_data cubelab_driver)
target_precompile_headers(cubelab_gemm PRIVATE <algorithm> <filesystem> <functional> <span> <vector> <fmt/format.h>
    <nlohmann/json.hpp>)
set_source_files_properties(json.cc kernel.cc kernel_source.cc options.cc request.cc
                            PROPERTIES COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")
