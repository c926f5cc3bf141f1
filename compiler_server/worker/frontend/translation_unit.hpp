// One source file, parsed by Clang and kept open so that more text can be parsed into it.
#pragma once

#include "compiler_server/worker/frontend/external_source.hpp"
#include "compiler_server/worker/frontend/invocation.hpp"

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

class TranslationUnit {
 public:
  /// Parses the whole file. Throws Declined if the precompiled header is unusable, as does the next.
  TranslationUnit(CompileSetup setup, Purpose purpose);
  /// Loads the precompiled header, and no more: a checkpoint, to be forked and taken further.
  explicit TranslationUnit(const OpenJob& job);
  ~TranslationUnit();

  void parse_preamble(const PreambleJob& job);
  /// Parses the rest of the file, less the skippable bodies. Instantiates nothing that can wait.
  void parse_source(const SurveyJob& job);

  /// Makes text available for parsing, as if the file `name` held it.
  clang::FileID add_buffer(std::string_view text, const std::string& name);
  /// Parses more declarations as members of a namespace, and returns them within its reopened blocks.
  std::vector<clang::Decl*> parse_in(const clang::DeclContext* context, clang::FileID buffer);
  /// Expands the macros in a buffer.
  Tokens preprocess(clang::FileID buffer);
  /// Gives a function a new body in place of the one it has.
  void parse_body(clang::FunctionDecl* function, Tokens tokens);
  void instantiate_pending();

  /// Whether the identifier has stood anywhere in the file or its headers.
  bool has_seen(llvm::StringRef identifier);

  bool failed() const { return !parser_ || compiler_->getDiagnostics().hasErrorOccurred(); }
  void error(clang::SourceLocation location, const std::string& message);

  const CompileSetup& setup() const { return setup_; }
  clang::CompilerInstance& compiler() { return *compiler_; }
  clang::ASTContext& context() { return compiler_->getASTContext(); }
  clang::SourceManager& sources() { return compiler_->getSourceManager(); }
  clang::Sema& sema() { return compiler_->getSema(); }
  /// As saved. After a checkpoint, the main buffer has blanks in place of its preamble.
  const std::string& text() const { return text_; }
  /// Installed at the first call.
  ExternalSource& external_source();
  bool has_log() const { return log_ != nullptr; }
  PreprocessorLog& log() { return *log_; }

  std::vector<Diagnostic> diagnostics;
  std::vector<clang::Decl*> written;  // The project's top-level declarations, in order.
  llvm::DenseMap<const clang::FunctionDecl*, TokenSpan> skipped_bodies;
  std::vector<Finished> finished;
  std::vector<clang::TagDecl*> types;  // The project's, as each is completed: lambdas and instantiations too.
  /// Declarations also arrive from the precompiled header, on demand.
  std::function<void(Finished)> on_finished;
  std::uint32_t variables_tagged = 0;  // Orders their initialization, across generators.

 private:
  class Action;
  class Consumer;
  void open(Purpose purpose, bool as_checkpoint);
  void note_precompiled_inputs();
  clang::FileID add_file(const std::string& path, std::string_view text);
  std::vector<clang::Decl*> parse_entered();
  bool parse_next(std::vector<clang::Decl*>& parsed);
  void keep_written(llvm::ArrayRef<clang::Decl*> parsed);
  bool should_skip(const clang::FunctionDecl* function);

  CompileSetup setup_;
  std::string text_;
  llvm::ArrayRef<Hash> skippable_;  // Only within parse_source().
  std::unique_ptr<clang::DiagnosticConsumer> collector_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<PreprocessorLog> log_;
  std::unique_ptr<clang::FrontendAction> action_;
  std::unique_ptr<clang::Parser> parser_;
  ExternalSource* external_source_ = nullptr;  // The context owns it.
  std::vector<std::unique_ptr<clang::LateParsedTemplate>> late_bodies_;
};

/// Whether a function's body matters to its callers only when it runs.
bool has_separate_body(const clang::FunctionDecl* function);
/// By which a body is recognized before it is parsed.
Hash skip_key(const clang::FunctionDecl* function, const PreprocessorLog& log, TokenSpan body);

/// Visits declarations with the namespaces and `extern "C"` blocks around them taken away.
void for_each_flattened(clang::Decl* decl, const std::function<void(clang::Decl*)>& visit);

}  // namespace ara::worker
