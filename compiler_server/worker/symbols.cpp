#include "compiler_server/worker/symbols.hpp"

#include "compiler_server/worker/closures.hpp"
#include "compiler_server/worker/ir_hash.hpp"
#include "compiler_server/worker/lowering.hpp"

namespace ara::worker {
using namespace llvm;
using clang::FunctionDecl;
using clang::VarDecl;
using llvm::Function;  // Not the schema's.
using llvm::Type;

namespace {

bool is_coroutine_part(const GlobalObject& global) {
  StringRef name = global.getName();
  return isa<Function>(global) && global.hasLocalLinkage() &&
         (name.ends_with(".resume") || name.ends_with(".destroy") || name.ends_with(".cleanup"));
}

bool is_thread_local_machinery(StringRef name) {
  return name.starts_with("__tls_init") || name.starts_with("_ZTH") || name.starts_with("_ZTW");
}

/// Lets the player decide what the name refers to, even for code in the same object.
void publish(GlobalObject& global) {
  if (!global.hasExternalWeakLinkage()) global.setLinkage(GlobalValue::ExternalLinkage);
  global.setVisibility(GlobalValue::DefaultVisibility);
  global.setDSOLocal(false);
  global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
}

void make_declaration(GlobalObject& global) {
  if (auto* function = dyn_cast<Function>(&global)) {
    function->deleteBody();
  } else {
    cast<GlobalVariable>(global).setInitializer(nullptr);
    global.clearMetadata();
  }
}

/// How a variable is written inside the names of its guard and its temporaries.
std::string encoding(StringRef name) {
  return name.starts_with("_Z") ? name.drop_front(2).str() : std::to_string(name.size()) + name.str();
}

clang::Decl* definition_of(const clang::NamedDecl* decl) {
  if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
    const FunctionDecl* definition = nullptr;
    if (!function->isDefined(definition)) return nullptr;
    bool elsewhere =
        function->getASTContext().GetGVALinkageForFunction(definition) == clang::GVA_AvailableExternally;
    return elsewhere && !definition->hasAttr<clang::AlwaysInlineAttr>()
               ? nullptr
               : const_cast<FunctionDecl*>(definition);
  }
  auto* variable = const_cast<VarDecl*>(dyn_cast<VarDecl>(decl));
  VarDecl* definition = variable ? variable->getDefinition() : nullptr;
  if (!definition ||
      decl->getASTContext().GetGVALinkageForVariable(definition) == clang::GVA_AvailableExternally) {
    return nullptr;
  }
  return definition;
}

/// An edited body stands in a buffer of its own, where lines are as they are now.
clang::SourceLocation latest_location(const clang::NamedDecl* decl) {
  const clang::SourceManager& sources = decl->getASTContext().getSourceManager();
  const clang::Stmt* body = decl->getBody();
  bool edited = body && body->getBeginLoc().isFileID() &&
                !sources.getFileEntryRefForID(sources.getFileID(body->getBeginLoc()));
  return edited && body->getBeginLoc().isValid() ? body->getBeginLoc() : decl->getLocation();
}

}  // namespace

std::unordered_set<SymbolId> reachable(std::vector<SymbolId> roots, const Symbols& symbols,
                                       const Symbols& older) {
  std::unordered_set<SymbolId> reached;
  while (!roots.empty()) {
    SymbolId id = roots.back();
    roots.pop_back();
    const Symbols& home = symbols.contains(id) ? symbols : older;
    auto symbol = home.find(id);
    if (symbol == home.end() || !reached.insert(id).second) continue;
    roots.insert(roots.end(), symbol->second.uses.begin(), symbol->second.uses.end());
  }
  return reached;
}

void add_if_changed(Symbol symbol, const Unit& unit, UnitChange& change) {
  auto known = unit.symbols.find(hash_of(symbol.name));
  if (known != unit.symbols.end()) {
    const Symbol& before = known->second;
    if (before.hash == symbol.hash && before.placement == symbol.placement && before.kind == symbol.kind) {
      symbol.object = before.object;
      if (before == symbol) return;
    }
  }
  change.symbols.push_back(std::move(symbol));
}

NamedModule::NamedModule(Session& session, Fingerprints& prints, const Generator& generator, Module& module,
                         const Unit& previous)
    : session_(session), prints_(prints), generator_(generator), module_(module), previous_(previous) {
  strip_markers(module);
  replace_aliases(module);
  if (generator.flavor() == Flavor::plain) run_required_passes(module);
  attribute_destructors(module);
  gather();
  link_companions();
  link_initializers();
  rename();
  route_thread_locals(module);
  rename_coroutine_parts();
}

void NamedModule::gather() {
  for (GlobalObject& global : module_.global_objects()) {
    StringRef name = global.getName();
    if (name.starts_with("llvm.")) continue;
    global.setComdat(nullptr);
    global.setSection("");
    if (global.hasAvailableExternallyLinkage()) {
      if (generator_.flavor() != Flavor::plain) continue;
      make_declaration(global);
    }
    const clang::NamedDecl* origin = global.hasPrivateLinkage() ? nullptr : generator_.origin(name);
    initializes_thread_locals_ |= is_thread_local_machinery(name);
    bool nameless = global.hasLocalLinkage() && !origin && !name.starts_with("_Z") && name != "__tls_init";
    if (nameless || global.hasPrivateLinkage() || is_coroutine_part(global)) continue;
    numbers_unnamed_types_ |= name.contains("$_");
    named_[&global] = {.origin = origin,
                       .strong = global.hasExternalLinkage(),
                       .root = !global.isDiscardableIfUnused(),
                       .per_thread = global.isThreadLocal(),
                       .closures = closures_in(name)};
  }
  module_.getComdatSymbolTable().clear();
}

void NamedModule::link_companions() {
  StringMap<GlobalVariable*> variables;
  for (auto& [global, facts] : named_) {
    if (isa_and_nonnull<VarDecl>(facts.origin))
      variables[encoding(global->getName())] = cast<GlobalVariable>(global);
  }
  for (auto& [global, facts] : named_) {
    StringRef rest = global->getName();
    if (!rest.consume_front("_ZGV") && !rest.consume_front("_ZGR")) continue;
    // A temporary's name goes on with a number of its own.
    for (; !rest.empty() && !facts.follows; rest = rest.drop_back()) facts.follows = variables.lookup(rest);
  }

  auto is_dynamic = [&](const GlobalVariable& global) {
    const auto* variable = dyn_cast_or_null<VarDecl>(generator_.origin(global.getName()));
    return variable &&
           (!variable->hasConstantInitialization() || variable->needsDestruction(session_.context()));
  };
  for (auto [guard, variable] : split_thread_local_guard(module_, is_dynamic)) {
    named_[guard] = {.per_thread = true, .follows = variable};
  }
}

void NamedModule::link_initializers() {
  DenseMap<const clang::Decl*, GlobalObject*> by_declaration;
  for (auto& [global, facts] : named_) {
    if (facts.origin) by_declaration[facts.origin->getCanonicalDecl()] = global;
  }
  for (auto [function, priority] : take_constructors(module_)) {
    auto [variable, order] = generator_.initialized_at(priority);
    GlobalObject* global = variable ? by_declaration.lookup(variable->getCanonicalDecl()) : nullptr;
    if (!global) {
      // A function marked `constructor` runs once, as the initializer of a variable made for the purpose.
      Type* byte = Type::getInt8Ty(module_.getContext());
      global = new GlobalVariable(module_, byte, false, GlobalValue::InternalLinkage,
                                  Constant::getNullValue(byte), function->getName() + ".once");
    }
    Facts& facts = named_[global];
    facts.root = true;
    facts.initializer = function;
    facts.order = order;
  }
}

std::string NamedModule::program_name(const GlobalObject& global, const Facts& facts,
                                      const StringMap<int>& plain_name_counts) const {
  std::string name = global.getName().str();
  const auto* variable = dyn_cast_or_null<VarDecl>(facts.origin);
  // A static in a lambda outlives edits to the lambda, if it cannot be mistaken for another.
  if (variable && !facts.closures.empty() && plain_name_counts.lookup(without_closure_numbers(name)) == 1) {
    name = without_closure_numbers(name);
  }

  bool internal = global.hasLocalLinkage();
  if (facts.origin) {
    const FunctionDecl* owner =
        variable && variable->isStaticLocal() ? outermost_function(variable) : nullptr;
    internal = !(owner ? owner : facts.origin)->isExternallyVisible();
  } else if (global.isDeclaration()) {
    internal = previous_.symbols.contains(hash_of(name + prints_.file_suffix()));
  }
  if (internal) name += prints_.file_suffix();
  return facts.per_thread ? std::string(thread_local_prefix) + name : name;
}

void NamedModule::rename() {
  StringMap<int> plain_name_counts;
  for (auto& [global, facts] : named_) {
    if (isa_and_nonnull<VarDecl>(facts.origin))
      ++plain_name_counts[without_closure_numbers(global->getName())];
  }
  for (auto& [global, facts] : named_) {
    if (!facts.follows) global->setName(program_name(*global, facts, plain_name_counts));
  }
  std::vector<Function*> initializers;
  for (auto& [global, facts] : named_) {
    if (facts.follows) {
      StringRef name = global->getName();
      std::string role = name.starts_with("_ZGR") ? ".temporary" + name.take_back(2).str() : ".guard";
      global->setName(facts.follows->getName() + role);
    }
    if (facts.initializer && !named_.contains(facts.initializer)) {
      facts.initializer->setName(global->getName() + ".init");
      initializers.push_back(facts.initializer);
    }
  }
  for (Function* initializer : initializers) named_[initializer] = {};
  for (auto& [global, facts] : named_) publish(*global);
}

// A suspended coroutine holds the addresses of these, and only the code that made its frame can go on with
// it. So different code gets a different name.
void NamedModule::rename_coroutine_parts() {
  for (Function& function : module_) {
    if (!is_coroutine_part(function)) continue;
    named_[&function] = {.closures = closures_in(function.getName())};
    function.setName(function.getName() + prints_.file_suffix() + "." +
                     Twine(IrHasher().digest(function).hash));
    publish(function);
  }
}

VariableFacts NamedModule::describe_variable(const Facts& facts) {
  VariableFacts described{.initializer = facts.initializer ? hash_of(facts.initializer->getName()) : 0,
                          .order = facts.order,
                          .follows = facts.follows ? hash_of(facts.follows->getName()) : 0};
  const auto* variable = dyn_cast_or_null<VarDecl>(facts.origin);
  if (!variable) return described;
  if (const VarDecl* definition = variable->getDefinition()) variable = definition;
  described.type = prints_.layout(variable->getType());
  described.leads_to = prints_.leads_to(variable->getType());
  if (!session_.log().in_project(variable)) return described;
  described.name = variable->isStaticLocal()
                       ? prints_.spelling(outermost_function(variable)) + "::" + variable->getNameAsString()
                       : prints_.spelling(variable);
  described.initial_value = prints_.values().of(variable);
  described.is_const = variable->getType().isConstant(session_.context());
  described.own_destructor = prints_.has_own_destructor(variable->getType());
  return described;
}

Symbols NamedModule::describe() {
  Symbols symbols;
  IrHasher hasher;
  for (auto& [global, facts] : named_) {
    if (global->isDeclaration()) continue;
    IrHasher::Digest digest = hasher.digest(*global);
    Symbol symbol{
        .name = global->getName().str(), .hash = digest.hash, .strong = facts.strong, .root = facts.root};
    if (facts.initializer) digest.uses.insert(hash_of(facts.initializer->getName()));
    symbol.uses.assign(digest.uses.begin(), digest.uses.end());
    symbol.addresses.assign(digest.addresses.begin(), digest.addresses.end());
    symbol.owners = facts.closures;
    symbol.erases = prints_.erased_by(facts.origin);

    const clang::NamedDecl* origin = facts.follows ? named_.find(facts.follows)->second.origin : facts.origin;
    if (origin && session_.log().in_project(origin)) {
      const FunctionDecl* owner = outermost_function(origin);
      if (owner) symbol.owners.push_back(prints_.id(owner));
      if (!owner && !facts.follows) symbol.declaration = prints_.id(origin);
      symbol.where = session_.log().place(latest_location(origin));
      if (isa<Function>(global)) symbol.placement = Hasher().add(digest.lines).add(symbol.where.file).value();
    }
    if (const auto* data = dyn_cast<GlobalVariable>(global)) {
      symbol.kind = facts.per_thread     ? SymbolKind::per_thread
                    : data->isConstant() ? SymbolKind::constant
                                         : SymbolKind::variable;
      symbol.size = module_.getDataLayout().getTypeAllocSize(data->getValueType());
      symbol.alignment = module_.getDataLayout().getPreferredAlign(data).value();
      symbol.variable = describe_variable(facts);
      if (StringRef name = symbol.name; name.consume_front("_ZTV")) {
        bool internal = name.consume_back(prints_.file_suffix());
        symbol.declaration = prints_.type_id(name, internal);
      }
    }
    SymbolId id = hash_of(symbol.name);
    symbols.emplace(id, std::move(symbol));
  }
  return symbols;
}

std::vector<clang::Decl*> NamedModule::missing_definitions() const {
  std::vector<clang::Decl*> missing;
  for (const auto& [global, facts] : named_) {
    if (!global->isDeclaration() || !facts.origin || global->use_empty()) continue;
    clang::Decl* definition = definition_of(facts.origin);
    if (!definition) continue;
    if (definition->hasAttr<clang::AlwaysInlineAttr>() ||
        !previous_.symbols.contains(hash_of(global->getName()))) {
      missing.push_back(definition);
    }
  }
  return missing;
}

std::shared_ptr<CodeObject> NamedModule::emit(std::vector<Symbol>& symbols, ObjectWriter& writer) {
  StringSet<> wanted;
  for (const Symbol& symbol : symbols) {
    if (symbol.object == 0) wanted.insert(symbol.name);
  }
  if (wanted.empty()) return nullptr;
  for (auto& [global, facts] : named_) {
    if (!global->isDeclaration() && !wanted.contains(global->getName())) make_declaration(*global);
  }
  named_.clear();
  drop_unused(module_);
  std::shared_ptr<CodeObject> object = writer.write(module_);
  for (Symbol& symbol : symbols) {
    if (symbol.object == 0) symbol.object = object->id;
  }
  return object;
}

void NamedModule::forget_definitions() {
  for (auto& [global, facts] : named_) make_declaration(*global);
}

std::shared_ptr<CodeObject> NamedModule::emit_optimized(std::vector<std::string>& functions) {
  std::unordered_set<SymbolId> addressed;
  for (const auto& [id, symbol] : previous_.symbols)
    addressed.insert(symbol.addresses.begin(), symbol.addresses.end());

  for (auto& [global, facts] : named_) {
    if (global->isDeclaration()) continue;
    SymbolId id = hash_of(global->getName());
    auto plain = previous_.symbols.find(id);
    auto* function = dyn_cast<Function>(global);
    if (plain == previous_.symbols.end()) {
      global->setLinkage(GlobalValue::InternalLinkage);
    } else if (facts.origin && facts.origin->hasAttr<clang::WeakAttr>()) {
      make_declaration(*global);  // Another file's definition may be the one that counts.
    } else if (!function && plain->second.kind == SymbolKind::constant) {
      cast<GlobalVariable>(global)->setLinkage(GlobalValue::AvailableExternallyLinkage);
    } else if (!function || function->isPresplitCoroutine() || is_thread_local_machinery(global->getName()) ||
               global->getName().ends_with(".init")) {
      make_declaration(*global);  // State, and the frames of coroutines, belong to the plain code.
    } else if (plain->second.root || addressed.contains(id) || function->hasAddressTaken()) {
      functions.push_back(global->getName().str());
    } else {
      global->setLinkage(GlobalValue::InternalLinkage);
    }
  }
  named_.clear();
  optimize(module_);
  return ObjectWriter(module_.getTargetTriple(), /*optimized=*/true).write(module_);
}

}  // namespace ara::worker
