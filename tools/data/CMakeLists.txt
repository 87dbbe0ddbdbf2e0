add_library(cubelab_data STATIC
    buffer.cc checkpoint.cc codebook.cc convert.cc csv.cc element_type.cc input_file.cc json.cc layout.cc matrix.cc
    matrix_file.cc mx.cc npy.cc output_file.cc pack.cc parallel.cc product.cc random.cc repack.cc
    safetensors.cc wrong_size.cc
    foreign_file.cc overwrite.cc reading.cc warnings.cc
    compare/compare.cc compare/evidence.cc compare/files.cc compare/wrong_operands.cc compare/wrong_places.cc
    compare/wrong_sums.cc compare/wrong_values.cc
    compare/operand_arrays.cc compare/shuffled_axes.cc compare/tolerance.cc compare/typical_size.cc)
target_link_libraries(cubelab_data PUBLIC cubelab_runtime fmt::fmt Threads::Threads nlohmann_json::nlohmann_json)
# Where GNU libiconv is installed, as on conda-forge, its header hides glibc's. FindIconv does not notice that.
find_library(CUBELAB_ICONV iconv)
target_link_libraries(cubelab_data PRIVATE $<$<BOOL:${CUBELAB_ICONV}>:${CUBELAB_ICONV}>)
target_precompile_headers(cubelab_data PRIVATE <algorithm> <filesystem> <functional> <span> <vector> <fmt/format.h>)
# These only read and write small JSON texts, which is slow to optimise.
set_source_files_properties(checkpoint.cc json.cc safetensors.cc
                            PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
