// One source file, parsed by Clang and kept open so that more text can be parsed into it.
#pragma once

#include "compiler_server/worker/invocation.hpp"

namespace clang {
class FrontendAction;
class Parser;
struct LateParsedTemplate;
}  // namespace clang

namespace ara::worker {

/// Something that Sema has finished and code generation may want.
struct Finished {
  enum Kind : std::uint8_t { declaration, static_member, vtable };
  Kind kind;
  clang::Decl* decl;
};

using Tokens = llvm::SmallVector<clang::Token, 4>;

class Session {
 public:
  using SkipRule = std::function<bool(Session&, const clang::FunctionDecl*)>;

  /// Parses the file, less the bodies that `skip` picks. Throws Declined if the precompiled header is
  /// unusable.
  Session(CompileSetup setup, Purpose purpose, SkipRule skip = {});
  ~Session();

  /// Makes text available for parsing, as if the file `name` held it.
  clang::FileID add_buffer(std::string_view text, const std::string& name);
  /// Parses more declarations as members of a namespace, and returns them within its reopened blocks.
  std::vector<clang::Decl*> parse_in(const clang::DeclContext* context, clang::FileID buffer);
  /// Expands the macros in a buffer.
  Tokens preprocess(clang::FileID buffer);
  /// Gives a function a new body in place of the one it has.
  void parse_body(clang::FunctionDecl* function, Tokens tokens);
  void instantiate_pending();

  /// Whether code may depend on where it stands without a token to show it, as std::source_location does.
  bool reads_positions();
  /// Whether the identifier has stood anywhere in the file or its headers.
  bool has_seen(llvm::StringRef identifier);

  bool failed() const { return !parser_ || compiler_->getDiagnostics().hasErrorOccurred(); }
  void error(clang::SourceLocation location, const std::string& message);

  const CompileSetup& setup() const { return setup_; }
  clang::CompilerInstance& compiler() { return *compiler_; }
  clang::ASTContext& context() { return compiler_->getASTContext(); }
  clang::SourceManager& sources() { return compiler_->getSourceManager(); }
  bool has_log() const { return log_ != nullptr; }
  SourceLog& log() { return *log_; }

  std::vector<Diagnostic> diagnostics;
  std::vector<clang::Decl*> written;  // The project's top-level declarations, in order.
  std::vector<Finished> finished;
  std::vector<clang::TagDecl*> types;  // The project's, as each is completed: lambdas and instantiations too.
  std::function<void(Finished)>
      on_finished;                     // Declarations also arrive from the precompiled header on demand.
  std::uint32_t variables_tagged = 0;  // Orders their initialization, across generators.

 private:
  class Action;
  class Consumer;
  bool parse_next(std::vector<clang::Decl*>& parsed);
  void note_precompiled_inputs();

  CompileSetup setup_;
  SkipRule skip_;
  std::unique_ptr<clang::DiagnosticConsumer> collector_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<SourceLog> log_;
  std::unique_ptr<clang::FrontendAction> action_;
  std::unique_ptr<clang::Parser> parser_;
  std::vector<std::unique_ptr<clang::LateParsedTemplate>> late_bodies_;
};

/// Visits declarations with the namespaces and `extern "C"` blocks around them taken away.
void for_each_flattened(clang::Decl* decl, const std::function<void(clang::Decl*)>& visit);

}  // namespace ara::worker
