#include "tests/bench/measuring.hpp"

#include <thread>

#include "tests/bench/processes.hpp"

namespace ara::bench {

using namespace std::chrono_literals;
using test::Json;
using Words = std::vector<std::string>;

Json await_applied(test::Game& game) {
  std::this_thread::sleep_for(100ms);  // Keeps this program off the processors while the edit is timed.
  return game.applied();
}

double latency_ms(test::Game& game, int stamp, double saved_ms) {
  game.step();
  game.act("resume");
  const double ran = game.call("ran_at", {{"stamp", stamp}});
  if (ran < saved_ms) throw std::runtime_error("an edit was reported as applied, but never ran");
  return ran - saved_ms;
}

double baseline_ms(const test::Game& game, const std::string& file) {
  Words compiler = Json::parse(game.read(".ara/compile_commands.json"))[0]["arguments"];
  compiler.resize(compiler.size() - 2);  // "-c" and the file.
  compiler.insert(compiler.end(), {"-O0", "-g", "-fPIC", "-w"});
  const auto compile = [&](const Words& more) {
    Words command = compiler;
    command.insert(command.end(), more.begin(), more.end());
    const double began = now_ms();
    const test::Finished finished = test::run(command, "", game.scratch.path());
    if (finished.status != 0) throw std::runtime_error("the baseline failed: " + finished.err);
    return now_ms() - began;
  };
  compile({"-xc++-header", "-fpch-instantiate-templates", game.root / "game/common.hpp", "-o", "common.pch"});
  const Words rebuild{"-include-pch",   "common.pch", "-shared",    "-fuse-ld=lld",
                      game.root / file, "-o",         "baseline.so"};
  return median({compile(rebuild), compile(rebuild), compile(rebuild)});
}

void show_server_usage(Table& table, test::Game& game) {
  wait_until_settled(game);
  const ServerUsage before = server_usage(game);
  std::this_thread::sleep_for(5s);
  table.at_most("server and workers", before.megabytes, "MB", 2048);
  table.at_most("their processor time in 5 idle seconds", server_usage(game).cpu_ms - before.cpu_ms, "ms",
                10);
}

}  // namespace ara::bench
