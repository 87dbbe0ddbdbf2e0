// The high-level vector calls.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// What all calls share.

CUBELAB_RULE(WORK_SIZE, Error, Bounds,
             "GetGeluMaxMinTmpSize, GetTanhMaxMinTmpSize, SoftMax-SimpleSoftMax-Tiling, and 80 more",
             "a work buffer is large enough for the call's smallest piece",
             "give it at least the minValue of the call's host function", "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(WORK_SIZE_IN_REGISTERS, Warning, Bounds,
             "GetReduceSumMaxMinTmpSize, SoftMax-SimpleSoftMax-Tiling, SoftmaxGrad-Tiling接口, and 8 more",
             "a work buffer has the host function's size, also where dav-3510 may need less",
             "give it at least the minValue of the call's host function", "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(WORK_FROM_PIPE, Error, Bounds, "Tanh, Sigmoid, SoftMax, LayerNorm, and 80 more",
             "a call without a work buffer finds enough UB that its TPipe has not handed out",
             "leave more of UB free, or give it a buffer to work in", "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(WORK_APART, Error, Limit, "Acos, Asin, Exp-81, Sigmoid, Tanh, and 53 more",
             "a work buffer lies apart from the operands", "give it a buffer of its own",
             "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(WORK_APART_IN_REGISTERS, Warning, Limit, "Acos, Asin, Exp-81, Sigmoid, Tanh, and 53 more",
             "a work buffer lies apart from the operands, also where dav-3510 may leave it alone",
             "give it a buffer of its own", "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(WORK_IN_RESULT, Warning, Limit, "Gelu, FasterGelu, FasterGeluV2",
             "a work buffer lies apart from the destination",
             "give it a buffer of its own: this works only while all elements fit in it at once",
             "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(SOURCE_IS_READ_AGAIN, Error, Limit, "Silu, Swish, Sign, Xor-82, SwiGLU, and 8 more",
             "a call that reads its source again at the end does not work in place", "give it a destination of its own",
             "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(BASE_IS_READ_AGAIN, Warning, Limit, "Power", "Power of 32-bit types does not work in its base's place",
             "give it a destination of its own: on the card some values come out wrong",
             "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(RESULT_PARTLY_ON_SOURCE, Warning, Limit, "Acos, Asin, Exp-81, Sign, Silu, and 70 more",
             "a destination does not overlap a source", "give it a destination of its own",
             "HighLevelRules.WhatAllCallsShare");
CUBELAB_RULE(TILING_IS_FILLED, Error, Limit, "RmsNorm, LayerNorm, GroupNorm, SoftmaxFlashV2, Pad, and 6 more",
             "a tiling comes from the call's host function",
             "fill it there, and give that function at least the smallest work buffer",
             "HighLevelRules.WhatAllCallsShare");
CUBELAB_COVERED("Acos, Exp-81, Sigmoid, SoftMax, Sort, and 110 more",
                "operands and work buffers start at a multiple of 32 bytes", "HighLevelRules.WhatAllCallsShare");
CUBELAB_COVERED("SoftMax, LayerNorm, RmsNorm, Sum, BatchNorm, and 16 more", "rows are padded to a multiple of 32 bytes",
                "HighLevelRules.WhatAllCallsShare");
CUBELAB_COVERED("Xor-82, CumSum, Arange-94, Sort, TopK, and 20 more",
                "each tensor holds the call's shape or count, and a sum or a maximum has 32 bytes for each row",
                "HighLevelRules.WhatAllCallsShare");
CUBELAB_COVERED("Power, Sign, Fmod, ReduceSum-90, TopK, and 100 more",
                "the chip has the call for these types, and for this config", "HighLevelRules.WhatAllCallsShare");
CUBELAB_UNCHECKED(
    "Acos, Asin, Exp-81, Sign, Silu, and 70 more", "a destination does not take the very place of its source",
    "where the vendor's code reads each element before it writes it, that works, and its operators rely on it");
CUBELAB_UNCHECKED("GetGeluMaxMinTmpSize, GetTanhMaxMinTmpSize, SoftMax-SimpleSoftMax-Tiling, and 80 more",
                  "a work buffer that holds the card's smallest piece also has all of minValue",
                  "the card then works in smaller pieces and gives the same values; operators size it by their count");
CUBELAB_UNCHECKED("Acos, Acosh, Asin, Asinh, Atanh, and 9 more",
                  "the values lie in the function's domain, or are zeros and ones for ReduceAny and ReduceAll",
                  "right kernels compute padding and unchosen branches with any values, and drop them afterwards");
CUBELAB_UNCHECKED("Xor-82, Gelu, Silu, RmsNorm, Sum, and 15 more", "the data is in ND, and whole rows are given",
                  "UB holds bytes, and only the program knows what they mean");
CUBELAB_UNCHECKED(
    "GetCosMaxMinTmpSize, GetSortMaxMinTmpSize, TopK-Tiling, SoftmaxFlashV2-Tiling接口, and 14 more",
    "a host function is given the kernel's own shape, types and options",
    "its answer does not record them; a buffer that is then too small, or a tiling for another shape, is reported");
CUBELAB_UNCHECKED("LayerNorm, GroupNorm, DeepNorm, LayerNormGrad, Sum, and 6 more",
                  "isReuseSource is off for half, and reserved parameters keep their defaults",
                  "the vendor's code ignores them, and so does cubelab");

// Maths and series.

CUBELAB_RULE(FMOD_ROUNDS, Error, Limit, "Fmod", "iterationNum is from 1 to 11", "leave it at 11",
             "HighLevelRules.MathsAndSeries");
CUBELAB_RULE(CUMSUM_SHAPE, Error, Limit, "CumSum",
             "outter and inner are more than 0, and a row is a multiple of 32 bytes", "pad the rows",
             "HighLevelRules.MathsAndSeries");
CUBELAB_RULE(ARANGE_RISES, Warning, Limit, "Arange-94", "diffValue is not negative", "count up, and multiply by -1",
             "HighLevelRules.MathsAndSeries");
CUBELAB_RULE(PHILOX_ROUNDS, Error, Limit, "PhiloxRandom", "Rounds is 7 or 10", "choose one of them",
             "HighLevelRules.MathsAndSeries");
CUBELAB_RULE(PHILOX_ROWS, Error, Limit, "PhiloxRandom",
             "column and stride are multiples of 4, and stride is at least column", "round them up",
             "HighLevelRules.MathsAndSeries");
CUBELAB_RULE(PHILOX_ONE_RUN, Warning, Limit, "PhiloxRandom",
             "column and stride are multiples of 4, also where the rows follow one another",
             "use the form with a count", "HighLevelRules.MathsAndSeries");

// SoftMax.

CUBELAB_RULE(SOFTMAX_HAS_SHAPE, Error, Limit, "SoftMax, SimpleSoftMax, SoftmaxFlashV2, SoftmaxGrad, and 4 more",
             "the call knows its shape", "pass a SoftMaxShapeInfo, or give the source one with SetShapeInfo",
             "HighLevelRules.Softmax");
CUBELAB_RULE(SOFTMAX_ROW, Error, Limit, "SoftMax, SimpleSoftMax, SoftmaxFlashV2, SoftmaxGrad, and 4 more",
             "oriSrcK is from 1 to srcK, and in NZ srcK is a multiple of 16",
             "give srcK the padded length, and oriSrcK the real one", "HighLevelRules.Softmax");
CUBELAB_RULE(BASIC_BLOCK_ROW, Error, Limit, "SoftMax, SoftmaxFlashV2, RmsNorm, DeepNorm, BatchNorm, and 3 more",
             "with isBasicBlock, a row is a multiple of 64 elements", "leave isBasicBlock off for this shape",
             "HighLevelRules.Softmax");
CUBELAB_RULE(BASIC_BLOCK_SHAPE, Warning, Limit, "SoftMax, SoftmaxFlashV2, RmsNorm, DeepNorm, BatchNorm, and 3 more",
             "with isBasicBlock, the rows are a multiple of 8, shorter than 2048 elements, and split evenly",
             "leave isBasicBlock off for this shape", "HighLevelRules.Softmax");
CUBELAB_RULE(SOFTMAX_OWN_MAXIMUM, Error, Limit, "SoftmaxFlashV2",
             "the form with outReduceMax has the mode SOFTMAX_OUTPUT_WITHOUT_BRC", "set it in the SoftmaxConfig",
             "HighLevelRules.Softmax");
CUBELAB_RULE(SOFTMAX_MODE, Warning, Limit, "SoftMax, SoftmaxFlashV2",
             "SOFTMAX_OUTPUT_WITHOUT_BRC is for ND, and on dav-2201 for SoftmaxFlashV2",
             "use the normal mode, in which each sum and maximum fills 32 bytes", "HighLevelRules.Softmax");
CUBELAB_RULE(FLASH_V3_ROW, Error, Limit, "SoftmaxFlashV3",
             "srcK and oriSrcK are equal, at least 512, and a multiple of 64", "use SoftmaxFlashV2 for this shape",
             "HighLevelRules.Softmax");
CUBELAB_RULE(FLASH_V3_PARTS, Error, Limit, "SoftmaxFlashV3", "splitMeanCnt is 8, and loopCnt counts the parts from 1",
             "set them so", "HighLevelRules.Softmax");
CUBELAB_RULE(FLASH_V3_ROWS, Warning, Limit, "SoftmaxFlashV3", "srcM and oriSrcM are equal, and a multiple of 8",
             "pad the rows", "HighLevelRules.Softmax");
CUBELAB_UNCHECKED(
    "SoftMax, SimpleSoftMax, LogSoftMax, DeepNorm, LayerNorm, and 6 more",
    "the program pads its rows, for a normalisation with zeros",
    "padding that was never written is followed as garbage, and any that was written counts as on the card");

// Normalisations and reductions.

CUBELAB_RULE(ROW_FITS_PITCH, Error, Limit, "LayerNorm, Normalize, RmsNorm, DeepNorm-Tiling, Sum, Mean",
             "a row's length is from 1 to its padded length", "see that the two lengths are not swapped",
             "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(LAYER_NORM_TILING, Error, Limit, "LayerNorm-Tiling",
             "the tiling is for the same R, and for at least as many rows",
             "make the tiling for the shape in its LayerNormPara", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(NORM_NOT_IN_PLACE, Warning, Limit, "LayerNorm, Normalize, DeepNorm",
             "Normalize, LayerNorm of A x R, and DeepNorm without isReuseSrc do not work in place",
             "give it a destination of its own", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(MOMENTS_APART, Warning, Limit, "LayerNorm", "the means and the variances lie apart from the source",
             "give them tensors of their own", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(NORMALIZE_CONFIG, Warning, Limit, "Normalize",
             "the config has ReducePattern::AR, and its aLength is -1 or the call's", "use NLCFG_NORM",
             "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(GAMMA_APART, Error, Limit, "RmsNorm", "the destination lies apart from gamma",
             "give it a destination of its own", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(DEEP_NORM_WIDTH, Warning, Limit, "DeepNorm", "H is at most 2040", "use LayerNorm for longer rows",
             "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(WELFORD_PART, Warning, Limit, "WelfordUpdate",
             "rnLength is 1, abLength is a multiple of 32 bytes, and abComputeLength is more than 0",
             "give it one padded row at a time", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(WELFORD_LENGTHS, Warning, Limit, "WelfordFinalize",
             "abLength is a multiple of 8, and the sum of headCountLength and tailCountLength", "set them so",
             "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(WELFORD_TAIL, Warning, Limit, "WelfordFinalize", "on dav-2201, tailCountLength is 0 where tailCount is",
             "count those lanes in the head", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(REDUCTION_NOT_EMPTY, Warning, Limit, "ReduceSum-90, ReduceMax-91, ReduceMin-92, ReduceMean, and 3 more",
             "both axes are longer than 0", "skip the call", "HighLevelRules.NormalisationsAndReductions");
CUBELAB_RULE(REDUCTION_IS_PADDED, Warning, Limit, "ReduceSum-90, ReduceMax-91, ReduceMin-92, ReduceMean, and 3 more",
             "on dav-2201 srcInnerPad is true", "pad each row to 32 bytes, and pass true",
             "HighLevelRules.NormalisationsAndReductions");
CUBELAB_UNCHECKED("Sum, Mean", "inner is n rounded up to 32 bytes, and no more",
                  "the vendor's code takes inner as the distance between rows, whatever it is");
CUBELAB_UNCHECKED("GroupNorm, ReduceSum-90, ReduceMean, ReduceProd, AscendQuant",
                  "gamma, beta, scales, sums and products stay in range",
                  "cubelab overflows where the card does, so the values show it");

// Sorting.

CUBELAB_RULE(TOPK_INNER, Error, Limit, "TopK, TopK-Tiling",
             "inner is a positive multiple of 32, and 32 in the small mode", "pad the rows", "HighLevelRules.Sorting");
CUBELAB_RULE(TOPK_COUNTS, Error, Limit, "TopK", "k and n are from 1 to inner, and outter is positive", "set them so",
             "HighLevelRules.Sorting");
CUBELAB_RULE(TOPK_OF_REAL_VALUES, Warning, Limit, "TopK", "k is at most n", "ask for fewer: the rest is padding",
             "HighLevelRules.Sorting");
CUBELAB_RULE(TOPK_FINISH, Warning, Limit, "TopK", "only the normal mode of MERGE_SORT has isHasfinish", "leave it off",
             "HighLevelRules.Sorting");
CUBELAB_RULE(TOPK_LONGEST_ROW, Warning, Limit, "TopK", "inner is at most 4096", "split the rows",
             "HighLevelRules.Sorting");
CUBELAB_RULE(TOPK_TILING, Error, Limit, "TopK-Tiling", "the tiling is for the call's inner and k",
             "give TopKTilingFunc the same shape", "HighLevelRules.Sorting");
CUBELAB_RULE(TOPK_TILING_OF_MORE, Warning, Limit, "TopK-Tiling",
             "the tiling is for the call's k, and not a little more", "give TopKTilingFunc the same k",
             "HighLevelRules.Sorting");
CUBELAB_RULE(MERGE_SORT_GROUPS, Error, Limit, "Sort", "MERGE_SORT takes a multiple of 32 elements",
             "pad them, or choose RADIX_SORT", "HighLevelRules.Sorting");
CUBELAB_RULE(EXTRACT_REPEATS, Warning, Limit, "Extract", "repeatTime is at most 255", "split the call",
             "HighLevelRules.Sorting");
CUBELAB_UNCHECKED("TopK", "the padding of a row sorts last, and the work buffer has the position VECCALC",
                  "cubelab sorts the padding as the card does, and every position in UB is the same memory");

// Layouts.

CUBELAB_RULE(BROADCAST_SHAPES, Error, Unsupported, "Broadcast",
             "an axis of the source is 1, or as long as the destination's", "see that the two shapes are not swapped",
             "HighLevelRules.Layouts");
CUBELAB_RULE(BROADCAST_ROW, Error, Alignment, "Broadcast",
             "on dav-2201 a row that is repeated is a multiple of 32 bytes",
             "pad the row: the card steps from row to row in whole blocks", "HighLevelRules.Layouts");
CUBELAB_RULE(BROADCAST_AXIS, Warning, Limit, "Broadcast",
             "the source is 1 along the axis that is named, and only there", "name the axis that is repeated",
             "HighLevelRules.Layouts");
CUBELAB_RULE(BROADCAST_APART, Warning, Limit, "Broadcast", "the destination of a Broadcast lies apart from its source",
             "give it a destination of its own", "HighLevelRules.Layouts");
CUBELAB_RULE(BROADCAST_RANK, Error, Limit, "Broadcast", "a Broadcast with a tiling has from 1 to 9 axes",
             "fill the tiling with GetBroadcastTilingInfo, for so many", "HighLevelRules.Layouts");
CUBELAB_RULE(BROADCAST_UNPADDED, Warning, Limit, "Broadcast", "srcInnerPad is false",
             "pass false: the rows are read as packed", "HighLevelRules.Layouts");
CUBELAB_RULE(BROADCAST_TILING, Warning, Limit, "Broadcast", "the shapes are those that the tiling was made for",
             "make a tiling for them: it is the tiling's that count", "HighLevelRules.Layouts");
CUBELAB_RULE(PAD_WIDTH, Error, Limit, "Pad", "rows are padded to the next multiple of 32 bytes",
             "choose leftPad and rightPad so", "HighLevelRules.Layouts");
CUBELAB_RULE(PAD_ON_THE_RIGHT, Warning, Limit, "Pad", "rows of whole blocks are padded on the right only",
             "set leftPad to 0", "HighLevelRules.Layouts");
CUBELAB_RULE(PAD_SOURCE_IS_BLOCKS, Warning, Limit, "Pad", "the whole source is a multiple of 32 bytes", "add rows",
             "HighLevelRules.Layouts");
CUBELAB_RULE(UNPAD_ROW, Error, Limit, "UnPad", "a row is a multiple of 32 bytes, and no shorter than rightPad",
             "give the tiling the padded shape", "HighLevelRules.Layouts");
CUBELAB_RULE(UNPAD_MARGINS, Warning, Limit, "UnPad", "leftPad is 0, and rightPad is more than 0 and less than 32 bytes",
             "take only the padding on the right", "HighLevelRules.Layouts");
CUBELAB_RULE(TRANSPOSE_TYPE, Error, Unsupported, "Transpose-96, Transpose-Tiling",
             "with a tiling the types are 1 to 7, and on dav-3510 also 13 to 16",
             "use the form with TransposeParamsExt for the others", "HighLevelRules.Layouts");
CUBELAB_RULE(TRANSPOSE_SIDES, Error, Limit, "Transpose-96", "a matrix is transposed in whole fractals",
             "pad both sides to multiples of 16", "HighLevelRules.Layouts");
CUBELAB_RULE(TRANSPOSE_INTERLEAVES, Error, Limit, "Transpose-96",
             "an even number of rows are interleaved, each a multiple of 32 bytes", "pad the matrix",
             "HighLevelRules.Layouts");
CUBELAB_RULE(LAYOUT_APART, Error, Limit, "Transpose-96, TransData",
             "TransData and the types 13 to 16 of Transpose do not work in place", "give it a destination of its own",
             "HighLevelRules.Layouts");
CUBELAB_RULE(CHANNELS_TYPE, Error, Unsupported, "Transpose",
             "transposeType is NCHW2NHWC, NHWC2NCHW, or ND2ND_B16 with 16 x 16", "choose one of them",
             "HighLevelRules.Layouts");
CUBELAB_RULE(CHANNELS_SIZES, Warning, Limit, "Transpose", "cSize and hSize * wSize are at most 4095", "split the image",
             "HighLevelRules.Layouts");
CUBELAB_RULE(CHANNELS_ARE_BLOCKS, Error, Alignment, "Transpose", "a channel is a multiple of 32 bytes",
             "pad hSize * wSize", "HighLevelRules.Layouts");
CUBELAB_RULE(CHANNELS_APART, Warning, Limit, "Transpose", "channels are not moved in place",
             "give it a destination of its own", "HighLevelRules.Layouts");
CUBELAB_RULE(INTERPOLATION_REPEATS, Warning, Limit, "BilinearInterpolation(ISASI)",
             "hRepeat and vRepeat are at least 1", "skip the call", "HighLevelRules.Layouts");
CUBELAB_RULE(INTERPOLATION_PITCH, Warning, Limit, "BilinearInterpolation(ISASI)",
             "vROffset is a multiple of 16, and at least 128", "leave each row of results 256 bytes",
             "HighLevelRules.Layouts");
CUBELAB_COVERED("Fill-97", "flags order a Fill and what next uses its UB or its GM",
                "Fill.NeedsAFlagOnlyBetweenDifferentValues");
CUBELAB_UNCHECKED(
    "Fill-97", "Fill comes before InitBuffer",
    "it takes the UB that is left, and the vendor's operators call it afterwards; too little of that is an error");
CUBELAB_UNCHECKED("TransData", "H and W together are padded to 32 bytes",
                  "it says how the data is read, and cubelab reads it so");

// Filters.

CUBELAB_RULE(MASK_COVERS_ROW, Error, Limit, "Select-95, DropOut", "a row of the mask covers a row of the source",
             "maskLastAxis counts the elements of a row of the mask", "HighLevelRules.Filters");
CUBELAB_RULE(MASK_ROWS_ARE_BLOCKS, Error, Alignment, "Select-95, DropOut",
             "a mask's rows that are longer than the source's are a multiple of 32 bytes", "pad each row of the mask",
             "HighLevelRules.Filters");
CUBELAB_RULE(SELECT_ROW, Warning, Limit, "Select-95", "a row of the source is a multiple of 32 bytes", "pad the rows",
             "HighLevelRules.Filters");
CUBELAB_RULE(SELECT_SIZE, Warning, Limit, "Select-95", "firstAxis * srcLastAxis is the size of the source",
             "call SetSize on the source", "HighLevelRules.Filters");
CUBELAB_RULE(DROPOUT_PROBABILITY, Warning, Limit, "DropOut", "keepProb is between 0 and 1",
             "give the share of elements that are kept", "HighLevelRules.Filters");
CUBELAB_RULE(DROPOUT_EVEN_MASK, Warning, Limit, "DropOut", "an even number of bytes count in each row of the mask",
             "pad the rows", "HighLevelRules.Filters");

// Quantisation.

CUBELAB_RULE(QUANT_NOT_EMPTY, Error, Limit,
             "AscendQuant, AscendAntiQuant, AscendDequant, Quantize, AntiQuantize, Dequantize",
             "k, the length of a row and groupSize are more than 0", "fill in the call's parameters",
             "HighLevelRules.Quantisation");
CUBELAB_RULE(QUANT_GROUP_SIZE, Warning, Limit,
             "AscendQuant, AscendAntiQuant, AscendDequant, Quantize, AntiQuantize, Dequantize",
             "groupSize is a multiple of 32", "choose such a size", "HighLevelRules.Quantisation");
CUBELAB_RULE(QUANT_ROWS_ARE_BLOCKS, Error, Alignment,
             "AscendQuant, AscendAntiQuant, AscendDequant, Quantize, AntiQuantize, Dequantize",
             "a row is a multiple of 32 bytes", "pad each row of the source and of the destination",
             "HighLevelRules.Quantisation");
CUBELAB_RULE(QUANT_WHOLE_ROWS, Warning, Limit, "AscendQuant, AscendAntiQuant, AscendDequant",
             "the count is a whole number of rows or groups", "round it up: the rest is not computed",
             "HighLevelRules.Quantisation");
CUBELAB_RULE(QUANT_OFFSET_COUNT, Warning, Limit, "AscendQuant", "there are as many offsets as scales",
             "give both the same count", "HighLevelRules.Quantisation");
CUBELAB_RULE(QUANT_APART, Warning, Limit, "AscendAntiQuant, AscendDequant, Quantize, AntiQuantize, Dequantize",
             "the destination does not overlap the source", "give it a destination of its own",
             "HighLevelRules.Quantisation");
CUBELAB_RULE(QUANT_NO_OFFSET, Warning, Limit, "Dequantize, AscendDequant, Quantize, AntiQuantize",
             "dequantisation and 4-bit floats have no offset", "set hasOffset to false: it is not added",
             "HighLevelRules.Quantisation");
CUBELAB_RULE(ANTIQUANT_TRANSPOSED_K, Warning, Limit, "AscendAntiQuant",
             "k elements of a transposed source are a multiple of 32 bytes", "pad the rows",
             "HighLevelRules.Quantisation");
CUBELAB_RULE(DEQUANT_ROW, Error, Limit, "AscendDequant", "n is a multiple of 8, and calCount is from 1 to n",
             "give n the padded length, and calCount the real one", "HighLevelRules.Quantisation");
CUBELAB_RULE(DEQUANT_COUNT, Error, Limit, "AscendDequant",
             "the scales are a multiple of 8, and calCount is at most the size of the source",
             "call SetSize on them, or use the form with DequantParams", "HighLevelRules.Quantisation");
CUBELAB_COVERED("AscendQuant, AscendAntiQuant, AscendDequant",
                "the policy is none of the reserved ones, and suits the scales", "HighLevelRules.Quantisation");
CUBELAB_UNCHECKED("AscendQuant, AscendAntiQuant, Quantize, AntiQuantize",
                  "a single row, or a tensor with one scale, is a multiple of 32 bytes",
                  "the vendor's code masks the last block, so nothing starts inside one");

}  // namespace cubelab::rules
