#include "compiler_server/pipeline/plan/unit_index.hpp"

#include <algorithm>
#include <utility>

namespace ara::server {
namespace {

std::span<const NodeId> nodes_of(const SymbolPtr& symbol) {
  return symbol ? std::span(symbol->depends) : std::span<const NodeId>();
}

void move_dependent(Unit& unit, SymbolId id, std::span<const NodeId> from, std::span<const NodeId> to) {
  if (std::ranges::equal(from, to)) return;
  for (NodeId node : to) {
    std::vector<SymbolId>& ids = unit.dependents[node];
    ids.insert(std::ranges::lower_bound(ids, id), id);
  }
  for (NodeId node : from) {
    std::vector<SymbolId>& ids = unit.dependents.at(node);
    ids.erase(std::ranges::lower_bound(ids, id));
    if (ids.empty()) unit.dependents.erase(node);
  }
}

void move_references(Unit& unit, std::span<const SymbolId> from, std::span<const SymbolId> to) {
  if (std::ranges::equal(from, to)) return;
  for (SymbolId id : to) ++unit.references[id];
  for (SymbolId id : from) {
    if (--unit.references.at(id) == 0) unit.references.erase(id);
  }
}

std::span<const SymbolId> references_of(const SymbolPtr& symbol) {
  return symbol ? std::span(symbol->uses) : std::span<const SymbolId>();
}

std::span<const SymbolId> references_of(const FactsPtr& facts) {
  return facts ? std::span(facts->needs) : std::span<const SymbolId>();
}

void update_known(Unit& unit, const UnitChange& change) {
  std::vector<KnownSymbol> added;
  std::vector<SymbolId> outdated = change.removed_symbols;
  for (const SymbolPtr& symbol : change.symbols) {
    added.push_back({symbol_id(symbol->name), symbol->code()});
    outdated.push_back(added.back().id);
  }
  if (outdated.empty()) return;
  std::ranges::sort(outdated);
  std::ranges::sort(added, {}, &KnownSymbol::id);
  std::erase_if(unit.known, [&](KnownSymbol each) { return std::ranges::binary_search(outdated, each.id); });
  std::vector<KnownSymbol> merged(unit.known.size() + added.size());
  std::ranges::merge(unit.known, added, merged.begin(), {}, &KnownSymbol::id, &KnownSymbol::id);
  unit.known = std::move(merged);
}

}  // namespace

void Touched::add_types(std::span<const heap::TypePtr> added, std::uint64_t when) {
  for (const heap::TypePtr& type : added) {
    auto& [newest, seen] = types[type->id];
    if (newest && newest->layout == type->layout && seen == when) continue;
    if (!newest || newest->layout != type->layout) newest = type;
    seen = when;
    if (type->element) add_types({&type->element, 1}, when);
    for (const heap::Member& member : type->members) add_types({&member.type, 1}, when);
  }
}

/// A null `symbol` removes `id` from the source.
void UnitIndex::set_symbol(UnitRecord& source, SymbolId id, const SymbolPtr& symbol) {
  touched.symbols[id] = changes;
  if (symbol) touched.add_types(symbol->types, changes);
  SymbolPtr& own = source.unit.symbols[id];
  const SymbolPtr before = std::exchange(own, symbol ? symbols_.acquire(id, symbol) : nullptr);
  for (const SymbolPtr& version : {before, symbol}) {
    if (!version || (before && symbol)) continue;
    for (DeclarationId owner : version->owners) {
      if (instances_.contains(owner)) touched.declarations[owner] = changes;
    }
  }
  move_dependent(source.unit, id, nodes_of(before), nodes_of(symbol));
  move_references(source.unit, references_of(before), references_of(symbol));
  if (before) symbols_.release(id, before);
  // Any function of the optimized code may have inlined this one.
  if (before && (!symbol || before->hash != symbol->hash)) source.optimized = nullptr;
  source.optimized_is_behind |= symbol && (!before || before->placement != symbol->placement);

  if (symbol && !before) definers_[id].push_back(&source);
  if (symbol) return;
  source.unit.symbols.erase(id);
  std::erase(definers_[id], &source);
  if (definers_[id].empty()) definers_.erase(id);
}

/// A null `facts` removes the node's facts from the source.
void UnitIndex::set_facts(UnitRecord& source, NodeId node, const FactsPtr& facts) {
  auto note = [&](const Facts& changed, bool present) {
    for (const auto& [id, declaration] : changed.declarations) {
      touched.declarations[id] = changes;
      if (present) {
        declaring_[id].push_back(changed.id);
      } else {
        std::erase(declaring_[id], changed.id);
      }
      if (declaring_[id].empty()) declaring_.erase(id);
    }
    if (present) touched.add_types(changed.types, changes);
    if (present && !changed.defaults.empty()) with_defaults_.insert(changed.id);
    if (present && changed.is_reflected()) reflected_.insert(changed.id);
    if (present) return;
    with_defaults_.erase(changed.id);
    reflected_.erase(changed.id);
  };
  const FactsPtr before = source.unit.facts[node];
  // Even with the same facts, a marked function may have moved in the running order.
  if ((before && before->is_reflected()) || (facts && facts->is_reflected())) {
    touched.schema = changes;
    source.reflected.reset();
  }
  if (before && facts && before->id == facts->id) return;
  move_references(source.unit, references_of(before), references_of(facts));
  source.unit.facts.erase(node);
  if (facts) {
    auto [shared, is_new] = facts_.try_emplace(facts->id, SharedFacts{facts});
    shared->second.holders.insert(&source);
    source.unit.facts[node] = shared->second.facts;
    if (is_new) note(*facts, true);
  }
  if (!before) return;
  SharedFacts& shared = facts_.at(before->id);
  shared.holders.erase(&source);
  if (!shared.holders.empty()) return;
  note(*before, false);
  facts_.erase(before->id);
}

void UnitIndex::set_instances(UnitRecord& source, Declarations instances, bool replace) {
  for (const auto& [id, instance] : instances) {
    // If a whole parse finds this file's instance unchanged, keep any newer version from another file.
    auto before = source.unit.instances.find(id);
    if (replace && before != source.unit.instances.end() && before->second == instance) continue;
    instances_[id] = instance;
    touched.declarations[id] = changes;
  }
  if (!replace) instances.merge(source.unit.instances);
  source.unit.instances = std::move(instances);
}

void UnitIndex::touch_text(const std::string& file, Hash hash, const std::string& reader) {
  auto [entry, is_new] = touched.texts.try_emplace(file);
  Touched::Text& text = entry->second;
  if (is_new || (text.module != reader && rank_of(reader) < rank_of(text.module))) text.module = reader;
  text.hash = hash;
  text.when = changes;
}

void UnitIndex::update(const std::string& path, const std::string& module, Hash number, UnitChange change) {
  ++changes;
  UnitRecord& source = files[path];
  const bool is_renumbered = source.module != module || source.number != number;
  source.path = path;
  source.module = module;
  source.number = number;
  Unit& unit = source.unit;
  const bool reads_the_same = std::ranges::equal(unit.inputs, change.inputs, {}, &Inputs::value_type::first,
                                                 &Inputs::value_type::first);
  if (!reads_the_same || is_renumbered || unit.held != change.held ||
      unit.outline.includes() != change.outline.includes())
    touched.paths[path] = changes;
  for (const auto& [file, hash] : change.inputs) {
    if (auto before = unit.inputs.find(file); before == unit.inputs.end() || before->second != hash)
      touch_text(file, hash, module);
  }

  if (!change.instances.empty() || change.whole)
    set_instances(source, std::move(change.instances), change.whole);
  for (const SymbolPtr& symbol : change.symbols) set_symbol(source, symbol_id(symbol->name), symbol);
  for (SymbolId id : change.removed_symbols) set_symbol(source, id, nullptr);
  update_known(unit, change);
  for (const FactsPtr& facts : change.facts) set_facts(source, facts->node, facts);
  for (NodeId node : change.removed_facts) set_facts(source, node, nullptr);
  for (Edit& edit : change.edits) touched.edits[edit.node] = {std::move(edit.name), changes};

  if (change.whole) {
    if (change.outside_inputs != unit.outside_inputs) source.optimized = nullptr;
    if (change.outline.reads_clock()) touched.clock_reader = changes;
    unit.outside_inputs.clear();
    unit.tested.clear();
    unit.positional.clear();
    unit.precompiled = std::move(change.precompiled);
    unit.hoistable = std::move(change.hoistable);
    unit.library_use = std::move(change.library_use);
  }
  if (!change.outside_inputs.empty()) touched.outside_readers[path] = changes;
  for (const auto& [file, stamp] : change.outside_inputs) unit.outside_inputs[file] = stamp;
  unit.tested.merge(change.tested);
  unit.positional.insert(change.positional.begin(), change.positional.end());
  unit.inputs = std::move(change.inputs);
  unit.outline = std::move(change.outline);
  unit.held = std::move(change.held);
}

void UnitIndex::replace(const std::string& path, const std::string& module, Hash number, Unit unit) {
  remove(path);
  UnitChange change{.inputs = std::move(unit.inputs),
                    .outside_inputs = std::move(unit.outside_inputs),
                    .tested = std::move(unit.tested),
                    .precompiled = std::move(unit.precompiled),
                    .hoistable = std::move(unit.hoistable),
                    .library_use = std::move(unit.library_use),
                    .whole = true,
                    .outline = std::move(unit.outline),
                    .positional = {unit.positional.begin(), unit.positional.end()},
                    .instances = std::move(unit.instances),
                    .held = std::move(unit.held)};
  for (SectionPtr& each : change.outline.sections)
    each = section(each->id) ? section(each->id) : intern(*each);
  for (const auto& [node, facts] : unit.facts) change.facts.push_back(facts);
  for (const auto& [id, symbol] : unit.symbols) change.symbols.push_back(symbol);
  update(path, module, number, std::move(change));
}

void UnitIndex::remove(const std::string& path) {
  ++changes;
  auto found = files.find(path);
  if (found == files.end()) return;
  UnitRecord& source = found->second;
  while (!source.unit.symbols.empty()) set_symbol(source, source.unit.symbols.begin()->first, nullptr);
  while (!source.unit.facts.empty()) set_facts(source, source.unit.facts.begin()->first, nullptr);
  touched.paths[path] = changes;
  files.erase(found);
}

SectionPtr UnitIndex::intern(Section fresh) {
  if (SectionPtr known = section(fresh.id)) return known;
  if (sections_.size() > 2 * sections_after_sweep_) {
    std::erase_if(sections_, [](const auto& entry) { return entry.second.expired(); });
    sections_after_sweep_ = sections_.size();
  }
  fresh.build_index();
  SectionPtr shared = std::make_shared<const Section>(std::move(fresh));
  sections_[shared->id] = shared;
  return shared;
}

SectionPtr UnitIndex::section(Hash id) const {
  auto found = sections_.find(id);
  return found == sections_.end() ? nullptr : found->second.lock();
}

std::size_t UnitIndex::rank_of(const std::string& module) const {
  return std::ranges::find(modules, module, &ModuleFacts::name) - modules.begin();
}

bool UnitIndex::precedes(const UnitRecord& first, const UnitRecord& second) const {
  if (first.module != second.module) return rank_of(first.module) < rank_of(second.module);
  if (!is_program() || rank_of(first.module) == modules.size()) return first.path < second.path;
  const auto& order = *modules[rank_of(first.module)].link_order;
  const auto place_of = [&](const UnitRecord& unit) {
    const auto found = order.find(unit.path);
    return std::pair(found == order.end() ? order.size() : found->second, std::string_view(unit.path));
  };
  return place_of(first) < place_of(second);
}

std::vector<const UnitRecord*> UnitIndex::in_order() const {
  std::vector<const UnitRecord*> ordered;
  ordered.reserve(files.size());
  for (const auto& [path, source] : files) ordered.push_back(&source);
  std::ranges::sort(ordered, [&](const UnitRecord* a, const UnitRecord* b) { return precedes(*a, *b); });
  return ordered;
}

std::span<const UnitRecord* const> UnitIndex::definers(SymbolId id) const {
  auto found = definers_.find(id);
  if (found == definers_.end()) return {};
  return found->second;
}

std::vector<const Declaration*> UnitIndex::declarations(DeclarationId id) const {
  std::vector<const Declaration*> found;
  if (auto declaring = declaring_.find(id); declaring != declaring_.end()) {
    for (Hash facts : declaring->second) found.push_back(&facts_.at(facts).facts->declarations.at(id));
  } else if (auto instance = instances_.find(id); instance != instances_.end()) {
    // An instantiated type stays declared, since objects of it may live on. A template's lambda is removed
    // with its code.
    if (instance->second.kind != DeclarationKind::closure || symbols_.has_code(id))
      found.push_back(&instance->second);
  }
  return found;
}

std::vector<const UnitRecord*> UnitIndex::declarers(DeclarationId id) const {
  std::vector<const UnitRecord*> found;
  if (auto declaring = declaring_.find(id); declaring != declaring_.end()) {
    for (Hash facts : declaring->second)
      found.insert(found.end(), facts_.at(facts).holders.begin(), facts_.at(facts).holders.end());
  }
  return found;
}

std::vector<const Facts*> UnitIndex::reflected() const {
  const auto earlier = [&](const UnitRecord* a, const UnitRecord* b) { return precedes(*a, *b); };
  std::set<const UnitRecord*, decltype(earlier)> first_holders(earlier);
  std::vector<const Facts*> ordered;
  for (Hash id : reflected_) {
    const SharedFacts& shared = facts_.at(id);
    if (shared.facts->schema.functions.empty()) {
      ordered.push_back(shared.facts.get());
    } else {
      first_holders.insert(std::ranges::min(shared.holders, earlier));
    }
  }
  std::ranges::sort(ordered, {}, &Facts::id);
  std::unordered_set<const Facts*> seen(ordered.begin(), ordered.end());
  for (const UnitRecord* source : first_holders) {
    if (!source->reflected) {
      source->reflected.emplace();
      for (const SectionPtr& section : source->unit.outline.sections) {
        for (const Node& node : section->nodes) {
          auto facts = source->unit.facts.find(node.id);
          if (facts != source->unit.facts.end() && facts->second->is_reflected())
            source->reflected->push_back(facts->second.get());
        }
      }
    }
    std::ranges::copy_if(*source->reflected, std::back_inserter(ordered),
                         [&](const Facts* facts) { return seen.insert(facts).second; });
  }
  return ordered;
}

std::vector<const FieldDefault*> UnitIndex::field_defaults() const {
  std::vector<const FieldDefault*> all;
  for (const Hash id : with_defaults_) {
    for (const FieldDefault& each : facts_.at(id).facts->defaults) all.push_back(&each);
  }
  return all;
}

void UnitIndex::settle(std::uint64_t count) {
  auto is_settled = [&](const auto& entry) { return entry.second <= count; };
  std::erase_if(touched.symbols, is_settled);
  std::erase_if(touched.declarations, is_settled);
  std::erase_if(touched.paths, is_settled);
  std::erase_if(touched.texts, [&](const auto& entry) { return entry.second.when <= count; });
  std::erase_if(touched.outside_readers, is_settled);
  std::erase_if(touched.edits, [&](const auto& entry) { return is_settled(entry.second); });
  std::erase_if(touched.types, [&](const auto& entry) { return is_settled(entry.second); });
  if (touched.clock_reader <= count) touched.clock_reader = 0;
  if (touched.schema <= count) touched.schema = 0;
}

}  // namespace ara::server
