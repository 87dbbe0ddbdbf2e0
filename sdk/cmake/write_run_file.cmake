# CPack runs this to make NAME.run: run_file_header.sh, and after it an archive of what the project installs.
set(archive "${CPACK_TOPLEVEL_DIRECTORY}/package.tar.gz")
set(run_file "${CPACK_PACKAGE_DIRECTORY}/${CPACK_PACKAGE_FILE_NAME}")
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf "${archive}" .
                WORKING_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND cat "${CMAKE_CURRENT_LIST_DIR}/run_file_header.sh" "${archive}"
                OUTPUT_FILE "${run_file}" COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${run_file}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
message(STATUS "Wrote ${run_file}")
