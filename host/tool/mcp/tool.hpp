// The tool `ara_play` as a model sees it: its description, its input schema and its results.
#pragma once

#include "host/tool/control/remote.hpp"

namespace ara::mcp {

inline constexpr const char* tool_name = "ara_play";

OrderedJson tool_definition();
/// Adds a default `limit` to `events` and `read`, so that the answer fits in a model's context.
void add_default_limit(const std::string& action, OrderedJson& arguments);

/// Throws if a snapshot or screenshot path is outside the project, or has the wrong extension.
void check_output_path(const std::string& action, const OrderedJson& arguments,
                       const control::Remote& remote);

OrderedJson tool_result(const control::Answer& answer);
OrderedJson tool_result_with_image(const control::Answer& answer, const std::string& png);

}  // namespace ara::mcp
