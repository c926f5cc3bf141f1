#include "compiler_server/worker/edit_compiler.hpp"

#include <clang/Basic/TargetInfo.h>

namespace ara::worker {
using namespace clang;

namespace {

constexpr int most_rounds = 32;
constexpr std::size_t most_fed_ahead = 64;

/// The game may hold a function's address after the code that took it has gone, so the function has to stay.
void keep_addressed(const Unit& unit, UnitChange& change) {
  std::set<SymbolId> addressed;
  for (const Symbol& symbol : change.symbols) {
    auto before = unit.symbols.find(hash_of(symbol.name));
    if (before != unit.symbols.end())
      addressed.insert(before->second.addresses.begin(), before->second.addresses.end());
  }
  for (SymbolId id : addressed) {
    auto known = unit.symbols.find(id);
    if (known == unit.symbols.end()) continue;
    const Symbol& function = known->second;
    if (function.root || function.kind != SymbolKind::function || function.declaration == 0) continue;
    auto changed = std::ranges::find(change.symbols, function.name, &Symbol::name);
    (changed != change.symbols.end() ? *changed : change.symbols.emplace_back(function)).root = true;
  }
}

}  // namespace

EditCompiler::EditCompiler(Session& session, Fingerprints& prints)
    : session_(session), prints_(prints), live_(LiveFunctions::install(session, prints)) {
  for (const Finished& item : session.finished) {
    const auto* function = dyn_cast<FunctionDecl>(item.decl);
    if (function && function->hasAttr<AlwaysInlineAttr>() && function->isUsed() && function->isInlined() &&
        always_inlined_.size() < most_fed_ahead) {
      always_inlined_.push_back(item.decl);
    }
  }
}

void EditCompiler::prepare(const Unit& unit) {
  writer_.emplace(session_.context().getTargetInfo().getTriple(), /*optimized=*/false);
  generator_.reset();
  owned_symbols_.clear();
  for (const auto& [id, symbol] : unit.symbols) {
    for (DeclarationId owner : symbol.owners) owned_symbols_.emplace(owner, std::pair(id, &symbol));
  }
  owned_declarations_.clear();
  for (const auto& [id, declaration] : unit.declarations) {
    if (declaration.owner != 0) owned_declarations_.emplace(declaration.owner, id);
  }
}

void EditCompiler::compile(const std::vector<FunctionDecl*>& edited, std::size_t first_finished,
                           const Unit& unit, UnitChange& change) {
  // What the new code needs and the player lacks shows only once the code is generated. Each round adds it.
  std::vector<Decl*> fed = always_inlined_;
  llvm::append_range(fed, edited);
  for (int round = 0; round < most_rounds; ++round) {
    llvm::Module& module = generate(fed, first_finished, unit);
    NamedModule named(session_, prints_, *generator_, module, unit);
    if (named.numbers_unnamed_types()) throw Declined{"the new code uses a type with no name"};
    if (named.initializes_thread_locals()) throw Declined{"the new code uses a thread-local"};
    std::vector<Decl*> missing = named.missing_definitions();
    if (missing.empty()) {
      describe(named.describe(), unit, change);
      change.object = named.emit(change.symbols, *writer_);
      return;
    }
    if (std::ranges::any_of(missing, [&](Decl* decl) { return llvm::is_contained(fed, decl); })) break;
    llvm::append_range(fed, missing);
    std::ranges::copy_if(missing, std::back_inserter(always_inlined_),
                         [](const Decl* decl) { return decl->hasAttr<AlwaysInlineAttr>(); });
  }
  throw Declined{"the new code needs definitions that cannot be generated alone"};
}

llvm::Module& EditCompiler::generate(ArrayRef<Decl*> fed, std::size_t first_finished, const Unit& unit) {
  Generator& generator =
      generator_.emplace(session_, Flavor::plain, [this, &unit](const FunctionDecl* function) {
        return unit.symbols.contains(hash_of(prints_.linker_name(function)));
      });
  llvm::Module* module = live_.leave_out(unit, fed, [&] {
    for (Decl* decl : fed) generator.feed({Finished::declaration, decl});
    generator.feed_from(first_finished);
    return generator.finish();
  });
  if (!module) throw Declined{"the new code has an error"};
  return *module;
}

void EditCompiler::describe(Symbols symbols, const Unit& unit, UnitChange& change) const {
  std::vector<SymbolId> roots;
  for (const auto& [id, symbol] : symbols) {
    if (symbol.root || unit.symbols.contains(id)) roots.push_back(id);
  }
  std::unordered_set<SymbolId> reached = reachable(roots, symbols, {});
  remove_outdated(reached, change);
  for (SymbolId id : reached) {
    Symbol& symbol = symbols.at(id);
    if (auto before = unit.symbols.find(id); before != unit.symbols.end()) symbol.root |= before->second.root;
    add_if_changed(std::move(symbol), unit, change);
  }
  keep_addressed(unit, change);
}

/// What the old bodies had and the new ones lack: local types and lambdas, the code made of them, and
/// statics.
void EditCompiler::remove_outdated(const std::unordered_set<SymbolId>& reached, UnitChange& change) const {
  std::set<SymbolId> outdated;
  for (DeclarationId body : change.edited_bodies) {
    for (const auto& [owner, id] : llvm::make_range(owned_declarations_.equal_range(body))) {
      if (!change.declarations.contains(id)) change.removed_declarations.push_back(id);
    }
    for (const auto& [owner, symbol] : llvm::make_range(owned_symbols_.equal_range(body))) {
      if (symbol.second->variable) outdated.insert(symbol.first);
    }
  }
  for (DeclarationId removed : change.removed_declarations) {
    for (const auto& [owner, symbol] : llvm::make_range(owned_symbols_.equal_range(removed)))
      outdated.insert(symbol.first);
  }
  std::ranges::copy_if(outdated, std::back_inserter(change.removed_symbols),
                       [&](SymbolId id) { return !reached.contains(id); });
}

}  // namespace ara::worker
