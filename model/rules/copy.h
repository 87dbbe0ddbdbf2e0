// Copies between GM, UB and L1.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Every copy.

CUBELAB_COVERED(
    "总体约束说明, DataCopy（GM与UB连续数据搬运）, DataCopy（GM与UB高维切分数据搬运）, DataCopy（GMToL1连续数据搬运）, "
    "DataCopy（UBToUB连续数据搬运）, and 60 more",
    "an address in UB or L1 is a multiple of 32 bytes", "Rules.StartsBetweenBlocks");
CUBELAB_COVERED(
    "DataCopy（GM与UB高维切分数据搬运）, DataCopy（GMToL1高维切分数据搬运）, DataCopyPad（GMToUB非对齐数据搬运）, "
    "DataCopyPad（UBToGM非对齐数据搬运）, DataCopy（GMToUB随路转换ND2NZ搬运）, DataCopy（GMToL1随路转换-ND2NZ搬运）, "
    "and 50 more",
    "each count, length and stride fits the bits of its field", "CopyRules.FieldsHaveTheirWidths");
CUBELAB_COVERED(
    "DataCopyPad（GMToUB非对齐数据搬运）, DataCopyPad（UBToGM非对齐数据搬运）, DataCopyPad（UBToL1非对齐数据搬运）, "
    "DataCopy（L1ToBiasTable-Buffer数据搬运）, DataCopy（L1ToFixpipe-Buffer数据搬运）, and 40 more",
    "a copy stays inside its buffer, which also bounds its strides on the chip", "CopyRules.BuffersHaveTheirSizes");
CUBELAB_COVERED(
    "DataCopy（GM与UB连续数据搬运）, DataCopy（GM与UB高维切分数据搬运）, DataCopy（GMToL1连续数据搬运）, "
    "DataCopy（UBToL1连续数据搬运）, DataCopyL1ToUB（L1到UB数据搬运）, asc_copy_gm2ub_arch_2201, and 20 more",
    "a barrier separates two copies whose destinations overlap", "Race.OverlapsTwoCopiesOfOnePipe");
CUBELAB_COVERED("数据通路, GM与L1或L0数据搬运, L1或L0C与UB数据搬运",
                "the chip has a path between the two memories, and this form of the call",
                "DataCopy.NamesThePathThatAChipLacks");
CUBELAB_RULE(
    COPY_OVERLAPS_ITSELF, Error, Limit,
    "SetLoopModePara, DataCopyPad（UBToGM非对齐数据搬运）, DataCopy（UBToGM随路转换NZ2ND搬运）, asc_copy_gm2l1_align",
    "a copy writes no byte twice; the card may keep either value",
    "make each stride in the destination step over all that lies within it", "CopyRules.NoByteIsWrittenTwice");
CUBELAB_RULE(ATOMIC_HAS_THE_TYPE, Warning, State, "SetAtomicAdd, SetAtomicType",
             "the atomic mode has the type of the values that are stored",
             "set the mode with this type, or call SetAtomicNone first if this store is a plain one",
             "CopyRules.ModesThatAreLeftSet");
CUBELAB_RULE(L1_END_IS_RESERVED, Warning, Bounds, "NPU架构版本2201, 通用说明和约束",
             "the last 256 bytes of L1 are the system's", "keep the tensors in L1 below ASC_L1_SIZE",
             "CopyRules.TheEndOfL1IsReserved");
CUBELAB_UNCHECKED(
    "DataCopy（GM与UB连续数据搬运）, DataCopy（GM与UB高维切分数据搬运）, DataCopy（GMToL1连续数据搬运）, "
    "DataCopy（UBToUB连续数据搬运）, and 5 more",
    "a copy between cards goes over HCCS", "cubelab has one card and no links");
CUBELAB_UNCHECKED(
    "DataCopy（L1ToFixpipe-Buffer数据搬运）, asc_copy_gm2ub_arch_2201, asc_copy_gm2l0a, asc_ndim_copy_gm2ub, and 25 "
    "more",
    "a count or a length is at least 1",
    "the C++ pages of the same instructions say that 0 does nothing, and shipping code relies on it");

// DataCopy by a count, and by blocks.

/// One rule with two outcomes. The check for garbage follows the dropped elements, and reports one of them.
CUBELAB_RULE(COPY_DROPS_TAIL, Warning, Limit,
             "DataCopy（GM与UB连续数据搬运）, DataCopy（UBToUB连续数据搬运）, DataCopy（GMToL1连续数据搬运）, "
             "DataCopy（UBToL1连续数据搬运）, asc_copy_gm2ub_arch_2201, and 10 more",
             "count is whole blocks of 32 bytes",
             "round count down if the rest is not needed, or copy with DataCopyPad", "Blame.ACountThatIsRoundedDown");
CUBELAB_RULE(COPY_DROPS_NEEDED_TAIL, Error, Limit,
             "DataCopy（GM与UB连续数据搬运）, DataCopy（UBToUB连续数据搬运）, DataCopy（GMToL1连续数据搬运）, "
             "DataCopy（UBToL1连续数据搬运）, asc_copy_gm2ub_arch_2201, and 10 more",
             "count is whole blocks of 32 bytes",
             "copy with DataCopyPad, which takes any length, or round count up where both tensors have room",
             "Blame.ACountThatIsRoundedDown");
CUBELAB_RULE(SIZE_IS_WHOLE_BLOCKS, Warning, Limit,
             "asc_copy_gm2ub_arch_3510, asc_copy_ub2gm_arch_3510, asc_copy_gm2ub_align_arch_3510, "
             "asc_copy_ub2gm_align_arch_3510",
             "size is whole blocks of 32 bytes", "the long form of the _align call takes any length",
             "CopyRules.OfTheCApi");
CUBELAB_RULE(GM_IS_ALIGNED_TO_TYPE, Warning, Alignment,
             "DataCopy（GM与UB连续数据搬运）, DataCopy（GM与UB高维切分数据搬运）",
             "an address in GM is a multiple of the element's size", "move the address, or copy with DataCopyPad",
             "CopyRules.BlocksAndRuns");
CUBELAB_RULE(BIAS_IN_PAIRS_OF_BLOCKS, Warning, Limit, "DataCopy（L1ToBiasTable-Buffer数据搬运）",
             "the bias table is written 64 bytes at a time, so blockLen is even", "round blockLen up",
             "DocumentedRange.CopiesToTables");
CUBELAB_COVERED("DataCopy（L1ToBiasTable-Buffer数据搬运）, 总体约束说明, Copy（L1到BiasTable数据搬运）",
                "an address in the bias table is a multiple of 64 bytes", "CopyRules.Tables");
CUBELAB_RULE(FIXPIPE_BUFFER_HAS_A_GAP, Warning, Limit, "DataCopy（L1ToFixpipe-Buffer数据搬运）",
             "dstGap in the Fixpipe buffer is at least 1", "copy neighbouring blocks as one",
             "DocumentedRange.CopiesToTables");
CUBELAB_RULE(FIXPIPE_BUFFER_IS_ALIGNED, Warning, Alignment,
             "DataCopy（L1ToFixpipe-Buffer数据搬运）, 总体约束说明, Copy（L1到Fixpipe数据搬运）",
             "an address in the Fixpipe buffer is a multiple of 128 bytes",
             "place the tensor at a multiple of 16 parameters", "CopyRules.Tables");
CUBELAB_UNCHECKED("DataCopy（L1ToFixpipe-Buffer数据搬运）", "on dav-3510, blockLen counts 64 bytes",
                  "the vendor's samples count 128 there");
CUBELAB_RULE(L1_TO_UB_HAS_A_VECTOR_CORE, Error, Unsupported, "asc_copy_l12ub, DataCopyL1ToUB（L1到UB数据搬运）",
             "only a mixed kernel copies from L1 to UB", "declare the kernel __mix__(1, 2)",
             "CopyRules.BetweenL1AndUb");
CUBELAB_RULE(L1_TO_UB_HAS_TWO_VECTOR_CORES, Warning, Limit, "DataCopyL1ToUB（L1到UB数据搬运）",
             "DataCopyL1ToUB is for kernels with two vector cores a block", "declare the kernel __mix__(1, 2)",
             "CopyRules.BetweenL1AndUb");
CUBELAB_COVERED("DataCopy（UBToL1连续数据搬运）, DataCopy（UBToL1高维切分数据搬运）",
                "where a copy from UB to L1 goes by way of GM, REGIST_MATMUL_OBJ comes first",
                "CopyRules.BetweenL1AndUb");

// DataCopyPad.

CUBELAB_RULE(RUN_IS_WHOLE_ELEMENTS, Warning, Limit,
             "DataCopyPad（GMToUB非对齐数据搬运）, DataCopyPad（UBToGM非对齐数据搬运）, "
             "DataCopyPad（GMToL1非对齐数据搬运）, DataCopyPad（UBToL1非对齐数据搬运）, asc_copy_gm2l1_align",
             "blockLen is a multiple of the element's size",
             "blockLen counts bytes: multiply the number of elements by sizeof(T)", "CopyRules.BlocksAndRuns");
CUBELAB_RULE(PADDING_FITS_A_BLOCK, Warning, Limit,
             "DataCopyPad（GMToUB非对齐数据搬运）, DataCopyPad（GMToL1非对齐数据搬运）, "
             "asc_copy_gm2ub_align_arch_2201, asc_copy_gm2ub_align_arch_3510",
             "each side is padded by at most 32 bytes", "fill the rest with Duplicate",
             "DocumentedUse.PaddingFitsABlock");
CUBELAB_RULE(
    WIDE_PADDING_IS_ZERO, Warning, Limit,
    "DataCopyPad（GMToUB非对齐数据搬运）, DataCopyPad（GMToL1非对齐数据搬运）, DataCopy（GMToUB多维数据搬运NDDMA）",
    "64-bit types are padded with 0", "pad with 0, and write another value afterwards",
    "CopyRules.WideTypesArePaddedWithZero");
CUBELAB_RULE(WIDE_TYPES_ARE_NOT_PADDED, Warning, Limit, "asc_copy_gm2ub_align_arch_2201",
             "padding is for types of at most 32 bits", "copy the values as pairs of 32 bits", "CopyRules.OfTheCApi");
CUBELAB_COVERED("DataCopyPad（GMToUB非对齐数据搬运）, SetPadValue(ISASI)",
                "padding has no known value unless isPad or SetPadValue gives one", "CopyRules.PaddingWithoutAValue");
CUBELAB_COVERED(
    "asc_copy_gm2ub_arch_3510, asc_copy_ub2gm_arch_3510, asc_copy_gm2ub_align_arch_3510, "
    "asc_copy_ub2gm_align_arch_3510",
    "a stride in UB is the length of a run, or whole blocks", "CopyRules.OfTheCApi");
CUBELAB_UNCHECKED("asc_copy_gm2l1_align", "data_select_bit is false",
                  "the vendor's DataCopyPad sets it for every copy to L1");
CUBELAB_RULE(MATRIX_LIES_IN_THE_RUNS, Warning, Limit, "DataCopyPad（UBToL1非对齐数据搬运）",
             "the matrix lies within the runs; the card takes the rest from its workspace",
             "give blockCount and blockLen the matrix's rows and their bytes", "CopyRules.BetweenL1AndUb");

// To NZ and back.

CUBELAB_RULE(
    NZ_OVERLAPS_ITSELF, Error, Limit,
    "DataCopy（GMToL1随路转换-ND2NZ搬运）, DataCopy（GMToL1随路转换-DN2NZ搬运）, DataCopy（UBToL1随路转换-ND2NZ搬运）",
    "the blocks of NZ do not overlap; the card may keep either value",
    "make dstNzC0Stride at least nValue * dstNzNStride, and dstNzMatrixStride at least a whole matrix",
    "CopyRules.NoByteIsWrittenTwice");
CUBELAB_RULE(
    NZ_RANGES, Warning, Limit,
    "DataCopy（GMToL1随路转换-ND2NZ搬运）, DataCopy（GMToL1随路转换-DN2NZ搬运）, DataCopy（GMToUB随路转换ND2NZ搬运）, "
    "DataCopy（UBToL1随路转换-ND2NZ搬运）, asc_copy_gm2l1_nd2nz_arch_2201",
    "nValue, dstNzC0Stride and dstNzNStride are at most 16384", "split the call into smaller ones",
    "CopyRules.ToNzAndBack");
CUBELAB_RULE(
    NZ_SOURCE_HAS_A_PITCH, Warning, Limit,
    "DataCopy（GMToL1随路转换-ND2NZ搬运）, DataCopy（GMToL1随路转换-DN2NZ搬运）, DataCopy（GMToUB随路转换ND2NZ搬运）, "
    "DataCopy（UBToL1随路转换-ND2NZ搬运）, asc_copy_gm2l1_nd2nz_arch_2201",
    "srcDValue is at least 1", "give it the number of elements from one row of the source to the next",
    "CopyRules.ToNzAndBack");
CUBELAB_UNCHECKED(
    "DataCopy（GMToL1随路转换-ND2NZ搬运）, DataCopy（GMToL1随路转换-DN2NZ搬运）, DataCopy（GMToUB随路转换ND2NZ搬运）, "
    "DataCopy（UBToL1随路转换-ND2NZ搬运）, DataCopy（UBToGM随路转换NZ2ND搬运）",
    "the stride between things is at least 1 even where there is only one",
    "the card never uses such a stride, and shipping code passes 0");
CUBELAB_UNCHECKED(
    "DataCopy（GMToL1随路转换-ND2NZ搬运）, DataCopy（GMToL1随路转换-DN2NZ搬运）, DataCopy（UBToL1随路转换-ND2NZ搬运）",
    "dstNzMatrixStride is at most 16384",
    "the C API's page of the same instruction allows all 16 bits, which are checked");
CUBELAB_UNCHECKED("DataCopy（GMToL1随路转换-DN2NZ搬运）, DataCopy（GMToL1随路转换-ND2NZ搬运）",
                  "the parameters of a 4-bit type count bytes, and its nValue is even for DN",
                  "cubelab reads them as bytes too, so a wrong unit shows as it does on the card");
CUBELAB_UNCHECKED("asc_copy_gm2l1_nd2nz_arch_3510, asc_copy_gm2l1_dn2nz", "the small C0 mode takes at most 4 columns",
                  "the page defines the outcome, that the mode is ignored, and cubelab follows it");
CUBELAB_RULE(NZ_FROM_UB_IS_ONE_MATRIX, Warning, Limit,
             "DataCopy（UBToL1随路转换-ND2NZ搬运）, DataCopyPad（UBToL1非对齐数据搬运）", "from UB, ndNum is 1",
             "convert each matrix with a call of its own", "DocumentedUse.UbConvertsOneMatrixOfWholeFractals");
CUBELAB_RULE(NZ_FROM_UB_IS_NOT_EMPTY, Warning, Limit, "DataCopy（UBToL1随路转换-ND2NZ搬运）",
             "from UB, none of ndNum, nValue and dValue is 0", "skip the call when there is nothing to copy",
             "CopyRules.BetweenL1AndUb");
CUBELAB_RULE(NZ_FROM_UB_HAS_ROOM, Warning, Bounds, "DataCopy（UBToL1随路转换-ND2NZ搬运）",
             "the UB that the TPipe has not handed out holds the converted matrix",
             "leave that much of UB free, or convert in parts", "CopyRules.BetweenL1AndUb");
CUBELAB_RULE(ND_IS_WHOLE_FRACTALS, Warning, Limit, "DataCopy（UBToGM随路转换NZ2ND搬运）",
             "dValue is a multiple of 16; the rest is dropped", "round dValue up, or store the rows with DataCopyPad",
             "DocumentedUse.UbConvertsOneMatrixOfWholeFractals");
CUBELAB_RULE(ND_RANGES, Warning, Limit, "DataCopy（UBToGM随路转换NZ2ND搬运）",
             "nValue and dValue are at most 8192, srcNStride is at most 4096, and srcNdMatrixStride is from 1 to 512",
             "split the call into smaller ones", "CopyRules.ToNzAndBack");

// Slices.

CUBELAB_RULE(SLICE_HAS_DIMENSIONS, Error, Limit, "DataCopy（GM与UB切片数据搬运）", "a slice has 1 to 8 dimensions",
             "set dimValue to the number of SliceInfo on each side", "CopyRules.Slices");
CUBELAB_RULE(SLICE_IS_WHOLE_PIECES, Warning, Limit, "DataCopy（GM与UB切片数据搬运）",
             "from startIndex to endIndex are whole pieces and the gaps between them",
             "make endIndex the last element of the last piece", "CopyRules.Slices");
CUBELAB_RULE(SLICE_IS_INSIDE, Warning, Limit, "DataCopy（GM与UB切片数据搬运）",
             "startIndex is below endIndex, which is at most shapeValue",
             "correct the indices, and leave out a dimension of one row", "CopyRules.Slices");
CUBELAB_RULE(SLICE_BURSTS_ONCE, Warning, Limit, "DataCopy（GM与UB切片数据搬运）",
             "burstLen is 1 beyond the first dimension", "set it to 1", "CopyRules.Slices");
CUBELAB_RULE(SLICE_BURSTS_MATCH, Warning, Limit, "DataCopy（GM与UB切片数据搬运）", "both slices have the same burstLen",
             "give the destination the source's burstLen", "CopyRules.Slices");
CUBELAB_RULE(SLICE_STRIDE_IS_BLOCKS, Warning, Limit, "DataCopy（GM与UB切片数据搬运）",
             "in UB, the stride of a slice is whole blocks; the rest is dropped",
             "make the stride a multiple of 32 bytes", "CopyRules.Slices");
CUBELAB_UNCHECKED("DataCopy（GM与UB切片数据搬运）", "each array of SliceInfo has dimValue entries",
                  "the call is given only pointers");

// N-d copies and loop mode.

CUBELAB_RULE(DIMENSIONS_DO_NOT_INTERLEAVE, Warning, Limit, "DataCopy（GMToUB多维数据搬运NDDMA）, asc_ndim_copy_gm2ub",
             "where loopDstStride rises, each dimension steps over all of the one before",
             "count the padding of the inner dimensions in the stride", "CopyRules.InSeveralDimensions");
CUBELAB_RULE(ND_CACHE_IS_REFRESHED, Warning, State, "DataCopy（GMToUB多维数据搬运NDDMA）, NdDmaDci",
             "NdDmaDci comes before an N-d copy reads again what has changed", "call NdDmaDci before this copy",
             "CopyRules.InSeveralDimensions");
CUBELAB_COVERED("DataCopy（GMToUB多维数据搬运NDDMA）, asc_ndim_copy_gm2ub, asc_set_ndim_loop_stride",
                "sizes, strides and paddings fit their fields, and the copy spans less than 2^40 bytes",
                "CopyRules.InSeveralDimensions");
CUBELAB_RULE(LOOP_STRIDE_IS_BLOCKS, Error, Alignment,
             "SetLoopModePara, asc_set_gm2ub_loop1_stride, asc_set_gm2ub_loop2_stride, asc_set_ub2gm_loop1_stride, "
             "asc_set_ub2gm_loop2_stride",
             "a stride in UB is a multiple of 32 bytes", "pad each row in UB to whole blocks",
             "CopyRules.ModesThatAreLeftSet");
CUBELAB_RULE(LOOP_MODE_IS_RESET, Warning, State,
             "ResetLoopModePara, SetLoopModePara, asc_set_gm2ub_loop_size, asc_set_ub2gm_loop_size, and 4 more",
             "loop mode is reset after its copies, since it repeats every later one, in the next kernel too",
             "call ResetLoopModePara, or set both sizes to 1, after the last copy that it is for",
             "CopyRules.ModesThatAreLeftSet");
CUBELAB_UNCHECKED("SetLoopModePara", "in loop mode, the address in GM is a multiple of 32 bytes",
                  "the pages of the copies that it repeats allow any address, and shipping code uses any");

}  // namespace cubelab::rules
