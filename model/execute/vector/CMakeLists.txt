target_sources(cubelab_runtime PRIVATE
    batch.cc compute.cc convert.cc float_lanes.cc function.cc map.cc rearrange.cc reduce.cc)
# A square root that may set errno is not vectorised, and UB holds every type.
set_source_files_properties(float_lanes.cc TARGET_DIRECTORY cubelab_runtime PROPERTIES
                            COMPILE_OPTIONS "-fno-math-errno;-fno-strict-aliasing;-Wno-pass-failed" SKIP_PRECOMPILE_HEADERS ON)
