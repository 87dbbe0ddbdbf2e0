find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(cubelab-calibrate fit.cc main.cc rows.cc tuner_check.cc)
# The time goes to the timer, and these libraries are slow to optimise.
target_compile_options(cubelab-calibrate PRIVATE -O0)
target_compile_definitions(cubelab-calibrate PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(cubelab-calibrate PRIVATE cubelab_tune CLI11::CLI11 Eigen3::Eigen)
set_property(SOURCE tuner_check.cc PROPERTY COMPILE_OPTIONS -O1)
