// Paths as text: absolute, with no "." or ".." and no slash at the end.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace ara {

/// `path` as seen from `folder`, unless it is absolute already. Follows no link.
std::string resolve(std::string_view folder, std::string_view path);
/// With every link followed, as far as the path exists.
std::string real_path(const std::string& path);
/// As a user is shown it: from the root, or absolute if outside it.
std::string shown_path(std::string_view root, std::string_view path);

std::string_view file_name(std::string_view path);
std::string_view parent_of(std::string_view path);
/// Whether `path` lies below `folder`, at any depth.
bool is_inside(std::string_view path, std::string_view folder);

/// The first and the past-the-last entry below `folder`, in a set or map ordered by path.
template <class Ordered>
auto entries_below(Ordered& entries, const std::string& folder) {
  return std::pair(entries.lower_bound(folder + '/'),
                   entries.lower_bound(folder + static_cast<char>('/' + 1)));
}

}  // namespace ara
