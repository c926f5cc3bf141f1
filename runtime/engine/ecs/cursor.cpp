#include "runtime/engine/ecs/cursor.hpp"

#include <algorithm>

#include "runtime/engine/ecs/command_buffer.hpp"

namespace ara {
namespace {

// Each edit interrupts the current run, and the next run scans ahead again. Capping that scan keeps a loop
// that edits every row linear, not quadratic.
constexpr std::size_t longest_run_among_edits = 16;

}  // namespace

Match::Match(Store& store, std::vector<const ComponentType*> with, std::vector<const ComponentType*> without)
    : store_(&store), with_(std::move(with)), without_(std::move(without)) {}

void Match::update() {
  for (; archetypes_seen_ < store_->archetypes().size(); ++archetypes_seen_) {
    Archetype& archetype = store_->archetypes()[archetypes_seen_];
    const auto has = [&](const ComponentType* type) { return archetype.column(*type) != nullptr; };
    if (std::ranges::all_of(with_, has) && std::ranges::none_of(without_, has))
      archetypes_.push_back(&archetype);
  }
}

std::size_t Match::count() {
  std::size_t total = 0;
  left_out_.resize(archetypes_.size());
  for (std::size_t i = 0; i < archetypes_.size(); ++i) {
    const Archetype& archetype = *archetypes_[i];
    LeftOut& left_out = left_out_[i];
    if (left_out.log != archetype.edit_logs_ended) left_out = {archetype.edit_logs_ended};
    for (; left_out.edits_seen < archetype.edit_log.size(); ++left_out.edits_seen) {
      const std::size_t row = archetype.edit_log[left_out.edits_seen];
      if (includes(archetype, row)) {
        left_out.rows.erase(row);
      } else {
        left_out.rows.insert(row);
      }
    }
    total += archetype.entities.size() - left_out.rows.size();
  }
  return total;
}

bool Match::includes(const Archetype& archetype, std::size_t row) const {
  if (archetype.edited.empty() || !archetype.edited[row]) return true;
  const EntityEdit& edit = *store_->find(archetype.entities[row])->edit;
  const auto changed = [&](const ComponentType* type) { return edit.change_of(*type) != nullptr; };
  return !edit.despawned && std::ranges::none_of(with_, changed) && std::ranges::none_of(without_, changed);
}

void Cursor::start(const Match& match, bool singly) {
  is_single_ = singly;
  match_ = &match;
  archetype_ = 0;
  row_ = 0;
  columns_.resize(match.with_.size());
}

const detail::Run* Cursor::next(std::size_t visited) {
  row_ += visited;
  for (; archetype_ < match_->archetypes_.size(); ++archetype_, row_ = 0) {
    Archetype& archetype = *match_->archetypes_[archetype_];
    while (row_ < archetype.entities.size() && !match_->includes(archetype, row_)) ++row_;
    if (row_ == archetype.entities.size()) continue;

    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const ComponentType& type = *match_->with_[i];
      columns_[i] = object_in(type.role, archetype.column(type)->at(row_));
    }
    run_ = {detail::RowCount{run_length(archetype)}, &archetype.entities[row_], columns_.data()};
    return &run_;
  }
  return nullptr;
}

std::size_t Cursor::run_length(const Archetype& archetype) const {
  if (is_single_ || std::ranges::any_of(match_->with_, &ComponentType::is_behaviour))
    return 1;  // Behaviour objects are not contiguous.
  const std::size_t left = archetype.entities.size() - row_;
  if (archetype.edited.empty()) return left;
  std::size_t length = 1;
  while (length < std::min(left, longest_run_among_edits) && match_->includes(archetype, row_ + length))
    ++length;
  return length;
}

void Cursor::interrupt(const Archetype& archetype) {
  if (archetype_ < match_->archetypes_.size() && match_->archetypes_[archetype_] == &archetype) run_.end = {};
}

}  // namespace ara
