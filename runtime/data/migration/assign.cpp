#include "runtime/data/migration/assign.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

#include "runtime/base/support/hash.hpp"

namespace ara {
namespace {

void store(void* at, const Value& value) { std::memcpy(at, value.bytes.data(), value.bytes.size()); }

std::optional<long double> number_in(const Value& value) {
  if (value.layout->kind != TypeKind::floating) {
    if (value.layout->size > sizeof(std::uint64_t)) return std::nullopt;
    const std::uint64_t bits = integer_bits(value);
    if (is_signed(*value.layout)) return static_cast<std::int64_t>(bits);
    return bits;
  }
  if (value.layout->size == sizeof(float)) return value.as<float>();
  if (value.layout->size == sizeof(double)) return value.as<double>();
  if (is_long_double(*value.layout)) return value.as<long double>();
  return std::nullopt;
}

template <class Real>
bool store_real(const Layout& to, void* at, long double real) {
  if (std::isfinite(real) && std::fabs(real) > std::numeric_limits<Real>::max()) return false;
  store(at, Value::of(to, static_cast<Real>(real)));
  return true;
}

/// Converts like a cast. False, with the target unchanged, if the number is out of range.
bool convert_number(const Layout& to, void* at, const Value& value) {
  const std::optional<long double> real = number_in(value);
  if (!real) return false;
  if (to.kind == TypeKind::boolean) {
    store(at, Value::of(to, *real != 0));
    return true;
  }
  if (to.kind == TypeKind::floating) {
    if (to.size == sizeof(float)) return store_real<float>(to, at, *real);
    if (to.size == sizeof(double)) return store_real<double>(to, at, *real);
    return is_long_double(to) && store_real<long double>(to, at, *real);
  }
  const bool fits_64_bits = *real >= std::numeric_limits<std::int64_t>::min() && *real < std::ldexp(1.0L, 64);
  if (!fits_64_bits) return false;
  const auto bits = *real < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(*real))
                              : static_cast<std::uint64_t>(*real);
  if (!fits(bits, *real <= -1, is_signed(to), to.size * 8)) return false;
  store(at, integer_value(to, bits));
  return true;
}

std::optional<std::int64_t> enumerator_in(const Layout& to, const Value& value) {
  const auto number = static_cast<std::int64_t>(integer_bits(value));
  return value.layout == &to ? number : migrate_enumerator(*value.layout, to, number);
}

/// The value must have a name, as any that can be lost does.
std::string lost_enumerator(const Value& value) {
  const auto number = static_cast<std::int64_t>(integer_bits(value));
  return "the enumerator " + value.layout->name + "::" + enumerator_for(*value.layout, number)->name;
}

/// Whether the field is a bit-field, and too narrow for the value.
bool outgrows(const Value& value, const schema::Field& field) {
  if (field.bit_width == 0 || !value || !value.items.empty()) return false;
  const std::uint64_t bits = integer_bits(value);
  const bool has_sign = is_signed(*value.layout);
  return !fits(bits, has_sign && static_cast<std::int64_t>(bits) < 0, has_sign, field.bit_width);
}

/// Whether the key is an enumerator that `to` lacks. Its entry is dropped, so it cannot turn into another
/// key.
bool is_lost_key(const Layout& to, const Value& key) {
  return key && to.kind == TypeKind::enumeration && !enumerator_in(to, key);
}

/// A hash that matches a key across a change of its type. Enumerators are hashed by name, not by value.
Hash identity_of(const Value& key) {
  Hasher hasher;
  if (key && key.layout->kind == TypeKind::enumeration) {
    const auto number = static_cast<std::int64_t>(integer_bits(key));
    if (const schema::Enumerator* named = enumerator_for(*key.layout, number))
      return hasher.add(named->name).value();
  }
  hasher.add(key.bytes);
  for (const Value& item : key.items) hasher.add(identity_of(item));
  return hasher.value();
}

}  // namespace

bool leads_to_any(const schema::Field& field, const std::vector<Hash>& types) {
  return std::ranges::find_first_of(field.leads_to, types) != field.leads_to.end();
}

struct Assigner::Element {
  std::size_t alternative = 0;
  const Value* value = nullptr;
  const Value* mapped = nullptr;
  const Value* earlier = nullptr;  // For a map, the earlier version of `mapped`; otherwise of `value`.
};

void Assigner::assign(const Layout& to, void* at, const Value& value, const Value* earlier) {
  if (!value) return;
  if (earlier && (!*earlier || earlier->layout->kind != to.kind)) earlier = nullptr;
  if (earlier && keys_regain_a_field(to, value, *earlier)) return Assigner().assign(to, at, *earlier);
  switch (to.kind) {
    case TypeKind::string:
      *static_cast<std::string*>(at) = value.bytes;
      break;
    case TypeKind::enumeration:
      assign_enum(to, at, value, earlier);
      break;
    case TypeKind::record:
      assign_record(to, static_cast<char*>(at), value, earlier);
      break;
    case TypeKind::array:
    case TypeKind::sequence:
    case TypeKind::optional:
      assign_list(to, static_cast<char*>(at), value, earlier);
      break;
    case TypeKind::set:
      assign_list(to, static_cast<char*>(at), value, earlier);
      if (earlier) put_back_lost_keys(to, at, value, *earlier);
      break;
    case TypeKind::map:
      assign_map(to, at, value, earlier);
      if (earlier) put_back_lost_keys(to, at, value, *earlier);
      break;
    case TypeKind::variant:
      assign_variant(to, at, value, earlier);
      break;
    default:
      if (value.layout->kind == to.kind && value.bytes.size() == to.size) {
        store(at, value);
      } else if (to.is_number() && !convert_number(to, at, value)) {
        lost_values_.insert("numbers that do not fit in " + to.name);
      }
  }
}

void Assigner::assign_enum(const Layout& to, void* at, const Value& value, const Value* earlier) {
  std::optional<std::int64_t> number;
  if (earlier && !enumerator_in(*value.layout, *earlier)) number = enumerator_in(to, *earlier);
  if (!number) number = enumerator_in(to, value);
  if (number) return store(at, integer_value(to, static_cast<std::uint64_t>(*number)));
  lost_values_.insert(lost_enumerator(value));
}

bool Assigner::drops_key(const Layout& to, const Value& key) {
  if (!is_lost_key(to, key)) return false;
  lost_values_.insert("the entries for " + lost_enumerator(key));
  return true;
}

const MigrationPlan& Assigner::plan(const Layout& from, const Layout& to) {
  const auto found = plans_.find({&from, &to});
  if (found != plans_.end()) return found->second;
  return plans_.emplace(std::pair(&from, &to), plan_migration(from, to)).first->second;
}

// Whether the key type gets back a field that its last change dropped. Keys that differed only in that field
// may have merged since, so the caller restores the whole container from `earlier`.
bool Assigner::keys_regain_a_field(const Layout& to, const Value& value, const Value& earlier) {
  const auto has_record_keys = [](const Layout& layout) {
    return (layout.kind == TypeKind::map || layout.kind == TypeKind::set) &&
           layout.element().kind == TypeKind::record;
  };
  if (!has_record_keys(to) || !has_record_keys(*value.layout) || !has_record_keys(*earlier.layout))
    return false;
  const MigrationPlan& current = plan(value.layout->element(), to.element());
  const MigrationPlan& undo = plan(earlier.layout->element(), to.element());
  return !std::ranges::equal(current.sources, undo.sources,
                             [](const auto& now, const auto& before) { return now || !before; });
}

void Assigner::assign_record(const Layout& to, char* at, const Value& value, const Value* earlier) {
  const MigrationPlan& current = plan(*value.layout, to);
  const MigrationPlan* undo = earlier ? &plan(*earlier->layout, to) : nullptr;
  for (std::size_t i = 0; i < to.fields.size(); ++i) {
    const Value* before = undo && undo->sources[i] ? &earlier->items[*undo->sources[i]] : nullptr;
    if (!current.sources[i]) {
      if (before) assign_dropped(to, i, at, *before);
    } else if (to.fields[i].storage == FieldStorage::native) {
      keep_native(to, i, at, value.items[*current.sources[i]]);
    } else if (before && outgrows(*before, value.layout->fields[*current.sources[i]]) &&
               !outgrows(*before, to.fields[i])) {
      assign_dropped(to, i, at, *before);
    } else {
      assign_field(to, i, at, value.items[*current.sources[i]], before);
    }
  }
}

void Assigner::assign_dropped(const Layout& to, std::size_t index, char* record, const Value& earlier) {
  // The object that `earlier` was read from has been destroyed, so its native fields must not be used.
  std::optional<NativePolicy> natives = std::exchange(natives_, std::nullopt);
  assign_field(to, index, record, earlier, nullptr);
  natives_ = std::move(natives);
}

void Assigner::assign_field(const Layout& to, std::size_t index, char* record, const Value& value,
                            const Value* earlier) {
  if (!value) return;
  const schema::Field& field = to.fields[index];
  const Layout& layout = *to.field_layouts[index];
  if (field.bit_width == 0) return assign(layout, record + field.offset, value, earlier);

  Value whole = integer_value(layout, load_bit_field(field, layout, record));
  assign(layout, whole.bytes.data(), value, earlier);
  if (!outgrows(whole, field)) return store_bit_field(field, record, integer_bits(whole));
  lost_values_.insert("numbers that do not fit in the bit-field " + field.name);
}

void Assigner::keep_native(const Layout& to, std::size_t index, char* record, const Value& value) const {
  const schema::Field& field = to.fields[index];
  if (!natives_ || !value.native || leads_to_any(field, natives_->changed_types)) return;
  if (!to.exchanges[index]) {
    std::memcpy(record + field.offset, value.native, field.size);
  } else if (natives_->take) {
    to.exchanges[index](record + field.offset, value.native);
  }
}

void Assigner::assign_list(const Layout& to, char* at, const Value& value, const Value* earlier) {
  // Elements are matched by position, which is unreliable once the length has changed.
  if (earlier && earlier->items.size() != value.items.size()) earlier = nullptr;
  if (to.kind != TypeKind::array) to.clear(at);
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    const Value* before = earlier ? &earlier->items[i] : nullptr;
    if (to.kind == TypeKind::array) {
      if (i < to.count) assign(to.element(), at + i * to.element().size, value.items[i], before);
    } else if (to.kind != TypeKind::set || !drops_key(to.element(), value.items[i])) {
      put(to, at, {.value = &value.items[i], .earlier = before});
    }
  }
}

void Assigner::assign_map(const Layout& to, void* at, const Value& value, const Value* earlier) {
  std::unordered_map<Hash, const Value*> before;
  for (std::size_t i = 0; earlier && i < earlier->items.size(); i += 2) {
    before.emplace(identity_of(earlier->items[i]), &earlier->items[i + 1]);
  }
  to.clear(at);
  for (std::size_t i = 0; i < value.items.size(); i += 2) {
    const Value& key = value.items[i];
    if (drops_key(to.element(), key)) continue;
    put(to, at,
        {.value = &key,
         .mapped = &value.items[i + 1],
         .earlier = earlier ? before[identity_of(key)] : nullptr});
  }
}

void Assigner::put_back_lost_keys(const Layout& to, void* at, const Value& value, const Value& earlier) {
  const bool is_map = to.kind == TypeKind::map;
  Assigner without_natives;
  for (std::size_t i = 0; i < earlier.items.size(); i += is_map ? 2 : 1) {
    const Value& key = earlier.items[i];
    if (!is_lost_key(value.layout->element(), key) || is_lost_key(to.element(), key)) continue;
    without_natives.put(to, at, {.value = &key, .mapped = is_map ? &earlier.items[i + 1] : nullptr});
  }
}

void Assigner::assign_variant(const Layout& to, void* at, const Value& value, const Value* earlier) {
  const auto alternative_in = [](const Layout& layout, const Value* variant) {
    return variant && !variant->items.empty()
               ? migrate_alternative(*variant->layout, layout, variant->alternative)
               : std::nullopt;
  };
  const std::optional<std::size_t> now = alternative_in(to, &value);
  const std::optional<std::size_t> before = alternative_in(to, earlier);
  if (before && !alternative_in(*value.layout, earlier)) {
    Assigner().assign(to, at, *earlier);
  } else if (now) {
    put(to, at,
        {.alternative = *now,
         .value = value.items.data(),
         .earlier = before == now ? earlier->items.data() : nullptr});
  } else if (!value.items.empty()) {
    lost_values_.insert("the alternative " + value.layout->element(value.alternative).name);
  }
}

void Assigner::put(const Layout& to, void* at, const Element& element) {
  auto write = [&](void* first, void* mapped) {
    assign(to.element(element.alternative), first, *element.value, mapped ? nullptr : element.earlier);
    if (mapped) assign(to.element(1), mapped, *element.mapped, element.earlier);
  };
  const auto call = [](void* context, void* first, void* mapped) {
    (*static_cast<decltype(write)*>(context))(first, mapped);
  };
  to.put(at, element.alternative, call, &write);
}

}  // namespace ara
