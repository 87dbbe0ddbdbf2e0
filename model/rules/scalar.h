// The scalar unit, its cache and atomics.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// The data cache.

CUBELAB_RULE(ONE_CORE_A_LINE, Error, Race,
             "SetValue, DataCacheCleanAndInvalid, WriteGmByPassDCache(ISASI), asc_store_dev",
             "the scalar stores of different cores lie in different cache lines of 64 bytes",
             "give each core whole lines of 64 bytes, or store with DataCopyPad or WriteGmByPassDCache",
             "ScalarCache.CoresStoreInOneLine");
CUBELAB_RULE(STORE_IS_CLEANED, Error, Race, "SetValue, DataCacheCleanAndInvalid, asc_dcci",
             "a scalar store is written back before a copy or another core reads it",
             "call DataCacheCleanAndInvalid on its line after <0>, and let <1> wait for that",
             "ScalarCache.AnotherCoreReadsAStoreThatIsNotCleaned");
CUBELAB_RULE(READ_IS_FRESH, Error, Race, "GetValue, DataCacheCleanAndInvalid, asc_dcci",
             "a line is invalidated before the scalar unit reads what something else has written to it",
             "call DataCacheCleanAndInvalid on that line before each read at <0>, or read with ReadGmByPassDCache",
             "ScalarCache.AReadHitsALineThatACopyHasChanged");
CUBELAB_RULE(
    DIRTY_LINE_IS_LEFT_ALONE, Error, Race, "DataCacheCleanAndInvalid, WriteGmByPassDCache(ISASI)",
    "nothing else writes a line of 64 bytes between its way into a cache and its write-back",
    "finish one write before the other starts, with DataCacheCleanAndInvalid between <0> and <1>; or store with "
    "DataCopyPad or WriteGmByPassDCache",
    "ScalarCache.AWriteBackUndoesACopy");
CUBELAB_RULE(DIRTY_LINE_HOLDS_NO_SCRATCH, Warning, Race, "DataCacheCleanAndInvalid",
             "a line that stays dirty until the kernel ends holds no other data of the kernel's",
             "call DataCacheCleanAndInvalid after <0>, or give its data a line of 64 bytes",
             "ScalarCache.ScratchInADirtyLineIsSpoiltOnlyByAnEarlyWriteBack");
CUBELAB_RULE(BARRIER_AFTER_CLEANING, Warning, Sync, "WriteGmByPassDCache(ISASI)",
             "DataSyncBarrier comes between cleaning a dirty line and writing it directly",
             "call DataSyncBarrier<MemDsbT::DDR> before <0>", "ScalarCache.ADirectStoreWaitsForTheWriteBack");
CUBELAB_RULE(NO_DIRTY_LINE_IS_DROPPED, Error, State, "asc_dci", "the cache holds no store that would be lost",
             "call asc_dcci_entire_out, which writes the stores back", "ScalarCache.DroppingIt");
CUBELAB_RULE(BARRIER_BEFORE_DROP, Warning, Sync, "asc_dci", "a barrier with DSB_ALL comes before it",
             "call asc_sync_data_barrier(DSB_ALL) first", "ScalarCache.DroppingIt");
CUBELAB_RULE(CLEANING_FOR_ATOMICS, Warning, Limit, "DataCacheCleanAndInvalid", "only dav-3510 has CACHELINE_ATOMIC",
             "use CACHELINE_OUT", "ScalarRules.EachChipHasItsKindsOfCleaning");
CUBELAB_RULE(CLEANING_ALL_OF_UB, Warning, Limit, "asc_dcci", "asc_dcci_entire_ub is not used on dav-3510",
             "use asc_ub_dcci_single", "ScalarRules.EachChipHasItsKindsOfCleaning");
CUBELAB_RULE(PRELOADED_CODE_FITS, Warning, Limit, "ICachePreLoad(ISASI)",
             "preFetchLen is below 16 on a cube core, and below 8 on a vector core", "it counts units of 2 KiB",
             "ScalarRules.PreloadedCodeFitsItsCache");
CUBELAB_COVERED("DataCacheCleanAndInvalid", "SINGLE_CACHE_LINE cleans only the line that the address lies in",
                "ScalarCache.CleaningTakesOneLineOfGm");
CUBELAB_UNCHECKED("DataCacheCleanAndInvalid",
                  "on dav-3510, the cache is cleaned before the saturation of atomic operations is changed",
                  "it concerns atomic write-backs of the cache, and the reference does not say what those compute");
CUBELAB_UNCHECKED("asc_dcci", "bit 49 of CTRL is set for cleaning lines of UB",
                  "without that bit the cache holds no line of UB, and the call does nothing");

// Atomic operations of the scalar unit.

CUBELAB_COVERED("AtomicAdd, AtomicCas, AtomicExch, AtomicMax, AtomicMin, asc_atomic_add and 10 more",
                "the kernel itself orders an atomic operation and a copy of the same GM",
                "ScalarRules.TheCompilerDoesNotOrderAnAtomicAndACopy");
CUBELAB_COVERED("AtomicAdd, AtomicCas, AtomicExch, AtomicMax, AtomicMin, asc_atomic_add and 10 more",
                "an atomic operation passes the cache by, so its line is cleaned between it and plain accesses",
                "ScalarCache.AtomicsPassItBy");
CUBELAB_COVERED("AtomicAdd, AtomicMax, AtomicMin, AtomicCas, AtomicExch",
                "the type has 32 or 64 bits, and is unsigned for AtomicCas and AtomicExch", "ScalarForms.AreRefused");

// Atomic copies.

CUBELAB_COVERED(
    "SetAtomicAdd, SetAtomicMax(ISASI), SetAtomicMin(ISASI), SetAtomicType, DisableDmaAtomic, "
    "asc_set_atomic_add and 2 more",
    "the atomic mode is turned off after its last use", "Rules.LeavesAtomicAddOn");
CUBELAB_COVERED("SetAtomicAdd, SetAtomicMax(ISASI), SetAtomicMin(ISASI), asc_set_atomic_add",
                "the kernel or the host gives the destination its first value",
                "Garbage.AddsAtomicallyToMemoryThatWasNotCleared");
CUBELAB_COVERED(
    "SetAtomicAdd, SetAtomicMax(ISASI), SetAtomicMin(ISASI), asc_set_atomic_add, asc_set_atomic_max, "
    "asc_set_atomic_min",
    "on dav-3510 the source is in UB or L0C, and not in L1", "ScalarRules.AtomicCopiesHaveTheirPathsAndTypes");
CUBELAB_COVERED("SetAtomicAdd, SetAtomicMax(ISASI), SetAtomicMin(ISASI), SetAtomicType",
                "the type is int8_t, int16_t, int32_t, half, bfloat16_t or float",
                "ScalarRules.AtomicCopiesHaveTheirPathsAndTypes");
CUBELAB_UNCHECKED("GetStoreAtomicConfig(ISASI), asc_get_store_atomic_config", "it is used with SetStoreAtomicConfig",
                  "it reads a register that has a value from the start, so nothing breaks it");

// Registers.

CUBELAB_RULE(ONLY_THE_OVERFLOW_BIT, Warning, Limit, "SetCtrlSpr(ISASI)", "on dav-2201 only bit 48 of CTRL is set",
             "choose the atomic mode with SetAtomicAdd and its like", "ScalarRules.OnlyOneBitOfCtrlIsSetOnDav2201");
CUBELAB_COVERED("SetCtrlSpr(ISASI), ResetCtrlSpr(ISASI)", "the bits are 6 to 10, or one of 45, 48, 50, 53, 59 and 60",
                "ScalarForms.AreRefused");
CUBELAB_COVERED("GetCtrlSpr(ISASI)", "0 <= startBit <= endBit <= 63", "ScalarForms.AreRefused");

// Arithmetic.

CUBELAB_COVERED("Cast（float转half-int32_t）",
                "float goes to half by CAST_ODD, and to int32_t by CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND",
                "ScalarForms.AreRefused");
CUBELAB_COVERED("Cast（float转bfloat16_t）, Cast（多类型转float）", "the value is not an integer",
                "ScalarForms.AreRefused");
CUBELAB_COVERED("GetBitCount, GetSFFValue", "countValue is 0 or 1", "ScalarForms.AreRefused");
CUBELAB_COVERED("ReadGmByPassDCache(ISASI), WriteGmByPassDCache(ISASI)", "the type is an integer of 8 to 64 bits",
                "ScalarForms.AreRefused");
CUBELAB_UNCHECKED("CeilDivision", "both numbers are positive",
                  "the same page defines a divisor of 0, and other values give here what they give on the card");

}  // namespace cubelab::rules
