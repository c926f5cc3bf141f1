#include "compiler_server/project/model/workspace.hpp"

#include <algorithm>

#include "compiler_server/project/model/line_shifts.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::server {

Admitted Workspace::admit(const FileChange& change) {
  Admitted admitted;
  const std::string name(file_name(change.path));
  if (change.removed) {
    if (const auto last = contents_.find(change.path); last != contents_.end() && is_source(change.path))
      deleted_sources_[last->second.hash] = last->second.text;
    admitted.listing_changed = files_.erase(change.path) > 0;
    by_name_[name].erase(change.path);
    if (by_name_[name].empty()) by_name_.erase(name);
  } else {
    admitted.listing_changed = files_.insert(change.path).second;
    by_name_[name].insert(change.path);
  }
  admitted.contents_changed = refresh(change.path);
  return admitted;
}

bool Workspace::refresh(const std::string& path) {
  auto before = contents_.extract(path);
  if (!before || contents(path).hash == before.mapped().hash) return false;
  line_history_.add(line_shift(path, before.mapped().text, contents(path).text));
  applied_texts_.try_emplace(path, std::move(before.mapped().text));
  return true;
}

Workspace::MovedLines Workspace::moved_lines() {
  MovedLines moved;
  for (const auto& [path, text] : applied_texts_) {
    LineShift shift = line_shift(path, text, moved.texts[path] = contents(path).text);
    if (!shift.runs.empty()) moved.shifts.push_back(std::move(shift));
  }
  return moved;
}

void Workspace::note_applied(std::map<std::string, std::string> texts) {
  for (auto& [path, text] : texts)
    if (text == contents(path).text) {
      applied_texts_.erase(path);
    } else {
      applied_texts_[path] = std::move(text);
    }
}

const Contents& Workspace::contents(const std::string& path) {
  const auto [entry, is_new] = contents_.try_emplace(path);
  Contents& contents = entry->second;
  if (!is_new) return contents;
  if (std::optional<std::string> text = read_file(path)) {
    contents.hash = hash_of(*text);
    contents.lines = std::ranges::count(*text, '\n');
    contents.text = std::move(*text);
  }
  return contents;
}

const std::set<std::string>& Workspace::named(std::string_view name) const {
  static const std::set<std::string> none;
  const auto found = by_name_.find(std::string(name));
  return found == by_name_.end() ? none : found->second;
}

}  // namespace ara::server
