#include "runtime/engine/ecs/cursor.hpp"

#include <algorithm>

#include "runtime/engine/ecs/edits.hpp"

namespace ara {
namespace {

// Each edit ends a run. Looking only a little way ahead keeps a loop that edits every row linear.
constexpr std::size_t longest_run_among_edits = 16;

}  // namespace

Match::Match(Store& store, std::vector<const Kind*> with, std::vector<const Kind*> without)
    : store_(&store), with_(std::move(with)), without_(std::move(without)) {}

void Match::update() {
  for (; tables_seen_ < store_->tables().size(); ++tables_seen_) {
    Table& table = store_->tables()[tables_seen_];
    const auto has = [&](const Kind* kind) { return table.column(*kind) != nullptr; };
    if (std::ranges::all_of(with_, has) && std::ranges::none_of(without_, has)) tables_.push_back(&table);
  }
}

std::size_t Match::count() const {
  std::size_t total = 0;
  for (const Table* table : tables_) {
    total += table->entities.size();
    for (std::size_t row = 0; row < table->edited.size(); ++row) total -= includes(*table, row) ? 0 : 1;
  }
  return total;
}

bool Match::includes(const Table& table, std::size_t row) const {
  if (table.edited.empty() || !table.edited[row]) return true;
  const EntityEdit& edit = *store_->find(table.entities[row])->edit;
  const auto changed = [&](const Kind* kind) { return edit.change_of(*kind) != nullptr; };
  return !edit.despawned && std::ranges::none_of(with_, changed) && std::ranges::none_of(without_, changed);
}

void Cursor::start(const Match& match) {
  match_ = &match;
  table_ = 0;
  row_ = 0;
  columns_.resize(match.with_.size());
}

const detail::Run* Cursor::next(std::size_t visited) {
  row_ += visited;
  for (; table_ < match_->tables_.size(); ++table_, row_ = 0) {
    Table& table = *match_->tables_[table_];
    while (row_ < table.entities.size() && !match_->includes(table, row_)) ++row_;
    if (row_ == table.entities.size()) continue;

    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Kind& kind = *match_->with_[i];
      columns_[i] = object_in(kind.role, table.column(kind)->at(row_));
    }
    run_ = {detail::RowCount{run_length(table)}, &table.entities[row_], columns_.data()};
    return &run_;
  }
  return nullptr;
}

std::size_t Cursor::run_length(const Table& table) const {
  if (std::ranges::any_of(match_->with_, &Kind::is_behaviour)) return 1;  // They do not lie side by side.
  const std::size_t left = table.entities.size() - row_;
  if (table.edited.empty()) return left;
  std::size_t length = 1;
  while (length < std::min(left, longest_run_among_edits) && match_->includes(table, row_ + length)) ++length;
  return length;
}

void Cursor::interrupt(const Table& table) {
  if (table_ < match_->tables_.size() && match_->tables_[table_] == &table) run_.end = {};
}

}  // namespace ara
