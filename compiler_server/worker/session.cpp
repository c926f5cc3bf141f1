#include "compiler_server/worker/session.hpp"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>

namespace ara::worker {
using namespace clang;

namespace {

/// These warnings speak of the whole file, which a parse that skips bodies has not seen.
void ignore_whole_file_warnings(DiagnosticsEngine& engine) {
  for (const char* group : {"unused-function", "unused-member-function", "unused-const-variable",
                            "unused-template", "unneeded-internal-declaration", "unused-private-field",
                            "undefined-internal", "undefined-inline", "unused-variable"}) {
    engine.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored);
  }
}

}  // namespace

class Session::Consumer : public ASTConsumer, public ASTMutationListener {
 public:
  explicit Consumer(Session& session) : session_(session) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* decl : group) finish({Finished::declaration, decl});
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl* decl) override { finish({Finished::declaration, decl}); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* decl) override {
    finish({Finished::static_member, decl});
  }
  void HandleVTable(CXXRecordDecl* decl) override { finish({Finished::vtable, decl}); }

  ASTMutationListener* GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const TagDecl* decl) override {
    if (session_.log_ && session_.log_->in_project(decl))
      session_.types.push_back(const_cast<TagDecl*>(decl));
  }

  bool shouldSkipFunctionBody(Decl* decl) override {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    return function && session_.skip_ && session_.skip_(session_, function);
  }

 private:
  void finish(Finished item) {
    session_.finished.push_back(item);
    if (session_.on_finished) session_.on_finished(item);
  }

  Session& session_;
};

class Session::Action : public ASTFrontendAction {
 public:
  explicit Action(Session& session) : session_(session) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance&, StringRef) override {
    return std::make_unique<Consumer>(session_);
  }

 private:
  Session& session_;
};

Session::Session(CompileSetup setup, Purpose purpose, SkipRule skip)
    : setup_(std::move(setup)), skip_(std::move(skip)), collector_(make_collector(setup_, diagnostics)) {
  std::shared_ptr<CompilerInvocation> invocation = make_invocation(setup_, purpose, "c++", *collector_);
  if (!invocation) return;
  bool precompiled = purpose == Purpose::play && !setup_.precompiled_header.empty();
  if (precompiled) invocation->getPreprocessorOpts().ImplicitPCHInclude = setup_.precompiled_header;
  compiler_ = make_compiler(std::move(invocation), *collector_);
  if (skip_) ignore_whole_file_warnings(compiler_->getDiagnostics());

  action_ = std::make_unique<Action>(*this);
  if (!compiler_->createTarget() ||
      !action_->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs[0])) {
    if (precompiled) throw Declined{"the precompiled header cannot be used"};
    return;
  }
  Preprocessor& preprocessor = compiler_->getPreprocessor();
  preprocessor.enableIncrementalProcessing();
  log_ = std::make_unique<SourceLog>(setup_, preprocessor);
  if (precompiled) note_precompiled_inputs();
  compiler_->createSema(TU_Complete, nullptr);
  parser_ = std::make_unique<Parser>(preprocessor, compiler_->getSema(), /*SkipFunctionBodies=*/bool(skip_));

  preprocessor.EnterMainSourceFile();
  if (ExternalASTSource* external = context().getExternalSource()) {
    external->StartTranslationUnit(&compiler_->getASTConsumer());
  }
  parser_->Initialize();
  compiler_->getSema().ActOnStartOfTranslationUnit();
  while (parse_next(written)) {
  }
  std::erase_if(written, [&](const Decl* decl) { return !log_->in_project(decl); });
  skip_ = {};
}

Session::~Session() = default;

void Session::note_precompiled_inputs() {
  bool stale = false;
  ASTReader& reader = *compiler_->getASTReader();
  reader.visitInputFiles(reader.getModuleManager().getPrimaryModule(), /*IncludeSystem=*/true,
                         /*Complain=*/false, [&](const serialization::InputFile& input, bool) {
                           OptionalFileEntryRef file = input.getFile();
                           stale |= !file || input.isOutOfDate();
                           if (file && !file->getName().starts_with(setup_.root + "/.ara/")) {
                             log_->note_outside_input(file->getName().str());
                           }
                         });
  if (stale) throw Declined{"a header has changed since it was precompiled"};
}

bool Session::parse_next(std::vector<Decl*>& parsed) {
  Parser::DeclGroupPtrTy group;
  Sema::ModuleImportState imports = Sema::ModuleImportState::NotACXX20Module;
  if (parser_->ParseTopLevelDecl(group, imports)) return false;
  if (!group) return true;
  compiler_->getASTConsumer().HandleTopLevelDecl(group.get());
  llvm::append_range(parsed, group.get());
  return true;
}

FileID Session::add_buffer(std::string_view text, const std::string& name) {
  return sources().createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, name), SrcMgr::C_User, 0, 0,
                                sources().getLocForEndOfFile(sources().getMainFileID()));
}

std::vector<Decl*> Session::parse_in(const DeclContext* context, FileID buffer) {
  std::string opening;
  std::string closing;
  for (; !context->isTranslationUnit(); context = context->getLexicalParent()) {
    const auto* space = dyn_cast<NamespaceDecl>(context);
    opening.insert(0, !space ? (context->isExternCContext() ? "extern \"C\" {" : "extern \"C++\" {")
                      : space->isInline() ? "inline namespace " + space->getName().str() + " {"
                                          : "namespace " + space->getName().str() + " {");
    closing += '}';
  }
  // The last one entered is read first.
  for (FileID part : {add_buffer(closing, "<closing>"), buffer, add_buffer(opening, "<opening>")}) {
    compiler_->getPreprocessor().EnterSourceFile(part, nullptr, {});
  }
  // Stops short of the end, where Clang would check the whole file again.
  std::vector<Decl*> parsed;
  parser_->ConsumeToken();  // The end of what was parsed before.
  while (parser_->getCurToken().isNot(tok::eof) && parse_next(parsed)) {
  }
  return parsed;
}

CachedTokens Session::preprocess(FileID buffer) {
  Preprocessor& preprocessor = compiler_->getPreprocessor();
  preprocessor.EnterSourceFile(buffer, nullptr, {});
  CachedTokens tokens;
  Token token;
  for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) tokens.push_back(token);
  return tokens;
}

void Session::parse_body(FunctionDecl* function, CachedTokens tokens) {
  function->setBody(nullptr);
  function->setHasSkippedBody(false);
  for (Decl* local : llvm::to_vector(function->decls())) function->removeDecl(local);

  // The preprocessor reads from these tokens until it is next asked for one, so they have to last.
  Sema& sema = compiler_->getSema();
  LateParsedTemplate& late = *late_bodies_.emplace_back(std::make_unique<LateParsedTemplate>(
      LateParsedTemplate{std::move(tokens), function, sema.getCurFPFeatures()}));
  sema.LateTemplateParser(sema.OpaqueParser, late);
  if (parser_->getCurToken().isNot(tok::eof)) throw Declined{"the body ends early"};
}

void Session::instantiate_pending() {
  Sema& sema = compiler_->getSema();
  do {
    sema.PerformPendingInstantiations();
  } while (sema.DefineUsedVTables() && !failed());
}

bool Session::has_seen(StringRef identifier) {
  IdentifierTable& table = compiler_->getPreprocessor().getIdentifierTable();
  IdentifierInfoLookup* precompiled = table.getExternalIdentifierLookup();
  return table.find(identifier) != table.end() || (precompiled && precompiled->get(identifier));
}

bool Session::reads_positions() {
  return has_seen("source_location") || std::ranges::any_of(log_->tokens, [](const LoggedToken& token) {
           return token.kind == tok::kw___builtin_LINE || token.kind == tok::kw___builtin_COLUMN;
         });
}

void Session::error(SourceLocation location, const std::string& message) {
  DiagnosticsEngine& engine = compiler_->getDiagnostics();
  engine.Report(location, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message;
}

void for_each_flattened(Decl* decl, const std::function<void(Decl*)>& visit) {
  if (!isa<NamespaceDecl, LinkageSpecDecl>(decl)) return visit(decl);
  for (Decl* inner : cast<DeclContext>(decl)->decls()) for_each_flattened(inner, visit);
}

}  // namespace ara::worker
