// The tool `ara_play` as a model sees it: its description, its input schema and its results.
#pragma once

#include "host/tool/control/remote.hpp"

namespace ara::mcp {

using control::Json;

inline constexpr const char* tool_name = "ara_play";

Json tool_definition();
/// Adds the page sizes that keep an answer within a model's reach, where the caller gave none.
void add_default_limit(const std::string& action, Json& arguments);

/// Throws if a snapshot or screenshot would land outside the project, or on a file of another kind.
void check_output_path(const std::string& action, const Json& arguments, const control::Remote& remote);

Json tool_result(const control::Answer& answer);
Json tool_result_with_image(const control::Answer& answer, const std::string& png);

}  // namespace ara::mcp
