# Runs the AVX-512 sources on a host that has only AVX2. Clang turns nearly every intrinsic into generic vector IR, and
# instructions.h replaces the rest. With the IR's target features changed, LLVM splits each 512-bit operation in two.
set(simd ${PROJECT_SOURCE_DIR}/model/simd)
set(objects)
foreach(name avx512 avx512_dot)
    add_custom_command(OUTPUT ${name}.o
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O1 -ffp-contract=off -fPIC
                -I${PROJECT_SOURCE_DIR} -include ${CMAKE_CURRENT_SOURCE_DIR}/instructions.h -S -emit-llvm
                ${simd}/${name}.cc -o ${name}.ll -MD -MF ${name}.d -MT ${CMAKE_CURRENT_BINARY_DIR}/${name}.o
        COMMAND sed -E -i [[s/"target-features"="[^"]*"/"target-features"="+avx2,+fma,+f16c"/]] ${name}.ll
        COMMAND ${CMAKE_CXX_COMPILER} -O0 -fPIC -c ${name}.ll -o ${name}.o
        DEPENDS ${simd}/${name}.cc
        DEPFILE ${name}.d
        VERBATIM)
    list(APPEND objects ${name}.o)
endforeach()

cubelab_add_test(simd_emulation_test detect.cc ${simd}/dispatch.cc ${objects}
                 $<TARGET_OBJECTS:simd_cases>)
