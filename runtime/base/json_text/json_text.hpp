// JSON value types, parsing and printing. Slow to compile: include it from few source files.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ara {

/// Sorts an object's keys, and finds one quickly. For the game's data, where an object may be large.
using Json = nlohmann::json;
/// Keeps an object's keys in the order in which they were added. For requests, replies and events.
using OrderedJson = nlohmann::ordered_json;

/// Keys and array positions, from the top of a document.
using JsonPath = std::vector<std::string>;

/// Parses a client's request. Throws std::invalid_argument if the text is not JSON, or nests too deeply.
OrderedJson parse_json(std::string_view text);

// The library's parser and printer are slow to compile, so other leaves reach them through these.

/// For text that Ara has written or checked itself. Throws Json::exception.
Json from_text(std::string_view text);
/// None if the text is not JSON.
std::optional<Json> try_from_text(std::string_view text);

/// Prints a Json or an OrderedJson on one line. Bytes that are not UTF-8 become U+FFFD.
template <class AnyJson = OrderedJson>
std::string to_text(const AnyJson& value);

/// Whether a JSON string can hold these bytes.
bool is_utf8(const std::string& bytes);

}  // namespace ara
