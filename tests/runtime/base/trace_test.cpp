// The trace library. A process that joins a recording stays in it, so each story runs in a forked one.
#include "runtime/base/trace/trace.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>

#include "runtime/base/support/files.hpp"
#include "runtime/base/trace/session.hpp"
#include "runtime/base/trace/settings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

using namespace ara;
using Json = nlohmann::json;

namespace {

pid_t start_process(const std::function<void()>& story) {
  const pid_t child = ::fork();
  if (child != 0) return child;
  trace::name_process("child");
  story();
  ::_exit(0);
}

int wait_for(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

int in_process(const std::function<void()>& story) { return wait_for(start_process(story)); }

struct Recorded {
  Json finish() {
    recording.reset();
    return Json::parse(read_needed_file(file));
  }

  test::Scratch scratch;
  std::filesystem::path file = scratch.path() / "trace.json";
  std::optional<trace::TraceSession> recording{trace::Options{.file = file}};
};

std::vector<Json> named(const Json& events, const std::string& name) {
  std::vector<Json> found;
  std::ranges::copy_if(events, std::back_inserter(found),
                       [&](const Json& event) { return event.at("name") == name; });
  return found;
}

}  // namespace

TEST_CASE("nothing is recorded without a recording") {
  const trace::TraceSession none({});
  CHECK(in_process([] { ::_exit(trace::enabled() ? 1 : 0); }) == 0);
}

TEST_CASE_METHOD(Recorded, "a span keeps its detail as text, whatever it holds") {
  in_process([] {
    const trace::Span span("parse", std::string("a \"b\"\\,\n]{}\xff"));
    trace::note("hit");
  });
  const Json events = finish();
  const Json span = named(events, "parse").at(0);
  CHECK(span["ph"] == "X");
  CHECK(span["args"]["detail"] == "a \"b\"\\,\n]{}\uFFFD");
  CHECK(named(events, "hit").at(0)["ph"] == "i");
  CHECK(named(events, "process_name").at(0)["pid"] == span["pid"]);
}

TEST_CASE_METHOD(Recorded, "overlapping work is paired by id") {
  in_process([] {
    const Instant start = Clock::now();
    trace::span_since(start, "job", "first");
    trace::span_since(start, "job", "second");
  });
  const auto jobs = named(finish(), "job");
  REQUIRE(jobs.size() == 4);
  CHECK(jobs[0]["id2"] == jobs[1]["id2"]);
  CHECK(jobs[0]["id2"] != jobs[2]["id2"]);
}

TEST_CASE_METHOD(Recorded, "processes that write at once and are killed lose no event") {
  const auto story = [] {
    for (int i = 0; i < 200; ++i) trace::note("step", std::string(5000, 'x'));
    std::raise(SIGKILL);
  };
  for (const pid_t child : {start_process(story), start_process(story), start_process(story)})
    wait_for(child);
  CHECK(named(finish(), "step").size() == 600);
}

TEST_CASE_METHOD(Recorded, "a half-written event is left out") {
  std::ofstream(file, std::ios::app) << ",\n{\"name\":\"tor";
  in_process([] { trace::note("after"); });
  std::ofstream(file, std::ios::app) << ",";
  CHECK(named(finish(), "after").size() == 1);
}

TEST_CASE_METHOD(Recorded, "a process that outlives the recording cannot spoil the file") {
  const pid_t child = start_process([] {
    std::raise(SIGSTOP);
    trace::note("late");
  });
  ::waitpid(child, nullptr, WUNTRACED);
  const Json events = finish();
  ::kill(child, SIGCONT);
  wait_for(child);
  CHECK(Json::parse(read_needed_file(file)) == events);
}

TEST_CASE_METHOD(Recorded, "a file that takes over the trace's descriptor is not written to") {
  const std::filesystem::path other = scratch.path() / "other";
  in_process([&] {
    ::close_range(STDERR_FILENO + 1, ~0U, 0);
    for (int i = 0; i < 64; ++i) ::open(other.c_str(), O_WRONLY | O_CREAT, 0600);
    trace::note("after");
  });
  CHECK(read_needed_file(other).empty());
  CHECK(named(finish(), "after").size() == 1);
}

TEST_CASE_METHOD(Recorded, "settings that outlive their recording lead to no file") {
  const trace::Destinations stale = trace::inherited_settings().value();
  finish();
  const std::filesystem::path other = scratch.path() / "other";
  const Descriptor reused(::open(other.c_str(), O_WRONLY | O_CREAT, 0600));
  REQUIRE(reused.get() == stale.descriptor);
  const std::string finished = read_needed_file(file);

  trace::export_settings(stale);
  in_process([] { trace::note("stray"); });
  trace::remove_settings();
  CHECK(read_needed_file(other).empty());
  CHECK(read_needed_file(file) == finished);
}

TEST_CASE("a pipe is refused as a trace") {
  const test::Scratch scratch;
  const std::filesystem::path pipe = scratch.path() / "pipe";
  ::mkfifo(pipe.c_str(), 0600);
  CHECK_THROWS_WITH(trace::TraceSession({.file = pipe}),
                    Catch::Matchers::ContainsSubstring("not a regular file"));
}
