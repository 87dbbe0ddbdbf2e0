target_sources(cubelab_runtime PRIVATE chrome_trace.cc profile.cc program_timer.cc report_page.cc tile_map.cc timeline.cc)

file(READ report_page.html PAGE)
file(READ report_page.js SCRIPT)
string(REPLACE "@SCRIPT@" "${SCRIPT}" PAGE "${PAGE}")
file(CONFIGURE OUTPUT report_page.inc CONTENT "R\"page(@PAGE@)page\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report_page.html report_page.js)
# It only builds JSON, which is slow to optimise.
set_source_files_properties(report_page.cc TARGET_DIRECTORY cubelab_runtime PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR} COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")
