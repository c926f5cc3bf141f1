#include "runtime/engine/ecs/store_swap.hpp"

#include <algorithm>

#include "runtime/data/schema/names.hpp"

namespace ara {
namespace {

bool shares_role(const ComponentType& type, const Layout& layout) {
  return type.is_resource() == (layout.role == TypeRole::resource);
}

Attachment::Stage stage_after_swap(const ComponentType& type, const Column& column, std::size_t row) {
  using Stage = Attachment::Stage;
  const bool spawned =
      type.is_behaviour() && static_cast<Attachment*>(column.at(row))->stage != Stage::awaits_spawn;
  return spawned ? Stage::awaits_reload : Stage::awaits_spawn;
}

void copy(const std::vector<CopyRun>& runs, const char* from, void* to) {
  for (const CopyRun& run : runs) std::memcpy(static_cast<char*>(to) + run.to, from + run.from, run.size);
}

}  // namespace

/// Fills each new object of one component type with its old values, in iteration order.
class StoreSwap::Filler {
 public:
  Filler(const Move& move, NativePolicy natives)
      : to_(*move.to),
        source_(move.source()),
        earlier_(move.type->earlier),
        assigner_(move.type->layout ? std::optional(std::move(natives)) : std::nullopt),
        source_runs_(runs_from(source_)),
        earlier_runs_(runs_from(earlier_)) {
    // If the last change removed an enumerator, the earlier value must override the default that replaced it.
    // Byte copies cannot do that, so use the Assigner.
    if (source_runs_ && earlier_runs_ && !plan_copies(*earlier_.layout(), *source_.layout()))
      earlier_runs_.reset();
  }

  void fill(Entity entity, void* object) {
    const std::optional<std::size_t> now = source_.find(entity, position_);
    const std::optional<std::size_t> before = earlier_.find(entity, position_);
    ++position_;
    if (!now) return;
    if (source_runs_ && (!before || earlier_runs_)) {
      if (before) copy(*earlier_runs_, earlier_.bytes(*before), object);
      copy(*source_runs_, source_.bytes(*now), object);
      return;
    }
    assigner_.assign(to_, object, source_.value(*now, scratch_),
                     before ? &earlier_.value(*before, earlier_scratch_) : nullptr);
  }

  const std::set<std::string>& lost_values() const { return assigner_.lost_values(); }

 private:
  std::optional<std::vector<CopyRun>> runs_from(const Capture& capture) const {
    if (capture.entities().empty() || !capture.holds_bytes()) return std::nullopt;
    return plan_copies(*capture.layout(), to_);
  }

  const Layout& to_;
  const Capture& source_;
  const Capture& earlier_;
  Assigner assigner_;
  std::optional<std::vector<CopyRun>> source_runs_;
  std::optional<std::vector<CopyRun>> earlier_runs_;
  std::size_t position_ = 0;
  Value scratch_;
  Value earlier_scratch_;
};

StoreSwap::StoreSwap(Store& store, World& world, const Layouts& layouts,
                     const std::vector<std::string>& modules, std::vector<Hash> changed_types)
    : store_(store), world_(world), changed_types_(std::move(changed_types)) {
  const std::vector<LayoutPtr> declared = layouts.with_role();
  std::vector<ComponentType*> same_named;
  for (const LayoutPtr& layout : declared)
    same_named.push_back(&store.type_named(layout->name, layout->role));
  std::vector<bool> claimed(store.types().size());
  for (const ComponentType* type : same_named) claimed[type->index] = true;

  std::vector<bool> moved(claimed.size());
  for (std::size_t i = 0; i < declared.size(); ++i) {
    ComponentType& type = type_for(*declared[i], *same_named[i], claimed);
    claimed[type.index] = moved[type.index] = true;
    moves_.push_back({.type = &type, .to = declared[i], .in_place = can_stay(type, *declared[i], modules)});
  }
  for (ComponentType& type : store.types()) {
    if (type.layout && !moved[type.index]) moves_.push_back({.type = &type});
  }
}

/// Chooses the component type whose values migrate to `layout`: the one of the same name, unless it has no
/// values and an ARA_FORMERLY points to another.
ComponentType& StoreSwap::type_for(const Layout& layout, ComponentType& namesake,
                                   const std::vector<bool>& claimed) {
  if (store_.count(namesake) != 0) return namesake;
  for (ComponentType& type : store_.types()) {
    if (claimed[type.index] || !shares_role(type, layout)) continue;
    const bool renamed_back = type.layout && is_formerly(type.layout->former_names, layout.name);
    if (renamed_back || is_formerly(layout.former_names, type.name)) return type;
  }
  return namesake;
}

bool StoreSwap::can_stay(const ComponentType& type, const Layout& to,
                         const std::vector<std::string>& modules) const {
  if (!type.layout || !can_stay_in_place(*type.layout, to, std::ranges::count(modules, to.module) != 0))
    return false;
  const auto must_start_again = [&](const schema::Field& field) {
    return leads_to_any(field, changed_types_);
  };
  return !to.contains_field(must_start_again) && !type.layout->contains_field(must_start_again);
}

void StoreSwap::read() {
  for (Move& move : moves_) {
    if (move.in_place || !move.type->layout) continue;
    current_type_ = move.type->name;
    if (move.to && move.type->earlier.entities().empty())
      move.copies = plan_copies(*move.type->layout, *move.to);
    if (!move.copies) move.values = store_.capture(*move.type);
  }
}

void StoreSwap::build() {
  for (Move& move : moves_) {
    if (move.copies) {
      build_by_copying(move);
    } else if (!move.in_place) {
      build(move);
    }
  }
}

void StoreSwap::build(Move& move) {
  const ComponentType& type = *move.type;
  const TypeRole role = move.to ? move.to->role : type.role;
  current_type_ = move.to ? move.to->name : type.name;
  std::optional<Filler> filler;
  if (move.to) filler.emplace(move, NativePolicy{changed_types_});

  for (const auto& [old, entities] : store_.slices(*move.type)) {
    Column& column = move.fresh.emplace_back(cell_for(role, move.to.get()), entities.size());
    for (std::size_t row = 0; row < entities.size(); ++row) {
      void* cell = column.push();
      if (role == TypeRole::behaviour) {
        const Attachment::Stage stage = stage_after_swap(type, *old, row);
        ::new (cell) Attachment(move.to ? Attachment::bind(Object(*move.to), world_, entities[row], stage)
                                        : Attachment{nullptr, stage});
      } else if (move.to) {
        construct_at(*move.to, cell);
      }
      if (!move.to) continue;
      ++move.constructed;
      filler->fill(entities[row], object_in(role, cell));
    }
  }
  if (filler) move.lost_values = filler->lost_values();
}

void StoreSwap::build_by_copying(Move& move) {
  current_type_ = move.to->name;
  for (const auto& [old, entities] : store_.slices(*move.type)) {
    Column& column = move.fresh.emplace_back(cell_for(move.to->role, move.to.get()), entities.size());
    for (std::size_t row = 0; row < entities.size(); ++row) {
      void* cell = column.push();
      construct_at(*move.to, cell);
      ++move.constructed;
      copy(*move.copies, static_cast<const char*>(old->at(row)), cell);
    }
  }
}

void StoreSwap::abandon() {
  for (Move& move : moves_) {
    for (const Column& column : move.fresh) {
      for (std::size_t row = 0; row < column.size() && move.constructed != 0; ++row) {
        --move.constructed;
        destroy_cell(*move.to, column.at(row));
      }
    }
  }
}

void StoreSwap::take_natives() {
  for (Move& move : moves_) {
    if (move.in_place || !move.to || !move.type->layout) continue;
    if (!move.to->contains_field([](const schema::Field& field) { return !field.exchange.empty(); }))
      continue;
    current_type_ = move.to->name;
    // Native fields can be inside containers, whose elements have no address until they are built. So fill
    // every object again, this time taking the native fields.
    Filler filler(move, {.changed_types = changed_types_, .take = true});
    const std::vector<Slice> slices = store_.slices(*move.type);
    for (std::size_t i = 0; i < slices.size(); ++i) {
      for (std::size_t row = 0; row < slices[i].entities.size(); ++row) {
        filler.fill(slices[i].entities[row], object_in(move.to->role, move.fresh[i].at(row)));
      }
    }
  }
}

void StoreSwap::retire() {
  for (Move& move : moves_) {
    const ComponentType& type = *move.type;
    if (move.in_place || !type.layout || (!type.layout->destroy && !type.is_behaviour())) continue;
    current_type_ = type.name;
    std::size_t position = 0;
    for (const auto& [column, entities] : store_.slices(*move.type)) {
      for (std::size_t row = 0; row < entities.size(); ++row) {
        if (position++ < move.retired) continue;
        ++move.retired;
        destroy_cell(*type.layout, column->at(row));
      }
    }
  }
}

std::vector<Migration> StoreSwap::publish() {
  std::vector<Migration> migrations;
  for (Move& move : moves_) publish(move, migrations);
  store_.index_types();
  return migrations;
}

void StoreSwap::publish(Move& move, std::vector<Migration>& migrations) {
  ComponentType& type = *move.type;
  const LayoutPtr from = type.layout ? type.layout : type.dormant.layout();
  if (move.to && from && !same_layout(*from, *move.to)) {
    Migration& migration = migrations.emplace_back(describe_migration(*from, *move.to));
    migration.count = move.constructed;
    migration.lost_values = std::move(move.lost_values);
    keep_for_undo(move, migration);
  }
  const std::vector<Slice> slices = store_.slices(type);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (move.in_place) {
      slices[i].column->rebind(cell_for(type.role, move.to.get()));
    } else {
      *slices[i].column = std::move(move.fresh[i]);
    }
  }
  type.dormant = move.to ? Capture() : std::move(move.values);
  type.layout = move.to;
  if (!move.to) return;
  // After a rename, the empty component type that held the new name takes the old one.
  std::swap(type.name, store_.type_named(move.to->name, move.to->role).name);
  type.role = move.to->role;
}

void StoreSwap::keep_for_undo(Move& move, const Migration& migration) {
  ComponentType& type = *move.type;
  Capture& values = type.layout ? move.values : type.dormant;
  const bool only_copied = move.copies || plan_copies(*values.layout(), *move.to);
  if (only_copied && migration.dropped.empty() && migration.defaulted.empty()) {
    type.earlier = {};
  } else {
    // Flat values stay readable after their destructors have run.
    type.earlier = move.copies ? store_.capture(type) : std::move(values);
  }
}

}  // namespace ara
