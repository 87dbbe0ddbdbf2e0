// Vector calls on memory.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Operands that overlap. A repeat reads all of its sources before it writes, but repeats are pipelined.

CUBELAB_RULE(READS_EARLIER_REPEAT, Error, Limit,
             "通用说明和约束, Cast, Ands, Ors, TransDataTo5HD, asc_add and 140 more",
             "no repeat reads what an earlier repeat of the call writes",
             "give the result a buffer of its own, or split the call so that each part reads only what earlier calls "
             "wrote",
             "VectorOverlap.BetweenRepeats");
CUBELAB_RULE(ACCUMULATES_IN_SECOND_SOURCE, Error, Limit, "通用说明和约束",
             "repeats accumulate only in the second source of Add, Sub, Mul, Max, Min, AddRelu or SubRelu, on half, "
             "float or int32_t",
             "make the accumulator the second source, or call once for each repeat", "VectorOverlap.Accumulators");
CUBELAB_RULE(REPEATS_ARE_INDEPENDENT, Warning, Limit, "通用说明和约束", "no source reaches what earlier repeats write",
             "give the result a buffer of its own, or shorten a source that was rounded up",
             "VectorOverlap.BetweenRepeats");
CUBELAB_RULE(OVERLAPS_WHOLLY, Warning, Limit, "通用说明和约束, Ands, Ors, Subs（灵活标量位置）, Divs（灵活标量位置）",
             "within a repeat, a source is exactly the destination or lies apart from it",
             "give the result a buffer of its own", "VectorOverlap.WithinARepeat");
CUBELAB_RULE(BROADCASTS_ELSEWHERE, Warning, Limit, "Brcb, asc_brcb",
             "the destination is not in the memory of the source", "give the result a buffer of its own",
             "VectorOverlap.CallsThatMoveElements");
CUBELAB_RULE(GATHERS_ELSEWHERE, Warning, Limit, "Gather, Gatherb(ISASI)",
             "the destination is not in the memory of the table", "give the result a buffer of its own",
             "VectorOverlap.CallsThatMoveElements");
CUBELAB_RULE(SCALAR_LIES_APART, Warning, Limit,
             "Adds（灵活标量位置）, Muls（灵活标量位置）, Compares（灵活标量位置）, Select（灵活标量位置） and 6 more",
             "a tensor's element that serves as the scalar lies outside the destination",
             "read it with GetValue and pass the number, or copy it elsewhere first", "VectorOverlap.WithinARepeat");
CUBELAB_RULE(WIDENED_SUM_LIES_APART, Warning, Limit, "Axpy, MulAddDst",
             "sources of half do not overlap a destination of float", "give the sources a buffer of their own",
             "VectorOverlap.WithinARepeat");
CUBELAB_RULE(INTERLEAVES_ELSEWHERE, Error, Limit, "Interleave, DeInterleave", "no destination overlaps a source",
             "give the results buffers of their own", "VectorOverlap.CallsThatMoveElements");
CUBELAB_RULE(MERGES_ELSEWHERE, Error, Limit, "MrgSort", "the destination overlaps none of the lists",
             "merge into another buffer, and copy the result back", "VectorRules.Sorting");
CUBELAB_UNCHECKED("通用说明和约束", "a repeat's source of another width than its destination does not overlap it",
                  "shipping kernels cast, compare and reduce in place all the time");

// Alignment and bounds.

CUBELAB_COVERED("通用说明和约束, Copy（UBToUB掩码式高维数据搬运）, ReducePairElem, SetDeqScale, asc_abs and 160 more",
                "an operand starts at a multiple of 32 bytes", "VectorRules.Alignment");
CUBELAB_COVERED("ReduceRepeat, ReduceDataBlock, ReduceSum, ReduceMax, ReduceMin, asc_repeat_reduce_sum and 2 more",
                "a reduction's destination starts at a multiple of one repeat's results", "VectorRules.Alignment");
CUBELAB_COVERED("GetCmpMask(ISASI), SetCmpMask(ISASI)", "the compare mask moves at a multiple of 16 bytes",
                "VectorRules.Alignment");
CUBELAB_COVERED("MrgSort", "a list starts at a multiple of 8 bytes", "VectorRules.Alignment");
CUBELAB_COVERED("Gather, Scatter(ISASI), asc_gather", "the base and each offset are multiples of the element's size",
                "VectorRules.Alignment");
CUBELAB_COVERED("Gatherb(ISASI), asc_gather_datablock", "each offset leads to the start of a block",
                "VectorRules.Alignment");
CUBELAB_COVERED("Gather, Gatherb(ISASI), Scatter(ISASI), asc_gather, asc_gather_datablock",
                "each offset leads to a place in UB", "VectorRules.Offsets");
CUBELAB_COVERED("高维切分, AddRelu, CastDequant, ReduceMax, Gather and 15 more", "the operands end within UB",
                "VectorAddressing.FaultsAreNamed");
CUBELAB_COVERED("CastDequant", "the table of scales has 128 bytes", "VectorRules.Casts");
CUBELAB_UNCHECKED("Gather, Scatter(ISASI), asc_gather", "the table starts at a multiple of 32 bytes",
                  "its address is only added to the base and the offsets, and their sum is checked");
CUBELAB_UNCHECKED("Sort32", "a repeat's operands are aligned to 64, 128 or 256 bytes",
                  "these are the sizes of one repeat; the same page and the vendor's own checks ask for 32 bytes");
CUBELAB_UNCHECKED("GetCmpMask(ISASI)", "the destination has 128 bytes",
                  "the register has 128 bits; the bounds of those 16 bytes are checked");

// Repeats and strides.

CUBELAB_COVERED("高维切分, Brcb, Gather, Sort32, MrgSort, TransDataTo5HD and 12 more", "repeatTime is at most 255",
                "VectorAddressing.FaultsAreNamed");
CUBELAB_COVERED("ReduceRepeat, ReduceDataBlock, ReducePairElem, ReduceSum, Copy（UBToUB掩码式高维数据搬运） and 2 more",
                "each stride fits its field of 8, 12 or 16 bits", "VectorRules.Strides");
CUBELAB_RULE(DESTINATION_BLOCKS_ADVANCE, Warning, Limit, "高维切分, Brcb", "dstBlkStride is not 0",
             "pass 1 for blocks that follow each other", "VectorRules.Strides");
CUBELAB_UNCHECKED(
    "Abs, Add, Cast, ReduceSum, Sort32 and 65 more", "on dav-3510 count and repeatTime are not 0",
    "the pages only decline to promise that nothing happens, and shipping kernels pass 0 for empty tails");

// The mask.

CUBELAB_RULE(MASK_FITS_A_REPEAT, Warning, Limit, "掩码, SetVectorMask",
             "a mask is at most the elements of one repeat; more are not computed",
             "use more repeats, or the form that takes a count", "VectorMask.FitsARepeat");
CUBELAB_RULE(COUNTER_MODE_TAKES_WORDS, Error, State, "SetMaskCount, 掩码",
             "in counter mode the mask comes as two words, since dav-2201 turns a number of lanes into bits",
             "call SetMaskNorm first; to count, use SetVectorMask<T, MaskMode::COUNTER> and isSetMask = false",
             "VectorMask.CounterModeIsEnded");
CUBELAB_RULE(COUNTER_MODE_IS_ENDED, Warning, State, "SetMaskCount",
             "SetMaskNorm ends counter mode, in which repeatTime is ignored", "call SetMaskNorm first",
             "VectorMask.CounterModeIsEnded");
CUBELAB_RULE(COUNT_IS_NOT_BITS, Error, State, "SetVectorMask, ResetMask, asc_set_vector_mask, asc_set_mask_norm",
             "a count in the mask register is replaced before a call in normal mode takes it for bits",
             "set the mask again, with ResetMask or SetVectorMask; or call SetMaskCount if the count is meant",
             "VectorMask.ACountIsNotTakenForBits");
CUBELAB_RULE(COUNTER_MODE_IS_SET_AGAIN, Warning, State, "掩码, GatherMask",
             "counter mode is set again after a call that ends it",
             "call SetMaskCount and SetVectorMask again; or SetMaskNorm, if whole repeats are meant",
             "VectorMask.CounterModeIsSetAgain");
CUBELAB_RULE(COUNT_NEEDS_COUNTER_MODE, Warning, State, "掩码, ReduceSum",
             "with isSetMask = false the count is ignored, and normal mode computes one repeat",
             "leave isSetMask true, or call SetMaskCount and SetVectorMask first", "VectorMask.AnIgnoredCount");
CUBELAB_RULE(SELECT_SETS_ITS_MASK, Error, State, "Select",
             "Select is given its real mask, which it sets whatever isSetMask says",
             "pass the mask in place of MASK_PLACEHOLDER", "VectorMask.AnIgnoredCount");
CUBELAB_UNCHECKED("掩码, SetVectorMask, asc_set_vector_mask",
                  "the bits beyond a repeat's lanes are 0, and not all bits are",
                  "those bits are ignored, ResetMask itself sets them, and the pages also define an empty mask");
CUBELAB_UNCHECKED("Adds（灵活标量位置）, Muls（灵活标量位置）, Copy（UBToUB连续数据搬运） and 15 more",
                  "with isSetMask = false the mask is MASK_PLACEHOLDER, and on dav-3510 a count keeps isSetMask true",
                  "the argument has no effect, on the card and here, and shipping kernels pass any value");

// Types, counts and values.

CUBELAB_COVERED("Add, Cast, Compare, Select, ReduceSum, Gather and every other call",
                "the types are among those that the page lists for the chip",
                "VectorArithmetic.WhatTheChipLacksIsNamed");
CUBELAB_RULE(TYPE_TAKES_A_COUNT, Error, Unsupported, "Add, Adds, Abs, Compare, Select, Duplicate and 40 more",
             "types of 8 and of 64 bits compile only in the form that takes a count", "pass a count",
             "VectorRules.Types");
CUBELAB_RULE(LOGIC_ON_16_BITS, Warning, Limit, "And, Or",
             "on dav-2201 the elements have 16 bits, and count counts those",
             "use ReinterpretCast<uint16_t>() and twice the count", "VectorRules.Types");
CUBELAB_RULE(SHIFT_FITS, Warning, Limit, "ShiftLeft, ShiftRight, asc_shiftleft, asc_shiftright",
             "on dav-2201 a shift is from 0 to the bits of an element", "shift by less", "VectorRules.Shifts");
CUBELAB_RULE(SHIFT_DOES_NOT_ROUND, Error, Unsupported, "ShiftRight", "dav-3510 does not round a shift",
             "add half of the divisor first, and pass roundEn = false", "VectorRules.Shifts");
CUBELAB_UNCHECKED("ShiftLeft（左移位数为Tensor）, ShiftRight（右移位数为Tensor）, Sqrt, Rsqrt, Reciprocal, asc_div",
                  "the elements are in the function's domain: no negative shift or root, and no zero divisor",
                  "kernels compute on padding that they then drop, and the appendix gives these results as inf or NaN");
CUBELAB_UNCHECKED("CreateVecIndex", "firstValue fits the element's type", "the parameter has that type");
CUBELAB_UNCHECKED("Adds（灵活标量位置）, Muls（灵活标量位置） and 9 more",
                  "the index of a tensor's element that serves as the scalar is a constant",
                  "the call receives an ordinary tensor, so the vendor's headers cannot tell either");
CUBELAB_RULE(ONE_SOURCE_IS_A_TENSOR, Error, Unsupported, "Adds（灵活标量位置）, Select（灵活标量位置） and 9 more",
             "one of the two sources is a tensor", "use Duplicate to fill a tensor", "VectorRules.Types");
CUBELAB_RULE(INTERLEAVES_PAIRS, Error, Limit, "Interleave, DeInterleave", "count is even", "round it up",
             "VectorRules.Picking");
CUBELAB_COVERED("ReducePairElem", "pairs are only added", "VectorRules.Reductions");

// Casts. The vendor's call has no instruction for another mode, and writes nothing.

CUBELAB_RULE(CAST_NAMES_A_ROUNDING, Error, Unsupported, "Cast, Truncate(ISASI)",
             "these types need a rounding mode, or the card writes nothing",
             "pass RoundMode::CAST_RINT or another mode", "VectorRules.Casts");
CUBELAB_RULE(EXACT_CAST_TAKES_NONE, Error, Unsupported, "Cast",
             "an exact widening, or a cast between integers, takes only CAST_NONE, or the card writes nothing",
             "pass RoundMode::CAST_NONE", "VectorRules.Casts");
CUBELAB_COVERED("Cast", "CAST_ODD, CAST_HYBRID and the modes of the 8-bit floats go with their own types",
                "VectorRules.Casts");
CUBELAB_RULE(NIBBLES_COME_IN_PAIRS, Warning, Limit, "Cast, asc_half2int4, asc_int42half",
             "a count or mask takes both 4-bit elements of a byte, or neither", "make the count or the mask even",
             "VectorRules.Casts");
CUBELAB_COVERED("Cast, CastDequant, AddDeqRelu, asc_deq_int322half", "the matching form of SetDeqScale comes first",
                "VectorRules.Casts");
CUBELAB_RULE(SIGN_MODE_MATCHES, Warning, Limit, "CastDequant", "signMode is true for int8_t and false for uint8_t",
             "change signMode in SetDeqScale, or the destination's type", "VectorRules.Casts");
CUBELAB_RULE(OFFSET_HAS_9_BITS, Warning, Limit, "SetDeqScale", "an offset is from -256 to 255, since only 9 bits count",
             "add the rest before the cast", "VectorRules.Casts");

// Comparing and picking.

CUBELAB_RULE(COMPARES_WHOLE_REPEATS, Error, Limit, "Compare, Compares, Compares（灵活标量位置）",
             "count elements fill a multiple of 256 bytes; dav-2201 does not compare the rest",
             "round count up, and make the tensors that long", "VectorRules.Comparisons");
CUBELAB_RULE(COMPARED_COUNT_IS_ROUND, Warning, Limit, "Compare, Compares, Compares（灵活标量位置）",
             "count elements fill a multiple of 256 bytes", "round count up, and make the tensors that long",
             "VectorRules.Comparisons");
CUBELAB_COVERED("GetCmpMask(ISASI), Select, asc_get_cmp_mask, asc_select", "the compare mask is set before it is read",
                "VectorRules.Comparisons");
CUBELAB_RULE(SELECT_MODE_EXISTS, Warning, Limit, "Select", "the mode is 0, 1 or 2", "pass one of SELMODE's values",
             "VectorRules.Comparisons");
CUBELAB_COVERED("Select, AddDeqRelu", "dav-2201 keeps no data in the 8 KiB of UB from 184 KiB on during the call",
                "ReservedUb.IsOverwrittenOnDav2201");
CUBELAB_COVERED("Add, Adds, Cast, Compare, Duplicate and 35 more",
                "dav-3510 keeps no data in UB from 248 KiB on during a call with a mask of bits",
                "ReservedUb.HoldsTheMaskOnDav3510");
CUBELAB_COVERED("GatherMask, asc_reduce", "a fixed pattern is from 1 to 7", "VectorRules.Picking");
CUBELAB_RULE(PATTERN_IS_AS_WIDE, Warning, Limit, "GatherMask", "the pattern's elements are as wide as the source's",
             "ReinterpretCast the pattern", "VectorRules.Picking");
CUBELAB_RULE(OFFSET_FITS_ITS_LANE, Error, Limit, "Gather, Scatter(ISASI)",
             "on dav-3510 an offset to an element of 8 or 16 bits spans fewer than 65536 elements",
             "move the base nearer, and work in parts", "VectorRules.Offsets");
CUBELAB_RULE(OFFSETS_DIFFER, Warning, Limit, "Scatter(ISASI)", "no two offsets are equal",
             "leave out all but one of them; the card may keep any", "VectorRules.Offsets");

// Reducing and sorting.

CUBELAB_RULE(REDUCTION_HAS_ROOM, Error, Bounds, "ReduceMax, ReduceMin, ReduceSum",
             "the work buffer holds the results of every round", "make the work buffer larger",
             "VectorRules.Reductions");
CUBELAB_RULE(INDEX_FITS_A_HALF, Warning, Limit, "ReduceMax, ReduceMin",
             "the index of a 16-bit element is at most 65535", "reduce in parts", "VectorRules.Reductions");
CUBELAB_COVERED("GetReduceRepeatSumSpr(ISASI), GetMrgSortResult, asc_get_rsvd_count, asc_get_reduce_max_cnt and 2 more",
                "a result is read after the call that leaves it", "VectorRules.Results");
CUBELAB_RULE(EXTREME_OF_PACKED_REPEATS, Warning, State, "GetReduceRepeatMaxMinSpr(ISASI)",
             "the reduction ran in normal mode, with srcBlkStride 1 and srcRepStride 8",
             "read the reduction's destination", "VectorRules.Results");
CUBELAB_RULE(EXTREME_HAS_ITS_TYPE, Error, State, "GetReduceRepeatMaxMinSpr(ISASI)",
             "the extreme is read in the type that was reduced", "pass variables of that type", "VectorRules.Results");
CUBELAB_RULE(MERGE_WAS_SUSPENDED, Warning, State, "GetMrgSortResult, asc_get_vms4_sr",
             "the merge had ifExhaustedSuspension", "use the lengths of the lists, since it took all of them",
             "VectorRules.Results");
CUBELAB_UNCHECKED("GetReduceRepeatMaxMinSpr(ISASI)",
                  "after ReduceMax or ReduceMin only the value is used, not the index",
                  "the call always gives both, and which of them the program uses is not an operation of the chip");
CUBELAB_UNCHECKED("asc_get_reduce_max_cnt, asc_get_reduce_min_cnt, asc_get_rsvd_count, asc_get_vms4_sr",
                  "the program waits for pipe V before it reads a result",
                  "the read is modelled with the wait that the compiler's automatic synchronisation adds");
CUBELAB_RULE(VALID_BITS_LEAD, Warning, Limit, "MrgSort, asc_mrgsort4", "validBit is 3, 7 or 15",
             "put the lists that are used first", "VectorRules.Sorting");
CUBELAB_RULE(LIST_FITS, Warning, Limit, "MrgSort", "a list has at most 4095 pairs", "merge in parts",
             "VectorRules.Sorting");
CUBELAB_RULE(MERGE_REPEATS_REGULARLY, Warning, Limit, "MrgSort, asc_mrgsort4",
             "it repeats only on four lists of one length that follow each other, without suspension",
             "call it once for each group of lists", "VectorRules.Sorting");

}  // namespace cubelab::rules
