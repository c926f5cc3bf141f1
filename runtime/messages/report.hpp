// The account of one reload, begun by the compile server and completed by the player.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/support/diagnostic.hpp"

namespace ara {

enum class Level : std::uint8_t { load, bodies, additions, swap, restart };  // 0 to 4
enum class Origin : std::uint8_t { load, save, agent };
enum class ModuleAction : std::uint8_t { patched, rebuilt, relinked };

struct ModuleChange {
  std::string name;
  ModuleAction action = ModuleAction::patched;
  ARA_FIELDS(name, action)
};

struct Migration {
  std::string type;
  std::uint64_t count = 0;
  std::vector<std::string> added;
  std::vector<std::string> dropped;
  std::vector<std::string> defaulted;
  ARA_FIELDS(type, count, added, dropped, defaulted)
};

struct Milliseconds {
  double compile = 0;
  double link = 0;
  double swap = 0;
  double total = 0;
  ARA_FIELDS(compile, link, swap, total)
};

struct ReloadReport {
  Level level = Level::load;
  bool applied = false;
  Origin origin = Origin::load;
  std::string reason;
  std::vector<std::string> files;
  std::vector<ModuleChange> modules;
  std::vector<Migration> migrations;
  std::vector<std::string> reset;
  Milliseconds ms;
  std::vector<Diagnostic> diagnostics;
  ARA_FIELDS(level, applied, origin, reason, files, modules, migrations, reset, ms, diagnostics)
};

}  // namespace ara
