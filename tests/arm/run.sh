#!/usr/bin/env bash
# Builds the runtime and its tests for aarch64, and runs them under qemu-user. The arguments go to ctest.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

tests/arm/fetch_sysroot.sh build-arm/sysroot >&2
cmake --preset arm >&2
cmake --build --preset arm >&2

echo "== Neoverse N1, which has the dot-product extension"
QEMU_CPU=neoverse-n1 CUBELAB_EXPECTED_SIMD=neon-dot ctest --preset arm --parallel "$(nproc)" "$@"

# Only model/simd depends on the extension. ctest would reuse the list of paths from the run above.
echo "== Cortex-A72, which lacks it"
QEMU_CPU=cortex-a72 CUBELAB_EXPECTED_SIMD=neon qemu-aarch64 -L build-arm/sysroot build-arm/tests/simd_test --gtest_brief=1
