find_package(ASC REQUIRED)
enable_language(ASC)

add_executable(answer answer.asc)
target_link_libraries(answer PRIVATE ascendcl)
