// Compares the newest code with the running code. Does not decide what to do about the differences.
#pragma once

#include "compiler_server/pipeline/plan/running.hpp"
#include "compiler_server/pipeline/plan/unit_index.hpp"

namespace ara::server {

/// The definition that a linker would pick, when several sources define a symbol.
struct Chosen {
  const CompiledSymbol* symbol = nullptr;
  const UnitRecord* source = nullptr;
};

struct SymbolChange {
  SymbolId id{};
  const RunningSymbol* before = nullptr;
  Chosen after;
};

struct DeclarationChange {
  DeclarationId id{};
  const Declaration* before = nullptr;
  std::optional<Declaration> after;
};

struct Difference {
  std::vector<SymbolChange> symbols;
  std::vector<DeclarationChange> declarations;
  std::vector<heap::TypePtr> types;  // Those that are new, or have another description.
  std::optional<Schema> schema;      // Set only if the schema has changed.

  // Paths are absolute.
  std::set<std::string> files;
  std::vector<std::string> added_files;  // Sources, and headers that a source did not include before.
  std::vector<std::string> files_that_include_more;
  std::vector<std::string> removed_files;
  std::set<std::string> edited_modules;     // Those with a changed file of their own, or changed code.
  std::set<std::string> changed_manifests;  // By module; added and removed ones too.
  bool project_manifest = false;

  std::map<NodeId, std::string> edits;         // The nodes that the user edited, with their names.
  std::vector<std::string> left_to_libraries;  // Functions that are still called, and no longer defined.
  std::vector<Diagnostic> errors;              // Link errors.
};

Chosen choose(const UnitIndex& sources, SymbolId id);
Difference compare(const UnitIndex& sources, const Touched& touched, const Running& running);

/// One "undefined symbol" error for each name, located at a function that uses it.
std::vector<Diagnostic> undefined_errors(const UnitIndex& sources, const std::vector<std::string>& names);

}  // namespace ara::server
