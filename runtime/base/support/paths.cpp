#include "runtime/base/support/paths.hpp"

#include <filesystem>

namespace ara {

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
  return std::string(is_inside(path, root) ? path.substr(root == "/" ? 1 : root.size() + 1) : path);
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

}  // namespace ara
