// The real class queues a launch for another thread. Here it runs at once.
#pragma once

#include "torch_npu/csrc/aten/NPUNativeFunctions.h"
#include "torch_npu/csrc/framework/utils/CalcuOpUtil.h"

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
public:
    OpCommand() = default;
    OpCommand(const OpCommand&) = delete;
    OpCommand& operator=(const OpCommand&) = delete;

    static void RunOpApi(const std::string& op_name, const PROC_FUNC& func, bool sync = false)
    {
        const c10_npu::NPUStream stream = c10_npu::getCurrentNPUStream();
        cubelab::npu::CubelabNpuAttach();
        const int status = func();
        TORCH_CHECK(status == 0, op_name, " failed with ", status, ": ", c10_npu::c10_npu_get_error_message());
        if (sync) {
            stream.synchronize();
        }
    }

    static void RunOpApiV2(const std::string& op_name, const PROC_FUNC& func, bool sync = false)
    {
        RunOpApi(op_name, func, sync);
    }

    static void RunOpApiV3(const std::string& op_name, const PROC_FUNC& func, bool sync = false,
                           c10_npu::NPUStream* task_stream = nullptr)
    {
        RunOpApi(op_name, func, sync && task_stream == nullptr);
        if (sync && task_stream != nullptr) {
            task_stream->synchronize();
        }
    }

    OpCommand& Name(const std::string& name)
    {
        name_ = name;
        return *this;
    }

    OpCommand& SetCustomHandler(PROC_FUNC func)
    {
        handler_ = std::move(func);
        return *this;
    }

    OpCommand& Sync()
    {
        c10_npu::getCurrentNPUStream().synchronize();
        return *this;
    }

    // These describe an operator for the vendor's graph compiler. They build, so that an extension's other operators
    // can be used, and Run refuses them.
    template <class... Description>
    OpCommand& Input(const Description&... /*description*/)
    {
        return *this;
    }
    template <class... Description>
    OpCommand& Output(const Description&... /*description*/)
    {
        return *this;
    }
    template <class... Description>
    OpCommand& Attr(const Description&... /*description*/)
    {
        return *this;
    }

    void Run()
    {
        TORCH_CHECK_NOT_IMPLEMENTED(handler_, "OpCommand would have CANN compile the operator ", name_,
                                    " by its name, which cubelab cannot do; launch it from SetCustomHandler");
        RunOpApi(name_, handler_);
    }

private:
    std::string name_;
    PROC_FUNC handler_;
};

}  // namespace at_npu::native
