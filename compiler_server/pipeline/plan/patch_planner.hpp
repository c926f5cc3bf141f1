// The newest code that compiled, beside the code that the player has confirmed. Their difference is the
// next patch. Needs no compiler, player or file.
#pragma once

#include <memory>

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/pipeline/impact/symbol_index.hpp"
#include "compiler_server/pipeline/plan/module_facts.hpp"
#include "compiler_server/pipeline/plan/plan.hpp"

namespace ara::server {

class PatchPlanner {
 public:
  explicit PatchPlanner(std::string root);
  ~PatchPlanner();

  /// In dependency order. `project_manifest` is the hash of ara.project.toml.
  void set_modules(std::vector<ModuleFacts> modules, Hash project_manifest);

  /// What CompileSetup::unit must be for a source file. A file that has only been renamed keeps its number,
  /// and so its statics: remove the old unit first.
  Hash unit_number(const std::string& source, Hash content);
  const Unit* unit(const std::string& source) const;
  std::vector<std::string> sources() const;
  void update(const std::string& source, const std::string& module, Hash number, UnitChange change);
  /// Takes a whole unit, from the cache.
  void replace(const std::string& source, const std::string& module, Hash number, Unit unit);
  void remove(const std::string& source);

  /// What the game may point to in the source's code, also if an earlier server compiled that.
  HeldSymbols held(const std::string& source) const;
  /// Null if none has the symbol.
  const Unit* unit_with(SymbolId id) const;
  const SymbolIndex& symbols() const;
  /// The outline's sections, from those that a worker has sent and those that it knew the server to have.
  std::vector<SectionPtr> take_sections(Survey& survey);

  /// Offers the result of an OptimizeJob on the unit as it now is. The next plan carries it.
  void offer_optimized(const std::string& source, std::shared_ptr<CodeObject> object,
                       std::vector<std::string> functions);
  bool is_optimized(const std::string& source) const;
  /// Whether the manifest says so, or the module has been edited since it loaded.
  bool is_hot(const std::string& module) const;
  bool is_loaded() const;

  Plan plan(const PlanOptions& options);
  /// Records an applied patch. A new server calls it with each earlier entry, in order, before all else.
  void confirm(std::string_view journal);
  /// The errors for the names in a Verdict, each at a place that uses the name.
  std::vector<Diagnostic> explain_undefined(const std::vector<std::string>& names) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ara::server
