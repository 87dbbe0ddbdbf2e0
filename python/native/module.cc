#include "model/chip/chip.h"
#include "model/runtime/program.h"
#include "python/native/bindings.h"
#include "tools/driver/toolchain.h"

NB_MODULE(_native, module)
{
    using namespace cubelab;
    module.attr("VERSION") = driver::VERSION;
    module.attr("DEFAULT_CHIP") = std::string(DefaultChip().name);
    module.def("checks_wanted", ChecksWanted);
    python::BindData(module);
    python::BindGemm(module);
    python::BindKernel(module);
    python::BindOperator(module);
}
