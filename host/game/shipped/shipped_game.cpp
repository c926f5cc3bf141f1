#include "host/game/shipped/shipped_game.hpp"

#include <unordered_map>

#include "runtime/base/support/binary.hpp"

namespace ara::host {
namespace {

GameOptions completed(GameOptions options) {
  const detail::ShippedProgram& program = detail::shipped_program();
  std::map<std::string, std::string_view> files;
  for (const detail::ShippedFile& file : program.files) files.emplace(file.path, file.bytes);
  options.files = embedded_files(std::move(files));
  options.scene = program.scene;
  options.tick_rate = program.tick_rate;
  return options;
}

SymbolResolver resolver() {
  std::unordered_map<std::string_view, void*> addresses;
  for (const detail::ShippedSymbol& symbol : detail::shipped_program().symbols) {
    addresses.emplace(symbol.name, symbol.address);
  }
  return [addresses = std::move(addresses)](const std::string& name) {
    const auto found = addresses.find(name);
    return found == addresses.end() ? nullptr : found->second;
  };
}

}  // namespace

ShippedGame::ShippedGame(GameOptions options, const std::optional<std::string>& snapshot)
    : game_(completed(std::move(options)), guard_, resolver()) {
  game_.start(from_binary<Schema>(detail::shipped_program().schema), snapshot);
}

}  // namespace ara::host
