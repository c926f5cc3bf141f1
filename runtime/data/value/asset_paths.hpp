// The numbers that handles hold. A path has one number for the life of the process, in every world.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ara {

/// "assets/./a.png" and "assets/a.png" get the same number. The empty path is 0. For any thread.
std::uint32_t asset_path_id(std::string_view path);
/// Empty for a number that no path has.
const std::string& asset_path(std::uint32_t id);

}  // namespace ara
