#include "compiler_server/worker/identity/closures.hpp"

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

  StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), tu.context().getLangOpts(), text.begin(),
              text.begin() + begin, text.end());
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    unsigned offset = sources.getFileOffset(token.getLocation());
    if (offset > end) break;
    hasher.add(text.substr(offset, token.getLength()));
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

  std::set<std::pair<const void*, unsigned>> taken;
  for (auto [depth, closure] : by_depth) {
    CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
    Hasher hasher;
    add_text(hasher, tu, closure);
    // A template's arguments may be lambdas that have no number yet, so a template owner is hashed by name
    // only.
    const FunctionDecl* owner = outermost_function(closure);
    if (owner && stands_alone(owner)) hasher.add(prints.id(owner));
    if (owner) hasher.add(owner->getNameAsString());
    for (const LambdaCapture& capture : closure->captures()) {
      if (capture.capturesVariable()) hasher.add(capture.getCapturedVar()->getName());
    }
    if (!closure->isGenericLambda()) hasher.add(prints.spelling(closure->getLambdaCallOperator()->getType()));
    for (const FieldDecl* field : closure->fields()) hasher.add(prints.capture_layout(field->getType()));

    const void* scope = numbering.ContextDecl ? static_cast<const void*>(numbering.ContextDecl)
                                              : static_cast<const void*>(closure->getDeclContext());
    unsigned number = first_number + hasher.value() % number_range;
    while (!taken.emplace(scope, number).second) ++number;
    numbering.HasKnownInternalLinkage |= numbering.ManglingNumber == 0;
    numbering.ManglingNumber = number;
    closure->setLambdaNumbering(numbering);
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
