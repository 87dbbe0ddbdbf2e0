// The high-level Matmul and its tiling.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

// Operands.

CUBELAB_RULE(MATMUL_LONG_ROWS, Error, Limit, "TCubeTiling结构体, MatmulConfig, IterateNBatch",
             "without intrinsicsCheck, the rows of an ND operand are at most 65535 elements apart on dav-2201",
             "the distance wraps on the card: use GetNormalConfig(true) or GetMDLConfig(true)",
             "MatmulObject.LongRowsNeedIntrinsicsCheck");
CUBELAB_RULE(MATMUL_IS_TRANS, Warning, Limit, "SetTensorA, SetTensorB",
             "a transposed operand has ISTRANS, and one that is not of 16 bits has it only then",
             "make ISTRANS in its MatmulType, isTrans on the host and the argument of SetTensorA or SetTensorB agree",
             "MatmulRules.Products");
CUBELAB_COVERED("SetTensorA", "an A of int4b_t is not transposed", "MatmulObject.NibblesOfAAreNotTransposed");
CUBELAB_RULE(MATMUL_PART_OF_WHOLE, Warning, Limit, "TCubeTiling结构体",
             "one core's shape is no larger than the whole matrix", "give SetOrgShape the shape that lies in GM",
             "MatmulRules.Products");
CUBELAB_RULE(MATMUL_SCALE_TRANS, Warning, Limit, "SetTensorScaleA, SetTensorScaleB",
             "scales in ND are transposed only with SCALE_ISTRANS; in NZ those of B are, and those of A are not",
             "make the MatmulTypeWithScale and the argument agree", "MatmulRules.Scales");
CUBELAB_RULE(MATMUL_MX_GROUPS, Warning, Limit, "TCubeTiling结构体, SetSingleShape-86",
             "unless A and B are both in GM, K has an even number of groups of 32", "pad K to a multiple of 64",
             "MatmulRules.Scales");
CUBELAB_RULE(MATMUL_MX_PAIRS, Error, Limit, "TCubeTiling结构体, SetSingleShape-86",
             "the rows of 4-bit floats have an even length", "pad each row with a zero", "MatmulRules.Scales");
CUBELAB_COVERED(
    "SetTensorA, SetTensorB, SetBias, SetTensorScaleA, SetTensorScaleB, IterateAll, GetTensorC, IterateBatch",
    "each tensor is large enough for one core's shape", "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("SetBias", "SetBias needs a tiling with isBias", "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("SetQuantScalar, SetQuantVector", "the scales are set before Iterate or IterateAll",
                "MatmulObject.ScalesComeBeforeIterate");
CUBELAB_COVERED("Iterate, IterateBatch", "with enPartialSum, one core's C is one base block",
                "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("GetTensorC", "an asynchronous Iterate whose tiles are returned follows SetWorkspace",
                "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("EnableMultiCoreSplitK, SetSplitK", "C is cleared before the parts of K are added to it",
                "MatmulObject.PartsOfKNeedAClearedC");
CUBELAB_UNCHECKED("TCubeTiling结构体", "the extents of an NZ operand, and of one core's part, are whole fractals",
                  "the vendor's Matmul rounds them up, as this one does, and its operators pass them unrounded");
CUBELAB_UNCHECKED("TCubeTiling结构体", "singleCoreK is K, and usedCoreNum is the number of parts of M and N",
                  "the vendor's own tiling breaks both when it splits K, and operators give a core many parts");
CUBELAB_UNCHECKED("SetOrgShape", "under MDL on dav-3510, SetOrgShape gives the shape of an operand in L1",
                  "it says how the data is read, and cubelab reads it so");

// The tiling.

CUBELAB_RULE(MATMUL_STEPS_POSITIVE, Error, Limit, "TCubeTiling结构体", "the depths and the steps are more than 0",
             "fill them in, or take the tiling from GetTiling", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_DEPTH, Warning, Limit, "TCubeTiling结构体",
             "depthA1 is stepM * stepKa or twice that, and depthB1 is stepN * stepKb or twice that",
             "change the depth along with the steps", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_CORE_COUNT, Warning, Limit, "TCubeTiling结构体",
             "usedCoreNum is at most the chip's number of cores", "take the number from PlatformAscendC",
             "MatmulRules.Products");
CUBELAB_RULE(MATMUL_SWITCH_VALUES, Warning, Limit, "TCubeTiling结构体",
             "isBias and iterateOrder are 0 or 1, and dbL0A, dbL0B and dbL0C are 1 or 2",
             "fill them in, or take the tiling from GetTiling", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_HALF_OF_L0, Error, Bounds, "TCubeTiling结构体, MatmulConfig, GetMMConfig",
             "with dbL0A and dbL0B at 2, or with isA2B2Shared, a base block fits half of L0A or L0B",
             "make baseK smaller, or do without the double buffer", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_HALF_OF_L0C, Warning, Bounds, "TCubeTiling结构体",
             "with dbL0C at 2, a base block of C fits half of L0C", "set dbL0C to 1", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_STEP_WITHOUT_K, Warning, Limit, "TCubeTiling结构体, MatmulConfig",
             "under MDL, stepM or stepN is 1 unless its operand's step covers all of K", "set it to 1",
             "MatmulRules.Products");
CUBELAB_RULE(MATMUL_STEPS_NEST, Error, Limit, "TCubeTiling结构体",
             "under MDL, one operand's number of steps along K is a multiple of the other's",
             "make one of stepKa and stepKb a multiple of the other", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_MX_FACTORS, Warning, Limit, "TCubeTiling结构体",
             "each factor of mxTypePara is from 1 to 127, and that of M or N is 1 unless the scales cover all of K",
             "use 0x01010101, or take the tiling from GetTiling", "MatmulRules.Scales");
CUBELAB_COVERED("TCubeTiling结构体",
                "the base block is whole fractals and not empty, and in MX baseK is a multiple of 64",
                "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("TCubeTiling结构体", "a base block fits L0A, L0B and L0C", "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("TCubeTiling结构体, MatmulPolicy", "the cached blocks and the bias fit L1",
                "MatmulObject.MistakesStopOrAreFound");
CUBELAB_COVERED("TCubeTiling结构体", "baseN values of the bias fit the bias table",
                "MatmulObject.MistakesStopOrAreFound");
CUBELAB_UNCHECKED("GetMatmulApiTiling, GetBasicConfig",
                  "a constant tiling, and basicK, equal what the host's tiling class computes",
                  "cubelab's GetTiling is not the vendor's, so the constants of a right program may differ from it");
CUBELAB_UNCHECKED("MatmulConfig, GetMMConfig, GetNormalConfig, MatmulPolicy, SetMatmulConfigParams",
                  "the steps suit OUTER_PRODUCT and NBuffer33MatmulPolicy, and the tiling class is told of them",
                  "the steps come from cubelab's GetTiling, which is not the vendor's, and the host's settings do not "
                  "reach the kernel");
CUBELAB_UNCHECKED("SetDequantType, SetQuantScalar, SetQuantVector, SetTensorA, SetTensorB, SetMatmulConfigParams",
                  "the tiling class was given the kernel's template, transpositions and kind of scales",
                  "a TCubeTiling does not record them; what follows from a difference, a block that does not fit, is "
                  "checked");

// Configurations and policies.

CUBELAB_RULE(MATMUL_SWITCHED_OFF, Error, State, "MatmulConfig",
             "a vector core makes no call that enableSetOrgShape, enableSetTail, enableQuantVector or "
             "enableSetDefineData switches off",
             "the cube core ignores the call: switch it on in the MatmulConfig", "MatmulRules.Calls");
CUBELAB_RULE(MATMUL_CALL_IS_DECLARED, Warning, State, "MatmulConfig",
             "iterateMode and enableGetTensorC allow the calls that are made", "allow it in the MatmulConfig",
             "MatmulRules.Products");
CUBELAB_RULE(MATMUL_MDL_OPTIONS, Warning, Limit, "MatmulConfig, GetMDLConfig, GetMMConfig, GetSpecialMDLConfig",
             "only MDL has doMTE2Preload, isPartialOutput and enableKdimReorderLoad", "start from GetMDLConfig",
             "MatmulRules.Products");
CUBELAB_RULE(MATMUL_PRELOAD, Warning, Limit, "MatmulConfig",
             "with doMTE2Preload, a step of the preloaded operand covers all of K",
             "raise its step and its depth, or do not preload", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_OUTER_PRODUCT, Warning, Limit, "MatmulConfig, GetMMConfig, GetNormalConfig",
             "OUTER_PRODUCT writes to GM, and without batches runs on the cube core; in MDL it is for IterateAll, and "
             "there and in batches for one block of K",
             "use INNER_PRODUCT", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_CHANNEL_SPLIT, Warning, Limit, "MatmulConfig",
             "isEnableChannelSplit is for a C of float in NZ in GM", "switch it off", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_BASIC_OPERANDS, Warning, Limit, "MatmulConfig",
             "the BasicBlock template takes no integers, no vector or scalar for A, and no OUTER_PRODUCT",
             "use Norm or MDL", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_BASIC_SHAPE, Warning, Limit, "GetBasicConfig",
             "the BasicBlock template has the tiling's baseM and baseN, and they divide one core's shape",
             "fix them with SetFixSplit, or use Norm or MDL", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_IB_SHARE, Warning, Limit, "GetIBShareNormConfig, MatmulConfig",
             "the IBShare template is called by vector cores, and a shared operand fits L1", "use Norm or MDL",
             "MatmulRules.Products");
CUBELAB_RULE(MATMUL_DUAL_MASTER, Warning, Limit, "MatmulConfig, GetNormalConfig, GetMDLConfig",
             "with enableMixDualMaster, A and B are in GM, and with two vector cores both have IBSHARE",
             "set IBSHARE in both types, or declare the kernel __mix__(1, 1)", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_ALL_SHARE_L0, Warning, State, "MatmulConfig, GetMMConfig", "all objects agree on isA2B2Shared",
             "give them the same value", "MatmulRules.Registration");
CUBELAB_RULE(MATMUL_POLICY_TEMPLATE, Warning, Limit, "MatmulPolicy", "MX and the triangles are for Norm and MDL",
             "use one of those", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_N_BUFFER, Warning, Limit, "MatmulPolicy",
             "NBuffer33MatmulPolicy is for IterateAll under MDL on the cube core, with A and B in GM",
             "use MatmulPolicy", "MatmulRules.Products");
CUBELAB_RULE(MATMUL_SPLIT_POLICY, Warning, Limit, "MatmulPolicy",
             "a policy that splits C writes to UB and has IBSHARE for A and B, and that for N has one base block",
             "use MatmulPolicy", "MatmulRules.Products");
CUBELAB_UNCHECKED("MatmulConfig, GetMDLConfig, GetNormalConfig, GetMMConfig, GetIBShareNormConfig",
                  "options for other chips or other types are off: enVecND2NZ, enableUBReuse, enableL1CacheUB, "
                  "enableDoubleCache, enableL1BankConflictOptimise, enableReuse, isPerTensor, hasAntiQuantOffset",
                  "they change no value, and the vendor's own default configurations set some of them");
CUBELAB_UNCHECKED("MatmulConfig", "without enableEnd or enableInit, End or Init is not called",
                  "the call then does nothing, and REGIST_MATMUL_OBJ itself calls Init");

// Calls and their order.

CUBELAB_RULE(MATMUL_ORG_SHAPE_WIPES, Error, State, "SetOrgShape",
             "a vector core of dav-2201 calls SetOrgShape before it sets its tensors",
             "the card forgets them: call SetOrgShape first", "MatmulObject.SetOrgShapeComesFirst");
CUBELAB_RULE(MATMUL_ORG_SHAPE_FIRST, Warning, State, "SetOrgShape",
             "on a vector core, SetOrgShape comes before SetTensorA, SetTensorB, SetBias and SetSingleShape",
             "call it first", "MatmulRules.Calls");
CUBELAB_RULE(MATMUL_DATA_FIRST, Warning, State, "SetSelfDefineData",
             "on a vector core, SetSelfDefineData comes before SetTensorA and SetTensorB", "call it first",
             "MatmulRules.Calls");
CUBELAB_RULE(MATMUL_CUBE_ONLY_CALL, Warning, State, "SetHF32, SetBatchNum",
             "SetHF32 and SetBatchNum are for a Matmul that the cube core calls",
             "define ASCENDC_CUBE_ONLY, or do without the call", "MatmulRules.Calls");
CUBELAB_RULE(MATMUL_DUAL_MASTER_CALLS, Warning, State,
             "SetWorkspace, SetLocalWorkspace, SetSelfDefineData, SetUserDefInfo, GetTensorC, and 11 more",
             "with enableMixDualMaster there are no workspaces, no data for callbacks, and no results but IterateAll's",
             "do without the call, or without enableMixDualMaster", "MatmulRules.Calls");
CUBELAB_RULE(MATMUL_WAIT_IS_ANNOUNCED, Error, Sync,
             "IterateAll, WaitIterateAll, IterateBatch, IterateNBatch, WaitIterateBatch",
             "each wait follows an asynchronous call with waitIterateAll or waitIterateBatch",
             "the card waits for ever: use IterateAll<false>(c, 0, false, true) or IterateBatch<false, true>",
             "MatmulObject.AWaitIsAnnounced");
CUBELAB_RULE(MATMUL_HOLDS_FLAGS, Warning, Sync, "REGIST_MATMUL_OBJ",
             "a kernel with N Matmul objects leaves them the cross-core flags 0 to 2N - 1",
             "use a higher id: on the card either side can take the other's signal", "MatmulObject.HoldsTwoFlags");
CUBELAB_RULE(MATMUL_BEFORE_BUFFERS, Warning, State, "REGIST_MATMUL_OBJ", "REGIST_MATMUL_OBJ comes before InitBuffer",
             "move it up", "MatmulRules.Registration");
CUBELAB_COVERED("REGIST_MATMUL_OBJ, Init-85, GetMatmulApiTiling", "each object is given its tiling",
                "MatmulObject.MistakesStopOrAreFound");
CUBELAB_UNCHECKED(
    "REGIST_MATMUL_OBJ", "a kernel has at most four objects",
    "the vendor's operators have more on dav-2201; beyond what its mailboxes hold, it is a compile error");
CUBELAB_UNCHECKED("GetSubBlockIdx, SetSubBlockIdx",
                  "the index is set, by REGIST_MATMUL_OBJ or by hand, before it is used",
                  "an object of the cube core has index 0 without that, and the vendor's samples leave the call out");
CUBELAB_UNCHECKED("SetSelfDefineData, SetUserDefInfo", "data that a callback uses has been set",
                  "0 is a value too, and only the callback knows whether it uses it");
CUBELAB_UNCHECKED("SetSparseIndex, SetQuantScalar, SetQuantVector",
                  "the index is in NZ, and an offset is packed from a number between -256 and 255",
                  "every pattern of bits is some index or some offset, and cubelab reads it as the card does");

// Batches.

CUBELAB_RULE(MATMUL_BATCH_FITS_L1, Error, Bounds, "IterateBatch, IterateNBatch, MatmulConfig",
             "with BATCH_LESS_THAN_L1, all matrices of a batch fit L1",
             "take fewer at a time, or use LayoutMode::NORMAL with BATCH_LARGE_THAN_L1", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_IS_NORM, Warning, Limit, "IterateBatch, MatmulConfig", "batches are for the Norm template",
             "start from GetNormalConfig", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_TYPES, Warning, Limit, "IterateBatch", "a batch is neither quantised nor of int4b_t",
             "call IterateAll for each matrix", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_BIAS, Warning, Limit, "MatmulConfig, GetMMConfig", "SINGLE_LARGE_THAN_L1 has isBiasBatch",
             "repeat the bias for each matrix", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_TO_UB, Warning, Limit, "IterateBatch", "an asynchronous IterateBatch does not write to UB",
             "make it synchronous, or write to GM", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_SEQUENTIAL, Warning, Limit, "IterateBatch",
             "BSNGD and SBNGD are written to GM without enSequentialWrite", "pass false", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_GROUPS, Warning, Limit, "IterateBatch",
             "where A and B differ in G, batchA and batchB are in the same proportion",
             "give each operand the same share of its G", "MatmulRules.Batches");
CUBELAB_RULE(MATMUL_BATCH_PLACES, Warning, Limit, "IterateBatch",
             "on dav-3510 a batch's operands are in GM, or with LayoutMode::NORMAL in L1", "read them from GM",
             "MatmulRules.Batches");
CUBELAB_COVERED("IterateBatch", "one of batchA and batchB is a multiple of the other",
                "MatmulObject.BatchesNeedTheirLayout");
CUBELAB_COVERED("SetALayout, SetBLayout, SetCLayout", "the tiling of interleaved heads has their layouts",
                "MatmulObject.BatchesNeedTheirLayout");
CUBELAB_UNCHECKED("IterateBatch", "A and B have the same LayoutMode",
                  "the vendor's attention operators mix BNGS1S2 with the interleaved ones; NORMAL with another is a "
                  "compile error");

// The tiling classes.

CUBELAB_RULE(MATMUL_RESULT_AFTER_TILING, Error, State, "GetBaseM, GetBaseN, GetBaseK, GetCoreNum, GetSingleShape",
             "results are read after GetTiling", "call GetTiling first", "MatmulRules.TheTilingClass");
CUBELAB_RULE(MATMUL_CONFIG_TYPE, Warning, Limit, "SetMatmulConfigParams", "mmConfigType is 0 or 1",
             "give 0 for Norm, or 1 for MDL", "MatmulRules.TheTilingClass");
CUBELAB_RULE(MATMUL_SPLIT_K, Warning, Limit, "EnableMultiCoreSplitK, SetSplitK",
             "a product whose K is split has no bias, and its C is in GM",
             "add the bias afterwards, or once, and write C to GM", "MatmulRules.TheTilingClass");
CUBELAB_COVERED("SetFixSplit", "a fixed base block fits L0C and one core's shape",
                "MatmulTiling.SaysWhyThereIsNoTiling");
CUBELAB_UNCHECKED("SetFixSplit", "baseK is -1", "the vendor's samples give one, and its tiling takes it");

}  // namespace cubelab::rules
