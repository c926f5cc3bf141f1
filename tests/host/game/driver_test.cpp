// The player's threads together: the test is the supervisor on one, and a GameDriver ticks on another.
#include "host/game/driver/game_driver.hpp"

#include "tests/support/fake_supervisor.hpp"
#include "tests/support/patches.hpp"

namespace ara::host {
namespace {

void play(Descriptor socket) {
  GameDriver driver(std::move(socket), {.signal_handlers = false}, {});
  for (driver.poll(); !driver.exit_status(); driver.poll()) {
    if (driver.game() != nullptr && !driver.paused()) driver.tick();
  }
}

/// A program whose one system throws its version.
Patch version(int number, Level level) {
  Patch patch = patch_of("void fail() { throw \"version " + std::to_string(number) +
                             "\"; }\n"
                             "void invoke(void (*function)()) { function(); }",
                         {{"fail"}, {"invoke"}});
  patch.report.level = level;
  if (level != Level::bodies)
    patch.schema = Schema{.functions = {{.name = "fail", .symbol = "fail", .invoke = "invoke"}}};
  return patch;
}

TEST_CASE("Patches, actions and faults cross between the threads of a ticking game") {
  // Compiled before any thread starts: ThreadSanitizer does not see libuv close the compiler's pipes, and
  // takes the next use of their descriptors for a race.
  constexpr int rounds = 8;
  std::vector<Patch> versions{version(0, Level::load)};
  for (int number = 1; number <= rounds; ++number)
    versions.push_back(version(number, number % 2 == 1 ? Level::bodies : Level::swap));

  const FakeSupervisor player(play);
  player.send(versions.front());
  for (int number = 0; number < rounds; ++number) {
    REQUIRE(player.await<Verdict>().outcome == Outcome::applied);
    CHECK(test::contains(player.await<FaultEvent>().message, "version " + std::to_string(number)));
    player.send(Action{1, "query", "{}"});
    CHECK_FALSE(player.await<Reply>().failed);
    player.send(versions.at(number + 1));
    player.send(AssetChanged{"assets/unused.txt"});
    player.send(Flush{1});
  }
}

}  // namespace
}  // namespace ara::host
