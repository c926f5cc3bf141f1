// The part of the file format that scenes and snapshots share: resources, and entities with their components.
#pragma once

#include "runtime/data/json/json.hpp"
#include "runtime/engine/scene/scene.hpp"

namespace ara {

inline constexpr std::uint64_t newest_format = 1;
/// Any id up to here is exact in every JSON tool, and leaves room for those that follow.
inline constexpr std::uint64_t largest_id = std::uint64_t{1} << 53;

/// The layout to read a named resource or component by. Throws with a message for the user.
using LayoutFinder = std::function<LayoutPtr(const std::string& name, bool resource)>;

/// What cannot be read is left out, and reported to `reader`.
Scene read_contents(const Json& root, const LayoutFinder& find, ValueReader& reader);
/// An object of components or of resources, by name.
std::vector<NamedValue> read_parts(const Json& json, bool resources, const LayoutFinder& find,
                                   ValueReader& reader);

/// Null unless `json` is an object with that key.
const Json* member(const Json& json, const char* key);

}  // namespace ara
