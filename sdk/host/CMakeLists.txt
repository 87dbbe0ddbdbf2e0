target_sources(cubelab_runtime PRIVATE
    acl_call.cc acl_copy.cc acl_device.cc acl_event.cc acl_memory.cc acl_stream.cc acl_types.cc
    host_memory.cc platform_ascendc.cc session.cc stream_launch.cc)
