// Gives everything in a generated module the name that it has across the program, and describes it for the
// server.
#pragma once

#include "compiler_server/worker/backend.hpp"
#include "compiler_server/worker/codegen.hpp"

namespace ara::worker {

using Symbols = std::unordered_map<SymbolId, Symbol>;

/// The symbols that the roots lead to. A name is looked up in `symbols` first, then in `older`.
std::unordered_set<SymbolId> reachable(std::vector<SymbolId> roots, const Symbols& symbols,
                                       const Symbols& older);

/// Adds a symbol to a change if the unit has it otherwise. It keeps its object if its code is the same.
void add_if_changed(Symbol symbol, const Unit& unit, UnitChange& change);

class NamedModule {
 public:
  /// Rewrites the module. Afterwards only nameless things, such as string literals, have local linkage.
  NamedModule(Session& session, Fingerprints& prints, const Generator& generator, llvm::Module& module,
              const Unit& previous);

  /// Every definition. `object` is left for emit().
  Symbols describe();

  /// The definitions in the AST that the module refers to, and that neither it nor `previous` has.
  std::vector<clang::Decl*> missing_definitions() const;

  /// Whether a name or an initialization in it depends on what else was generated, so that part of a file
  /// would not come out as it does in the whole.
  bool numbers_unnamed_types() const { return numbers_unnamed_types_; }
  bool initializes_thread_locals() const { return initializes_thread_locals_; }

  /// Compiles the symbols given, and notes the object in each. Null if there are none.
  std::shared_ptr<CodeObject> emit(std::vector<Symbol>& symbols, ObjectWriter& writer);

  /// Leaves only declarations.
  void forget_definitions();

  /// Compiles stand-ins for the functions of `previous` that other code can enter, and adds their names.
  std::shared_ptr<CodeObject> emit_optimized(std::vector<std::string>& functions);

 private:
  struct Facts {
    const clang::NamedDecl* origin = nullptr;
    bool strong = false;
    bool root = false;
    bool per_thread = false;
    std::vector<DeclarationId> closures;
    llvm::GlobalVariable* follows = nullptr;
    llvm::Function* initializer = nullptr;
    std::uint64_t order = 0;
  };

  void gather();
  void link_companions();
  void link_initializers();
  void rename();
  void rename_coroutine_parts();
  std::string program_name(const llvm::GlobalObject& global, const Facts& facts,
                           const llvm::StringMap<int>& plain_name_counts) const;
  VariableFacts describe_variable(const Facts& facts);

  Session& session_;
  Fingerprints& prints_;
  const Generator& generator_;
  llvm::Module& module_;
  const Unit& previous_;
  llvm::MapVector<llvm::GlobalObject*, Facts> named_;
  bool numbers_unnamed_types_ = false;
  bool initializes_thread_locals_ = false;
};

}  // namespace ara::worker
