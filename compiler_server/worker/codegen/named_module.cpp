#include "compiler_server/worker/codegen/named_module.hpp"

#include <llvm/Support/Regex.h>

#include "compiler_server/worker/codegen/linker_features.hpp"
#include "compiler_server/worker/codegen/lowering.hpp"
#include "compiler_server/worker/frames/frame_hooks.hpp"
#include "compiler_server/worker/frames/resumable.hpp"
#include "compiler_server/worker/identity/closures.hpp"
#include "compiler_server/worker/identity/ir_hash.hpp"
#include "compiler_server/worker/identity/places.hpp"

namespace ara::worker {
using namespace llvm;
using clang::FunctionDecl;
using clang::VarDecl;

namespace {

bool is_coroutine_part(const GlobalObject& global) {
  StringRef name = global.getName();
  return isa<Function>(global) && global.hasLocalLinkage() &&
         (name.ends_with(".resume") || name.ends_with(".destroy") || name.ends_with(".cleanup"));
}

/// Lets the player decide what the name refers to, even for code in the same object.
void publish(GlobalObject& global) {
  if (!global.hasExternalWeakLinkage()) global.setLinkage(GlobalValue::ExternalLinkage);
  global.setVisibility(GlobalValue::DefaultVisibility);
  global.setDSOLocal(false);
  global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
}

/// A variable's name as it appears inside the mangled names of its guard and its temporaries.
std::string encoding(StringRef name) {
  return name.starts_with("_Z") ? name.drop_front(2).str() : std::to_string(name.size()) + name.str();
}

}  // namespace

NamedModule NamedModule::from(TranslationUnit& tu, Fingerprints& prints, const Generator& generator,
                              Module& module, std::function<bool(SymbolId)> unit_has) {
  // First the passes that add or remove globals.
  strip_markers(module);
  const bool has_ifuncs = replace_ifuncs(module);
  replace_aliases(module);
  if (generator.flavor() == Flavor::plain) run_required_passes(module);
  attribute_destructors(module);
  if (tu.setup().program) hook_frame_functions(tu, module, std::bind_front(&Generator::origin, &generator));

  // These look declarations up by Clang's own names, so they come before any renaming.
  NamedModule named(tu, prints, generator, module, std::move(unit_has));
  named.has_ifuncs_ = has_ifuncs;
  named.gather();
  named.link_companions();
  named.link_initializers();

  named.rename();
  route_thread_locals(module);
  named.rename_coroutine_parts();  // Last: their names hold a hash of their final code.
  return named;
}

const FunctionDecl* NamedModule::resumable(const GlobalObject& global, const Entry& facts) const {
  const auto* function = dyn_cast_or_null<FunctionDecl>(facts.origin);
  const bool is_candidate =
      generator_.markers() && function && isa<Function>(global) && tu_.log().in_project(function);
  return is_candidate && can_resume(cast<Function>(global), function) ? function : nullptr;
}

void NamedModule::gather() {
  DenseMap<const GlobalObject*, Function*> array_runners;
  for (GlobalVariable& variable : module_.globals()) array_runners[&variable] = make_array_runner(variable);
  for (GlobalObject& global : module_.global_objects()) {
    StringRef name = global.getName();
    if (name.starts_with("llvm.")) continue;
    global.setComdat(nullptr);
    const StringRef section =
        isa<GlobalVariable>(global) && !global.isDeclaration() ? global.getSection() : "";
    global.setSection("");
    if (holds_label_addresses(global)) global.setLinkage(GlobalValue::PrivateLinkage);
    if (global.hasAvailableExternallyLinkage()) {
      // A project function may be edited in the file that defines it, so it must not be inlined here.
      const clang::NamedDecl* inlined = generator_.origin(name);
      const bool is_library = inlined ? !tu_.log().in_project(inlined) : !name.starts_with("_ZT");
      if (generator_.flavor() != Flavor::plain && is_library) continue;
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
    Entry& facts = named_[&global];
    facts.initializer = array_runners.lookup(&global);
    if (!facts.initializer && !is_gathered_section(section)) continue;
    std::uint64_t priority = default_priority;
    section.rsplit('.').second.getAsInteger(10, priority);  // As in .init_array.00200
    facts.order = priority << 32 | named_.size();
    facts.root = true;
    if (!facts.initializer) facts.section = section;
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
    // A temporary's name ends in a sequence number, so drop characters until a variable matches.
    for (; !rest.empty() && !facts.belongs_to; rest = rest.drop_back())
      facts.belongs_to = variables.lookup(rest);
  }

  auto is_dynamic = [&](const GlobalVariable& global) {
    const auto* variable = dyn_cast_or_null<VarDecl>(generator_.origin(global.getName()));
    return variable && (!variable->hasConstantInitialization() || variable->needsDestruction(tu_.context()));
  };
  for (auto [guard, variable] : split_thread_local_guard(module_, is_dynamic)) {
    named_[guard] = {.per_thread = true, .belongs_to = variable};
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
    Entry& facts = named_[global];
    facts.root = true;
    facts.initializer = function;
    facts.order = order;
  }
}

std::string NamedModule::program_name(const GlobalObject& global, const Entry& facts,
                                      const StringMap<int>& plain_name_counts) const {
  std::string name = global.getName().str();
  const auto* variable = dyn_cast_or_null<VarDecl>(facts.origin);
  // Drop the lambda numbers from a static's name, if it stays unique, so that it survives edits to the
  // lambda.
  if (variable && !facts.closures.empty() && plain_name_counts.lookup(without_closure_numbers(name)) == 1) {
    name = without_closure_numbers(name);
  }

  if (variable && variable->isStaticLocal()) name = name_of_static(std::move(name), variable);

  bool internal = global.hasLocalLinkage();
  if (facts.origin) {
    const FunctionDecl* owner =
        variable && variable->isStaticLocal() ? outermost_function(variable) : nullptr;
    internal = !(owner ? owner : facts.origin)->isExternallyVisible();
  } else if (global.isDeclaration()) {
    internal = unit_has_(symbol_id(name + prints_.file_suffix()));
  }
  if (internal) name += prints_.file_suffix();
  return facts.per_thread ? std::string(thread_local_prefix) + name : name;
}

/// Clang numbers a function's statics of one name, and unnamed types, in order. One that is added would then
/// take over the variable of another. So those numbers are replaced.
std::string NamedModule::name_of_static(std::string name, const VarDecl* variable) const {
  if (const Hash place = place_among_namesakes(tu_, variable)) {
    name.resize(name.rfind(variable->getNameAsString()) + variable->getName().size());
    name += ".at" + std::to_string(place);
  }
  if (!StringRef(name).contains("$_")) return name;
  static const Regex unnamed_type(R"([0-9]\$_[0-9]+)");
  for (std::string before; before != name;) name = unnamed_type.sub("3$U0", before = name);
  return name + ".in" + std::to_string(static_cast<Hash>(prints_.objects().id(variable->getDeclContext())));
}

void NamedModule::rename() {
  StringMap<int> plain_name_counts;
  for (auto& [global, facts] : named_) {
    if (isa_and_nonnull<VarDecl>(facts.origin))
      ++plain_name_counts[without_closure_numbers(global->getName())];
  }
  for (auto& [global, facts] : named_) {
    if (!facts.belongs_to) global->setName(program_name(*global, facts, plain_name_counts));
  }
  std::vector<Function*> initializers;
  for (auto& [global, facts] : named_) {
    if (facts.belongs_to) {
      StringRef name = global->getName();
      std::string role =
          name.starts_with("_ZGR") ? ".temporary" + name.take_back(2).str() : std::string(guard_suffix);
      global->setName(facts.belongs_to->getName() + role);
    }
    if (facts.initializer && !named_.contains(facts.initializer)) {
      facts.initializer->setName(global->getName() + ".init");
      initializers.push_back(facts.initializer);
    }
  }
  for (Function* initializer : initializers) named_[initializer] = {};
  for (auto& [global, facts] : named_) publish(*global);
}

// A suspended coroutine holds the addresses of its resume and destroy functions, and can continue only in the
// code that made its frame. So each version of those functions is named by its hash.
void NamedModule::rename_coroutine_parts() {
  for (Function& function : module_) {
    if (!is_coroutine_part(function)) continue;
    named_[&function] = {.closures = closures_in(function.getName())};
    function.setName(function.getName() + prints_.file_suffix() + "." +
                     Twine(IrHasher().digest(function).hash));
    publish(function);
  }
}

std::vector<std::pair<SymbolId, const clang::NamedDecl*>> NamedModule::references() const {
  std::vector<std::pair<SymbolId, const clang::NamedDecl*>> found;
  for (const auto& [global, facts] : named_) {
    if (global->isDeclaration() && !global->use_empty())
      found.emplace_back(symbol_id(global->getName()), facts.origin);
  }
  return found;
}

}  // namespace ara::worker
