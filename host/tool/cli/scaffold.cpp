#include "host/tool/cli/scaffold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "host/tool/cli/templates.hpp"
#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/project_paths/install.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/project_paths/project_paths.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::cli {
namespace {

namespace fs = std::filesystem;
using namespace fmt::literals;
using Files = std::map<fs::path, std::string>;

void create(const Files& files) {
  for (const auto& [path, text] : files) {
    if (fs::exists(fs::symlink_status(path)))
      throw std::runtime_error(path.string() + " exists; nothing was written");
  }
  for (const auto& [path, text] : files) {
    write_file_atomically(path, text);
    std::cout << "created " << path.string() << '\n';
  }
}

std::string module_manifest(const std::string& name) {
  return fmt::format(fmt::runtime(templates::module_manifest), "name"_a = name);
}

std::string launch_file() {
  return fmt::format(
      fmt::runtime(templates::launch_file),
      "player"_a = to_text(OrderedJson(install_prefix() / "libexec/ara/ara-player")),
      "printers"_a = to_text(OrderedJson("source " + (install_prefix() / gdb_printers).string())));
}

/// "HomingMissile" gives "homing_missile".
std::string snake_case(const std::string& name) {
  std::string snake;
  unsigned char previous = 0;
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && (std::islower(previous) != 0 || std::isdigit(previous) != 0))
      snake += '_';
    snake += static_cast<char>(std::tolower(letter));
    previous = letter;
  }
  return snake;
}

bool is_identifier(std::string_view name) { return is_word(name, "_") && std::isdigit(name.front()) == 0; }

std::vector<fs::path> module_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
    if (is_left_out(root.native(), entry->path().native())) entry.disable_recursion_pending();
    if (entry->path().filename() == module_manifest_name) folders.push_back(entry->path().parent_path());
  }
  return folders;
}

fs::path choose_module(const std::string& wanted) {
  const std::vector<fs::path> folders = module_folders(find_project({}).root);
  if (folders.empty()) throw std::runtime_error("the project has no module; `ara new module NAME` makes one");
  if (wanted.empty()) {
    if (const auto around = folder_with(module_manifest_name, ".")) return *around;
    if (folders.size() == 1) return folders.front();
  }
  std::vector<std::string> names;
  for (const fs::path& folder : folders) {
    if (folder.filename() == (wanted.empty() ? "game" : wanted)) return folder;
    names.push_back(folder.filename());
  }
  throw std::runtime_error(fmt::format("choose a module's folder with --module: {}", fmt::join(names, ", ")));
}

}  // namespace

void new_project(const fs::path& folder) {
  const std::string name = fs::weakly_canonical(fs::absolute(folder) / "x").parent_path().filename();
  const std::string quoted = to_text(OrderedJson(name));  // A JSON string is also a TOML one.
  Files files = {{folder / project_manifest_name,
                  fmt::format(fmt::runtime(templates::project_manifest), "name"_a = quoted)}};
  const fs::path starter = install_prefix() / "share/ara/docs/examples/starter";
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(starter)) {
    if (entry.is_regular_file())
      files[folder / entry.path().lexically_relative(starter)] = read_needed_file(entry);
  }
  // Keep those of these that exist.
  if (!fs::exists(folder / ".vscode/launch.json")) files[folder / ".vscode/launch.json"] = launch_file();
  if (!fs::exists(folder / ".gitignore")) files[folder / ".gitignore"] = templates::gitignore;
  if (!fs::exists(folder / ".clangd")) files[folder / ".clangd"] = templates::clangd;
  create(files);
  std::cout << "Play it with: ara play " << folder << '\n';
}

void new_module(const std::string& name) {
  std::string identifier = name;
  std::ranges::replace(identifier, '-', '_');
  if (!is_identifier(identifier) || name.starts_with('-')) {
    throw std::runtime_error("a module's name is made of letters, digits, _ and -, and begins with a letter");
  }
  const fs::path root = find_project({}).root;
  const fs::path folder = root / name;
  if (is_left_out(root.native(), folder.native()))
    throw std::runtime_error("a folder named " + name + " is not part of a project");
  create({{folder / module_manifest_name, module_manifest(name)},
          {folder / (name + ".cpp"),
           fmt::format(fmt::runtime(templates::module_source), "identifier"_a = identifier)}});
}

void new_behaviour(const std::string& name, const std::string& module) {
  if (!is_identifier(name)) {
    throw std::runtime_error("a behaviour's name is a C++ identifier, such as Chaser");
  }
  const fs::path folder = choose_module(module);
  const std::string file = snake_case(name);
  create({{folder / (file + ".hpp"), fmt::format(fmt::runtime(templates::behaviour_header), "name"_a = name)},
          {folder / (file + ".cpp"),
           fmt::format(fmt::runtime(templates::behaviour_source), "name"_a = name, "file"_a = file)}});
}

}  // namespace ara::cli
