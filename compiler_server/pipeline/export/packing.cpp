#include "compiler_server/pipeline/export/packing.hpp"

#include <array>

#include "compiler_server/project/manifest/glob.hpp"
#include "runtime/base/json_text/document.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::server {
namespace {

bool is_backup(std::string_view name) {
  constexpr std::array endings{".bak", ".orig", ".rej", ".swp", ".blend1", ".autosave"};
  return is_scratch_name(name) || (name.starts_with('#') && name.ends_with('#')) ||
         ends_with_any(name, endings);
}

void add_strings(const Json& json, std::set<std::string>& strings) {
  if (json.is_string()) strings.insert(json.get<std::string>());
  if (!json.is_structured()) return;
  for (const auto& [key, part] : json.items()) {
    if (json.is_object()) strings.insert(key);
    add_strings(part, strings);
  }
}

}  // namespace

std::set<std::string> strings_in_scene(std::string_view text) {
  std::set<std::string> strings;
  if (const Document document("", text); document.root() != nullptr) add_strings(*document.root(), strings);
  return strings;
}

std::set<std::string> files_to_pack(const Project& project, const Workspace& workspace,
                                    const std::set<std::string>& literals) {
  std::set<std::string> named;
  for (const std::string& literal : literals) named.insert(resolve(project.root, literal));
  std::set<std::string> names;
  for (auto [file, end] = entries_below(workspace.files(), project.root); file != end; ++file) {
    std::string name = shown_path(project.root, *file);
    const bool is_listed = name.starts_with("assets/") || is_covered(project.manifest.export_include, name);
    const bool is_named = named.contains(*file) && !is_source(name) && !is_header(name);
    if ((is_named || (is_listed && !is_backup(file_name(name)))) &&
        !is_covered(project.manifest.export_exclude, name))
      names.insert(std::move(name));
  }
  return names;
}

}  // namespace ara::server
