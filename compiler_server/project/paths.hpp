// Paths as the server holds them: absolute, with no "." or ".." and no slash at the end.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace ara::server {

inline constexpr std::string_view project_manifest_name = "ara.project.toml";
inline constexpr std::string_view module_manifest_name = "ara.module.toml";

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

bool is_source(std::string_view path);
/// By its ending alone.
bool is_header(std::string_view path);
/// Whether the name is of the kind that editors give to a file on its way to being saved.
bool is_scratch_name(std::string_view name);
bool is_manifest(std::string_view path);
/// Whether a path below the root has a part that is left out of every project, such as ".git".
bool is_left_out(std::string_view root, std::string_view path);
/// Whether a file or folder of this name is left out wherever it stands.
bool is_left_out_name(std::string_view name);

/// The first and the past-the-last entry below `folder`, in a set or map ordered by path.
template <class Ordered>
auto entries_below(Ordered& entries, const std::string& folder) {
  return std::pair(entries.lower_bound(folder + '/'),
                   entries.lower_bound(folder + static_cast<char>('/' + 1)));
}

}  // namespace ara::server
