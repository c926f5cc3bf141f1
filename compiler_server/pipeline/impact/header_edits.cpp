#include "compiler_server/pipeline/impact/header_edits.hpp"

#include <algorithm>

namespace ara::server {
namespace {

/// Hashes the declarations and macros that looking up `keys` would find in the sections `before`.
Hash context_of(std::span<const SectionPtr> before, const std::vector<Key>& keys) {
  Hash sum = 0;                          // A sum, so that the order of includes does not matter.
  std::set<std::string_view> libraries;  // A precompiled library has no section of its own.
  for (const SectionPtr& section : before) {
    if (section->includes.starts_with('<')) libraries.insert(section->includes);
    if (section->providers.empty()) continue;
    for (Key key : keys) {
      for (const auto& [provided, index] : section->providers_of(key))
        sum += Hasher().add(key).add(section->nodes[index].id).value();
    }
  }
  for (std::string_view library : libraries) sum += hash_of(library);
  return sum;
}

std::vector<Key> keys_of_new_text(const Section& before, const Section& after) {
  std::unordered_set<NodeId> known;
  for (const Node& node : before.nodes) known.insert(node.id);
  std::set<Key> keys(after.macro_uses.begin(), after.macro_uses.end());
  for (const Node& node : after.nodes) {
    if (!known.contains(node.id)) keys.insert(node.uses.begin(), node.uses.end());
  }
  return {keys.begin(), keys.end()};
}

bool has_same_nodes(const Section& before, const Section& after) {
  return std::ranges::equal(before.nodes, after.nodes, {}, &Node::id, &Node::id);
}

bool uses_macro(const Section& section, std::string_view name) {
  return std::ranges::binary_search(section.macro_uses, macro_key(hash_of(name)));
}

/// Whether the edited text depends on its includer in a way that no key tracks, such as through __COUNTER__.
bool is_tied_to_includer(const Outline& before, const Outline& after,
                         const std::vector<std::size_t>& edited) {
  const auto edit_uses = [&](std::string_view macro) {
    return std::ranges::any_of(edited, [&](std::size_t i) {
      return uses_macro(*before.sections[i], macro) || uses_macro(*after.sections[i], macro);
    });
  };
  if (edit_uses("__BASE_FILE__") || edit_uses("__INCLUDE_LEVEL__")) return true;
  if (!edit_uses("__COUNTER__")) return false;
  for (std::size_t i = 0; i < after.sections.size(); ++i) {
    if (!std::ranges::binary_search(edited, i) && uses_macro(*after.sections[i], "__COUNTER__")) return true;
  }
  return false;
}

}  // namespace

void HeaderEdits::clear() {
  successions_.clear();
  tried_.clear();
  lenders_.clear();
  described_.clear();
  positional_.clear();
}

void HeaderEdits::learn(const Unit& unit, const Outline& after, const Inputs& read) {
  const std::vector<SectionPtr>& old = unit.outline.sections;
  Succession succession{.environment = after.environment};
  for (const auto& [path, hash] : read) {
    auto before = unit.inputs.find(path);
    if (before != unit.inputs.end() && before->second != hash) succession.files.insert(path);
  }
  bool edits_a_header = false;
  for (const SectionPtr& section : old) {
    if (!succession.files.contains(section->file)) continue;
    tried_.insert(section->id);
    edits_a_header = true;
  }
  if (!edits_a_header || after.environment != unit.outline.environment) return;

  // Pair old and new sections until the includes differ, or the text of the source file itself does.
  Hasher identity;
  std::set<std::string> paired;
  std::set<std::string> changed_so_far;
  std::size_t end = 0;
  for (; end < old.size() && end < after.sections.size(); ++end) {
    const Section& was = *old[end];
    const SectionPtr& is = after.sections[end];
    if (was.file != is->file || was.includes != is->includes || (was.id != is->id && !was.is_header())) break;
    Successor successor{is};
    if (was.id != is->id || succession.files.contains(was.file)) {
      if (was.entangled || is->entangled) break;
      successor.keys = keys_of_new_text(was, *is);
      successor.context = context_of(std::span(after.sections).first(end), successor.keys);
    }
    identity.add(was.id).add(is->id);
    // A header that is included twice may have two different new versions. If so, learn nothing.
    auto [entry, is_new] = succession.successors.emplace(was.id, std::move(successor));
    if (!is_new && entry->second.section->id != is->id) return;
    if (!has_same_nodes(was, *is)) changed_so_far.insert(was.file);
    succession.precedes_include |= !was.includes.empty() && changed_so_far.contains(was.file);
    paired.insert(was.file);
  }
  std::erase_if(succession.files, [&](const std::string& file) { return !paired.contains(file); });
  for (const SectionPtr& unpaired : std::span(old).subspan(end)) succession.files.erase(unpaired->file);
  if (!succession.files.empty()) successions_.emplace(identity.value(), std::move(succession));
}

bool HeaderEdits::has_tried(const Unit& unit, const std::vector<std::string>& changed) const {
  return !tried_.empty() && std::ranges::all_of(unit.outline.sections, [&](const SectionPtr& section) {
    return tried_.contains(section->id) || std::ranges::find(changed, section->file) == changed.end();
  });
}

std::optional<Projection> HeaderEdits::project(const Unit& unit, const std::vector<std::string>& changed) {
  for (auto& [identity, succession] : successions_) {
    if (std::optional<Projection> projection = project(unit, changed, succession)) return projection;
  }
  return std::nullopt;
}

std::optional<Projection> HeaderEdits::project(const Unit& unit, const std::vector<std::string>& changed,
                                               Succession& succession) const {
  const auto is_covered = [&](const std::string& file) { return succession.files.contains(file); };
  if (succession.environment != unit.outline.environment || !std::ranges::all_of(changed, is_covered))
    return std::nullopt;

  Outline after = unit.outline;
  std::vector<std::size_t> edited;
  Hasher so_far;
  Hash beginning = 0;
  for (std::size_t i = 0; i < after.sections.size(); ++i) {
    SectionPtr& section = after.sections[i];
    so_far.add(section->id);
    if (!section->is_header()) continue;
    const bool in_edited_file = std::ranges::find(changed, section->file) != changed.end();
    auto successor = succession.successors.find(section->id);
    if (successor == succession.successors.end()) {
      if (in_edited_file) return std::nullopt;
    } else if (in_edited_file || successor->second.section->id != section->id) {
      section = successor->second.section;
      edited.push_back(i);
      beginning = so_far.value();
    }
  }

  auto [difference, is_new] = succession.differences.try_emplace(beginning);
  if (is_new && std::ranges::all_of(edited, [&](std::size_t i) {
        const Successor& successor = succession.successors.at(unit.outline.sections[i]->id);
        return context_of(std::span(after.sections).first(i), successor.keys) == successor.context;
      })) {
    difference->second = diff(unit.outline, after);
    succession.compared.insert(succession.compared.end(), {unit.outline, after});
  }
  if (edited.empty() || !difference->second || is_tied_to_includer(unit.outline, after, edited))
    return std::nullopt;
  Projection projection{plan_rebuild(unit, std::move(after), *difference->second)};
  projection.needs_own_parse =
      succession.precedes_include || reaches_own_code(unit, projection.rebuild, succession);
  return projection;
}

bool HeaderEdits::reaches_own_code(const Unit& unit, const Rebuild& rebuild,
                                   const Succession& succession) const {
  const Impact& impact = rebuild.impact;
  if (!impact.whole_because.empty()) return true;
  for (const auto* nodes : {&impact.affected, &impact.redescribed}) {
    for (const auto& [node, section] : *nodes) {
      auto facts = unit.facts.find(node);
      if (!section->is_header() || (facts != unit.facts.end() && facts->second->per_file)) return true;
    }
  }
  const auto is_internal = [&](SymbolId id) { return unit.symbols.at(id)->internal; };
  if (std::ranges::any_of(rebuild.stale, is_internal)) return true;

  // A changed macro may affect text that the learnt parse did not cover. Only parsing this unit shows how.
  return !impact.macros.empty() && std::ranges::any_of(unit.outline.sections, [&](const SectionPtr& section) {
    if (section->is_header() && succession.successors.contains(section->id)) return false;
    return std::ranges::any_of(impact.macros, [&](Key macro) {
      const Hash identifier = macro - macro_key(0);
      return std::ranges::binary_search(section->macro_uses, macro) ||
             !section->users_of(name_key(identifier)).empty() ||
             !section->users_of(member_key(identifier)).empty();
    });
  });
}

void HeaderEdits::share(const std::string& source, const Rebuild& rebuild, const Replacements& generated) {
  const Unit& unit = *unit_at_(source);
  if (successions_.empty()) return;
  for (const auto& [id, symbol] : generated.symbols) {
    if (!symbol->strong && unit.symbols.contains(id)) lenders_[id] = source;
  }
  for (const SectionPtr& section : unit.outline.sections) {
    if (!section->is_header()) continue;
    for (const Node& node : section->nodes) {
      if (!rebuild.whole && !rebuild.fresh.contains(node.id)) continue;
      auto facts = unit.facts.find(node.id);
      described_[node.id] = facts == unit.facts.end() ? nullptr : facts->second;
      if (facts == unit.facts.end()) continue;
      for (SymbolId need : facts->second->needs) lenders_[need] = source;
    }
  }
  positional_.insert(unit.positional.begin(), unit.positional.end());
}

const Unit* HeaderEdits::lender_of(SymbolId id) const {
  auto lender = lenders_.find(id);
  return lender == lenders_.end() ? nullptr : unit_at_(lender->second);
}

std::optional<UnitChange> HeaderEdits::follow(const Unit& unit, const Rebuild& rebuild) const {
  Replacements shared{.lender = [&](SymbolId id) { return lender_of(id); }};
  for (NodeId node : rebuild.fresh) {
    auto facts = described_.find(node);
    if (facts == described_.end() || (facts->second && facts->second->per_file)) return std::nullopt;
    if (facts->second) shared.facts.push_back(facts->second);
  }
  std::variant<UnitChange, std::string> revised = revise(unit, rebuild, shared);
  auto* change = std::get_if<UnitChange>(&revised);
  if (!change) return std::nullopt;
  std::ranges::copy_if(rebuild.fresh, std::back_inserter(change->positional),
                       [&](NodeId node) { return positional_.contains(node); });
  return std::move(*change);
}

}  // namespace ara::server
