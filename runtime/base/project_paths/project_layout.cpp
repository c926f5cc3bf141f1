#include "runtime/base/project_paths/project_layout.hpp"

#include <array>
#include <cctype>

#include "runtime/base/support/words.hpp"

namespace ara {

bool is_source(std::string_view path) {
  return path.ends_with(".cpp") || path.ends_with(".cc") || path.ends_with(".cxx") || is_c_source(path);
}

bool is_c_source(std::string_view path) { return path.ends_with(".c"); }

bool is_foreign_source(std::string_view path) {
  std::string lower(path);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  constexpr std::array endings{".c++", ".cp", ".cppm", ".ixx", ".s", ".asm", ".m", ".mm"};
  return !is_source(path) && (is_source(lower) || ends_with_any(lower, endings));
}

bool is_header(std::string_view path) {
  return ends_with_any(path, std::array{".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp"});
}

bool is_code(std::string_view path) { return is_source(path) || is_foreign_source(path) || is_header(path); }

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

}  // namespace ara
