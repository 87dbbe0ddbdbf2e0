target_sources(cubelab_runtime PRIVATE activation.cc broadcast.cc dequant.cc recipe.cc sequence.cc)
