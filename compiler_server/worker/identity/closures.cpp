#include "compiler_server/worker/identity/closures.hpp"

#include "compiler_server/worker/identity/places.hpp"

namespace ara::worker {
using namespace clang;

namespace {

// A mangled lambda ends in E<number - 2>_. The numbers given here have ten digits, so they never collide with
// Clang's.
constexpr unsigned first_number = 1'100'000'000;
constexpr unsigned number_range = 1'000'000'000;
constexpr std::size_t digits = 10;
constexpr unsigned mangling_bias = 2;

/// Hashes the lambda's tokens, so that spacing and comments do not count.
void add_text(Hasher& hasher, TranslationUnit& tu, const CXXRecordDecl* closure) {
  const FunctionDecl* call = closure->getLambdaCallOperator();
  if (const FunctionDecl* pattern = call->getTemplateInstantiationPattern()) call = pattern;
  const SourceManager& sources = tu.sources();
  auto [file, begin] = sources.getDecomposedExpansionLoc(closure->getLocation());
  SourceLocation last = call->getBody() ? call->getBody()->getEndLoc() : call->getEndLoc();
  auto [last_file, end] = sources.getDecomposedLoc(sources.getExpansionRange(last).getEnd());
  if (last_file != file) return;

  add_tokens(hasher, tu, file, begin, end);
}

/// Hashes what decides whether an object of one version of a lambda is also one of another.
void add_captures_and_signature(Hasher& hasher, Fingerprints& prints, const CXXRecordDecl* closure) {
  for (const LambdaCapture& capture : closure->captures()) {
    if (capture.capturesVariable()) hasher.add(capture.getCapturedVar()->getName());
  }
  if (!closure->isGenericLambda()) hasher.add(prints.spelling(closure->getLambdaCallOperator()->getType()));
  for (const FieldDecl* field : closure->fields()) hasher.add(prints.spelling(field->getType()));
}

/// Lists a body's lambdas, but not those inside them.
class LambdaFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  bool TraverseLambdaExpr(const LambdaExpr* lambda) override {
    found.push_back(lambda);
    return true;
  }
  std::vector<const LambdaExpr*> found;
};

bool declares_a_type(const Stmt* body) {
  struct Search : ConstDynamicRecursiveASTVisitor {
    bool VisitTagDecl(const TagDecl*) override { return false; }
  };
  return !Search().TraverseStmt(body);
}

/// The `f` of `auto f = [] {};` at namespace scope. Null if the lambda's body declares a type, whose objects
/// an edit could change.
const VarDecl* global_of_type(const CXXRecordDecl* closure) {
  const Stmt* body = closure->getLambdaCallOperator()->getBody();
  if (!closure->getDeclContext()->isFileContext() || !body || declares_a_type(body)) return nullptr;
  for (const Decl* decl : closure->getLexicalDeclContext()->noload_decls()) {
    const auto* variable = dyn_cast<VarDecl>(decl);
    if (variable && variable->getType()->getAsCXXRecordDecl() == closure) return variable;
  }
  return nullptr;
}

struct NumberedClosure {
  CXXRecordDecl* closure;
  const void* scope;
  Hasher hasher;
};

/// Calls `add(hasher, closure, index, twins)` for each lambda that has the same hash as another in its scope.
void tell_twins_apart(std::vector<NumberedClosure>& closures, const auto& add) {
  std::map<std::pair<const void*, Hash>, std::vector<NumberedClosure*>> groups;
  for (NumberedClosure& each : closures) groups[{each.scope, each.hasher.value()}].push_back(&each);
  for (const auto& [key, twins] : groups) {
    for (std::size_t i = 0; twins.size() > 1 && i < twins.size(); ++i)
      add(twins[i]->hasher, twins[i]->closure, i, twins.size());
  }
}

template <class Visit>
void for_each_number(std::string_view name, Visit visit) {
  for (std::size_t at = name.find('E'); at != std::string_view::npos; at = name.find('E', at + 1)) {
    unsigned number = 0;
    if (at + digits + 1 < name.size() && name[at + digits + 1] == '_' &&
        !StringRef(name.substr(at + 1, digits)).getAsInteger(10, number) &&
        number + mangling_bias >= first_number) {
      visit(at + 1, number + mangling_bias);
    }
  }
}

}  // namespace

void number_closures(TranslationUnit& tu, Fingerprints& prints, llvm::ArrayRef<TagDecl*> types) {
  // Number outer lambdas first: an inner lambda is completed earlier, but its name contains the outer one's.
  std::multimap<int, CXXRecordDecl*> by_depth;
  for (TagDecl* type : types) {
    auto* record = dyn_cast<CXXRecordDecl>(type);
    if (!record || !record->isLambda() || record->isDependentContext()) continue;
    int depth = 0;
    for (const DeclContext* context = record->getDeclContext(); context; context = context->getParent())
      ++depth;
    by_depth.emplace(depth, record);
  }

  std::vector<NumberedClosure> closures;
  for (auto [depth, closure] : by_depth) {
    Hasher hasher;
    // Like a function, a global that is a lambda is known by its name, so that its copies take an edit.
    const VarDecl* global = global_of_type(closure);
    if (global) {
      hasher.add(prints.id(global));
    } else {
      add_text(hasher, tu, closure);
    }
    // A template's arguments may be lambdas that have no number yet, so a template owner is hashed by name
    // only.
    const FunctionDecl* owner = outermost_function(closure);
    if (owner && stands_alone(owner)) hasher.add(prints.id(owner));
    if (owner) hasher.add(owner->getNameAsString());
    add_captures_and_signature(hasher, prints, closure);
    const Decl* context = closure->getLambdaContextDecl();
    closures.push_back(
        {closure, context ? static_cast<const void*>(context) : closure->getDeclContext(), hasher});
  }
  tell_twins_apart(closures, [&](Hasher& hasher, const CXXRecordDecl* closure, std::size_t, std::size_t) {
    hasher.add(place_in_statement(tu, closure->getLocation()));
  });
  // Only order tells these apart. With their number in the hash, adding one gives them all new names.
  tell_twins_apart(closures, [](Hasher& hasher, const CXXRecordDecl*, std::size_t index, std::size_t twins) {
    hasher.add(index).add(twins);
  });

  std::set<std::pair<const void*, unsigned>> taken;
  for (const auto& [closure, scope, hasher] : closures) {
    unsigned number = first_number + hasher.value() % number_range;
    while (!taken.emplace(scope, number).second) ++number;
    CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
    numbering.HasKnownInternalLinkage |= numbering.ManglingNumber == 0;
    numbering.ManglingNumber = number;
    closure->setLambdaNumbering(numbering);
  }
}

Hash LambdaSites::place_of(const CXXRecordDecl* closure) {
  const FunctionDecl* call = closure->getLambdaCallOperator();
  if (const FunctionDecl* pattern = call->getTemplateInstantiationPattern()) call = pattern;
  // Objects of a local type may be alive too, and an edit to the body could change their layout.
  if (!call->getBody() || declares_a_type(call->getBody())) return 0;
  Hasher hasher;
  const Decl* owner =
      outermost_function(closure) ? outermost_function(closure) : closure->getLambdaContextDecl();
  if (const auto* named = dyn_cast_or_null<NamedDecl>(owner)) hasher.add(prints_.spelling(named));
  add_captures_and_signature(hasher, prints_, closure);
  return hasher.add(place_in_statement(tu_, closure->getLocation())).value();
}

Hash LambdaSites::of(const CXXRecordDecl* closure) {
  const auto* function = dyn_cast<FunctionDecl>(closure->getDeclContext());
  if (function && function->hasBody() && !function->isTemplated() && !function->isTemplateInstantiation() &&
      seen_.insert(function).second)
    add_lambdas_in(function);
  return sites_.lookup(closure);
}

void LambdaSites::add_lambdas_in(const FunctionDecl* function) {
  const auto* outer = dyn_cast<CXXRecordDecl>(function->getDeclContext());
  const Hash parent = outer && outer->isLambda() ? of(outer) : static_cast<Hash>(prints_.id(function));
  const Stmt* body = function->getBody();
  if (parent == 0 || !body) return;
  LambdaFinder lambdas;
  lambdas.TraverseStmt(body);

  // Each pair of these is the first and last token of a stretch that is outside the lambdas' bodies.
  std::vector<SourceLocation> edges{body->getBeginLoc()};
  for (const LambdaExpr* lambda : lambdas.found)
    edges.insert(edges.end(), {lambda->getBody()->getBeginLoc(), lambda->getBody()->getEndLoc()});
  edges.push_back(body->getEndLoc());
  Hasher around;
  const SourceManager& sources = tu_.sources();
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    const auto [file, begin] = sources.getDecomposedLoc(sources.getFileLoc(edges[i]));
    const auto [last_file, end] = sources.getDecomposedLoc(sources.getFileLoc(edges[i + 1]));
    if (file.isInvalid() || file != last_file || begin >= end)
      return;  // A macro has written or reordered them.
    add_tokens(around, tu_, file, begin, end);
  }
  for (const auto& [index, lambda] : llvm::enumerate(lambdas.found)) {
    // Objects of a local type may be alive too, and an edit to the body could change their layout.
    if (declares_a_type(lambda->getBody())) continue;
    Hasher site = Hasher(around).add(parent).add(index);
    add_captures_and_signature(site, prints_, lambda->getLambdaClass());
    sites_[lambda->getLambdaClass()] = site.value();
  }
}

std::vector<DeclarationId> closures_in(std::string_view name) {
  std::vector<DeclarationId> closures;
  for_each_number(name, [&](std::size_t, unsigned number) { closures.push_back(DeclarationId{number}); });
  return closures;
}

std::string without_closure_numbers(std::string_view name) {
  std::string plain(name);
  for_each_number(name, [&](std::size_t at, unsigned) { plain.replace(at, digits, digits, '0'); });
  return plain;
}

}  // namespace ara::worker
