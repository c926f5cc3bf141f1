#include "compiler_server/project/paths.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace ara::server {

namespace fs = std::filesystem;

std::string resolve(std::string_view folder, std::string_view path) {
  std::string result = (fs::path(folder) / path).lexically_normal();
  if (result.size() > 1 && result.ends_with('/')) result.pop_back();
  return result;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : resolve("/", real.native());
}

std::string shown_path(std::string_view root, std::string_view path) {
  return std::string(is_inside(path, root) ? path.substr(root.size() + 1) : path);
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash);
}

bool is_inside(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path.starts_with(folder) &&
         (path[folder.size()] == '/' || folder == "/");
}

bool is_source(std::string_view path) {
  return path.ends_with(".cpp") || path.ends_with(".cc") || path.ends_with(".cxx");
}

bool is_header(std::string_view path) {
  return std::ranges::any_of(std::array{".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp"},
                             [&](const char* ending) { return path.ends_with(ending); });
}

bool is_scratch_name(std::string_view name) {
  return name.ends_with('~') || name.ends_with("___") || name.ends_with(".tmp") ||
         name.find(".tmp.") != std::string_view::npos;
}

bool is_manifest(std::string_view path) {
  return file_name(path) == module_manifest_name || file_name(path) == project_manifest_name;
}

bool is_left_out_name(std::string_view name) { return name.starts_with('.') || name == "node_modules"; }

bool is_left_out(std::string_view root, std::string_view path) {
  for (; is_inside(path, root); path = parent_of(path)) {
    const std::string_view name = file_name(path);
    if (is_left_out_name(name)) return true;
    if (parent_of(path) == root && (name == "build" || name == "target" || name == "dist")) return true;
  }
  return false;
}

}  // namespace ara::server
