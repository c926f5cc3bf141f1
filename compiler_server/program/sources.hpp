// The newest good compile of each source file, indexed by what each defines.
#pragma once

#include <span>

#include "compiler_server/program/module_facts.hpp"
#include "compiler_server/unit/unit.hpp"

namespace ara::server {

struct Source {
  std::string path;
  std::string module;
  Hash number = 0;
  Unit unit;
  std::shared_ptr<CodeObject> optimized;
  std::vector<std::string> optimized_functions;
};

/// What may differ from the running program, each with the count of changes at which it was last touched.
struct Touched {
  std::unordered_map<SymbolId, std::uint64_t> symbols;
  std::unordered_map<DeclarationId, std::uint64_t> declarations;
  std::map<std::string, std::uint64_t> paths;
  std::vector<std::pair<LineShift, std::uint64_t>> line_shifts;
  std::uint64_t schema = 0;  // 0 if untouched.
};

class Sources {
 public:
  void update(const std::string& path, const std::string& module, Hash number, UnitChange change);
  void replace(const std::string& path, const std::string& module, Hash number, Unit unit);
  void remove(const std::string& path);

  /// Whether a linker would meet the first before the second.
  bool precedes(const Source& first, const Source& second) const;
  std::vector<const Source*> in_order() const;
  std::size_t rank_of(const std::string& module) const;
  std::span<const Source* const> definers(SymbolId id) const;
  std::span<const Source* const> declarers(DeclarationId id) const;

  /// Forgets what was touched up to a count of changes.
  void settle(std::uint64_t count);

  std::vector<ModuleFacts> modules;  // In dependency order.
  Hash project_manifest = 0;
  std::map<std::string, Source> files;
  Touched touched;
  std::uint64_t changes = 1;

 private:
  using Index = std::unordered_map<Hash, std::vector<const Source*>>;
  void note_symbol(SymbolId id, const Source& source, bool present);
  void note_declaration(DeclarationId id, const Source& source, bool present);
  void note_all(const Source& source, bool present);

  Index definers_;
  Index declarers_;
};

}  // namespace ara::server
