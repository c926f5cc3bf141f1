#include "compiler_server/worker/compile/compilation.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler_server/worker/frontend/preload.hpp"
#include "compiler_server/worker/identity/closures.hpp"
#include "compiler_server/worker/outline/constant_reads.hpp"
#include "compiler_server/worker/reflect/field_defaults.hpp"
#include "compiler_server/worker/reflect/reflection.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::worker {
using namespace clang;

namespace {

constexpr int most_rounds = 32;

FreshFacts facts_for(const std::vector<NodeId>& nodes) {
  FreshFacts facts;
  for (NodeId node : nodes) facts[node].node = node;
  return facts;
}

/// Whether an instantiation is part of the program although no code may use it.
bool is_emitted_unused(const Decl* decl) {
  if (const auto* function = dyn_cast<FunctionDecl>(decl))
    return function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
  const auto* variable = dyn_cast<VarDecl>(decl);
  return variable && isTemplateInstantiation(variable->getTemplateSpecializationKind()) &&
         !variable->isConstexpr() && variable->getASTContext().DeclMustBeEmitted(variable);
}

class FunctionFinder : public DynamicRecursiveASTVisitor {
 public:
  bool VisitDeclRefExpr(DeclRefExpr* reference) override {
    found = dyn_cast<FunctionDecl>(reference->getDecl());
    return !found;
  }
  FunctionDecl* found = nullptr;
};

/// Drops the symbols that are unreachable from the roots, the nodes' `needs` and the unit's existing symbols.
void keep_reachable(Symbols& symbols, const KnownSymbols& known, const FreshFacts& facts) {
  std::vector<SymbolId> open;
  for (const auto& [node, own] : facts) llvm::append_range(open, own.needs);
  for (const auto& [id, symbol] : symbols) {
    if (symbol.root || known.unit_has(id)) open.push_back(id);
  }
  std::unordered_set<SymbolId> reached;
  while (!open.empty()) {
    auto symbol = symbols.find(open.back());
    open.pop_back();
    if (symbol != symbols.end() && reached.insert(symbol->first).second)
      llvm::append_range(open, symbol->second.uses);
  }
  std::erase_if(symbols, [&](const auto& entry) { return !reached.contains(entry.first); });
}

}  // namespace

Compilation::Compilation(const CompileSetup& setup, Purpose purpose, std::string text)
    : tu(setup, purpose, std::move(text)), purpose_(purpose) {
  if (tu.failed()) return;
  prints.emplace(tu);
  outliner.emplace(tu);
  take_parsed();
  outliner->sections(/*file_has_ended=*/true);  // Before reflection parses text of its own.
}

Compilation::Compilation(const OpenJob& job) : tu(job) {
  if (tu.failed()) return;
  prints.emplace(tu);
  outliner.emplace(tu);
  instantiate_on_demand();
  finished_fed_ = tu.finished.size();
}

void Compilation::take_parsed() {
  name_closures();
  outliner->extend();
}

void Compilation::take_bodies() {
  for (const auto& [node, function, tokens] : std::exchange(outliner->parsed_bodies, {}))
    constants_read_[node] = read_constants_at_run_time(tu, function, tokens);
}

void Compilation::name_closures() {
  if (purpose_ == Purpose::ship || types_numbered_ == tu.types.size()) return;
  const std::size_t first = std::exchange(types_numbered_, tu.types.size());
  number_closures(tu, *prints, ArrayRef(tu.types).drop_front(first).vec());
}

void Compilation::instantiate_on_demand() {
  if (!instantiator_) instantiator_.emplace(tu);
}

void Compilation::preload(const PreloadJob& job) {
  const llvm::SaveAndRestore sections(tu.log().sections);  // Keeps the preload text out of the outline.
  preloaded_.insert_range(worker::preload(tu, job.use));
  if (tu.failed()) return;
  instantiator_->take_pending();
  // The running code already has full debug information for the preloaded types.
  tu.external_source().is_described_elsewhere = [this](const CXXRecordDecl* record) {
    return preloaded_.contains(record->getCanonicalDecl());
  };
  // Compile a dummy function: LLVM builds its target tables on first use.
  const std::string text = "int ara_first_" + std::to_string(tu.finished.size()) + "() { return 0; }";
  Generator generator(tu, *prints, Flavor::plain);
  const std::vector<Decl*> parsed =
      tu.parse_in(tu.context().getTranslationUnitDecl(), tu.add_buffer(text, "<first>"));
  for (Decl* decl : parsed) generator.feed({Finished::declaration, decl});
  if (llvm::Module* module = generator.finish())
    ObjectWriter(module->getTargetTriple(), /*optimized=*/false).write(*module);
  finished_fed_ = tu.finished.size();
}

void Compilation::prepare() {
  writer_.emplace(tu.context().getTargetInfo().getTriple(), /*optimized=*/false);
  generator_.reset();
  prints->forget_local_numbers();
}

/// Instantiates the functions in `job.named`, which no parsed code may use, by parsing an expression that
/// names each. Skips any that no longer compiles.
std::vector<const FunctionDecl*> Compilation::revive(const GenerateJob& job) {
  std::vector<const FunctionDecl*> revived;
  const bool had_access_control = tu.compiler().getLangOpts().AccessControl;
  DiagnosticsEngine& engine = tu.compiler().getDiagnostics();
  LangOptions& language = tu.compiler().getLangOpts();
  for (const auto& [id, instantiation] : job.named) {
    if (instantiation.empty()) continue;
    engine.setSuppressAllDiagnostics(true);
    language.AccessControl = false;
    const std::string text =
        "inline void ara_named_" + std::to_string(tu.finished.size()) + "() { (void)" + instantiation + "; }";
    FunctionFinder finder;
    for (Decl* decl : tu.parse_in(tu.context().getTranslationUnitDecl(), tu.add_buffer(text, "<named>")))
      finder.TraverseDecl(decl);
    language.AccessControl = had_access_control;
    if (instantiator_) instantiator_->take_pending();
    if (instantiator_ && finder.found) instantiator_->instantiate(finder.found);
    if (!instantiator_) tu.instantiate_pending();
    engine.setSuppressAllDiagnostics(false);
    if (finder.found && !finder.found->isInvalidDecl() && finder.found->hasBody())
      revived.push_back(finder.found);
  }
  return revived;
}

/// The classes whose vtables must be generated again. Objects can outlive the last code that constructs them,
/// and their vtable still has to follow edits.
std::vector<CXXRecordDecl*> Compilation::stale_vtables(const KnownSymbols& known) {
  std::vector<CXXRecordDecl*> classes;
  for (TagDecl* type : std::vector(tu.types)) {
    auto* record = dyn_cast<CXXRecordDecl>(type);
    if (!record || record->isDependentContext() || !record->isDynamicClass() || outermost_function(record))
      continue;
    const std::string name = "_ZTV" + prints->mangled(tu.context().getCanonicalTagType(record));
    if (!known.is_stale(symbol_id(record->isExternallyVisible() ? name : name + prints->file_suffix())))
      continue;
    const CXXMethodDecl* key = tu.context().getCurrentKeyFunction(record);
    if (key && !key->isDefined()) continue;  // The vtable has moved to another file, with its key function.
    tu.sema().MarkVTableUsed(record->getLocation(), record);
    classes.push_back(record);
  }
  return classes;
}

llvm::Module* Compilation::generate_module(Generator& generator, FreshFacts& facts,
                                           ArrayRef<Hash> known_fields) {
  facts = facts_for(outliner->all_nodes());
  std::vector<const FunctionDecl*> needed = reflect(tu, *prints, *outliner, facts);
  if (!tu.failed())
    llvm::append_range(needed, add_field_defaults(tu, *prints, *outliner, known_fields, facts));
  if (!tu.failed()) tu.instantiate_pending();
  if (tu.failed()) return nullptr;
  name_closures();
  prints->objects().forget();
  generator.feed_all();
  for (const FunctionDecl* function : needed) generator.require(function);
  return generator.finish();
}

Generated Compilation::generate_whole(const GenerateJob& job) {
  KnownSymbols known(job, *prints);
  take_bodies();
  revive(job);
  const std::vector<CXXRecordDecl*> vtables = stale_vtables(known);
  for (CXXRecordDecl* record : vtables) tu.finished.push_back({Finished::vtable, record});
  prepare();
  Generator& generator =
      generator_.emplace(tu, *prints, Flavor::plain, [&](SymbolId id) { return known.is_stale(id); });
  std::set<std::string> standard_types;
  tu.external_source().is_described_elsewhere = [&](const CXXRecordDecl* record) {
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
    if (instance && is_standard_type(instance))
      standard_types.insert(QualType(tu.context().getCanonicalTagType(record)).getAsString(prints->policy()));
    return false;
  };
  FreshFacts facts;
  llvm::Module* module = generate_module(generator, facts, job.known_fields);
  tu.external_source().is_described_elsewhere = nullptr;
  if (!module) return {};

  NamedModule named =
      NamedModule::from(tu, *prints, generator, *module, [&](SymbolId id) { return known.unit_has(id); });
  Dependencies dependencies(tu, *outliner);
  std::vector<const Decl*> decls(tu.written.begin(), tu.written.end());
  for (const Finished& item : tu.finished) {
    if (isa<FunctionDecl, VarDecl>(item.decl) && tu.log().in_project(item.decl) && is_instantiated(item.decl))
      decls.push_back(item.decl);
  }
  Generated generated = emit(named, dependencies, known, std::move(facts));
  generated.positional = dependencies.positional(decls);
  generated.library_use = library_use(tu, std::move(standard_types));
  llvm::append_range(decls, tu.types);
  generated.instances = list_instances(tu, *prints, decls);
  types_described_ = tu.types.size();
  finished_fed_ = tu.finished.size();
  return generated;
}

Generated Compilation::generate_edit(const GenerateJob& job) {
  KnownSymbols known(job, *prints);
  take_bodies();
  FreshFacts facts = facts_for(job.fresh);
  Demand demand(tu, *instantiator_, known, [this] { name_closures(); });
  std::vector<const FunctionDecl*> needed;
  std::vector<CXXRecordDecl*> vtables;
  {
    const trace::Span span("instantiate");
    needed = reflect(tu, *prints, *outliner, facts);
    if (tu.failed()) return {};
    llvm::append_range(needed, add_field_defaults(tu, *prints, *outliner, job.known_fields, facts));
    llvm::append_range(needed, revive(job));
    vtables = stale_vtables(known);
    instantiator_->take_pending();
    name_closures();
    for (NodeId node : job.fresh) {
      for (Decl* decl : outliner->declarations_of(node)) demand.add_written(decl);
    }
    for (const FunctionDecl* function : needed) {
      // A default argument's thunk is parsed anew, and has no node to say whether it is stale.
      const bool has_no_node = !tu.log().in_project(function) && !function->isTemplateInstantiation();
      if (has_no_node) {
        demand.add_missing(function);
      } else {
        demand.add_used(function);
      }
    }
    do {
      for (; finished_fed_ < tu.finished.size(); ++finished_fed_) {
        const Finished item = tu.finished[finished_fed_];
        if (is_emitted_unused(item.decl)) demand.add_used(cast<ValueDecl>(item.decl));
        if (item.kind == Finished::vtable && facts.contains(outliner->node_at(item.decl->getLocation())))
          vtables.push_back(cast<CXXRecordDecl>(item.decl));
        const auto* method = dyn_cast<CXXMethodDecl>(item.decl);
        if (method && method->isVirtual() && method->isOutOfLine() &&
            facts.contains(outliner->node_at(method->getLocation())) &&
            tu.context().getCurrentKeyFunction(method->getParent()) == method->getCanonicalDecl())
          vtables.push_back(const_cast<CXXRecordDecl*>(method->getParent()));
      }
      demand.follow();
    } while (finished_fed_ < tu.finished.size());
  }

  // Definitions that Demand missed show up as undefined references in the IR. Each round adds them and
  // retries.
  for (int round = 0; round < most_rounds && !tu.failed(); ++round) {
    std::optional<trace::Span> span(std::in_place, "generate IR");
    Generator& generator =
        generator_.emplace(tu, *prints, Flavor::plain, [&](SymbolId id) { return known.is_stale(id); });
    generator.leave_out([&](const FunctionDecl* function) {
      // A virtual function's thunks are generated with it, and may not be live.
      const auto* method = dyn_cast<CXXMethodDecl>(function);
      return known.is_live(function) &&
             !(method && method->isVirtual() && !instantiator_->is_waiting(function));
    });
    for (Decl* decl : demand.definitions) generator.feed({Finished::declaration, decl});
    for (CXXRecordDecl* record : vtables) generator.feed({Finished::vtable, record});
    for (const FunctionDecl* function : needed) generator.require(function);
    llvm::Module* module = generator.finish();
    if (!module) return {};

    NamedModule named =
        NamedModule::from(tu, *prints, generator, *module, [&](SymbolId id) { return known.unit_has(id); });
    if (named.numbers_unnamed_types()) throw Declined{"the new code uses a type with no name"};
    if (named.initializes_thread_locals()) throw Declined{"the new code uses a thread-local"};
    if (named.has_ifuncs()) throw Declined{"the new code uses a function with several versions"};
    const bool incomplete = demand_missing(named, demand, known);
    std::vector<SymbolId> borrowed;
    for (auto [id, decl] : named.references()) {
      if (known.can_borrow(id)) borrowed.push_back(id);
    }
    for (const auto& [node, own] : facts)
      std::ranges::copy_if(own.needs, std::back_inserter(borrowed),
                           [&](SymbolId id) { return known.can_borrow(id); });
    span.reset();
    if (incomplete) {
      demand.follow();
      continue;
    }

    Dependencies dependencies(tu, *outliner);
    std::vector<const Decl*> decls(demand.definitions.begin(), demand.definitions.end());
    for (NodeId node : job.fresh) llvm::append_range(decls, outliner->declarations_of(node));
    std::vector<NodeId> positional = dependencies.positional(decls);
    for (std::size_t i = 0; i < tu.types.size(); ++i) {
      const auto is_fresh = [&](NodeId node) { return facts.contains(node); };
      const TagDecl* type = tu.types[i];
      if (is_instantiated(type) &&
          (i >= types_described_ || std::ranges::any_of(dependencies.of(type), is_fresh)))
        decls.push_back(type);
    }
    types_described_ = tu.types.size();
    Generated generated = emit(named, dependencies, known, std::move(facts));
    generated.borrowed = std::move(borrowed);
    generated.positional = std::move(positional);
    generated.instances = list_instances(tu, *prints, decls);
    return generated;
  }
  if (tu.failed()) return {};
  throw Declined{"the new code needs definitions that cannot be generated alone"};
}

bool Compilation::demand_missing(const NamedModule& named, Demand& demand, const KnownSymbols& known) {
  // Clang may generate an in-class method without being asked. That instantiates a deferred body, which can
  // add lambdas that have no number yet.
  bool incomplete = types_numbered_ != tu.types.size();
  instantiator_->take_pending();
  for (auto [id, decl] : named.references()) {
    if (isa_and_nonnull<FunctionDecl, VarDecl>(decl) &&
        (!known.is_live(id) || decl->hasAttr<AlwaysInlineAttr>()) &&
        demand.add_missing(cast<ValueDecl>(decl))) {
      if (trace::enabled()) trace::note("missed by the walk", prints->spelling(decl));
      incomplete = true;
    }
  }
  return incomplete;
}

std::shared_ptr<CodeObject> Compilation::generate_snippet(const SnippetJob& job, const FunctionDecl* entry) {
  KnownSymbols known(job.running, *prints);
  const auto unit_has = [&](SymbolId id) { return known.unit_has(id); };
  const auto is_running = [&](SymbolId id) {
    return known.is_live(id) || std::ranges::binary_search(job.data, id);
  };
  if (!instantiator_) {
    Generator generator(tu, *prints, Flavor::plain);
    FreshFacts facts;
    llvm::Module* module = generate_module(generator, facts);
    return module ? NamedModule::from(tu, *prints, generator, *module, unit_has)
                        .emit_snippet(job.entry, is_running)
                  : nullptr;
  }
  Demand demand(tu, *instantiator_, known, [this] { name_closures(); });
  instantiator_->take_pending();
  name_closures();
  demand.add_missing(entry);
  for (int round = 0; round < most_rounds && !tu.failed(); ++round) {
    demand.follow();
    Generator& generator = generator_.emplace(tu, *prints, Flavor::plain);
    generator.leave_out([&](const FunctionDecl* function) { return known.is_live(function); });
    for (Decl* decl : demand.definitions) generator.feed({Finished::declaration, decl});
    llvm::Module* module = generator.finish();
    if (!module) return nullptr;
    NamedModule named = NamedModule::from(tu, *prints, generator, *module, unit_has);
    if (!demand_missing(named, demand, known)) return named.emit_snippet(job.entry, is_running);
  }
  return nullptr;
}

Generated Compilation::emit(NamedModule& named, Dependencies& dependencies, const KnownSymbols& known,
                            FreshFacts facts) {
  std::optional<trace::Span> span(std::in_place, "describe");
  list_declarations(tu, *prints, *outliner, facts);
  Symbols symbols = named.describe(dependencies);
  keep_reachable(symbols, known, facts);

  std::vector<CompiledSymbol*> changed;
  for (auto& [id, symbol] : symbols) {
    if (!known.has_code(symbol)) changed.push_back(&symbol);
    auto home = symbol.root && symbol.anchor ? facts.find(symbol.depends.front()) : facts.end();
    if (home == facts.end()) continue;
    home->second.per_file |= symbol.strong || symbol.internal;
    if (!symbol.strong) home->second.needs.push_back(id);
  }
  span.emplace("machine code", trace::enabled() ? std::to_string(changed.size()) + " symbols" : "");
  if (!writer_) writer_.emplace(tu.context().getTargetInfo().getTriple(), /*optimized=*/false);
  named.emit(changed, *writer_, known.is_edit());
  span.reset();

  Generated generated;
  for (auto& [id, symbol] : symbols) {
    if (symbol.object || known.is_stale(id)) generated.symbols.push_back(std::move(symbol));
  }
  for (auto& [node, own] : facts) {
    own.reads = constants_read_.lookup(node);
    if (own.declarations.empty() && own.needs.empty() && own.reads.empty() && !own.per_file) continue;
    std::ranges::sort(own.needs);
    own.id = content_hash(own);
    generated.facts.push_back(std::move(own));
  }
  return generated;
}

}  // namespace ara::worker
