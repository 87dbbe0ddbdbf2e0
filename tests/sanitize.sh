#!/usr/bin/env bash
# Runs tests under the sanitizers: those of threads, faults and parsers, or with --all every one that needs no driver.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."

if [[ $* != '' && $* != --all ]]; then
    echo "usage: ./dev sanitize [--all]" >&2
    exit 2
fi
declare -A QUICK=([asan]='host_test model_test data_test' [tsan]='host_test model_test')
export RC_PARAMS=seed=1 UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1

for preset in asan tsan; do
    echo "== $preset"
    cmake --preset $preset >&2
    if (($#)); then
        cmake --build build-$preset >&2
        ctest --test-dir build-$preset --parallel "$(nproc)" --output-on-failure --timeout 900
    else
        read -ra tests <<<"${QUICK[$preset]}"
        cmake --build build-$preset --target "${tests[@]}" >&2
        for test in "${tests[@]}"; do
            "build-$preset/tests/$test" --gtest_brief=1
        done
    fi
done
