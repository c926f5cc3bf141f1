// The player's threads together: the test is the supervisor on one, and a session ticks on another.
#include "host/live/session.hpp"

#include <sys/socket.h>

#include <array>
#include <thread>

#include "runtime/messages/channel.hpp"
#include "tests/host/patches.hpp"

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
      Session session(Descriptor(theirs), {.signal_handlers = false}, {});
      for (session.poll(); !session.exit_status(); session.poll()) {
        if (session.game() != nullptr && !session.paused()) session.tick();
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

TEST_CASE_METHOD(Supervised, "Patches, actions and faults cross between the threads of a ticking session") {
  send(version(0, Level::load));
  for (int number = 0; number < 8; ++number) {
    REQUIRE(await<Verdict>().outcome == Outcome::applied);
    CHECK(test::contains(await<FaultEvent>().message, "version " + std::to_string(number)));
    send(Action{1, "query", "{}"});
    CHECK_FALSE(await<Reply>().failed);
    send(version(number + 1, number % 2 == 0 ? Level::bodies : Level::swap));
    send(AssetChanged{"assets/unused.txt"});
    send(Flush{1});
  }
}

}  // namespace
}  // namespace ara::host
