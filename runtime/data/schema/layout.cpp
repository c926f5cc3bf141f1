#include "runtime/data/schema/layout.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <stdexcept>

#include "runtime/base/support/words.hpp"
#include "runtime/data/schema/names.hpp"

namespace ara {
namespace {

constexpr std::uint64_t largest_number = 16;

bool is_integer(const Layout& layout) { return layout.is_number() && layout.kind != TypeKind::floating; }

// Type descriptions can come from a snapshot file, so they must be validated.
bool is_well_formed(const Layout& layout) {
  const std::size_t elements = layout.element_layouts.size();
  switch (layout.kind) {
    case TypeKind::boolean:
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
    case TypeKind::floating:
      return layout.size > 0 && layout.size <= largest_number;
    case TypeKind::enumeration:
      return elements == 1 && is_integer(layout.element()) && layout.size == layout.element().size;
    case TypeKind::array:
    case TypeKind::sequence:
    case TypeKind::set:
    case TypeKind::optional:
      return elements == 1;
    case TypeKind::map:
      return elements == 2;
    default:
      return true;
  }
}

template <class Pointer>
void link_thunk(Pointer& pointer, const SymbolResolver& resolver, const std::string& name) {
  pointer = reinterpret_cast<Pointer>(resolve_symbol(resolver, name));
}

}  // namespace

bool Layout::is_number() const {
  return kind == TypeKind::boolean || kind == TypeKind::signed_integer ||
         kind == TypeKind::unsigned_integer || kind == TypeKind::floating;
}

bool Layout::is_flat() const {
  switch (kind) {
    case TypeKind::enumeration:
    case TypeKind::entity:
    case TypeKind::handle:
    case TypeKind::opaque:
      return true;
    case TypeKind::array:
      return element().is_flat();
    case TypeKind::record:
      return role != TypeRole::behaviour &&
             std::ranges::count(fields, FieldStorage::native, &schema::Field::storage) == 0 &&
             std::ranges::all_of(field_layouts,
                                 [](const Layout* field) { return !field || field->is_flat(); });
    default:
      return is_number();
  }
}

std::vector<const Layout*> Layout::reachable() const {
  std::set<const Layout*> seen{this, nullptr};
  std::vector<const Layout*> found{this};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const auto* parts : {&found[i]->field_layouts, &found[i]->element_layouts}) {
      for (const Layout* part : *parts) {
        if (seen.insert(part).second) found.push_back(part);
      }
    }
  }
  return found;
}

bool Layout::contains_field(const std::function<bool(const schema::Field&)>& test) const {
  return std::ranges::any_of(reachable(),
                             [&](const Layout* part) { return std::ranges::any_of(part->fields, test); });
}

bool Layout::has_transient_field() const {
  return contains_field([](const schema::Field& field) { return field.storage == FieldStorage::transient; });
}

Layouts::Layouts(const std::map<std::string, schema::Type>& types)
    : layouts_(std::make_shared<std::map<std::string, Layout>>()) {
  for (const auto& [name, type] : types) layouts_->emplace(name, type);
  for (auto& [name, layout] : *layouts_) {
    for (const schema::Field& field : layout.fields) {
      layout.field_layouts.push_back(field.storage == FieldStorage::data ? at(field.type).get() : nullptr);
    }
    for (const std::string& element : layout.elements) layout.element_layouts.push_back(at(element).get());
    layout.native_thunks.resize(layout.fields.size());
    if (!is_well_formed(layout)) throw std::runtime_error("the description of " + name + " is incomplete");
  }
}

void Layouts::link(const SymbolResolver& resolver) {
  for (auto& [name, layout] : *layouts_) {
    link_thunk(layout.construct, resolver, layout.thunks.construct);
    link_thunk(layout.destroy, resolver, layout.thunks.destroy);
    link_thunk(layout.relocate, resolver, layout.thunks.relocate);
    link_thunk(layout.visit, resolver, layout.thunks.visit);
    link_thunk(layout.clear, resolver, layout.thunks.clear);
    link_thunk(layout.swap, resolver, layout.thunks.swap);
    link_thunk(layout.put, resolver, layout.thunks.put);
    for (std::size_t i = 0; i < layout.fields.size(); ++i) {
      link_thunk(layout.native_thunks[i].exchange, resolver, layout.fields[i].exchange);
      link_thunk(layout.native_thunks[i].take, resolver, layout.fields[i].take);
      link_thunk(layout.native_thunks[i].destroy, resolver, layout.fields[i].destroy);
    }
  }
}

LayoutPtr Layouts::at(const std::string& name) const {
  const auto found = layouts_->find(name);
  if (found == layouts_->end()) throw std::runtime_error("the type " + name + " is not described");
  return {layouts_, &found->second};
}

std::vector<LayoutPtr> Layouts::with_role() const {
  std::vector<LayoutPtr> result;
  for (const auto& [name, layout] : *layouts_) {
    if (layout.role != TypeRole::plain) result.emplace_back(layouts_, &layout);
  }
  return result;
}

LayoutPtr Layouts::find(std::string_view name, bool resource) const {
  std::vector<std::string> names;
  LayoutPtr renamed;
  for (const LayoutPtr& layout : with_role()) {
    if ((layout->role == TypeRole::resource) != resource) continue;
    names.push_back(layout->name);
    const auto is_former = [&](const std::string& former) {
      return abbreviates(former, name) || abbreviates(name, former);
    };
    if (std::ranges::any_of(layout->former_names, is_former)) renamed = layout;
  }
  const auto is_current = [&](const std::string& full_name) { return abbreviates(name, full_name); };
  if (renamed && std::ranges::none_of(names, is_current)) return renamed;
  return at(names[find_name(resource ? "resource" : "component", name, names)]);
}

void* resolve_symbol(const SymbolResolver& resolver, const std::string& name) {
  if (name.empty()) return nullptr;
  void* address = resolver(name);
  if (!address) throw std::runtime_error("the modules do not define " + name);
  return address;
}

detail::TypeKey key_of(std::string_view type_name) {
  const std::string name(type_name);
  return detail::key_of_name(name.data(), name.data() + name.size());
}

bool is_range_marker(const schema::Enumerator& enumerator) {
  // Splits "kLastItem" and "LAST_ITEM" alike into lower-case words.
  std::string words = " ";
  unsigned char previous = 0;
  for (const unsigned char letter :
       std::string_view(enumerator.name).substr(enumerator.name.rfind(':') + 1)) {
    if (std::isalnum(letter) == 0 || (std::isupper(letter) != 0 && std::islower(previous) != 0)) words += ' ';
    if (std::isalnum(letter) != 0) words += static_cast<char>(std::tolower(letter));
    previous = letter;
  }
  // `max_health` and `end_turn` are ordinary names, so most words count only at the end.
  return ends_with_any(
             words, std::array{" first", " last", " begin", " end", " min", " max", " count", " default"}) ||
         (words + " ").find(" first ") != std::string::npos ||
         (words + " ").find(" last ") != std::string::npos;
}

const schema::Enumerator* enumerator_for(Enumerators enumerators, std::int64_t value) {
  const schema::Enumerator* found = nullptr;
  for (const schema::Enumerator& enumerator : enumerators) {
    if (enumerator.value != value) continue;
    if (found == nullptr || (is_range_marker(*found) && !is_range_marker(enumerator))) found = &enumerator;
  }
  return found;
}

}  // namespace ara
