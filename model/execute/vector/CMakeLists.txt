file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
target_sources(cubelab_runtime PRIVATE ${sources})
# A square root that may set errno is not vectorised, and UB holds every type.
set_source_files_properties(float_lanes.cc TARGET_DIRECTORY cubelab_runtime PROPERTIES
                            COMPILE_OPTIONS "-fno-math-errno;-fno-strict-aliasing;-Wno-pass-failed" SKIP_PRECOMPILE_HEADERS ON)
