// The forms of the scalar unit's calls that the reference rules out, and that do not compile.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

class ScalarForms : public Workspace {};

struct Form {
    const char* wrong;
    const char* right;
    const char* error;
};

constexpr Form FORMS[] = {
    {"AtomicExch(words, 1)", "AtomicAdd(words, 1)", "an atomic operation takes"},
    {"SetCtrlSpr<47, 47>(1)", "SetCtrlSpr<48, 48>(1)", "a kernel may set the bits"},
    {"GetCtrlSpr<9, 8>()", "GetCtrlSpr<8, 9>()", "CTRL has the bits"},
    {"Cast<float, half, RoundMode::CAST_CEIL>(1.0F)", "Cast<float, half, RoundMode::CAST_ODD>(1.0F)", "by CAST_ODD"},
    {"Cast(1)", "Cast(1.0F)", "deleted function"},
    {"GetBitCount<2>(5)", "GetBitCount<1>(5)", "the bit to count"},
    {"GetSFFValue<2>(5)", "GetSFFValue<0>(5)", "the bit to find"},
    {"ReadGmByPassDCache(floats)", "ReadGmByPassDCache(words)", "ReadGmByPassDCache takes"},
    {"WriteGmByPassDCache(floats, 1.0F)", "WriteGmByPassDCache(words, 1)", "WriteGmByPassDCache takes"},
};

TEST_F(ScalarForms, AreRefused)
{
    const auto write = [](const char* Form::* call) {
        std::string source = R"(#include "kernel_operator.h"
            using namespace AscendC;
            __global__ __vector__ void K(__gm__ int32_t* words, __gm__ float* floats) {)";
        for (const Form& form : FORMS) {
            source.append(form.*call).append(";\n");
        }
        Write("a.asc", source + "}");
        return Words{"-c", "a.asc", "--npu-arch=dav-3510"};
    };
    const std::string errors = Refusal(Compile(write(&Form::wrong)));
    for (const Form& form : FORMS) {
        EXPECT_THAT(errors, HasSubstr(form.error));
    }
    CompileCleanly(write(&Form::right));
}

}  // namespace
}  // namespace cubelab::driver
