// Interns asset paths as the ids that a Handle holds. A path keeps its id for the life of the process, in
// every world.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ara {

/// "assets/./a.png" and "assets/a.png" get the same id. The empty path is 0. Thread-safe.
std::uint32_t asset_path_id(std::string_view path);
/// Returns an empty string for an unknown id.
const std::string& asset_path(std::uint32_t id);

}  // namespace ara
