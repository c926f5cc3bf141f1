// The player's threads together: the test is the supervisor on one, and a session ticks on another.
#include "host/game/driver/game_driver.hpp"

#include <sys/socket.h>

#include <array>
#include <thread>

#include "runtime/base/ipc/channel.hpp"
#include "tests/support/patches.hpp"

namespace ara::host {
namespace {

class Supervised {
 public:
  Supervised() {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    socket_ = Descriptor(ends[0]);
    send(Launch{.root = scratch_.path(), .headless = true});
    player_ = std::jthread([theirs = ends[1]] {
      GameDriver driver(Descriptor(theirs), {.signal_handlers = false}, {});
      for (driver.poll(); !driver.exit_status(); driver.poll()) {
        if (driver.game() != nullptr && !driver.paused()) driver.tick();
      }
    });
  }

  ~Supervised() { shutdown(socket_.get(), SHUT_RDWR); }

  void send(const ToPlayer& message) const { REQUIRE(send_frame(socket_.get(), encode_to_player(message))); }

  template <class Message>
  Message await() const {
    while (true) {
      FromPlayer message = decode_from_player(receive_frame(socket_.get()).value());
      if (auto* wanted = std::get_if<Message>(&message)) return std::move(*wanted);
    }
  }

 private:
  test::Scratch scratch_;
  Descriptor socket_;
  std::jthread player_;
};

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

TEST_CASE("Patches, actions and faults cross between the threads of a ticking session") {
  // Compiled before any thread starts: ThreadSanitizer does not see libuv close the compiler's pipes, and
  // takes the next use of their descriptors for a race.
  constexpr int rounds = 8;
  std::vector<Patch> versions{version(0, Level::load)};
  for (int number = 1; number <= rounds; ++number)
    versions.push_back(version(number, number % 2 == 1 ? Level::bodies : Level::swap));

  const Supervised player;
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
