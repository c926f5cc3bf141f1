// JSON at the edge of the `ara` program: what clients send, and what they and the log are given.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace ara::control {

using Json = nlohmann::ordered_json;

/// Throws std::invalid_argument if the text is not JSON, or nests too deeply.
Json parse_json(std::string_view text);

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value);

}  // namespace ara::control
