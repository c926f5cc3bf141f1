#include "compiler_server/worker/eval/snippet_text.hpp"

#include <clang/Lex/Lexer.h>

#include <set>

#include "compiler_server/worker/eval/value_printer.hpp"

namespace ara::worker {
using namespace clang;

namespace {

struct CodeShape {
  bool is_statements = false;
  std::optional<std::size_t> last_return;  // Outside all brackets.
  std::size_t end = 0;                     // Without semicolons at the end.
};

CodeShape shape_of(const std::string& code) {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment =
      language.RawStringLiterals = true;
  Lexer lexer({}, language, code.data(), code.data(), code.data() + code.size());
  CodeShape shape;
  int depth = 0;
  for (bool is_first = true;; is_first = false) {
    Token token;
    lexer.LexFromRawLexer(token);
    if (token.is(tok::eof)) return shape;
    const StringRef word = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    depth += token.isOneOf(tok::l_brace, tok::l_paren) - token.isOneOf(tok::r_brace, tok::r_paren);
    if (!token.is(tok::semi)) shape.end = lexer.getCurrentBufferOffset();
    if (depth == 0 && word == "return") shape.last_return = shape.end - word.size();
    shape.is_statements |=
        (depth == 0 && token.is(tok::semi)) ||
        (is_first && llvm::is_contained({"return", "for", "while", "if", "switch", "do", "try"}, word));
  }
}

void list_namespaces(const Decl* decl, std::set<std::string>& names) {
  const auto* space = dyn_cast<NamespaceDecl>(decl);
  if (!space || space->isAnonymousNamespace() || space->isStdNamespace() || space->getName() == "ara") return;
  names.insert(space->getQualifiedNameAsString());
  for (const Decl* inner : space->decls()) list_namespaces(inner, names);
}

/// Errors then give the user's own lines.
std::string with_own_lines(std::string_view code) {
  return "\n#line 1 \"eval\"\n" + std::string(code) + "\n";
}

}  // namespace

SnippetText::SnippetText(const server::SnippetJob& job, ArrayRef<Decl*> opened) : job_(job) {
  std::set<std::string> namespaces;
  for (const Decl* decl : opened) list_namespaces(decl, namespaces);
  for (const std::string& name : namespaces) opening_ += "using namespace ::" + name + ";\n";
  if (!job.setup.program && !job.setup.is_c())
    opening_ += "ara::World& world = *static_cast<ara::World*>(__ara_world);\n";

  const std::string& code = job.source.code;
  const CodeShape shape = shape_of(code);
  if (!shape.is_statements) {
    expression_ = "(" + with_own_lines(code) + ")";
  } else if (!job.setup.is_c()) {
    expression_ = "([&] {" + with_own_lines(code) + ";}())";
  } else {
    // C has no lambda, so only the last statement may return.
    const std::size_t cut = shape.last_return.value_or(code.size());
    const std::size_t value = cut + std::strlen("return");
    opening_ += with_own_lines(code.substr(0, cut)) + ";\n";
    expression_ =
        value < shape.end ? "(" + with_own_lines(code.substr(value, shape.end - value)) + ")" : "((void)0)";
  }
}

std::string SnippetText::head(const std::string& name) const {
  return std::string(job_.setup.is_c() ? "\n" : "\nnamespace ara { class World; }\nextern \"C\" ") + "int " +
         name +
         "(void* __ara_world, void (*__ara_sink)(void*, int, const void*, unsigned long), void* "
         "__ara_context) {\n" +
         opening_;
}

std::string SnippetText::probe() const { return head(probe_name()) + "(void)" + expression_ + ";\n}\n"; }

std::string SnippetText::entry(const FunctionDecl* probe) const {
  const std::string start = head(job_.entry);
  if (job_.source.is_condition) return start + "return " + expression_ + " ? 1 : 0;\n}\n";
  const Expr* discarded = cast<Expr>(cast<CompoundStmt>(probe->getBody())->body_back())->IgnoreImplicit();
  const QualType type = cast<CastExpr>(discarded)->getSubExprAsWritten()->getType();
  const ASTContext& context = probe->getASTContext();
  if (type->isVoidType()) return start + expression_ + ";\nreturn 0;\n}\n";
  // A call, so that the temporaries live until the value is printed.
  if (!job_.setup.is_c())
    return start + "[&](const auto& __ara_value) {\n" + print_value(context, type, "__ara_value") + "}(" +
           expression_ + ");\nreturn 0;\n}\n";
  const bool by_address = type->isArrayType();
  return start + "{ __auto_type __ara_value = " + (by_address ? "&" : "") + expression_ + ";\n" +
         print_value(context, type, by_address ? "(*__ara_value)" : "__ara_value") + "}\nreturn 0;\n}\n";
}

}  // namespace ara::worker
