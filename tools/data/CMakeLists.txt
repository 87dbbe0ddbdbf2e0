add_library(cubelab_data STATIC
    buffer.cc checkpoint.cc codebook.cc convert.cc element_type.cc input_file.cc json.cc layout.cc matrix.cc
    matrix_file.cc mx.cc npy.cc output_file.cc pack.cc parallel.cc product.cc random.cc repack.cc
    safetensors.cc wrong_size.cc
    foreign_file.cc overwrite.cc reading.cc warnings.cc
    compare/compare.cc compare/evidence.cc compare/files.cc compare/wrong_operands.cc compare/wrong_places.cc
    compare/wrong_sums.cc compare/wrong_values.cc
    compare/operand_arrays.cc compare/shuffled_axes.cc compare/tolerance.cc compare/typical_size.cc)
target_link_libraries(cubelab_data PUBLIC cubelab_runtime fmt::fmt Threads::Threads nlohmann_json::nlohmann_json)
target_precompile_headers(cubelab_data PRIVATE <algorithm> <filesystem> <functional> <span> <vector> <fmt/format.h>
    <nlohmann/json.hpp>)
# These only read and write small JSON texts, which is slow to optimise.
set_source_files_properties(checkpoint.cc json.cc safetensors.cc
                            PROPERTIES COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")

# Apart, so that builds without the tools need no ICU.
if(CUBELAB_TOOLS)
    find_package(ICU REQUIRED COMPONENTS i18n uc)
    add_library(cubelab_csv STATIC csv.cc text_file.cc)
    target_link_libraries(cubelab_csv PUBLIC cubelab_data PRIVATE ICU::i18n ICU::uc)
    target_compile_options(cubelab_csv PRIVATE -O0)
endif()
