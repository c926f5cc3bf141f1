#include "compiler_server/worker/codegen.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ara::worker {
using namespace clang;

namespace {

// Clang makes one initializing function for each priority. With a priority of its own, past those that users
// can write, each variable can be initialized alone.
constexpr unsigned first_private_priority = 100'000;
constexpr std::uint64_t default_priority = 65'535;

}  // namespace

Generator::Generator(Session& session, Flavor flavor, std::function<bool(const FunctionDecl*)> wanted)
    : session_(session),
      flavor_(flavor),
      wanted_(std::move(wanted)),
      options_(session.compiler().getCodeGenOpts()) {
  if (flavor == Flavor::optimized) {
    options_.OptimizationLevel = 2;
    options_.NullPointerIsValid = true;  // Else a read through null is dropped, where the plain code faults.
    options_.setInlining(CodeGenOptions::NormalInlining);
    options_.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  }
  context_.setDiscardValueNames(true);
  CompilerInstance& compiler = session.compiler();
  generator_ =
      CreateLLVMCodeGen(compiler.getDiagnostics(), session.setup().source, compiler.getVirtualFileSystemPtr(),
                        compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(), options_, context_);
  generator_->Initialize(session.context());
  session_.on_finished = [this](Finished item) { feed(item); };
}

Generator::~Generator() { session_.on_finished = nullptr; }

void Generator::feed_from(std::size_t first) {
  // Later arrivals come through on_finished.
  for (std::size_t i = first, end = session_.finished.size(); i < end; ++i) feed(session_.finished[i]);
}

void Generator::feed(Finished item) {
  switch (item.kind) {
    case Finished::declaration:
      for_each_flattened(item.decl, [&](Decl* decl) { feed_declaration(decl); });
      break;
    case Finished::static_member:
      tag(cast<VarDecl>(item.decl));
      generator_->HandleCXXStaticMemberVarInstantiation(cast<VarDecl>(item.decl));
      break;
    case Finished::vtable:
      generator_->HandleVTable(cast<CXXRecordDecl>(item.decl));
      break;
  }
}

void Generator::feed_declaration(Decl* decl) {
  if (decl->isTemplated()) return;
  if (auto* function = dyn_cast<FunctionDecl>(decl)) return feed_function(function);
  if (auto* record = dyn_cast<CXXRecordDecl>(decl)) {
    for (Decl* member : record->decls()) {
      if (isa<VarDecl, CXXRecordDecl>(member) && !member->isImplicit()) feed_declaration(member);
    }
    return;
  }
  if (auto* variable = dyn_cast<VarDecl>(decl)) tag(variable);
  if (isa<VarDecl, FileScopeAsmDecl>(decl)) generator_->HandleTopLevelDecl(DeclGroupRef(decl));
}

void Generator::feed_function(FunctionDecl* function) {
  if (!function->doesThisDeclarationHaveABody() && !function->hasAttr<AliasAttr>()) return;
  bool own = session_.log().in_project(function);
  if (flavor_ == Flavor::plain && !own && !function->hasAttr<NoDebugAttr>()) {
    function->addAttr(
        NoDebugAttr::CreateImplicit(session_.context()));  // Most of the time and size otherwise.
  }
  if (flavor_ != Flavor::plain || !own || !stands_alone(function)) {
    generator_->HandleTopLevelDecl(DeclGroupRef(function));
    return;
  }

  // Clang notes that a function's body cannot throw, and then leaves the handlers out of its later callers.
  // An edit to that body alone would break them. So generate it now, before they are, and take the note back.
  if (!fed_.insert(function).second) return;
  bool force = (function->isUsed() || (wanted_ && wanted_(function))) && !function->hasAttr<UsedAttr>();
  if (force) function->addAttr(UsedAttr::CreateImplicit(session_.context()));
  generator_->HandleTopLevelDecl(DeclGroupRef(function));
  if (force) function->dropAttr<UsedAttr>();

  const auto* type = function->getType()->castAs<FunctionProtoType>();
  if (!isUnresolvedExceptionSpec(type->getExceptionSpecType()) && type->isNothrow()) return;
  if (llvm::Function* code = generator_->GetModule()->getFunction(generator_->GetMangledName(function))) {
    code->removeFnAttr(llvm::Attribute::NoUnwind);
  }
}

void Generator::tag(VarDecl* variable) {
  if (flavor_ == Flavor::ship || !variable->isFileVarDecl() || !fed_.insert(variable).second) return;
  ASTContext& context = session_.context();
  if (variable->getTLSKind() != VarDecl::TLS_None) {
    // One function initializes all of a file's thread-locals, so none may be left out as unused.
    if (session_.log().in_project(variable)) variable->addAttr(UsedAttr::CreateImplicit(context));
    return;
  }
  // As in a clean build, instantiated variables come before those that the file defines.
  std::uint64_t rank = isTemplateInstantiation(variable->getTemplateSpecializationKind())
                           ? default_priority
                           : default_priority + 1;
  if (const auto* given = variable->getAttr<InitPriorityAttr>(); given && !given->isImplicit()) {
    rank = given->getPriority();
  }
  variable->dropAttr<InitPriorityAttr>();
  variable->addAttr(InitPriorityAttr::CreateImplicit(context, first_private_priority + variables_.size()));
  variables_.push_back({variable, rank << 32 | (session_.variables_tagged++)});
}

Generator::Initialized Generator::initialized_at(std::uint64_t priority) const {
  if (priority < first_private_priority) return {.order = priority << 32};
  return variables_[priority - first_private_priority];
}

void Generator::require(const FunctionDecl* function) {
  required_.push_back(generator_->GetMangledName(function).str());
  generator_->GetAddrOfGlobal(function, false);
}

llvm::Module* Generator::finish() {
  generator_->HandleTranslationUnit(session_.context());
  session_.on_finished = nullptr;
  if (session_.failed()) return nullptr;
  module_ = generator_->ReleaseModule();
  // Nothing in the module refers to these, so a pass would drop them.
  std::vector<llvm::GlobalValue*> required;
  required.reserve(required_.size());
  for (const std::string& name : required_) required.push_back(module_->getFunction(name));
  llvm::appendToCompilerUsed(*module_, required);
  return module_.get();
}

const NamedDecl* Generator::origin(StringRef name) const {
  return dyn_cast_or_null<NamedDecl>(generator_->GetDeclForMangledName(name));
}

}  // namespace ara::worker
