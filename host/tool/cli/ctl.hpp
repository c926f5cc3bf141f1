// `ara ctl`: one action from the command line.
#pragma once

#include <string>

namespace ara::cli {

/// Prints one JSON object, and returns the exit status. If `arguments` is "-", reads them from stdin.
int run_action(const std::string& folder, const std::string& action, const std::string& arguments);

/// Every action and its arguments, for --help.
std::string actions_help();

}  // namespace ara::cli
