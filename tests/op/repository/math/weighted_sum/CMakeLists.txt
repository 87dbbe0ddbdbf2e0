add_kernel_sources(COMPUTE_UNITS ascend910b OPTIONS "-DOFFSET=0" -Werror) # not -DOFFSET=1
add_kernel_sources(COMPUTE_UNITS ascend310p OPTIONS "-DOFFSET=2")
