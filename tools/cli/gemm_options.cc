#include "tools/cli/gemm_options.h"

#include <algorithm>

#include "tools/data/refuse.h"

namespace cubelab::cli {

void AddRequest(CLI::App& command, gemm::Request& request, std::initializer_list<gemm::Topic> topics)
{
    constexpr const char* HEADINGS[] = {"Problem", "Configuration (what is left out is chosen)",
                                        "Inputs (random by default)"};
    const auto takeSizes = [&request](const std::vector<std::string>& sizes) {
        if (sizes.size() != 3) {
            data::Refuse("give three sizes, M N K, not {}", sizes.size());
        }
        request.sizes = {data::ParseCount(sizes[0]), data::ParseCount(sizes[1]), data::ParseCount(sizes[2])};
    };
    command.add_option_function<std::vector<std::string>>("SIZES", takeSizes, "Of C[M,N] = A[M,K] * B[K,N]")
        ->type_name("M N K");
    for (const gemm::Option& option : gemm::Options()) {
        if (std::ranges::count(topics, option.topic) == 0) {
            continue;
        }
        const std::string name = "--" + std::string(option.name);
        const std::string help(option.help);
        const auto apply = [&request, &option](const std::string& text) { SetOption(request, option.name, text); };
        CLI::Option* added = option.valueName.empty()
                                 ? command.add_flag_callback(
                                       name, [apply] { apply(""); }, help)
                                 : AddParsed(command, name, std::string(option.valueName), help, apply);
        added->group(HEADINGS[static_cast<int>(option.topic)]);
    }
    command.get_option("--chip")->envname("CUBELAB_CHIP");
}

}  // namespace cubelab::cli
