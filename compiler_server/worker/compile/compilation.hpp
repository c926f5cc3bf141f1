// One source file in a worker, from its parse to its machine code. Never freed: the process ends sooner than
// Clang can clean up.
#pragma once

#include "compiler_server/worker/codegen/demand.hpp"
#include "compiler_server/worker/codegen/named_module.hpp"
#include "compiler_server/worker/outline/declarations.hpp"

namespace ara::worker {

class Compilation {
 public:
  /// Parses the whole file.
  Compilation(const CompileSetup& setup, Purpose purpose);
  explicit Compilation(const OpenJob& job);

  /// Numbers the lambdas, and outlines the declarations, that have been parsed since the last call.
  void take_parsed();
  void name_closures();
  /// Has the bodies that are new since the last call read their constants at run time.
  void take_bodies();
  /// From now on, function templates are instantiated only where an edit needs them.
  void instantiate_on_demand();
  /// Readies a checkpoint for what the project uses of its libraries, and for its first machine code.
  void preload(const PreloadJob& job);
  /// Does ahead of an edit what does not depend on it, and frees what the last one made.
  void prepare();

  /// For all of a file that was parsed whole. Null after an error.
  llvm::Module* generate_module(Generator& generator, FreshFacts& facts);
  /// These two leave errors in the session.
  Generated generate_whole(const GenerateJob& job);
  /// Throws Declined.
  Generated generate_edit(const GenerateJob& job);

  TranslationUnit tu;
  std::optional<Fingerprints> prints;  // Both are empty if the session could not begin.
  std::optional<Outliner> outliner;

 private:
  std::vector<const clang::FunctionDecl*> revive(const GenerateJob& job);
  std::vector<clang::CXXRecordDecl*> stale_vtables(const KnownSymbols& known);
  Generated emit(NamedModule& named, Dependencies& dependencies, const KnownSymbols& known, FreshFacts facts);

  Purpose purpose_ = Purpose::play;
  std::size_t types_numbered_ = 0;
  std::size_t types_described_ = 0;
  std::size_t finished_fed_ = 0;
  llvm::DenseMap<NodeId, std::vector<Key>> constants_read_;
  llvm::DenseSet<const clang::Decl*> preloaded_;
  std::optional<Instantiator> instantiator_;
  std::optional<Generator> generator_;
  std::optional<ObjectWriter> writer_;  // Last: it refers to the generator's module.
};

}  // namespace ara::worker
