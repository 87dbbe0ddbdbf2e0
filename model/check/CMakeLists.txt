# A check registers itself, so its file needs no mention here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
target_sources(cubelab_runtime PRIVATE ${sources})
