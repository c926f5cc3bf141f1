#include "compiler_server/worker/frontend/translation_unit.hpp"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>
#include "runtime/base/project_paths/ara_folder.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::worker {
using namespace clang;

namespace {

constexpr const char* checkpoint_file = "<checkpoint>";

/// These warnings depend on which file is the main file, or on seeing all of it, so a checkpoint gets them
/// wrong.
void ignore_whole_file_warnings(DiagnosticsEngine& engine) {
  for (const char* group : {"header-hygiene", "undefined-func-template", "unused-private-field"})
    engine.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored);
}

}  // namespace

class TranslationUnit::Consumer : public ASTConsumer, public ASTMutationListener {
 public:
  explicit Consumer(TranslationUnit& tu) : tu_(tu) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* decl : group) finish({Finished::declaration, decl});
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl* decl) override { finish({Finished::declaration, decl}); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* decl) override {
    finish({Finished::static_member, decl});
  }
  void CompleteTentativeDefinition(VarDecl* decl) override { finish({Finished::tentative_definition, decl}); }
  void HandleVTable(CXXRecordDecl* decl) override { finish({Finished::vtable, decl}); }

  ASTMutationListener* GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const TagDecl* decl) override {
    if (tu_.log_ && tu_.log_->in_project(decl)) tu_.types.push_back(const_cast<TagDecl*>(decl));
  }

  bool shouldSkipFunctionBody(Decl* decl) override {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    return function && tu_.should_skip(function);
  }

 private:
  void finish(Finished item) {
    tu_.finished.push_back(item);
    if (tu_.on_finished) tu_.on_finished(item);
  }

  TranslationUnit& tu_;
};

class TranslationUnit::Action : public ASTFrontendAction {
 public:
  explicit Action(TranslationUnit& tu) : tu_(tu) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance&, StringRef) override {
    return std::make_unique<Consumer>(tu_);
  }

 private:
  TranslationUnit& tu_;
};

TranslationUnit::TranslationUnit(CompileSetup setup, Purpose purpose, std::string text)
    : setup_(std::move(setup)), text_(std::move(text)), collector_(make_collector(setup_, diagnostics)) {
  open(purpose, /*as_checkpoint=*/false);
  if (!parser_) return;
  text_ = sources().getBufferData(sources().getMainFileID());
  log_->inputs[setup_.source] = hash_of(text_);
  std::vector<Decl*> parsed;
  while (parse_next(parsed)) {
  }
  keep_written(parsed);
  log_->hoisting.note_end_of_file();
}

TranslationUnit::TranslationUnit(const OpenJob& job)
    : setup_(job.setup), collector_(make_collector(setup_, diagnostics)) {
  open(Purpose::play, /*as_checkpoint=*/true);
  // Parsing to the end of the empty file loads what Clang's end-of-file checks need, once for all forks.
  std::vector<Decl*> parsed;
  while (parser_ && parse_next(parsed)) {
  }
  if (parser_) keep_written(parsed);
}

void TranslationUnit::open(Purpose purpose, bool as_checkpoint) {
  std::shared_ptr<CompilerInvocation> invocation =
      make_invocation(setup_, purpose, setup_.is_c() ? "c" : "c++", *collector_);
  if (!invocation) return;
  bool precompiled = purpose == Purpose::play && !setup_.precompiled_header.empty();
  if (precompiled) invocation->getPreprocessorOpts().ImplicitPCHInclude = setup_.precompiled_header;
  if (!text_.empty())
    invocation->getPreprocessorOpts().addRemappedFile(
        setup_.source, llvm::MemoryBuffer::getMemBufferCopy(text_, setup_.source).release());
  FrontendInputFile& input = invocation->getFrontendOpts().Inputs[0];
  // Not a buffer: with allocation tokens on, Clang generates code only if the main file is a file.
  if (as_checkpoint) {
    input = FrontendInputFile(checkpoint_file, input.getKind());
    invocation->getPreprocessorOpts().addRemappedFile(
        checkpoint_file, llvm::MemoryBuffer::getMemBuffer("", checkpoint_file).release());
  }
  compiler_ = make_compiler(std::move(invocation), *collector_);
  if (as_checkpoint) ignore_whole_file_warnings(compiler_->getDiagnostics());

  action_ = std::make_unique<Action>(*this);
  if (!compiler_->createTarget() || !action_->BeginSourceFile(*compiler_, input)) {
    if (precompiled) throw Declined{"the precompiled header cannot be used"};
    return;
  }
  // Clang reports a file that it cannot read, such as one in UTF-16, but would then parse it all the same.
  if (!sources().getBufferOrNone(sources().getMainFileID())) return;
  Preprocessor& preprocessor = compiler_->getPreprocessor();
  // In C, that mode would keep local names in scope to the end of the file.
  preprocessor.enableIncrementalProcessing(!setup_.is_c());
  if (!precompiled) setup_.precompiled = {};
  log_ = std::make_unique<PreprocessorLog>(setup_, preprocessor);
  if (precompiled) note_precompiled_inputs();
  if (as_checkpoint) log_->outside_inputs.clear();  // The server has them from the unit's whole parse.
  compiler_->createSema(TU_Complete, nullptr);
  parser_ = std::make_unique<Parser>(preprocessor, sema(), /*SkipFunctionBodies=*/as_checkpoint);

  preprocessor.EnterMainSourceFile();
  if (ExternalASTSource* external = context().getExternalSource()) {
    external->StartTranslationUnit(&compiler_->getASTConsumer());
  }
  parser_->Initialize();
  sema().ActOnStartOfTranslationUnit();
}

/// Enters `text` as a virtual file. Unlike a buffer, a file has a folder for #include "..." to search.
FileID TranslationUnit::add_file(const std::string& path, std::string_view text) {
  FileEntryRef file = compiler_->getFileManager().getVirtualFileRef(path, std::ssize(text), 0);
  sources().overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  FileID id =
      sources().createFileID(file, sources().getLocForEndOfFile(sources().getMainFileID()), SrcMgr::C_User);
  log_->note_source(id);
  // Clang expects every file that includes another to have a HeaderFileInfo.
  compiler_->getPreprocessor().getHeaderSearchInfo().getFileInfo(file);
  compiler_->getPreprocessor().EnterSourceFile(id, nullptr, {});
  return id;
}

void TranslationUnit::parse_preamble(const PreambleJob& job) {
  add_file(job.folder + "/<preamble>", job.text);
  keep_written(parse_entered());
}

void TranslationUnit::parse_source(const PartialParseJob& job) {
  setup_ = job.setup;
  text_ = job.text;
  if (!log_->inputs.emplace(setup_.source, hash_of(text_)).second)
    throw Declined{"a header includes the file"};
  compiler_->getCodeGenOpts().MainFileName = file_name(setup_.source);

  std::string rest = text_;
  for (char& letter : llvm::MutableArrayRef(rest.data(), job.preamble_size)) {
    if (letter != '\n' && letter != '\r') letter = ' ';
  }
  sources().setMainFileID(add_file(setup_.source, rest));
  skippable_ = job.skippable;
  std::vector<Decl*> parsed = parse_entered();
  skippable_ = {};

  // At the end of the file Clang would instantiate everything, and warn about functions that only seem
  // undefined or unused because bodies were skipped. Hide those lists from it.
  auto instantiations = std::exchange(sema().PendingInstantiations, {});
  auto vtables = std::exchange(sema().VTableUses, {});
  sema().UndefinedButUsed.clear();
  auto& unused = sema().UnusedFileScopedDecls;
  unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
  parse_next(parsed);
  sema().PendingInstantiations = std::move(instantiations);
  sema().VTableUses = std::move(vtables);
  keep_written(parsed);
  log_->hoisting.note_end_of_file();
  if (log_->uses_include_stack) throw Declined{"the file uses __BASE_FILE__ or __INCLUDE_LEVEL__"};
  // The nested #include would have read the text with its preamble blanked.
  if (log_->rereads_source) throw Declined{"the file includes itself"};
}

void TranslationUnit::keep_written(ArrayRef<Decl*> parsed) {
  for (Decl* decl : parsed) {
    if (log_->in_project(decl)) written.push_back(decl);
    for_each_flattened(decl, [&](Decl* inner) {
      if (log_->in_project(inner)) {
        // A project header included inside a library's namespace.
        if (!log_->in_project(decl)) written.push_back(inner);
      } else {
        log_->note_library_declaration(inner);
      }
    });
  }
}

/// A body in a class is never skipped: it can see members that have not been read yet.
bool TranslationUnit::should_skip(const FunctionDecl* function) {
  const Token& current = parser_->getCurToken();
  if (skippable_.empty() || log_->hoisting.is_pending() || !current.isOneOf(tok::l_brace, tok::colon) ||
      function->isTemplated() || function->getLexicalDeclContext()->isRecord() ||
      !has_separate_body(function) || log_->tokens.empty() ||
      log_->tokens.back().location != current.getLocation()) {
    return false;
  }
  // Looking ahead logs the tokens. A constructor's initializers may have braces too.
  Preprocessor& preprocessor = compiler_->getPreprocessor();
  const std::size_t first = log_->tokens.size() - 1;
  bool in_body = current.is(tok::l_brace);
  int depth = in_body;
  tok::TokenKind previous = current.getKind();
  for (unsigned ahead = 0; !in_body || depth > 0; ++ahead) {
    const tok::TokenKind kind = preprocessor.LookAhead(ahead).getKind();
    if (kind == tok::eof) return false;
    in_body |= depth == 0 && kind == tok::l_brace && (previous == tok::r_paren || previous == tok::r_brace);
    depth += (kind == tok::l_brace || kind == tok::l_paren) - (kind == tok::r_brace || kind == tok::r_paren);
    previous = kind;
  }
  const TokenSpan body{first, log_->tokens.size() - 1};
  if (!std::ranges::binary_search(skippable_, skip_key(function, *log_, body))) return false;
  skipped_bodies[function] = body;
  return true;
}

TranslationUnit::~TranslationUnit() = default;

ExternalSource& TranslationUnit::external_source() {
  if (!external_source_) external_source_ = &ExternalSource::install(*compiler_);
  return *external_source_;
}

void TranslationUnit::note_precompiled_inputs() {
  bool stale = false;
  const auto built_at = changed_at(setup_.precompiled_header + ".hpp");  // Written as the build begins.
  ASTReader& reader = *compiler_->getASTReader();
  reader.visitInputFiles(reader.getModuleManager().getPrimaryModule(), /*IncludeSystem=*/true,
                         /*Complain=*/false, [&](const serialization::InputFile& input, bool) {
                           OptionalFileEntryRef file = input.getFile();
                           stale |= !file || input.isOutOfDate();
                           const std::string path = file ? normal_path(file->getName(), setup_.root) : "";
                           if (!file || is_inside(path, setup_.root + "/" + ara_folder::path)) return;
                           log_->note_outside_input(path);
                           // Clang compares only sizes and whole seconds.
                           stale |= !is_system_header(path) && changed_at(path) > built_at;
                         });
  if (stale) throw Declined{"a header has changed since it was precompiled"};
}

bool TranslationUnit::parse_next(std::vector<Decl*>& parsed) {
  Parser::DeclGroupPtrTy group;
  Sema::ModuleImportState imports = Sema::ModuleImportState::NotACXX20Module;
  if (parser_->ParseTopLevelDecl(group, imports)) return false;
  if (!group) return true;
  compiler_->getASTConsumer().HandleTopLevelDecl(group.get());
  llvm::append_range(parsed, group.get());
  return true;
}

FileID TranslationUnit::add_buffer(std::string_view text, const std::string& name) {
  return sources().createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, name), SrcMgr::C_User, 0, 0,
                                sources().getLocForEndOfFile(sources().getMainFileID()));
}

std::vector<Decl*> TranslationUnit::parse_in(const DeclContext* context, FileID buffer) {
  std::string opening;
  std::string closing;
  for (; !context->isTranslationUnit(); context = context->getLexicalParent()) {
    const auto* space = dyn_cast<NamespaceDecl>(context);
    opening.insert(0, !space ? (context->isExternCContext() ? "extern \"C\" {" : "extern \"C++\" {")
                      : space->isInline() ? "inline namespace " + space->getName().str() + " {"
                                          : "namespace " + space->getName().str() + " {");
    closing += '}';
  }
  // The preprocessor reads the last buffer entered first.
  for (FileID part : {add_buffer(closing, "<closing>"), buffer, add_buffer(opening, "<opening>")}) {
    compiler_->getPreprocessor().EnterSourceFile(part, nullptr, {});
  }
  return parse_entered();
}

/// Parses the buffers just entered. Stops before end-of-file, where Clang would run its whole-file checks.
std::vector<Decl*> TranslationUnit::parse_entered() {
  std::vector<Decl*> parsed;
  parser_->ConsumeToken();  // The eof token of the previous parse.
  while (parser_->getCurToken().isNot(tok::eof) && parse_next(parsed)) {
  }
  return parsed;
}

CachedTokens TranslationUnit::preprocess(FileID buffer) {
  Preprocessor& preprocessor = compiler_->getPreprocessor();
  preprocessor.EnterSourceFile(buffer, nullptr, {});
  CachedTokens tokens;
  Token token;
  for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) tokens.push_back(token);
  return tokens;
}

void TranslationUnit::parse_body(FunctionDecl* function, CachedTokens tokens) {
  function->setBody(nullptr);
  function->setHasSkippedBody(false);
  skipped_bodies.erase(function);
  for (Decl* local : llvm::to_vector(function->decls())) function->removeDecl(local);

  // The preprocessor points into these tokens until its next Lex(), so they must outlive this call.
  Sema& sema = compiler_->getSema();
  LateParsedTemplate& late = *late_bodies_.emplace_back(std::make_unique<LateParsedTemplate>(
      LateParsedTemplate{std::move(tokens), function, sema.getCurFPFeatures()}));
  sema.LateTemplateParser(sema.OpaqueParser, late);
  if (parser_->getCurToken().isNot(tok::eof)) throw Declined{"the body ends early"};
}

void TranslationUnit::instantiate_pending() {
  Sema& sema = compiler_->getSema();
  do {
    sema.PerformPendingInstantiations();
  } while (sema.DefineUsedVTables() && !failed());
}

bool TranslationUnit::has_seen(StringRef identifier) {
  IdentifierTable& table = compiler_->getPreprocessor().getIdentifierTable();
  IdentifierInfoLookup* precompiled = table.getExternalIdentifierLookup();
  return table.find(identifier) != table.end() || (precompiled && precompiled->get(identifier));
}

void TranslationUnit::error(SourceLocation location, const std::string& message) {
  DiagnosticsEngine& engine = compiler_->getDiagnostics();
  engine.Report(location, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message;
}

Hash skip_key(const FunctionDecl* function, const PreprocessorLog& log, TokenSpan body) {
  Hasher hasher;
  if (function->getIdentifier()) hasher.add(function->getName());
  for (std::size_t i = body.first; i <= body.last; ++i) hasher.add(log.tokens[i].spelling);
  return hasher.value();
}

bool has_separate_body(const FunctionDecl* function) {
  return !function->isConstexpr() && !function->getDeclaredReturnType()->getContainedDeducedType() &&
         !function->hasAttr<AlwaysInlineAttr>() && !function->isDefaulted() && !function->isDeleted() &&
         !function->isImplicit() && !function->isMultiVersion();
}

void for_each_flattened(Decl* decl, const std::function<void(Decl*)>& visit) {
  if (!isa<NamespaceDecl, LinkageSpecDecl>(decl)) return visit(decl);
  for (Decl* inner : cast<DeclContext>(decl)->decls()) for_each_flattened(inner, visit);
}

}  // namespace ara::worker
