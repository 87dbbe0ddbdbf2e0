target_sources(cubelab_runtime PRIVATE
    core_clock.cc
    core_recorder.cc
    memory_system.cc
    prediction.cc
    prediction_json.cc
    recorder.cc
    simulation.cc
    transfer_survey.cc
)
# It only builds JSON, which is slow to optimise.
set_source_files_properties(prediction_json.cc TARGET_DIRECTORY cubelab_runtime PROPERTIES
    COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")
