#include "compiler_server/project/agent_edits/agent_files.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <list>
#include <sstream>

#include "runtime/base/json_text/json_text.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::server {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, const std::string& why) {
  throw std::runtime_error("'" + path + "' " + why);
}

/// Without a readable manifest there is no project, so that is not left on disk as a source's mistake is.
void require_manifest(const std::string& path, const std::optional<std::string>& text) {
  if (!text) refuse(path, "cannot be deleted: it makes the folder a project");
  if (const auto error = syntax_error_in(*text)) refuse(path, "was not written: " + *error);
}

using NewFolders = std::vector<std::string>;

bool is_allowed(const Project& project, const std::string& path, const NewFolders& new_modules) {
  return is_open_to_agents(project, path) ||
         (!is_left_out(project.root, path) &&
          std::ranges::any_of(new_modules, [&](const auto& folder) { return is_inside(path, folder); }));
}

std::string allowed_places(const Project& project) {
  if (project.program) return "the sources and headers under " + project.root;
  std::string places;
  for (const Module& module : project.modules) places += shown_path(project.root, module.folder) + "/, ";
  return places + "assets/" + (project.manifest.scene.empty() ? "" : ", " + project.manifest.scene) +
         ", any *.scene.json, the manifests, or a new folder once you write its ara.module.toml";
}

/// Resolves symbolic links in the path. Throws if an agent may not access the file.
std::string checked_path(const Project& project, const std::string& path,
                         const NewFolders& new_modules = {}) {
  const std::string named = resolve(project.root, path);
  if (path.starts_with('/') || path.find('\0') != std::string::npos ||
      !is_allowed(project, named, new_modules)) {
    refuse(path, "is not allowed; give a path from the project's root, with no hidden part, in: " +
                     allowed_places(project));
  }
  std::string real = real_path(named);
  std::error_code error;
  if (!is_allowed(project, real, new_modules) || fs::is_symlink(real, error))
    refuse(path, "leaves the allowed folders by a symbolic link");
  if (fs::is_directory(real, error)) refuse(path, "is a folder; `list` gives the files");
  return real;
}

std::optional<std::string> read_if_there(const std::string& file, const std::string& shown) {
  std::error_code error;
  if (!fs::exists(file, error)) return std::nullopt;
  if (fs::file_size(file, error) > agent_file_limit && !error) refuse(shown, "is past the limit of 16 MB");
  std::optional<std::string> text = read_file(file);
  if (!text) throw std::system_error(errno, std::generic_category(), "cannot read '" + shown + "'");
  return text;
}

std::string with_windows_line_ends(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '\n' && !result.ends_with('\r')) result += '\r';
    result += letter;
  }
  return result;
}

std::string replaced(std::string text, const FileEdit& edit) {
  if (edit.old.empty()) refuse(edit.path, "cannot take an empty `old`; give `text` to write the whole file");
  const bool windows = text.find("\r\n") != std::string::npos;
  const std::string old =
      windows && text.find(edit.old) == std::string::npos ? with_windows_line_ends(edit.old) : edit.old;
  const std::size_t at = text.find(old);
  if (at == std::string::npos) refuse(edit.path, "does not contain `old`; read the file again");
  if (text.find(old, at + 1) != std::string::npos) {
    refuse(edit.path, "contains `old` more than once; add some of the text around it");
  }
  std::string fresh = windows ? with_windows_line_ends(edit.text) : edit.text;
  if (at > 0 && text[at - 1] == '\r' && fresh.starts_with("\r\n")) fresh.erase(0, 1);
  return text.replace(at, old.size(), fresh);
}

/// `read` shows U+FFFD for each byte that is not UTF-8. Writing that back would lose the original character.
bool would_lose_letters(const std::string& before, const std::string& after) {
  return after.find("\uFFFD") != std::string::npos && !is_utf8(before);
}

std::optional<std::string> edited(const std::optional<std::string>& before, const FileEdit& edit) {
  if (edit.kind == FileEdit::Kind::write) {
    if (before && before->find('\0') == std::string::npos && would_lose_letters(*before, edit.text))
      refuse(edit.path,
             "is not UTF-8, and this text would lose its accented letters; edit it with `old` and `new`");
    return edit.text;
  }
  if (!before) refuse(edit.path, "does not exist");
  if (edit.kind == FileEdit::Kind::remove) return std::nullopt;
  return replaced(*before, edit);
}

void put(const std::string& path, const std::optional<std::string>& text) {
  if (text) {
    write_file_atomically(path, *text);
  } else {
    fs::remove(path);
  }
}

}  // namespace

std::string hash_text(std::string_view contents) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << hash_of(contents);
  return text.str();
}

bool is_open_to_agents(const Project& project, const std::string& path) {
  if (!is_inside(path, project.root) || is_left_out(project.root, path)) return false;
  if (project.program) return is_code(path);
  if (path == resolve(project.root, project_manifest_name) || file_name(path) == module_manifest_name ||
      project.module_of(path) != nullptr || is_inside(path, project.root + "/assets") ||
      (!project.manifest.scene.empty() && path == resolve(project.root, project.manifest.scene)) ||
      path.ends_with(".scene.json"))
    return true;
  // A module whose manifest has been written, but not yet read.
  for (std::string folder(parent_of(path)); is_inside(folder, project.root);
       folder = std::string(parent_of(folder))) {
    if (file_stamp(resolve(folder, module_manifest_name)) != 0) return true;
  }
  return false;
}

std::string read_for_agent(const Project& project, const std::string& path) {
  std::optional<std::string> text = read_if_there(checked_path(project, path), path);
  if (!text) refuse(path, "does not exist; `list` gives the files");
  if (text->find('\0') != std::string::npos) refuse(path, "is not text");
  return std::move(*text);
}

std::vector<PlannedWrite> plan_writes(const Project& project, const std::vector<FileEdit>& edits) {
  NewFolders new_modules;
  for (const FileEdit& edit : edits) {
    if (edit.kind == FileEdit::Kind::write && file_name(edit.path) == module_manifest_name)
      new_modules.emplace_back(parent_of(checked_path(project, edit.path)));
  }
  std::vector<PlannedWrite> writes;
  for (const FileEdit& edit : edits) {
    PlannedWrite write{.path = checked_path(project, edit.path, new_modules)};
    write.before = read_if_there(write.path, edit.path);
    if (edit.hash && (!write.before || hash_text(*write.before) != *edit.hash)) {
      refuse(edit.path, "has changed since it had that hash; read it again");
    }
    for (const PlannedWrite& earlier : writes) {
      if (earlier.path == write.path) write.before = earlier.after;
    }
    write.after = edited(write.before, edit);
    if (write.after && write.after->size() > agent_file_limit)
      refuse(edit.path, "would be past the limit of 16 MB");
    if (write.path == resolve(project.root, project_manifest_name)) require_manifest(edit.path, write.after);
    writes.push_back(std::move(write));
  }
  return writes;
}

void perform_writes(const std::vector<PlannedWrite>& writes) {
  // Stage every file first, so that a full disk stops the edit before any file changes.
  std::list<StagedFile> staged;
  for (const PlannedWrite& write : writes) {
    if (write.after) staged.emplace_back(write.path, *write.after);
  }
  std::size_t done = 0;
  try {
    for (auto next = staged.begin(); done < writes.size(); ++done) {
      if (writes[done].after) {
        (next++)->commit();
      } else {
        fs::remove(writes[done].path);
      }
    }
  } catch (const std::system_error&) {
    while (done-- > 0) put(writes[done].path, writes[done].before);
    throw;
  }
}

}  // namespace ara::server
