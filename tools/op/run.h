// An operator on arrays of the host, checked and timed. The command and Python share this.
#pragma once

#include "model/report/finding.h"
#include "model/timing/prediction.h"
#include "tools/op/array.h"
#include "tools/op/host_code.h"
#include "tools/op/operator.h"

namespace cubelab::op {

/// What a user says of one tensor. An input has an array. An output has one only if it starts with those values.
struct Argument {
    std::optional<Array> array;
    std::optional<ge::DataType> type;
    std::optional<Extents> shape;  // beside an array, says that this is laid out already, and in its storage shape
    std::optional<ge::Format> format;
};

/// By name. An empty list leaves out an optional output.
struct Request {
    std::map<std::string, std::vector<Argument>> tensors;
    std::map<std::string, std::string> attributes;  // as ParseAttribute takes them
    bool isDeterministic = false;
    timing::L2State l2 = timing::L2State::Cold;
};

struct Plan {
    Call call;
    std::optional<Tiling> tiling;  // none if there is nothing to launch
};

/// Infers and tiles. The request has to outlive the plan.
Plan MakePlan(const Definition& definition, const Request& request);

struct Outcome {
    bool wasStopped = false;  // a finding then says why, and there are no arrays
    std::map<std::string, std::vector<Array>> outputs;
    std::map<std::pair<std::string, size_t>, Array> changedInputs;  // by name, and place in a list
    std::optional<timing::Trace> trace;
    std::optional<timing::Prediction> prediction;
};

/// On the calling thread's device, which must be the definition's chip and gets the findings. `kernel` may be null for
/// a plan with nothing to launch.
Outcome Run(const Definition& definition, const Request& request, const Plan& plan, const Kernel* kernel);

}  // namespace cubelab::op
