// The driver puts this file ahead of the host pass of each source that is built with --npu-soc.
#pragma once
#pragma clang system_header

#if defined(__cplusplus) && defined(CUBELAB_NAMED_CHIP)
namespace cubelab {

/// Selects the chip when CUBELAB_CHIP does not.
void DeclareChip(const char* name);

// The priority puts this ahead of the program's own initialisers, which may already use the device.
__attribute__((constructor(101))) static void DeclareNamedChip() { DeclareChip(CUBELAB_NAMED_CHIP); }

}  // namespace cubelab
#endif
