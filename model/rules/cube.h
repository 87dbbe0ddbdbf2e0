// Loads into L0, Mmad and Fixpipe, and the Tensor API.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Every load.

CUBELAB_COVERED(
    "矩阵计算输入搬运约束, LoadData_2D, LoadData_3D, LoadDataWithTranspose, Fill, Copy（L1到L0A数据搬运）, and 20 more",
    "an address in L0A or L0B is a multiple of 512 bytes", "CubeRules.AddressesAndFields");
CUBELAB_COVERED("LoadData_2D, LoadData_2D_V2, LoadData_2D_MX, LoadData_3D, Fill, Mmad, and 30 more",
                "each index, count and stride fits the bits of its field", "CubeRules.AddressesAndFields");
CUBELAB_COVERED(
    "矩阵计算输入搬运约束, LoadData_2D, LoadDataWithTranspose, LoadDataWithSparse, Fill, SetLoadDataBoundary, and 8 "
    "more",
    "the chip has this path, and this form of the load", "CubeRules.EachChipHasItsLoads");
CUBELAB_COVERED(
    "矩阵计算输入搬运约束, LoadData_3D, LoadDataWithTranspose, GEMV, Copy（L1到L0A数据搬运）",
    "a matrix is read in the layout in which it was written, which for L0A is Zz on dav-2201 and Nz on dav-3510",
    "Layout.LoadsL0AInTheOtherChipsOrder");
CUBELAB_UNCHECKED("矩阵计算输入搬运约束, LoadData_2D, LoadDataWithTranspose, LoadData_3D",
                  "a load takes only the listed types of each width",
                  "the instruction knows only the width, and shipping code loads other types of it");

// 2D loads.

CUBELAB_RULE(
    FRACTALS_DO_NOT_OVERLAP, Warning, Limit,
    "LoadDataWithTranspose, asc_copy_l12l0a_trans, asc_copy_l12l0b_trans_arch_2201, asc_copy_l12l0b_trans_arch_3510",
    "the fractals of one load do not overlap in the destination",
    "make the gaps or the stride in the destination step over all that lies between", "CubeRules.Loads");
CUBELAB_RULE(ONLY_HALVES_TRANSPOSE, Error, Unsupported, "LoadData_2D, 矩阵计算输入搬运约束",
             "ifTranspose is for 16-bit types", "use LoadDataWithTranspose", "CubeRules.Loads");
CUBELAB_RULE(GM_DOES_NOT_TRANSPOSE, Warning, Limit,
             "LoadData_2D, LoadData（GMToL1-2D矩阵搬运）, LoadData（GMToL1-2D矩阵搬运V2）",
             "a load from GM ignores ifTranspose", "transpose on the way from L1 to L0", "CubeRules.Loads");
CUBELAB_RULE(NIBBLES_COME_FROM_L1, Warning, Limit, "LoadData_2D, 矩阵计算输入搬运约束",
             "int4b_t is loaded only from L1", "load it as int8_t", "CubeRules.Loads");
CUBELAB_RULE(NIBBLES_TRANSPOSE_TO_L0B, Error, Unsupported, "LoadDataWithTranspose, 矩阵计算输入搬运约束",
             "a 4-bit type is transposed only into L0B", "store A so that it needs no transposing", "CubeRules.Loads");
CUBELAB_RULE(TRANSPOSES_WHOLE_SQUARES, Error, Limit,
             "LoadData_2D_V2, LoadData_2D_BitMode, asc_copy_l12l0a_arch_3510, asc_copy_l12l0b_arch_3510",
             "to transpose, mStep is a multiple of 2 for 8-bit types and of 4 for 4-bit types, and kStep is even for "
             "32-bit types",
             "round the step up, and leave room for the whole square", "CubeRules.Loads");
CUBELAB_RULE(STEPS_FROM_GM, Warning, Limit, "LoadData（GMToL1-2D矩阵搬运V2）", "mStep and kStep are at most 255",
             "split the call into smaller ones", "CubeRules.Loads");
CUBELAB_UNCHECKED("LoadData_2D", "dav-3510 ignores dstGap", "the vendor's samples rely on it there");
CUBELAB_UNCHECKED("LoadData_2D", "dav-3510 has no 2D load from GM to L1", "矩阵计算输入搬运约束 lists that path");
CUBELAB_RULE(SPARSE_LOAD_IS_CONTIGUOUS, Warning, Limit, "LoadDataWithSparse, asc_copy_l12l0b_sparse",
             "a sparse load ignores srcStride, dstGap and ifTranspose",
             "load each run of neighbouring fractals with a call of its own", "CubeRules.Sparse");
CUBELAB_COVERED("asc_copy_l12l0a_mx, asc_copy_l12l0b_mx, MmadMx",
                "the scales of an MX operand lie at a sixteenth of its address", "CubeRules.Scaled");

// 3D loads.

CUBELAB_RULE(
    FEATURE_MAP_IS_SET, Error, State, "SetFmatrix, SetFmatrixBitMode, LoadData_3D",
    "SetFmatrix sets the map that fMatrixCtrl chooses, before the load",
    "call SetFmatrix with that FmatrixMode; LoadData itself sets only the left map, and only with isSetFMatrix",
    "CubeRules.ImageRegisters");
CUBELAB_UNCHECKED(
    "LoadData_3D, LoadDataWithStride, SetFmatrix, Copy（L1到L0A数据搬运）, asc_copy_l12l0b_arch_2201, and 5 more",
    "fMatrixCtrl is false, and only the left map is set", "CATLASS and the vendor's Matmul use the right map");
CUBELAB_RULE(IMAGE_SIZE, Warning, Limit, "LoadData_3D, LoadDataWithStride, SetFmatrix, SetFmatrixBitMode",
             "l1H and l1W are at most 32767", "load the image in parts", "DocumentedRange.ImageLoads");
CUBELAB_RULE(IMAGE_CHANNELS, Warning, Limit, "LoadData_3D",
             "channelSize is whole blocks of 32 bytes, and then 0, 4, 8 or 16 channels (8, 16 or 32 of int4b_t)",
             "round channelSize up", "DocumentedRange.ImageLoads");
CUBELAB_RULE(IMAGE_STRIDES, Warning, Limit,
             "LoadData_3D, LoadDataWithStride, LoadData_3D_BitMode, Copy（L1到L0A数据搬运）, and 4 more",
             "strideH and strideW are at most 63", "load each position of the filter with a call of its own",
             "DocumentedRange.ImageLoads");
CUBELAB_RULE(IMAGE_FIRST_ROW, Warning, Limit, "LoadData_3D, LoadDataWithStride, LoadData_3D_BitMode",
             "mStartPt is at most 32767", "move the source forward instead", "DocumentedRange.ImageLoads");
CUBELAB_RULE(IMAGE_FIRST_COLUMN, Error, Alignment, "LoadData_3D, LoadDataWithStride, LoadData_3D_BitMode, and 4 more",
             "kStartPt is whole blocks of 32 bytes", "make it a multiple of C0", "CubeRules.ImageRegisters");
CUBELAB_RULE(IMAGE_COLUMNS, Warning, Limit,
             "LoadData_3D, LoadDataWithStride, LoadData_3D_BitMode, Copy（L1到L0A数据搬运）, and 4 more",
             "kExtension is whole fractals, unless it reaches the last one", "round it up to a multiple of C0",
             "DocumentedRange.ImageLoads");
CUBELAB_RULE(IMAGE_ROWS, Warning, Limit,
             "LoadData_3D, LoadDataWithStride, LoadData_3D_BitMode, Copy（L1到L0A数据搬运）, and 4 more",
             "mExtension is a multiple of 16, unless it reaches the last fractal", "round it up",
             "DocumentedRange.ImageLoads");
CUBELAB_RULE(IMAGE_OF_NIBBLES, Error, Unsupported, "矩阵计算输入搬运约束, LoadData_3D, Copy（L1到L0A数据搬运）",
             "only dav-2201 has a 3D load of a 4-bit type", "use a 2D load", "CubeRules.ImageRegisters");
CUBELAB_COVERED("LoadData_3D, 矩阵计算输入搬运约束",
                "dav-2201 transposes only 16-bit and 32-bit types, and every 3D load to L0B transposes",
                "CubeRules.EachChipHasItsLoads");
CUBELAB_RULE(IMAGE_STRIDE_IS_SET, Warning, Limit, "LoadDataWithStride, SetLoadDataRepeatWithStride",
             "SetLoadDataRepeatWithStride gives a dstStride first",
             "set it to the fractals from one block of K to the next", "DocumentedUse.ALoadWithAStrideIsGivenOne");
CUBELAB_UNCHECKED("LoadData_3D, SetLoadDataRepeat",
                  "on dav-3510, SetLoadDataRepeat gives a dstStride before LoadData too",
                  "the vendor's LoadData works the stride out itself");
CUBELAB_RULE(BOUNDARY_IS_LARGE_ENOUGH, Error, Limit, "SetLoadDataBoundary, asc_set_l13d_size",
             "a boundary is 0, or at least 1024 bytes", "give the ring in L1 at least 1024 bytes",
             "CubeRules.ImageRegisters");
CUBELAB_RULE(IMAGE_STARTS_BEFORE_BOUNDARY, Error, State, "SetLoadDataBoundary, asc_set_l13d_size",
             "the source of a 3D load starts below the boundary",
             "call SetLoadDataBoundary(0) after the loads that wrap, or move the source", "CubeRules.ImageRegisters");
CUBELAB_UNCHECKED("LoadData_3D_BitMode, asc_copy_l12l0a_arch_2201, asc_copy_l12l0b_arch_2201, and 2 more",
                  "channel_size is at most 63, and m_start_pt is a multiple of 16",
                  "the main page of the same instruction asks neither, and shipping code loads far more channels");

// Pictures.

CUBELAB_RULE(PICTURE_IS_SET, Error, State, "LoadImageToLocal", "SetAippFunctions comes first",
             "call it with the picture and its format", "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_IS_ALIGNED, Error, Alignment, "SetAippFunctions",
             "the planes of YUV420SP start at multiples of 2 bytes, and XRGB8888 at a multiple of 4",
             "move the picture", "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_SIZES, Warning, Limit, "LoadImageToLocal",
             "horizSize, vertSize and srcHorizSize are from 2 to 4095",
             "load a larger picture in parts, and one row with isSingleLineCopy", "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_STARTS_EVEN, Warning, Limit, "LoadImageToLocal", "horizStartPos is even",
             "start one pixel earlier", "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_HAS_WHOLE_CHROMA, Warning, Limit, "LoadImageToLocal",
             "for YUV420SP, vertStartPos and srcHorizSize are even", "crop at whole squares of 2 x 2 pixels",
             "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_BORDER, Warning, Limit, "LoadImageToLocal", "each side is padded by at most 32 pixels",
             "fill the rest separately", "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_BORDER_REPEATS, Warning, Limit, "LoadImageToLocal",
             "padding that repeats the picture is no larger than it", "pad less, or with the edge",
             "CubeRules.Pictures");
CUBELAB_RULE(PICTURE_BORDER_IS_SIDEWAYS, Warning, Limit, "SetAippFunctions",
             "constant padding is only left and right; the rest is dropped", "fill the rows above and below separately",
             "CubeRules.Pictures");
CUBELAB_COVERED("LoadImageToLocal", "the padded picture fits its buffer", "CubeRules.Pictures");
CUBELAB_UNCHECKED("SetAippFunctions", "isSwapAX is set exactly when X is the first channel of XRGB8888",
                  "nothing in the pixels says which channel is X");

// Mmad.

CUBELAB_COVERED("Mmad, MmadMx, MmadBitMode, MmadWithSparse",
                "C is in L0C, A in L0A, B in L0B and the bias in its table, with types that the chip multiplies",
                "Mmad.RefusesTypesAndPlacesByName");
CUBELAB_COVERED("Mmad, MmadMx, MmadBitMode, MmadWithSparse, asc_mmad_sparse, GEMV",
                "C starts at a multiple of 1024 bytes, A and B of 512, and the bias of 64",
                "CubeRules.AddressesAndFields");
CUBELAB_COVERED("MmadMx, MmadBitMode", "8-bit MX operands start at multiples of 1024 bytes",
                "Rules.ScaledBytesStartAtAPairOfFractals");
CUBELAB_COVERED("Mmad, GEMV", "with m = 1, A is one contiguous row unless GEMV is disabled",
                "Layout.LeavesTheRowOfAGemvInFractalOrder");
CUBELAB_COVERED("Mmad", "a barrier separates accumulating products of fewer than 10 fractals",
                "Race.AccumulatesSmallMmadsWithoutABarrier");
CUBELAB_COVERED("Mmad", "m, n and k describe the data that was loaded", "Garbage.MultipliesTheLastStepAtFullDepth");
CUBELAB_RULE(UNIT_FLAG_HAS_A_MEANING, Warning, Limit,
             "Mmad, UnitFlag, Fixpipe（L0C到GM数据搬运）, DataCopy（L0C到GM数据搬运）, and 5 more",
             "unitFlag is 0, 2 or 3",
             "use 2 for each step but the last, and 3 for the last; 1 leaves the unit flag off", "CubeRules.UnitFlags");
CUBELAB_COVERED(
    "UnitFlag, Mmad, Fixpipe（L0C到GM数据搬运）, DataCopy（L0C到GM数据搬运）, Copy（L0C到GM数据搬运）, and 5 more",
    "Mmad and Fixpipe both use the unit flag, or neither does, and the last of each sets it to 3",
    "CubeRules.UnitFlags");
CUBELAB_COVERED("UnitFlag, Mmad", "under the unit flag, Fixpipe drains all that Mmad computed",
                "Rules.LeavesUnitFlagsMarked");
CUBELAB_RULE(K_ALIGN_IS_FOR_2201, Warning, Limit, "Mmad, K-方向对齐约束",
             "dav-3510 ignores kDirectionAlign, and reads K in fractals of 8 floats", "set it only on dav-2201",
             "CubeRules.Products");
CUBELAB_UNCHECKED("Mmad", "no input is NaN", "the same page defines what NaN gives, and cubelab follows that");
CUBELAB_RULE(MX_DEPTH_IS_WHOLE_BLOCKS, Warning, Limit, "MmadMx, MmadBitMode", "k is a multiple of 64",
             "round k up, and fill A and B with zeros up to it", "CubeRules.Scaled");
CUBELAB_UNCHECKED("asc_mmad_mx", "disable_gemv is false only when left_height is 1",
                  "false is the default of MmadParams, and shipping code leaves it for every m");
CUBELAB_UNCHECKED("asc_enable_fp8, asc_enable_hif8", "the 8-bit float is chosen before the product",
                  "cubelab takes it from the pointers' types, as the vendor's samples have it");
CUBELAB_RULE(SPARSE_HAS_ROWS, Warning, Limit, "MmadWithSparse", "there is no sparse GEMV mode, so m is at least 2",
             "multiply two rows, and store one", "CubeRules.Sparse");
CUBELAB_RULE(SPARSE_HAS_NO_K_ALIGN, Warning, Limit, "MmadWithSparse", "kDirectionAlign is false in a sparse product",
             "leave it at its default", "CubeRules.Sparse");
CUBELAB_RULE(SPARSE_INDEX_RANGE, Warning, Limit, "辅助矩阵分形格式详解, asc_mmad_sparse",
             "each index of a sparse B is 0, 1 or 2",
             "the second index of a group counts from the second of its four places", "CubeRules.Sparse");
CUBELAB_UNCHECKED("MmadWithSparse, asc_mmad_sparse",
                  "at most two of every four elements of the original B are not zero",
                  "the kernel is given only the compressed matrix");

// Fixpipe, and DataCopy from L0C.

CUBELAB_COVERED(
    "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, DataCopy（L0C到GM数据搬运）, "
    "DataCopy（L0C到L1数据搬运）, Copy（L0C到GM数据搬运）, and 6 more",
    "the source starts at a multiple of 64 bytes, and a destination on the chip of 32", "CubeRules.Stores");
CUBELAB_COVERED(
    "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, DataCopy（L0C到GM数据搬运）, "
    "DataCopy（L0C到L1数据搬运）, and 5 more",
    "srcStride is the m of the Mmad, rounded up to 16", "Layout.DrainsL0CWithAnotherPitch");
CUBELAB_COVERED(
    "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到UB数据搬运）, DataCopy（L0C到GM数据搬运）, DataCopy（L0C到L1数据搬运）, "
    "SetFixpipeNz2ndFlag, and 6 more",
    "mSize of ND output is at most 8192 and srcNdStride at most 512, both of which lie beyond L0C", "CubeRules.Stores");
CUBELAB_COVERED("随路量化, Fixpipe（L0C到L1数据搬运）, DataCopy（L0C到L1数据搬运）, quant_pre",
                "quantPre converts between the two types, and dav-2201 writes no 32-bit type to L1",
                "CubeRules.Stores");
CUBELAB_COVERED("DataCopy（L0C到UB数据搬运）", "DataCopyEnhancedParams reach L0C only on older chips",
                "CubeRules.Stores");
CUBELAB_RULE(
    RESULT_OVERLAPS_ITSELF, Error, Limit,
    "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, DataCopy（L0C到GM数据搬运）, "
    "DataCopy（L0C到L1数据搬运）, NZ2ND, and 2 more",
    "the output does not overlap itself; the card may keep either value",
    "make dstStride at least a row of ND, a column of DN or a column of NZ fractals, and dstNdStride at least a matrix",
    "CubeRules.Stores");
CUBELAB_RULE(NZ_IN_GM_IS_ALIGNED, Error, Alignment,
             "Fixpipe（L0C到GM数据搬运）, DataCopy（L0C到GM数据搬运）, Copy（L0C到GM数据搬运）",
             "NZ output in GM starts at a multiple of 32 bytes", "move the output, or store it as ND",
             "CubeRules.Stores");
CUBELAB_UNCHECKED("Fixpipe（L0C到GM数据搬运）", "DN output in GM starts at a multiple of 32 bytes",
                  "the Tensor API's page of the same instruction allows any address");
CUBELAB_RULE(RESULT_HAS_A_STRIDE, Warning, Limit,
             "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, "
             "DataCopy（L0C到GM数据搬运）, DataCopy（L0C到L1数据搬运）, and 5 more",
             "dstStride is never 0", "give it the length of a row", "DocumentedUse.FixpipeHasItsStrides");
CUBELAB_RULE(RESULT_HAS_A_MATRIX, Warning, Limit,
             "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, SetFixpipeNz2ndFlag, "
             "asc_set_l0c_copy_params, asc_set_l0c2gm_nz2nd",
             "ndNum is at least 1; with 0 nothing is stored", "set it to 1 for one matrix", "CubeRules.Stores");
CUBELAB_RULE(RESULT_IN_UB_SAYS_SO, Warning, Limit, "Fixpipe（L0C到UB数据搬运）",
             "a destination in UB needs a FixpipeConfig with isToUB", "pass one as the third template argument",
             "DocumentedUse.FixpipeToUbSaysSo");
CUBELAB_RULE(NZ_RESULT_IS_WHOLE_FRACTALS, Warning, Limit,
             "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, "
             "DataCopy（L0C到GM数据搬运）, DataCopy（L0C到L1数据搬运）, Copy（L0C到GM数据搬运）, and 6 more",
             "nSize of NZ output is a multiple of 16, or of 8 when channels are split", "round nSize up",
             "DocumentedRange.FixpipeSizesAndStrides");
CUBELAB_UNCHECKED("Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到UB数据搬运）, DataCopy（L0C到GM数据搬运）",
                  "nSize of ND output is a multiple of 16 too, or whole blocks in UB",
                  "the vendor's samples write any number of columns");
CUBELAB_UNCHECKED("Copy（L0C到GM数据搬运）, Copy（L0C到UB数据搬运）", "nSize of 8-bit NZ output is a multiple of 32",
                  "Int8-Channel-Merge defines what an odd last fractal gives");
CUBELAB_RULE(LINES_IN_L1_ARE_BLOCKS, Warning, Limit, "Fixpipe（L0C到L1数据搬运）",
             "in L1, a row of ND or a column of DN output is a multiple of 32 bytes", "round nSize up, or mSize for DN",
             "DocumentedRange.FixpipeSizesAndStrides");
CUBELAB_RULE(DN_HAS_A_ROW_STRIDE, Warning, Limit,
             "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）",
             "srcNzC0Stride is never 0", "set it to 1", "DocumentedUse.FixpipeHasItsStrides");
CUBELAB_RULE(DN_UNIT_FLAG_TAKES_EVERY_ROW, Warning, Limit,
             "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）",
             "the unit flag needs an srcNzC0Stride of 1", "order this Fixpipe with a flag instead",
             "DocumentedUse.ColumnMajorOutputHasItsLimits");
CUBELAB_RULE(RESULT_HAS_ONE_LAYOUT, Warning, Limit, "asc_copy_l0c2gm_arch_3510, NZ2DN",
             "the output is ND or DN, not both", "switch one of the two conversions off", "CubeRules.OfTheCApi");
CUBELAB_RULE(OLD_ND_HAS_COLUMNS, Warning, Limit, "Fixpipe（L0C到GM数据搬运）", "ND output needs originalNSize",
             "set it in nz2ndParams", "CubeRules.Stores");
CUBELAB_RULE(SPLIT_IS_FOR_FLOATS, Warning, Limit,
             "F32-Channel-Split, Fixpipe（L0C到GM数据搬运）, f32_channel_split, and 6 more",
             "channels are split only from float to float", "clear isChannelSplit",
             "DocumentedUse.OnlyFloatsSplitTheirChannels");
CUBELAB_RULE(SPLIT_IS_FOR_NZ, Warning, Limit, "F32-Channel-Split, Fixpipe（L0C到GM数据搬运）, NZ2ND, NZ2DN, and 6 more",
             "channels are split only in NZ output", "clear isChannelSplit", "DocumentedRange.FixpipeSizesAndStrides");
CUBELAB_RULE(SPLIT_HAS_NO_UNIT_FLAG, Warning, Limit, "F32-Channel-Split, f32_channel_split",
             "channels are not split under the unit flag", "order this Fixpipe with a flag instead",
             "CubeRules.UnitFlags");
CUBELAB_UNCHECKED("F32-Channel-Split", "channels are split only on the way to GM",
                  "the pages of Fixpipe to L1 and to UB describe the split there");
CUBELAB_RULE(DUAL_MODE_EXISTS, Warning, Limit, "Fixpipe（L0C到UB数据搬运）", "dualDstCtl is 0, 1 or 2",
             "1 splits the rows, and 2 the columns", "DocumentedUse.OutputIsSplitByRowsOrByColumns");
CUBELAB_RULE(DUAL_IS_NOT_DN, Warning, Limit,
             "L0C-Buffer到UB双目标模式, NZ2DN, Fixpipe（L0C到UB数据搬运）, l0c_to_ub_dual_dst",
             "output to both UBs is not column-major", "store each half with a Fixpipe of its own",
             "DocumentedUse.ColumnMajorOutputHasItsLimits");
CUBELAB_RULE(DUAL_SPLITS_EVENLY, Error, Limit,
             "L0C-Buffer到UB双目标模式, Fixpipe（L0C到UB数据搬运）, l0c_to_ub_dual_dst",
             "two UBs share an even number of rows, or a multiple of 32 columns",
             "make mSize even, or nSize a multiple of 32", "CubeRules.BothUbs");
CUBELAB_RULE(DUAL_DOES_NOT_CONVERT, Warning, Limit, "L0C-Buffer到UB双目标模式, Fixpipe（L0C到UB数据搬运）",
             "output to both UBs has no quantisation and no ReLU",
             "store each half with a Fixpipe of its own, or convert on the vector cores", "CubeRules.BothUbs");
CUBELAB_RULE(SCALE_IS_A_NORMAL_NUMBER, Warning, Limit,
             "Fixpipe（L0C到GM数据搬运）, Fixpipe（L0C到L1数据搬运）, Fixpipe（L0C到UB数据搬运）, 随路量化, quant_pre, "
             "and 4 more",
             "a scale is not infinite, NaN or subnormal",
             "the low 32 bits of a parameter are the bits of a float, not its value", "CubeRules.Scales");
CUBELAB_RULE(SCALE_TABLE_IS_GIVEN, Error, State, "SetFixPipeConfig, Fixpipe（L0C到GM数据搬运）",
             "a mode with a scale for each column is given a tensor of them",
             "pass one to Fixpipe, or call SetFixPipeConfig first", "CubeRules.Scales");
CUBELAB_COVERED("SetFixPipeConfig, Fixpipe（L0C到GM数据搬运）, quant_pre",
                "the scales are in the Fixpipe buffer, or for Fixpipe in L1 at a multiple of 32 bytes",
                "CubeRules.Scales");
CUBELAB_RULE(SCALE_IS_SET, Warning, State, "SetFixpipePreQuantFlag, asc_set_l0c_copy_prequant",
             "the scale is set before a copy from L0C uses it",
             "call SetFixpipePreQuantFlag or asc_set_l0c_copy_prequant first", "CubeRules.Scales");
CUBELAB_RULE(
    ND_MATRICES_ARE_SET, Warning, State, "SetFixpipeNz2ndFlag, asc_set_l0c_copy_params, asc_set_l0c2gm_nz2nd",
    "the number of matrices is set before a copy from L0C converts to ND; until then it is what an earlier kernel left",
    "call SetFixpipeNz2ndFlag(1, 1, 1) or asc_set_l0c_copy_params first", "CubeRules.Stores");

// The Tensor API. Its copies and products also keep the rules above.

CUBELAB_COVERED(
    "Copy（GM到L1数据搬运）, Copy（L1到L0A数据搬运）, Copy（L1到L0B数据搬运）, Copy（L1到BiasTable数据搬运）, "
    "Copy（L0C到GM数据搬运）, Mmad, and 8 more",
    "the tensors of a copy or a product have its memories, patterns and types, and its scales are uint64_t in L1",
    "TensorApiMisuse.OnEitherArchitecture");
CUBELAB_COVERED("MakeFrameLayout, MakePatternLayout, Layout和层次化表述法",
                "a pattern is a known one, and its C0 fits the type", "TensorApiMisuse.OnEitherArchitecture");
CUBELAB_COVERED("Get, GetShape, GetStride, Select, Capacity, Cosize, and 3 more", "an index names a mode of the layout",
                "TensorApiMisuse.OfLayouts");
CUBELAB_COVERED("Slice, MakeCoord, Layout, MakeLayout", "a coordinate, a shape and a stride have the same modes",
                "TensorApiMisuse.OfLayouts");
CUBELAB_COVERED("Copy（L1到L0ScaleA数据搬运）, Copy（L1到L0ScaleB数据搬运）",
                "MX scales are fp8_e8m0_t, as ZZ for A and as NN for B", "TensorApiMisuse.OfLayouts");
CUBELAB_COVERED("Copy（GM到L1数据搬运）, Copy（L1到L0A数据搬运）, Copy（L0C到GM数据搬运）",
                "a copy takes one image, whose C0 fits its type", "TensorRules.Images");
CUBELAB_RULE(TENSOR_IS_NOT_NEGATIVE, Warning, Limit, "MakeShape, MakeStride, MakeCoord",
             "no extent, stride or coordinate is negative", "clamp the tail's extent, or the coordinate, at 0",
             "TensorRules.Layouts");
CUBELAB_UNCHECKED("MakeShape", "no extent is 0", "shipping code makes empty tails, whose copies do nothing");
CUBELAB_RULE(TENSOR_SQUEEZES_ONES, Warning, Limit, "Squeeze", "a mode that is squeezed away has the extent 1",
             "slice the mode first", "TensorRules.Layouts");
CUBELAB_RULE(TENSOR_BATCHES_MATCH, Warning, Limit,
             "Copy（L1到L0A数据搬运）, Copy（L1到L0B数据搬运）, Copy（L1到BiasTable数据搬运）",
             "both tensors of a copy from L1 have the same number of matrices", "slice the larger batch",
             "TensorRules.Batches");
CUBELAB_RULE(TENSOR_BATCH_FITS, Warning, Limit, "Copy（GM到L1数据搬运）", "a batch has at most 4095 matrices",
             "copy it in parts", "TensorRules.Batches");
CUBELAB_RULE(TENSOR_IMAGES_MATCH, Warning, Limit, "Copy（GM到L1数据搬运）, Copy（L0C到GM数据搬运）",
             "both sides of an image's copy have the same pixels and channels",
             "give the two tensors the same extents, or slice the larger", "TensorRules.Images");
CUBELAB_RULE(TENSOR_HYBRID_IS_FOR_HIFLOAT8, Warning, Limit,
             "Copy（L0C到GM数据搬运）, Copy（L0C到UB数据搬运）, quant_pre",
             "RoundMode::HYBRID converts only float to hifloat8_t", "use RoundMode::DEFAULT", "TensorRules.Results");
CUBELAB_RULE(TENSOR_NZ_SPLITS_ROWS, Warning, Limit, "Copy（L0C到UB数据搬运）",
             "NZ output is not split between two UBs by its columns", "use DUAL_DST_SPLIT_M, or store it as ND",
             "TensorRules.Results");
CUBELAB_UNCHECKED("Copy（GM到L1数据搬运）", "a contiguous copy to L1 is whole blocks, and drops the rest",
                  "the vendor's library copies every byte, as this one does");
CUBELAB_UNCHECKED(
    "Copy（L1到L0A数据搬运）, Copy（L1到L0B数据搬运）",
    "a source that is transposed is whole squares, and a batch has no gaps",
    "this library loads any extent and any batch correctly, and the instructions that it issues are checked");
CUBELAB_UNCHECKED("Copy（L1到BiasTable数据搬运）, Copy（L1到Fixpipe数据搬运）",
                  "a tensor in a table is whole units of the copy",
                  "this library rounds the copy up, and the instruction that it issues is checked");
CUBELAB_UNCHECKED("Pointer, ViewEngine, MakeMemPtr", "an address on the chip is given its true memory",
                  "an offset is a plain number; one in the wrong memory shows as data that nothing wrote");

}  // namespace cubelab::rules
