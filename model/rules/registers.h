// Vector calls on registers.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Order.
CUBELAB_COVERED("LocalMemBar, asc_mem_bar", "accesses to the same UB from different registers have a barrier between",
                "RegisterOrder.ALoadWaitsForAStoreOnlyAtABarrier");

// Aligned loads and stores.
CUBELAB_COVERED(
    "连续对齐搬入（LoadAlign）, 连续对齐搬出（StoreAlign）, MaskReg搬入（LoadAlign）, MaskReg搬出（StoreAlign）, "
    "AddrReg",
    "the address, with its offset, is aligned as the distribution needs", "Registers.FaultsAreNamed");
CUBELAB_COVERED("非连续对齐搬入（LoadAlign）, 非连续对齐搬出（StoreAlign）, 离散搬入（GatherB）",
                "blocks start at multiples of 32 bytes", "RegisterRules.AlignmentOfBlocksAndMasks");
CUBELAB_COVERED("MaskReg非对齐搬出（StoreUnAlign）", "a mask is stored at a multiple of its own size",
                "RegisterRules.AlignmentOfBlocksAndMasks");
CUBELAB_RULE(LONG_ELEMENT_DISTRIBUTION, Warning, Limit, "连续对齐搬入（LoadAlign）, 连续对齐搬出（StoreAlign）",
             "RegTraitNumTwo takes only DIST_NORM, and ignores any other distribution", "",
             "RegisterRules.FormsForTwoRegisters");
CUBELAB_COVERED(
    "非连续对齐搬入（LoadAlign）, 非连续对齐搬出（StoreAlign）, 离散搬入（GatherB）, 连续对齐搬出（StoreAlign）",
    "the forms for blocks, and for two registers at once, take RegTraitNumOne", "RegisterRules.FormsForTwoRegisters");
CUBELAB_UNCHECKED("连续对齐搬入（LoadAlign）, 连续对齐搬出（StoreAlign）",
                  "64-bit elements take only DIST_NORM and DIST_PACK_B64",
                  "the distribution moves bytes whatever their type, and the vendor's headers accept the others");

// Unaligned loads and stores.
CUBELAB_RULE(LOAD_IS_PRIMED, Error, Alignment, "连续非对齐搬入（LoadUnAlign）",
             "the block in which an unaligned load starts is in its UnalignReg",
             "call LoadUnAlignPre with the same address first, unless the load goes on where the last one ended",
             "Registers.OddBytesNeedTheirPreAndPost");
CUBELAB_RULE(STORE_IS_FINISHED, Error, Alignment, "连续非对齐搬出（StoreUnAlign）",
             "the bytes after a store's last whole block reach UB with the store or the Post that follows at its end",
             "call StoreUnAlignPost at the end of each run of stores, with the same pointer and UnalignReg",
             "Registers.OddBytesNeedTheirPreAndPost");
CUBELAB_COVERED("Store", "a store has no more elements than its register", "Registers.FaultsAreNamed");
CUBELAB_RULE(LOAD_TAKES_ONE_REGISTER, Warning, Limit, "Load", "the destination has RegTraitNumOne", "",
             "RegisterRules.FormsForTwoRegisters");
CUBELAB_COVERED("连续非对齐搬入（LoadUnAlign）", "the form with a stride has POST_MODE_UPDATE",
                "RegisterForms.ThatTheVendorRefusesDoNotCompile");
CUBELAB_UNCHECKED("UnalignRegForLoad-UnalignRegForStore, Load, Store, AddrReg",
                  "at most 4 UnalignReg of each kind, and 8 AddrReg, are in use at once",
                  "it depends on how the vendor's compiler allots registers");

// Squeezes.
CUBELAB_RULE(SQUEEZE_FOLLOWS_CLEAR, Warning, Limit, "连续非对齐搬出（StoreUnAlign）",
             "ClearSpr comes before the first squeeze with STORE_REG", "",
             "RegisterCount.TheRulesOfSqueezingAreChecked");
CUBELAB_RULE(SQUEEZE_IS_STORED, Warning, Limit, "Squeeze, 连续非对齐搬出（StoreUnAlign）",
             "each squeeze with STORE_REG is stored before the next", "",
             "RegisterCount.TheRulesOfSqueezingAreChecked");
CUBELAB_UNCHECKED("ClearSpr", "Reg::ClearSpr is called inside a vector function, and AscendC::ClearSpr outside",
                  "the two are one function here, so that an unqualified call is never ambiguous");

// Gathers and scatters.
// Shipping kernels start a table at any element (observed).
CUBELAB_RULE(TABLE_IS_ALIGNED, Warning, Limit, "离散搬入（Gather）, 离散搬出（Scatter）",
             "a table starts at a multiple of 32 bytes", "", "RegisterGather.ATableInsideABlockOnlyBreaksARule");
CUBELAB_COVERED("离散搬入（Gather）, 离散搬入（GatherB）", "an index leads to a place in UB",
                "RegisterGather.FaultsAreNamed");
CUBELAB_COVERED("离散搬入（Gather）, 离散搬出（Scatter）, Gather", "an index is as wide as the table of types says",
                "RegisterGather.FaultsAreNamed");
CUBELAB_COVERED("离散搬入（GatherB）", "an offset is a multiple of 32", "RegisterGather.BlocksHaveOffsetsInBytes");
// Kernels send the lanes that they do not need to one spare element, or equal values to one place.
CUBELAB_RULE(SCATTER_INDICES_DIFFER, Warning, Limit, "离散搬出（Scatter）",
             "the indices of a scatter differ; of equal ones, the card keeps any one's value",
             "mask the lanes that have no place of their own", "RegisterRules.AScatterHasNoIndexTwice");

// Arithmetic.
CUBELAB_RULE(RESULTS_DIFFER, Error, Limit, "Interleave, DeInterleave", "the two results are different registers", "",
             "RegisterRules.Operands");
CUBELAB_RULE(INTERLEAVES_TWO_REGISTERS, Warning, Limit, "Interleave, DeInterleave",
             "64-bit elements are in a RegTensor with RegTraitNumTwo", "", "RegisterRules.Operands");
CUBELAB_RULE(OTHER_WIDTH_OTHER_REGISTER, Warning, Limit, "ExpSub, MulsCast, Abs",
             "a result of another width than its source has a register of its own", "", "RegisterRules.Operands");
CUBELAB_RULE(SHIFT_IS_NOT_NEGATIVE, Error, Limit, "ShiftLefts, ShiftRights", "the amount of a shift is not negative",
             "shift the other way", "RegisterRules.Operands");
CUBELAB_UNCHECKED("ShiftLeft, ShiftRight", "no lane's amount is negative",
                  "spare lanes hold anything, and whether a lane's result is used is not known when it is computed");
CUBELAB_COVERED("Move", "a masked Move merges", "RegisterForms.ThatTheVendorRefusesDoNotCompile");
CUBELAB_COVERED("MaskReg搬入（MaskGenWithRegTensor）",
                "the part is below 16 for 16-bit elements, and 32 for 32-bit ones",
                "RegisterForms.ThatTheVendorRefusesDoNotCompile");
CUBELAB_COVERED("AddrReg", "an address register follows at most four loops",
                "RegisterForms.ThatTheVendorRefusesDoNotCompile");
CUBELAB_COVERED("Cast, Reduce, Exp, and the other calls", "the types and the rounding are in the call's table",
                "Registers.FaultsAreNamed");
CUBELAB_UNCHECKED("MoveMask", "the vector mask is set first",
                  "each kernel starts with a full mask, which the call then reads");
CUBELAB_RULE(DUMP_FITS_REGISTER, Warning, Limit, "asc_dump", "a dump has no more elements than its register", "",
             "RegisterRules.Operands");

}  // namespace cubelab::rules
