#include "compiler_server/worker/source_log.hpp"

#include <filesystem>

#include "runtime/support/files.hpp"

namespace ara::worker {
using namespace clang;

std::string normal_path(std::string_view path, const std::string& root) {
  std::string plain = resolve(root, path);
  if (path.find("..") == std::string_view::npos) return plain;
  // After a symbolic link, ".." leads elsewhere than the text says.
  const std::filesystem::path whole = std::filesystem::path(root) / path;
  std::error_code error;
  return std::filesystem::equivalent(plain, whole, error) ? plain : real_path(whole);
}

Location place_of(const SourceManager& sources, SourceLocation location, const std::string& root) {
  PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(location));
  if (presumed.isInvalid()) return {};
  return {shown_path(root, normal_path(presumed.getFilename(), root)), presumed.getLine(),
          presumed.getColumn()};
}

class SourceLog::Callbacks : public PPCallbacks {
 public:
  explicit Callbacks(SourceLog& log) : log_(log) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const SourceManager& sources = log_.preprocessor_.getSourceManager();
    OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    if (reason == LexedFileChangeReason::EnterFile && entry)
      log_.note_file(*entry, sources.getBufferData(file));
  }

  void EmbedDirective(SourceLocation, StringRef, bool, OptionalFileEntryRef file,
                      const LexEmbedParametersResult& parameters) override {
    if (!file) return;
    const std::string contents = read_file(file->getName().str()).value_or("");
    log_.note_file(*file, contents);
    // The bytes reach the parser as no ordinary token, so any change to them has to count for the whole file.
    log_.library_tokens.add(hash_of(contents))
        .add(parameters.MaybeLimitParam ? parameters.MaybeLimitParam->Limit : SIZE_MAX)
        .add(parameters.MaybeOffsetParam ? parameters.MaybeOffsetParam->Offset : 0);
  }

  void InclusionDirective(SourceLocation hash, const Token&, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module*, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!log_.preprocessor_.getSourceManager().isWrittenInMainFile(hash)) return;
    log_.includes_and_pragmas.push_back(hash);
    if (file) log_.direct_includes.push_back(*file);
  }

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind) override {
    if (!log_.in_project(location)) return;
    const SourceManager& sources = log_.preprocessor_.getSourceManager();
    StringRef line = StringRef(sources.getCharacterData(location)).split('\n').first.rtrim();
    if (line.ends_with("once")) return;
    log_.includes_and_pragmas.push_back(location);
    log_.tokens.push_back({.location = location, .spelling = hash_of(line)});
  }

  void MacroExpands(const Token& name, const MacroDefinition&, SourceRange, const MacroArgs*) override {
    if (!log_.in_project(name.getLocation())) return;
    const IdentifierInfo* macro = name.getIdentifierInfo();
    log_.expanded_macros.push_back(macro);
    if (macro->isStr("__LINE__")) log_.line_uses.push_back(name.getLocation());
    if (macro->isStr("__COUNTER__")) log_.uses_counter = true;
  }

  void MacroDefined(const Token& name, const MacroDirective*) override { changed(name); }
  void MacroUndefined(const Token& name, const MacroDefinition&, const MacroDirective*) override {
    changed(name);
  }

 private:
  void changed(const Token& name) {
    if (log_.in_project(name.getLocation())) {
      log_.macro_changes.emplace_back(name.getIdentifierInfo(), name.getLocation());
    }
  }

  SourceLog& log_;
};

SourceLog::SourceLog(const CompileSetup& setup, Preprocessor& preprocessor)
    : setup_(setup), preprocessor_(preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
  preprocessor.setTokenWatcher([this](const Token& token) { note_token(token); });
}

bool SourceLog::is_watched(std::string_view path) const {
  if (is_inside(path, setup_.root + "/.ara")) return false;
  return path == setup_.source || std::ranges::any_of(setup_.watched, [&](const std::string& folder) {
           return is_inside(path, folder);
         });
}

bool SourceLog::in_project(SourceLocation location) {
  const SourceManager& sources = preprocessor_.getSourceManager();
  if (location.isInvalid()) return false;
  location = sources.getExpansionLoc(location);
  if (sources.isLoadedSourceLocation(location)) return false;  // The precompiled header has libraries only.
  auto [entry, is_new] = project_files_.try_emplace(sources.getFileID(location));
  if (is_new) {
    StringRef name = sources.getBufferName(location);
    entry->second = !name.starts_with("<") && is_watched(normal_path(name, setup_.root));
  }
  return entry->second;
}

Location SourceLog::place(SourceLocation location) const {
  return place_of(preprocessor_.getSourceManager(), location, setup_.root);
}

std::string SourceLog::module_at(SourceLocation location) const {
  std::string path = normal_path(place(location).file, setup_.root);
  std::string module = setup_.module;
  for (const auto& [folder, name] : setup_.module_folders) {  // A nested folder sorts after its parent.
    if (is_inside(path, folder)) module = name;
  }
  return module;
}

void SourceLog::note_outside_input(const std::string& path) {
  if (Hash stamp = outside_stamp(path)) outside_inputs[path] = stamp;
}

void SourceLog::note_file(FileEntryRef file, std::string_view contents) {
  std::string path = normal_path(file.getName(), setup_.root);
  if (is_watched(path)) {
    inputs[path] = hash_of(contents);
  } else {
    note_outside_input(file.getName().str());
  }
}

void SourceLog::note_token(const Token& token) {
  if (token.isAnnotation() || token.is(tok::eof)) return;
  Hash spelling = token.getKind();
  if (const IdentifierInfo* name = token.getIdentifierInfo()) {
    spelling = hash_of(name->getName());
  } else if (token.isLiteral()) {
    llvm::SmallString<64> buffer;
    spelling = hash_of(preprocessor_.getSpelling(token, buffer));
  }
  if (in_project(token.getLocation())) {
    tokens.push_back({token.getLocation(), token.getKind(), spelling, token.getIdentifierInfo()});
  } else {
    library_tokens.add(spelling);
    if (token.is(tok::identifier)) library_names.insert(spelling);
  }
}

}  // namespace ara::worker
