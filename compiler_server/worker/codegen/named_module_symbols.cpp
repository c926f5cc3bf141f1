// Describes each definition of a NamedModule for the server.
#include "compiler_server/worker/codegen/effects.hpp"
#include "compiler_server/worker/codegen/named_module.hpp"
#include "compiler_server/worker/frames/resumable.hpp"
#include "compiler_server/worker/identity/closures.hpp"
#include "compiler_server/worker/identity/ir_hash.hpp"
#include "compiler_server/worker/identity/places.hpp"

namespace ara::worker {
using namespace llvm;
using clang::FunctionDecl;
using clang::VarDecl;

namespace {

SymbolRole role_of(StringRef name) {
  if (name.starts_with("_ZTV")) return SymbolRole::vtable;
  if (name.starts_with("_ZN3ara6detail12decode_asset")) return SymbolRole::asset_decoder;
  if (name.contains(".resume.")) return SymbolRole::coroutine_resume;
  if (name.contains("St8__detail9__variant") || name.contains("St10__do_visit"))
    return SymbolRole::variant_visit;
  return SymbolRole::ordinary;
}

/// Whether code could add entries to it: it is an array, or has memory of its own.
bool is_table(const heap::ObjectType& type) {
  const auto has_memory = [](const heap::ObjectType& part) {
    return part.form == heap::Form::pointer || part.form > heap::Form::variant;
  };
  const bool is_engine =
      type.is_standard && type.name.ends_with("_engine");  // A random number generator's state.
  return has_memory(type) || type.element ||
         (!is_engine && std::ranges::any_of(
                            type.members, [](const heap::Member& member) { return is_table(*member.type); }));
}

bool is_pointer_like(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return !type->getPointeeType().isNull() ||
         (record && record->getIdentifier() && record->getName().ends_with("_ptr"));
}

/// Whether a constant of this type gives access to something that can change, as `Game* const` does.
bool leads_to_mutable(clang::QualType type) {
  if (const clang::QualType pointee = type->getPointeeType(); !pointee.isNull())
    return !pointee.isConstQualified() && !pointee->isFunctionType();
  if (type->isArrayType()) return leads_to_mutable(clang::QualType(type->getBaseElementTypeUnsafe(), 0));
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition()) return false;
  if (!in_standard_library(record)) {
    // A class that holds more of itself, as in a vector, is not followed further.
    const auto is_mutable = [&](const clang::FieldDecl* field) {
      return field->isMutable() || (is_pointer_like(field->getType()) && leads_to_mutable(field->getType()));
    };
    return any_of(record->getDefinition()->fields(), is_mutable);
  }
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  return instance &&
         any_of(instance->getTemplateArgs().asArray(), [&](const clang::TemplateArgument& argument) {
           if (argument.getKind() != clang::TemplateArgument::Type) return false;
           return is_pointer_like(type) ? !instance->getTemplateArgs()[0].getAsType().isConstQualified()
                                        : leads_to_mutable(argument.getAsType());
         });
}

/// An expression that takes the function's address. Parsing it instantiates the function with no other use.
std::string instantiation_of(const FunctionDecl* function, Fingerprints& prints) {
  std::string name = "&";
  raw_string_ostream stream(name);
  function->getNameForDiagnostic(stream, prints.policy(), /*Qualified=*/true);
  const clang::ASTContext& context = function->getASTContext();
  const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
  const clang::QualType pointer =
      method && method->isImplicitObjectMemberFunction()
          ? context.getMemberPointerType(function->getType(), std::nullopt, method->getParent())
          : context.getPointerType(function->getType());
  return "static_cast<" + prints.spelling(pointer) + ">(" + name + ")";
}

/// The declaration's location or, if its body was edited, the body's: only that buffer has current line
/// numbers.
clang::SourceLocation latest_location(const clang::NamedDecl* decl) {
  const clang::SourceManager& sources = decl->getASTContext().getSourceManager();
  const clang::Stmt* body = decl->getBody();
  bool edited = body && body->getBeginLoc().isFileID() &&
                !sources.getFileEntryRefForID(sources.getFileID(body->getBeginLoc()));
  return edited && body->getBeginLoc().isValid() ? body->getBeginLoc() : decl->getLocation();
}

}  // namespace

void NamedModule::describe_variable(const GlobalVariable& data, const Entry& facts, CompiledSymbol& symbol) {
  symbol.kind = facts.per_thread    ? SymbolKind::per_thread
                : data.isConstant() ? SymbolKind::constant
                                    : SymbolKind::variable;
  symbol.size = module_.getDataLayout().getTypeAllocSize(data.getValueType());
  symbol.alignment = module_.getDataLayout().getPreferredAlign(&data).value();
  VariableFacts& described = symbol.variable.emplace(VariableFacts{
      .initializer = facts.initializer ? symbol_id(facts.initializer->getName()) : SymbolId::none,
      .order = facts.order,
      .belongs_to = facts.belongs_to ? symbol_id(facts.belongs_to->getName()) : SymbolId::none,
      .section = facts.section});
  const auto* variable = dyn_cast_or_null<VarDecl>(facts.origin);
  if (!variable) return;
  if (const VarDecl* definition = variable->getDefinition()) variable = definition;
  const clang::QualType type = variable->getType();
  described.type = prints_.objects().id(type);
  described.leads_to = prints_.leads_to(type);
  // A constant matters to migration only as a table that variables may point into.
  const bool is_plain_constant = data.isConstant() && (type->isArithmeticType() || type->isPointerType() ||
                                                       !tu_.log().in_project(variable));
  if (const heap::TypePtr object = is_plain_constant ? nullptr : prints_.objects().describe(type)) {
    if (facts.section.empty()) symbol.types = {object};  // A section is one block, which never moves.
    described.layout = object->layout;
    described.destructor = prints_.objects().destructor_of(type);
    described.is_table = is_table(*object);
  }
  if (!tu_.log().in_project(variable)) return;
  described.name = variable->isStaticLocal()
                       ? prints_.spelling(outermost_function(variable)) + "::" + variable->getNameAsString()
                       : prints_.spelling(variable);
  described.former_names = former_names_of(variable);
  described.initial_value = prints_.values().of(variable);
  if (const auto* number = dyn_cast<ConstantInt>(data.getInitializer()))
    described.initial_number = number->getValue().trySExtValue().value_or(0);
  if (variable->isStaticLocal()) described.place = place_of_block(tu_, variable->getLocation());
  described.is_const = type.isConstant(tu_.context());
  described.is_immutable = described.is_const && !leads_to_mutable(type);
  described.own_destructor = prints_.has_own_destructor(type);
}

void NamedModule::describe_function(Function& code, const Entry& facts, CompiledSymbol& symbol) {
  const ObjectTypes::Service service =
      prints_.objects().service_of(dyn_cast_or_null<FunctionDecl>(facts.origin));
  if (service.role != SymbolRole::ordinary) {
    symbol.role = service.role;
    symbol.serves = service.serves;
    if (!service.content.isNull()) symbol.types.push_back(prints_.objects().describe(service.content));
  }
  const auto origin_of = [&](const Value* value) {
    const auto found = named_.find(const_cast<GlobalObject*>(dyn_cast<GlobalObject>(value)));
    return found == named_.end() ? nullptr : found->second.origin;
  };
  for (Function* part : with_nameless_callees(code)) {
    append_range(symbol.types, generator_.notes().types_in(*part));
    if (!facts.origin || !in_standard_library(facts.origin))
      describe_effects(*part, prints_, origin_of, symbol);
  }
}

/// The declaration that a symbol is generated from. For a guard, thunk or vtable: its variable, function or
/// class.
const clang::NamedDecl* NamedModule::source_of(const GlobalObject& global, const Entry& facts) {
  auto origin_of = [&](const Value* other) {
    auto found = named_.find(const_cast<GlobalObject*>(dyn_cast_or_null<GlobalObject>(other)));
    return found == named_.end() ? nullptr : found->second.origin;
  };
  if (facts.origin) return facts.origin;
  if (facts.belongs_to || facts.initializer)
    return facts.belongs_to ? origin_of(facts.belongs_to) : origin_of(facts.initializer);

  StringRef name = global.getName();
  name.consume_back(prints_.file_suffix());
  if (name.starts_with("_ZTh") || name.starts_with("_ZTv") || name.starts_with("_ZTc")) {
    // A thunk's mangled name ends in its target function's.
    for (std::size_t at = name.find('_', 1); at != StringRef::npos; at = name.find('_', at + 1)) {
      if (const clang::NamedDecl* target = generator_.origin(("_Z" + name.substr(at + 1)).str()))
        return target;
    }
  }
  const bool of_a_class = name.size() > 4 && name.starts_with("_ZT") && StringRef("VTIS").contains(name[3]);
  return of_a_class ? prints_.dynamic_class(name.drop_front(4)) : nullptr;
}

Symbols NamedModule::describe(Dependencies& dependencies) {
  Symbols symbols;
  IrHasher hasher;
  for (auto& [global, facts] : named_) {
    if (global->isDeclaration()) continue;
    std::vector<heap::TypePtr> local_types;
    if (const FunctionDecl* function = resumable(*global, facts))
      local_types = note_locals(cast<Function>(*global), function, prints_);
    IrHasher::Digest digest = hasher.digest(*global);
    CompiledSymbol symbol{{.name = global->getName().str(),
                           .role = role_of(global->getName()),
                           .hash = digest.hash,
                           .strong = facts.strong,
                           .internal = global->getName().contains(prints_.file_suffix()),
                           .root = facts.root}};
    const clang::NamedDecl* source = source_of(*global, facts);
    if (source) dependencies.describe(source, symbol);
    symbol.library &=
        facts.origin && isa<Function>(global) && !symbol.root && facts.origin->isExternallyVisible();
    const auto* function = dyn_cast_or_null<FunctionDecl>(facts.origin);
    if (function && function->isTemplateInstantiation() && tu_.log().in_project(function) &&
        !isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function) && facts.closures.empty())
      symbol.instantiation = instantiation_of(function, prints_);
    if (facts.initializer) digest.uses.insert(symbol_id(facts.initializer->getName()));
    symbol.uses.assign(digest.uses.begin(), digest.uses.end());
    symbol.addresses.assign(digest.addresses.begin(), digest.addresses.end());
    symbol.owners = facts.closures;
    if (!facts.closures.empty()) symbol.stem = hash_of(without_closure_numbers(symbol.name));
    symbol.erases = prints_.erased_by(facts.origin);

    const clang::NamedDecl* origin =
        facts.belongs_to ? named_.find(facts.belongs_to)->second.origin : facts.origin;
    if (origin && tu_.log().in_project(origin)) {
      const FunctionDecl* owner = outermost_function(origin);
      if (owner) symbol.owners.push_back(prints_.id(owner));
      if (!owner && !facts.belongs_to) symbol.declaration = prints_.id(origin);
      symbol.where = tu_.log().place(latest_location(origin));
      if (isa<Function>(global)) symbol.placement = Hasher().add(digest.lines).add(symbol.where.file).value();
    }
    if (const auto* data = dyn_cast<GlobalVariable>(global)) {
      describe_variable(*data, facts, symbol);
      if (source && symbol.role == SymbolRole::vtable) symbol.declaration = prints_.id(source);
    } else {
      describe_function(cast<Function>(*global), facts, symbol);
      append_range(symbol.types, local_types);
    }
    for (const heap::TypePtr& type : symbol.types) symbol.layouts += type->layout;
    SymbolId id = symbol_id(symbol.name);
    symbols.emplace(id, std::move(symbol));
  }
  return symbols;
}

}  // namespace ara::worker
