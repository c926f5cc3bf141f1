// A process with no Game takes patches, and a commit takes its migrators through their steps.
#include <algorithm>

#include "host/linker/linker.hpp"
#include "host/process/patching/patch_runtime.hpp"
#include "tests/support/fake_supervisor.hpp"
#include "tests/support/patches.hpp"

namespace ara::host {
namespace {

/// Logs each step with the version of the code that it ran under, such as "a.read:1".
class LoggingMigrator final : public Migrator {
 public:
  LoggingMigrator(std::string name, std::function<void(const std::string&)> log)
      : name_(std::move(name)), log_(std::move(log)) {}

  std::optional<Fault> read(const Patch& patch) override {
    failing_step_ = patch.report.reason;
    return step("read");
  }
  std::optional<Fault> build() override { return step("build"); }
  void retire() override { step("retire"); }
  std::vector<Migration> publish() override {
    step("publish");
    return {{.type = name_}};
  }
  void cancel() override { step("cancel"); }

 private:
  std::optional<Fault> step(const std::string& step) {
    log_(name_ + "." + step);
    return failing_step_ == name_ + "." + step ? std::optional(Fault{name_, "it broke"}) : std::nullopt;
  }

  std::string name_;
  std::function<void(const std::string&)> log_;
  std::string failing_step_;
};

/// Replies to any action with its log, and the version of the code that now runs.
class PlainProgram final : public PatchTarget {
 public:
  explicit PlainProgram(Descriptor socket)
      : patches_(std::move(socket), linker_, {.signal_handlers = false}, *this) {}

  static void run(Descriptor socket) {
    PlainProgram program(std::move(socket));
    while (!program.patches_.exit_status()) {
      program.patches_.wait_until(Clock::now() + std::chrono::hours(1));
      program.patches_.poll();
    }
  }

 private:
  std::vector<Migrator*> migrators_for(const Patch& patch) override {
    if (patch.report.level != Level::swap) return {};
    return {&first_, &second_};
  }

  void on_message(const ToPlayer& message) override {
    log("now");
    patches_.send(Reply{std::get<Action>(message).id, false, std::exchange(log_, "")});
  }

  void log(const std::string& what) {
    const int version = reinterpret_cast<int (*)()>(linker_.address("version"))();
    log_ += (log_.empty() ? "" : " ") + what + ":" + std::to_string(version);
  }

  std::string log_;
  LoggingMigrator first_{"a", [this](const std::string& what) { log(what); }};
  LoggingMigrator second_{"b", [this](const std::string& what) { log(what); }};
  Linker linker_;
  PatchRuntime patches_;
};

Patch version(int number, Level level, std::string failing_step = "") {
  Patch patch = patch_of("int version() { return " + std::to_string(number) + "; }", {{"version"}});
  patch.report = {.level = level, .reason = std::move(failing_step)};
  return patch;
}

TEST_CASE("A process with no game takes a patch, with each migrator's steps under the right code") {
  struct Row {
    Level level;
    std::string failing_step;
    std::size_t migrations;
    std::string log;
  };
  const Row row = GENERATE(values<Row>({
      {Level::bodies, "", 0, "now:2"},
      {Level::swap, "", 2,
       "a.read:1 b.read:1 a.build:2 b.build:2 a.retire:1 b.retire:1 a.publish:2 b.publish:2 now:2"},
      {Level::swap, "a.read", 0, "a.read:1 a.cancel:1 now:1"},
      {Level::swap, "b.read", 0, "a.read:1 b.read:1 b.cancel:1 a.cancel:1 now:1"},
      {Level::swap, "b.build", 0, "a.read:1 b.read:1 a.build:2 b.build:2 b.cancel:1 a.cancel:1 now:1"},
  }));
  const Patch first = version(1, Level::load);
  const Patch second = version(2, row.level, row.failing_step);

  const FakeSupervisor program(PlainProgram::run);
  program.send(first);
  REQUIRE(program.await<Verdict>().outcome == Outcome::applied);
  program.send(second);
  const auto verdict = program.await<Verdict>();
  CHECK(verdict.outcome == (row.failing_step.empty() ? Outcome::applied : Outcome::refused));
  CHECK(verdict.report.migrations.size() == row.migrations);
  program.send(Action{1, "log", "{}"});
  CHECK(program.await<Reply>().text == row.log);
}

}  // namespace
}  // namespace ara::host
