# shellcheck shell=bash
# Source this file from bash or zsh to build Ascend C projects with cubelab in place of CANN.
ASCEND_HOME_PATH=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]:-$0}")")
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME="$ASCEND_HOME_PATH"
export ASCEND_OPP_PATH="$ASCEND_HOME_PATH/opp"
PATH="$ASCEND_HOME_PATH/bin:$ASCEND_HOME_PATH/$(uname -m)-linux/ccec_compiler/bin:$PATH"
export PATH
export CMAKE_PREFIX_PATH="$ASCEND_HOME_PATH${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
export LD_LIBRARY_PATH="$ASCEND_HOME_PATH/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PYTHONPATH="$ASCEND_HOME_PATH/python/site-packages${PYTHONPATH:+:$PYTHONPATH}"
# Some builds look for torch_npu only in Python's own site-packages.
export CPLUS_INCLUDE_PATH="${CPLUS_INCLUDE_PATH:+$CPLUS_INCLUDE_PATH:}$ASCEND_HOME_PATH/python/site-packages/torch_npu/include"
export LIBRARY_PATH="${LIBRARY_PATH:+$LIBRARY_PATH:}$ASCEND_HOME_PATH/python/site-packages/torch_npu/lib"
export LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$ASCEND_HOME_PATH/python/site-packages/torch_npu/lib"
