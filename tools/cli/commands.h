// The subcommands of cubelab. Each has a file of its own, and a line in main.cc.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <string>
#include <vector>

namespace cubelab::cli {

inline constexpr int WRONG_STATUS = 1;
inline constexpr int BAD_INPUT_STATUS = 2;

/// What main shares with the subcommand that runs. A subcommand reports bad input by throwing std::exception.
struct Invocation {
    std::vector<std::string> programArguments;  // those after --
    int status = 0;
};

void AddRun(CLI::App& app, Invocation& invocation);
void AddGemm(CLI::App& app, Invocation& invocation);
void AddOp(CLI::App& app, Invocation& invocation);
void AddPredict(CLI::App& app);
void AddTune(CLI::App& app);
void AddGen(CLI::App& app);
void AddPack(CLI::App& app);
void AddCompare(CLI::App& app, Invocation& invocation);
void AddChips(CLI::App& app);

}  // namespace cubelab::cli
