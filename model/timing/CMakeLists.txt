target_sources(cubelab_runtime PRIVATE
    core_clock.cc
    core_recorder.cc
    memory_system.cc
    prediction.cc
    recorder.cc
    simulation.cc
    transfer_survey.cc
)
