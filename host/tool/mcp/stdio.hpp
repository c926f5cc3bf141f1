// `ara mcp`: the server on standard input and output, one message a line.
#pragma once

#include <filesystem>

namespace ara::mcp {

/// Returns at the end of input.
void serve_stdio(const std::filesystem::path& folder);

}  // namespace ara::mcp
