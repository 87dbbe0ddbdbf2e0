// Which names the vendor's headers have in this compilation. A name that they lack is free for a program's own use.
#pragma once

// The host pass has no __NPU_ARCH__. A source that does not go through the driver has neither macro.
#if defined(__NPU_ARCH__)
#define CUBELAB_3510 (__NPU_ARCH__ == 3510)
#define CUBELAB_3510_OR_HOST CUBELAB_3510
#elif defined(CUBELAB_ARCH)
#define CUBELAB_3510 (CUBELAB_ARCH == 3510)
#define CUBELAB_3510_OR_HOST 1
#else
#define CUBELAB_3510 1
#define CUBELAB_3510_OR_HOST 1
#endif

/// For a field that dav-2201 lacks. It keeps its place under another name, since libcubelab is built once for both
/// architectures.
#if CUBELAB_3510_OR_HOST
#define CUBELAB_3510_FIELD(name) name
#else
#define CUBELAB_3510_FIELD(name) cubelabOnlyOn3510_##name
#endif
