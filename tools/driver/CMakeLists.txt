find_library(CUBELAB_XXHASH xxhash REQUIRED)

add_library(cubelab_driver STATIC
    architecture_hint.cc build.cc depfile.cc diagnostics.cc excerpt.cc loaded_kernel.cc options.cc pass_flags.cc passes.cc
    left_out_source.cc out_of_scope.cc response_file.cc toolchain.cc
    cache/cached_build.cc cache/cached_file.cc cache/fingerprint.cc cache/held_file.cc cache/store.cc
    device/compile_for_cores.cc device/device_code.cc device/device_source.cc device/hidden_launches.cc device/ir_module.cc
    device/large_frames.cc device/library_calls.cc device/refused_arithmetic.cc device/refused_calls.cc
    device/refused_declarations.cc device/wrapped_values.cc
    object/core_code.cc object/elf_object.cc object/merge.cc
    syntax/address_spaces.cc syntax/fixed_keys.cc syntax/function.cc syntax/guarded_kernels.cc syntax/kernels.cc syntax/launch_function.cc
    syntax/launches.cc syntax/missing_members.cc syntax/pointer_arguments.cc syntax/qualifiers.cc syntax/rewrite.cc
    syntax/simt.cc syntax/tokens.cc syntax/unused_declarations.cc
    system/files.cc system/process.cc system/scratch_directory.cc system/shared_library.cc)
target_link_libraries(cubelab_driver PUBLIC cubelab_runtime fmt::fmt Threads::Threads PRIVATE ${CUBELAB_XXHASH} ${CMAKE_DL_LIBS})
target_precompile_headers(cubelab_driver PRIVATE <algorithm> <filesystem> <functional> <map> <vector> <fmt/format.h>)
set_source_files_properties(architecture_hint.cc build.cc diagnostics.cc excerpt.cc loaded_kernel.cc options.cc pass_flags.cc
                            passes.cc response_file.cc toolchain.cc PROPERTIES COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")
list(JOIN CUBELAB_CLANG_NAMES "\",\"" names)
set_property(SOURCE toolchain.cc PROPERTY COMPILE_DEFINITIONS
    CUBELAB_CLANG="${CUBELAB_CLANG}" CUBELAB_CLANG_NAMES="${names}" CUBELAB_VERSION="${PROJECT_VERSION}")

add_executable(cubelab-c++ main.cc)
target_link_libraries(cubelab-c++ PRIVATE cubelab_driver)
