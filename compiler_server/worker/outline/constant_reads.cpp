#include "compiler_server/worker/outline/constant_reads.hpp"

#include <clang/AST/StmtCXX.h>
#include <clang/Basic/Builtins.h>

#include "compiler_server/worker/identity/fingerprints.hpp"
#include "compiler_server/worker/outline/dependencies.hpp"

namespace ara::worker {
using namespace clang;

namespace {

/// Whether `code` calls a constexpr function. Such a function can tell whether it is constant-evaluated, and
/// a constant's new value can change whether it is.
bool calls_constexpr(const Stmt* code) {
  const auto* call = dyn_cast_or_null<CallExpr>(code);
  const auto* construction = dyn_cast_or_null<CXXConstructExpr>(code);
  const FunctionDecl* callee = call           ? call->getDirectCallee()
                               : construction ? construction->getConstructor()
                                              : nullptr;
  return (callee && callee->isConstexpr()) || (code && llvm::any_of(code->children(), calls_constexpr));
}

/// Under -Werror a constant's value can decide whether code compiles: many warnings, such as division by
/// zero, depend on values.
bool has_warnings_as_errors(const DiagnosticOptions& options) {
  return options.PedanticErrors || std::ranges::any_of(options.Warnings, [](const std::string& name) {
           return name.starts_with("error");
         });
}

/// Rewrites reads of constants, visiting only code that is evaluated at run time. Any code that it skips
/// counts as depending on the values of its constants.
class Rewriter {
 public:
  Rewriter(TranslationUnit& tu, const FunctionDecl* function)
      : log_(tu.log()), context_(tu.context()), function_(function) {}

  void visit(Stmt* code) {
    if (!code ||
        isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr, RequiresExpr, CXXNewExpr,
            LambdaExpr, AsmStmt, CoroutineBodyStmt, PseudoObjectExpr, BinaryConditionalOperator, ChooseExpr,
            GenericSelectionExpr, OffsetOfExpr, ShuffleVectorExpr, AtomicExpr, CompoundLiteralExpr>(code)) {
      return;
    }
    if (auto* cast = dyn_cast<ImplicitCastExpr>(code);
        cast && cast->getCastKind() == CK_LValueToRValue && rewrite(cast))
      return;
    if (auto* declarations = dyn_cast<DeclStmt>(code)) {
      for (Decl* decl : declarations->decls()) visit_variable(dyn_cast<VarDecl>(decl));
    } else if (auto* call = dyn_cast<CallExpr>(code)) {
      visit_call(call);
    } else {
      const auto* construction = dyn_cast<CXXConstructExpr>(code);
      const auto* binary = dyn_cast<BinaryOperator>(code);
      const bool bans_narrowing = isa<InitListExpr>(code) || (binary && binary->getOpcode() == BO_Cmp) ||
                                  (construction && construction->isListInitialization());
      for (Stmt* part : code->children()) {
        const auto* value = dyn_cast_or_null<Expr>(part);
        // A branch that is known not to be taken has no code, and may name what is not defined.
        if (value && ((bans_narrowing && could_narrow(value)) || decides_branch(code, value)) &&
            is_constant(value))
          continue;
        visit(part);
      }
    }
  }

  llvm::DenseSet<SourceLocation> rewritten;

 private:
  bool is_constant(const Expr* value) const {
    return value->isEvaluatable(context_, Expr::SE_AllowSideEffects);
  }

  /// Whether a list element is implicitly converted. If so, a constant's value decides whether that narrows.
  static bool could_narrow(const Expr* element) {
    if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(element))
      element = temporary->getSubExpr();
    const auto* cast = dyn_cast<ImplicitCastExpr>(element);
    return cast && cast->getCastKind() != CK_LValueToRValue;
  }

  static bool decides_branch(const Stmt* code, const Expr* part) {
    if (const auto* binary = dyn_cast<BinaryOperator>(code)) return binary->isLogicalOp();
    if (const auto* choice = dyn_cast<ConditionalOperator>(code)) return part == choice->getCond();
    return isa<IfStmt, SwitchStmt, WhileStmt, DoStmt, ForStmt>(code) &&
           part->getType()->isIntegralOrEnumerationType();
  }

  void visit_variable(VarDecl* variable) {
    Expr* value = variable && variable->hasLocalStorage() ? variable->getInit() : nullptr;
    if (!value || variable->isConstexpr()) return;
    const QualType type = variable->getType();
    const bool may_be_constant = (type.isConstant(context_) || type->isReferenceType()) &&
                                 (!type->isScalarType() || is_constant(value) ||
                                  (type->isIntegralOrEnumerationType() && calls_constexpr(value)));
    if (!may_be_constant) visit(value);
  }

  void visit_call(CallExpr* call) {
    const unsigned builtin = call->getBuiltinCallee();
    if (builtin != 0 && !context_.BuiltinInfo.isPredefinedLibFunction(builtin)) return;
    const FunctionDecl* callee = call->getDirectCallee();
    visit(call->getCallee());
    for (Expr* argument : call->arguments()) {
      const auto* lambda = dyn_cast<LambdaExpr>(argument->IgnoreUnlessSpelledInSource());
      const auto* reference = dyn_cast<DeclRefExpr>(argument->IgnoreParens());
      if (lambda && callee && !lambda->isGenericLambda() && only_calls_closures(callee) &&
          !lambda->getCallOperator()->isConsteval()) {
        visit(lambda->getBody());
      } else if (reference && can_wait(reference) && reference->isNonOdrUse() == NOUR_None &&
                 !is_constant(call)) {
        rewritten.insert(reference->getLocation());  // It is passed by reference already, as to std::min.
      } else {
        visit(argument);
      }
    }
  }

  /// Whether the constant can be read at run time. An inline function must be the same code in every file, so
  /// it cannot read a variable with internal linkage.
  bool can_wait(const DeclRefExpr* reference) const {
    const ValueDecl* decl = reference->getDecl();
    return log_.in_project(decl) && is_numeric_constant(decl) &&
           (decl->isExternallyVisible() || !function_->isInlined());
  }

  /// Turns the read into a volatile one, which Clang does not constant-fold.
  bool rewrite(ImplicitCastExpr* read) {
    auto* reference = dyn_cast<DeclRefExpr>(read->getSubExpr()->IgnoreParens());
    if (!reference || !can_wait(reference)) return false;
    ValueDecl* constant = reference->getDecl();
    constant->setIsUsed();
    Expr* variable = DeclRefExpr::Create(context_, reference->getQualifierLoc(), {}, constant, false,
                                         reference->getLocation(), reference->getType(), VK_LValue);
    read->setSubExpr(ImplicitCastExpr::Create(context_, reference->getType().withVolatile(), CK_NoOp,
                                              variable, nullptr, VK_LValue, {}));
    rewritten.insert(reference->getLocation());
    return true;
  }

  PreprocessorLog& log_;
  ASTContext& context_;
  const FunctionDecl* function_;
};

}  // namespace

bool is_numeric_constant(const Decl* decl) {
  const auto* variable = dyn_cast<VarDecl>(decl);
  if (!variable || !variable->isFileVarDecl() || variable->isTemplated() || is_instantiated(variable))
    return false;
  const QualType type = variable->getType();
  return type.isConstQualified() && !type.isVolatileQualified() && type->isBuiltinType() &&
         type->isArithmeticType() && variable->isFirstDecl() && variable->hasInit() &&
         variable->isThisDeclarationADefinition() == VarDecl::Definition &&
         variable->hasConstantInitialization() && variable->getTLSKind() == VarDecl::TLS_None &&
         (!variable->hasAttrs() || std::ranges::all_of(variable->attrs(), &Attr::isImplicit));
}

std::vector<Key> read_constants_at_run_time(TranslationUnit& tu, FunctionDecl* function, TokenSpan body) {
  // Leave constructors alone: the values of their constants decide whether the world's objects are rebuilt.
  if (function->isTemplated() || isa<CXXConstructorDecl>(function)) return {};
  if (has_warnings_as_errors(tu.compiler().getDiagnosticOpts())) return {};
  Rewriter rewriter(tu, function);
  rewriter.visit(function->getBody());
  if (rewriter.rewritten.empty()) return {};

  std::map<Key, bool> is_only_read;
  for (const LoggedToken& token : ArrayRef(tu.log().tokens).slice(body.first, body.last - body.first + 1)) {
    if (token.kind == tok::identifier)
      is_only_read.try_emplace(name_key(token.spelling), true).first->second &=
          rewriter.rewritten.contains(token.location);
  }
  std::vector<Key> keys;
  for (const auto& [key, only_read] : is_only_read) {
    if (only_read) keys.push_back(key);
  }
  return keys;
}

}  // namespace ara::worker
