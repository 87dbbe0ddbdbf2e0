# The vendor has a header for each high-level call, which programs reach under adv_api/, under lib/ and by itself. Here
# kernel_operator.h has them all, so the build writes each of these to forward to it. The same goes for the header of
# the call's tiling and tiling_api.h.
function(forward_tiling path)
    foreach(prefix adv_api lib tiling)
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/macro_guard/${prefix}/${path}_tiling.h
             CONTENT "#include <tiling/tiling_api.h>\n")
    endforeach()
endfunction()

function(forward_high_level folder)
    foreach(name ${ARGN})
        foreach(prefix adv_api/ lib/ "")
            file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/macro_guard/${prefix}${folder}/${name}.h
                 CONTENT "#include <kernel_operator.h>\n")
        endforeach()
        if(NOT name MATCHES "_intf$|_utils|_common$")
            forward_tiling(${folder}/${name})
        endif()
    endforeach()
endfunction()

forward_tiling(broadcast/broadcast)
forward_high_level(activation geglu gelu kernel_operator_geglu_intf kernel_operator_gelu_intf
    kernel_operator_logsoftmax_intf kernel_operator_reglu_intf kernel_operator_sigmoid_intf kernel_operator_silu_intf
    kernel_operator_simple_softmax_intf kernel_operator_softmax_flash_intf kernel_operator_softmax_flashv2_intf
    kernel_operator_softmax_grad_intf kernel_operator_softmax_intf kernel_operator_swiglu_intf
    kernel_operator_swish_intf logsoftmax reglu sigmoid silu simplesoftmax softmax softmax_utils softmaxflash
    softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish)
forward_high_level(filter dropout kernel_operator_dropout_intf)
forward_high_level(index arithprogression kernel_operator_arithprogression_intf)
forward_high_level(math acos acosh asin asinh atan atan_utils atanh axpy bitwise_and bitwise_and_utils bitwise_not
    bitwise_not_utils bitwise_or bitwise_or_utils bitwise_xor bitwise_xor_utils ceil clamp clamp_utils cos cos_utils
    cosh cumsum cumsum_utils digamma erf erf_utils erfc exp floor fma fma_utils fmod fmod_utils frac hypot is_finite
    is_inf is_inf_utils is_nan is_nan_utils kernel_operator_acos_intf kernel_operator_acosh_intf
    kernel_operator_asin_intf kernel_operator_asinh_intf kernel_operator_atan_intf kernel_operator_atanh_intf
    kernel_operator_axpy_intf kernel_operator_ceil_intf kernel_operator_clamp_intf kernel_operator_cos_intf
    kernel_operator_cosh_intf kernel_operator_digamma_intf kernel_operator_erf_intf kernel_operator_erfc_intf
    kernel_operator_exp_intf kernel_operator_floor_intf kernel_operator_frac_intf kernel_operator_lgamma_intf
    kernel_operator_log_intf kernel_operator_power_intf kernel_operator_round_intf kernel_operator_sign_intf
    kernel_operator_sin_intf kernel_operator_sinh_intf kernel_operator_tan_intf kernel_operator_tanh_intf
    kernel_operator_trunc_intf kernel_operator_xor_intf lgamma log logical_and logical_and_utils logical_ands
    logical_ands_utils logical_not logical_not_utils logical_or logical_or_utils logical_ors logical_ors_utils
    logical_xor logical_xor_utils philox philox_utils power rint rint_utils round sign sin sin_utils sincos sincos_utils
    sinh tan tanh tanh_utils trunc where xor)
forward_high_level(normalization batchnorm deepnorm groupnorm kernel_operator_batchnorm_intf
    kernel_operator_deepnorm_intf kernel_operator_layernorm_intf kernel_operator_layernormgrad_intf
    kernel_operator_layernormgradbeta_intf kernel_operator_rmsnorm_intf kernel_operator_welfordfinalize_intf layernorm
    layernorm_utils layernormgrad layernormgrad_utils layernormgradbeta normalize normalize_utils rmsnorm
    welfordfinalize welfordfinalize_utils)
forward_high_level(pad broadcast broadcast_utils kernel_operator_pad_intf pad)
forward_high_level(quantization antiquantize ascend_antiquant ascend_antiquant_utils ascend_dequant ascend_dequant_utils
    ascend_quant ascend_quant_utils dequantize kernel_operator_antiquantize_intf kernel_operator_ascend_antiquant_intf
    kernel_operator_ascend_dequant_intf kernel_operator_ascend_quant_intf kernel_operator_dequantize_intf
    kernel_operator_quantize_intf quantize quantize_utils)
forward_high_level(reduce kernel_operator_mean_intf kernel_operator_sum_intf mean mean_utils reduce reduce_common
    reduce_xor_sum sum sum_utils)
forward_high_level(sigmoid kernel_operator_sigmoid_intf)
forward_high_level(select kernel_operator_selectwithbytesmask_intf selectwithbytesmask)
forward_high_level(sort kernel_operator_topk_intf sort sort_utils sort_utils_constants topk topk_utils
    topk_utils_constants)
forward_high_level(transpose confusion_transpose kernel_operator_confusion_transpose_intf transdata transdata_common)
forward_high_level(utils init_global_memory)

# The vendor's compiler also searches basic_api/ itself, and the folder of the bodies that those headers declare.
file(GLOB interfaces CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/include/basic_api/kernel_operator_*_intf.h)
foreach(interface ${interfaces})
    cmake_path(GET interface STEM stem)
    foreach(name ${stem}.h ${stem}_impl.h)
        if(NOT EXISTS ${PROJECT_SOURCE_DIR}/sdk/include/${name})
            file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/macro_guard/${name} CONTENT "#include <basic_api/${stem}.h>\n")
        endif()
    endforeach()
endforeach()
