# libbacktrace comes with GCC, and its header lies beside the compiler's own. conda-forge has only libstdc++'s copy.
find_library(BACKTRACE_LIBRARY NAMES backtrace stdc++exp HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
find_path(BACKTRACE_HEADERS backtrace.h HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATHS ${PROJECT_SOURCE_DIR}/cmake
          PATH_SUFFIXES include libstdc++exp REQUIRED)
set_source_files_properties(report/source_location.cc TARGET_DIRECTORY cubelab_runtime
                            PROPERTIES COMPILE_OPTIONS "-idirafter${BACKTRACE_HEADERS}")
target_link_libraries(cubelab_runtime PRIVATE Boost::context ${BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})

target_sources(cubelab_runtime PRIVATE
    chip/chip.cc
    chip/timing_constants.cc
    execute/atomic.cc
    execute/deferred/deferring_cube.cc
    execute/deferred/loans.cc
    execute/deferred/mmad_chain.cc
    execute/deferred/windows.cc
    execute/execute.cc
    execute/fixpipe.cc
    execute/load_image.cc
    execute/load_pixels.cc
    execute/mmad.cc
    execute/transfer.cc
    host/page_guard.cc
    isa/cross_route.cc
    isa/footprint.cc
    isa/ordering.cc
    isa/vector_footprint.cc
    isa/vector_function.cc
    machine/bounds.cc
    machine/chip_memory.cc
    machine/core.cc
    machine/cross_flags.cc
    machine/deadlock.cc
    machine/device.cc
    machine/division.cc
    machine/garbage_trials.cc
    machine/global_memory.cc
    machine/pointer_hooks.cc
    machine/poll_watch.cc
    machine/pooled_blocks.cc
    machine/run.cc
    machine/thread_pool.cc
    machine/traps.cc
    machine/wait_probe.cc
    numeric/small_float.cc
    report/baseline.cc
    report/finding.cc
    report/finding_log.cc
    report/json_report.cc
    report/python_stack.cc
    report/record.cc
    report/source_location.cc
    report/source_text.cc
    report/tally.cc
    rules/rule.cc
    runtime/program.cc
    runtime/runtime.cc
    runtime/test_runner.cc
)
set_source_files_properties(report/baseline.cc report/json_report.cc report/record.cc report/source_text.cc
                            runtime/program.cc runtime/test_runner.cc machine/deadlock.cc
                            TARGET_DIRECTORY cubelab_runtime PROPERTIES COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")
add_subdirectory(execute/vector)
add_subdirectory(check)
add_subdirectory(profile)
add_subdirectory(simd)
add_subdirectory(timing)
