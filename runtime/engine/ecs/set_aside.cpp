#include "runtime/engine/ecs/set_aside.hpp"

#include <algorithm>
#include <utility>

namespace ara {

void NativeValue::move_to(AlignedBytes other) {
  memory = std::move(other);
  value->address = memory.get();
}

void NativeValue::destroy() {
  const AlignedBytes ended = std::move(memory);
  value->address = nullptr;
  if (ended && thunks->destroy) thunks->destroy(ended.get());
}

void set_natives_aside(Capture& values, const Layout& to, std::deque<NativeValue>& natives) {
  if (!values.layout()->contains_field(
          [](const schema::Field& field) { return field.storage == FieldStorage::native; }))
    return;
  std::set<std::string> kept_types;
  to.contains_field([&](const schema::Field& field) {
    if (field.storage == FieldStorage::native) kept_types.insert(field.type);
    return false;
  });
  const auto set_aside = [&](Value& record) {
    for (std::size_t i = 0; i < record.layout->fields.size(); ++i) {
      const schema::Field& field = record.layout->fields[i];
      Value& item = record.items[i];
      if (field.storage != FieldStorage::native) continue;
      void* home = std::exchange(item.address, nullptr);
      // The new code could not destroy any other, so that stays with the old object.
      if (!kept_types.contains(field.type)) continue;
      AlignedBytes memory = allocate_aligned(field.size, native_alignment);
      const NativeThunks& thunks = record.layout->native_thunks[i];
      if (thunks.take) {
        thunks.take(memory.get(), home);
      } else {
        std::memcpy(memory.get(), home, field.size);
      }
      natives.emplace_back(record.layout->name + "::" + field.name, &field, &thunks, home, &item)
          .move_to(std::move(memory));
    }
  };
  for (Value& value : values.values()) for_each_part(value, set_aside);
}

std::vector<KeptSequences> KeptSequences::list(const Layout& from, const Layout& to) {
  std::vector<KeptSequences> found;
  // A behaviour's destructor may read its properties.
  if (from.role != TypeRole::behaviour) add(from, to, {}, found);
  return found;
}

void KeptSequences::add(const Layout& from, const Layout& to, CopyRun place,
                        std::vector<KeptSequences>& found) {
  if (from.kind == TypeKind::record && to.kind == TypeKind::record) {
    const MigrationPlan plan = plan_migration(from, to);
    for (std::size_t i = 0; i < to.fields.size(); ++i) {
      if (!plan.sources[i] || !to.field_layouts[i]) continue;
      const std::size_t source = *plan.sources[i];
      // ARA_FORMERLY can give one field's value to two.
      if (std::ranges::count(plan.sources, source) != 1) continue;
      add(*from.field_layouts[source], *to.field_layouts[i],
          {place.from + from.fields[source].offset, place.to + to.fields[i].offset}, found);
    }
    return;
  }
  // A set or map is made again, in case its order has changed.
  const auto is_keyed = [](const Layout* part) {
    return part->kind == TypeKind::set || part->kind == TypeKind::map;
  };
  const auto is_not_data = [](const schema::Field& field) { return field.storage != FieldStorage::data; };
  if (from.kind == TypeKind::sequence && same_layout(from, to) &&
      std::ranges::none_of(from.reachable(), is_keyed) && !from.contains_field(is_not_data))
    found.push_back({from, to, place});
}

void KeptSequences::take(void* old_object, std::size_t count) {
  if (!memory_) memory_ = allocate_aligned(count * from_->size, from_->alignment);
  from_->construct(at(taken_));
  give_to_old(taken_++, old_object);
}

void KeptSequences::give_to_old(std::size_t position, void* object) const {
  if (position < taken_) from_->swap(at(position), static_cast<char*>(object) + old_offset_);
}

void KeptSequences::release(bool with_new_code) {
  while (taken_ != 0) (with_new_code ? to_ : from_)->destroy(at(--taken_));
}

}  // namespace ara
