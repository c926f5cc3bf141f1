// Helpers for paths held as strings. Such a path is absolute, with no "." or ".." and no trailing slash.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace ara {

/// Makes `path` absolute, taking a relative one from `folder`. Does not follow symbolic links.
std::string resolve(std::string_view folder, std::string_view path);
/// Resolves every symbolic link in the part of the path that exists.
std::string real_path(const std::string& path);
/// The path to show to the user: relative to `root`, or absolute if outside it.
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
