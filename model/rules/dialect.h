// What the vendor's compiler takes in device code, and launches.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Launches.
CUBELAB_RULE(MIXED_BLOCKS, Warning, Limit, "SIMD-BuiltIn关键字",
             "a mixed kernel has no more blocks than the chip has AI cores",
             "launch GetCoreNumAic() blocks, and loop over the rest of the work",
             "LaunchRules.BlocksAndDynamicUbFitTheChip");
CUBELAB_RULE(DYNAMIC_UB, Error, Limit, "SIMD-BuiltIn关键字, 内存层级",
             "the second value of a launch is a part of UB, in bytes",
             "pass 0 unless the kernel has an extern __ubuf__ array", "LaunchRules.BlocksAndDynamicUbFitTheChip");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a launch has 1 to 65535 blocks", "LaunchRules.BlocksAndDynamicUbFitTheChip");
CUBELAB_COVERED("SIMD-BuiltIn关键字, 核函数",
                "the host calls a kernel only with <<<>>>, and never an __aicore__ function",
                "LaunchRules.TheHostOnlyLaunchesKernels");
CUBELAB_UNCHECKED("SIMD-BuiltIn关键字", "a launch has no more blocks than its stream's limit of cores",
                  "breaking it only slows other streams, and cubelab runs one kernel at a time");

// Kernels and vector functions.
CUBELAB_COVERED("SIMD-BuiltIn关键字, 核函数", "a kernel returns void", "Refusals.KernelsKeepTheirForm");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a kernel is no member of a class", "Refusals.KernelsKeepTheirForm");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a kernel is not __host__", "Refusals.KernelsKeepTheirForm");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "__mix__ has the ratio 1:0, 0:1, 1:1 or 1:2", "Refusals.KernelsKeepTheirForm");
CUBELAB_COVERED("SIMD-BuiltIn关键字, 核函数", "a kernel takes no pointer into a buffer of the cube",
                "Refusals.KernelsKeepTheirForm");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a __simd_vf__ function takes no scalar by reference",
                "Refusals.KernelsKeepTheirForm");
CUBELAB_UNCHECKED("核函数", "a kernel's pointers are declared __gm__", "the guide's own kernels leave it out");
CUBELAB_UNCHECKED("函数", "a kernel's structs are plain old data",
                  "CATLASS's kernels take structs that have constructors, and work");
CUBELAB_UNCHECKED("asc_vf_call", "a vector function is no member of a class, and takes only pointers and scalars",
                  "shipping operators have such members, and pass structs");
CUBELAB_UNCHECKED("SIMD-BuiltIn关键字", "only the host calls a kernel",
                  "the vendor's generated entries and super kernels call kernels from the cores");

// Code for the cores.
CUBELAB_COVERED("SIMD-BuiltIn关键字, 核函数", "the cores call no host function", "Refusals.TheCoresCallNoHostCode");
CUBELAB_COVERED("特性", "the cores use no container or algorithm of the standard library",
                "Refusals.TheCoresCallNoHostCode");
CUBELAB_COVERED("特性", "the cores read and write no files", "Refusals.TheCoresCallNoHostCode");
CUBELAB_COVERED("特性", "the cores use no heap", "Refusals.TheCoresLackTheRunTimeOfTheLanguage");
CUBELAB_COVERED("特性", "the cores call no virtual function", "Refusals.TheCoresLackTheRunTimeOfTheLanguage");
CUBELAB_COVERED("特性", "the cores use no virtual base", "Refusals.TheCoresLackTheRunTimeOfTheLanguage");
CUBELAB_COVERED("特性", "the cores use no typeid at run time", "Refusals.TheCoresLackTheRunTimeOfTheLanguage");
CUBELAB_COVERED("特性", "the cores do not recurse at run time", "Refusals.TheCoresLackTheRunTimeOfTheLanguage");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a pointer keeps its address space", "Refusals.PointersKeepTheirAddressSpace");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a type has one address space at most", "Refusals.PointersKeepTheirAddressSpace");
CUBELAB_COVERED("SIMD-BuiltIn关键字", "a parameter or a return type has an address space only if it is a pointer",
                "Refusals.PointersKeepTheirAddressSpace");

}  // namespace cubelab::rules
