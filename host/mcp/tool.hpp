// The tool `ara_play` as a model sees it: its description, its input schema and its results.
#pragma once

#include "host/control/answer.hpp"
#include "host/control/json.hpp"

namespace ara::mcp {

using control::Json;

inline constexpr const char* tool_name = "ara_play";

Json tool_definition();
/// Adds the page sizes that keep an answer within a model's reach, where the caller gave none.
void add_default_limit(const std::string& action, Json& arguments);

Json tool_result(const control::Answer& answer);
Json tool_result_with_image(const control::Answer& answer, const std::string& png);

}  // namespace ara::mcp
