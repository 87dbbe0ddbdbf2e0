target_sources(cubelab_runtime PRIVATE
    c_api.cc
    call.cc
    copy.cc
    cross_sync.cc
    dump.cc
    fixpipe.cc
    load.cc
    load_image.cc
    mmad.cc
    print.cc
    quant_mode.cc
    queue.cc
    sync.cc
    system.cc
    tensor.cc
)
add_subdirectory(vector)
