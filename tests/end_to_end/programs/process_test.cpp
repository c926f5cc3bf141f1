// A program under `ara run` is still the same process: its streams, its signals and its end.
#include <csignal>

#include "runtime/base/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/program.hpp"

namespace ara::test {
namespace {

const std::string counter = R"(static int total;
static int gain() { return 1; }
void frame() { std::printf("%d\n", total += gain()); })";

TEST_CASE("a program keeps its arguments, streams, name, children and exit status") {
  Program program(Files{{"main.cpp", R"(#include <cstdlib>
#include <filesystem>
#include <iostream>
struct Farewell { ~Farewell() { std::cout << " bye"; } } farewell;
int main(int, char** argv) {
  std::string word;
  std::cin >> word;
  std::cout << argv[1] << ' ' << word << ' ' << std::filesystem::read_symlink("/proc/self/exe").filename().string();
  std::cout << ' ' << (std::getenv("LD_PRELOAD") == nullptr);
  return 7;
})"},
                        {"wrapper", "#!/bin/sh\nexec ./program \"$@\"\n"}});
  std::filesystem::permissions(program.root / "wrapper", std::filesystem::perms::owner_all);
  program.build({ara_cxx, "-O2", "main.cpp", "-o", "program"});
  for (Words command :
       {Words{"./program"}, {ara_program, "run", "./program"}, {ara_program, "run", "./wrapper"}}) {
    command.emplace_back("--paused");
    const Finished finished = run(command, "typed", program.root);
    INFO(finished.err);
    CHECK(finished.status == 7);
    CHECK(finished.out == "--paused typed program 1 bye");
  }
}

TEST_CASE("a program starts and ends as it does alone") {
  Program program(Files{
      {"foreign.c", "int seed; __attribute__((constructor)) static void set_up(void) { seed = 42; }\n"},
      {"plugins/plugin.c", "int loaded;\n"},
      {"count.hpp",
       GENERATE("inline int& count() { static int own; return own; }\n",
                "struct State { static inline int own; };\ninline int& count() { return State::own; }\n")},
      {"hidden.cpp",
       "#include \"count.hpp\"\n[[gnu::visibility(\"default\")]] int bump() { return count() += 10; }\n"},
      {"loader.c",
       "#include <dlfcn.h>\ninline int one(void) { return 1; }\nint load(void) { return "
       "dlopen(\"plugin.so\", RTLD_NOW) ? one() : 0; }\n"},
      {"main.cpp", R"(#include <cerrno>
#include <cstdio>
#include <thread>
#include "count.hpp"
extern "C" int seed, load();
int bump(), early = seed;
[[gnu::destructor]] void last() { std::puts("last"); }
int main() {
  const int error = errno, theirs = bump();
  std::thread([=] { std::printf("%d %d %d %d %d\n", error, early, theirs, ++count(), load()); }).detach();
  pthread_exit(nullptr);
})"}});
  program.build({"gcc", "-c", "foreign.c"});
  program.build({"gcc", "-shared", "-fPIC", "plugins/plugin.c", "-o", "plugins/plugin.so"});
  program.build({ara_cxx, "-shared", "-fPIC", "-fvisibility=hidden", "hidden.cpp", "-o", "hidden.so"});
  program.build(
      {ara_cc, "-O2", "-shared", "-fPIC", "loader.c", "-Wl,-rpath,$ORIGIN/plugins", "-o", "loader.so"});
  program.build({ara_cxx, "foreign.o", "main.cpp", "./hidden.so", "./loader.so", "-o", "program"});
  CHECK(program.build({"./program"}) == "0 42 10 1 1\nlast\n");
  CHECK(run({"timeout", "60", ara_program, "run", "./program"}, "", program.root).out ==
        "0 42 10 1 1\nlast\n");
}

TEST_CASE("neither a program nor a player has LLVM in its process") {
  Program program(counter);
  Game game("");
  for (Game* each : {&game, static_cast<Game*>(&program)}) {
    const std::string maps = run({"cat", "/proc/" + each->act("status")["pid"].dump() + "/maps"}).out;
    CHECK(contains(maps, "libara_"));
    CHECK_FALSE(contains(maps, "libLLVM"));
  }
}

TEST_CASE("a program's crash is reported, and then ends it") {
  Program program(
      "int* nowhere;\nstatic int peek() { return *nowhere; }\nvoid frame() { std::printf(\"%d\\n\", peek()); "
      "}");
  run({ara_program, "ctl", "-C", program.root, "resume"});
  CHECK(program.wait() == 128 + SIGSEGV);
  CHECK(contains(program.output(), "game.cpp:3"));
  CHECK(contains(run({ara_program, "logs", "-C", program.root}).out, "peek"));
}

TEST_CASE("a signal reaches the program's own handler") {
  Program program(R"(#include <csignal>
#include <unistd.h>
static const auto earlier = std::signal(SIGTERM, [](int) { _exit(42); });
void frame() {})");
  kill(program.supervisor_pid(), SIGTERM);
  CHECK(program.wait() == 42);
}

TEST_CASE("a program starts with what was saved since its build, and restarts with the newest code") {
  Program program(Files{{"main.cpp", frame_loop}, {main_file, "#include <cstdio>\n" + counter}});
  program.build({ara_cxx, "main.cpp", main_file, "-o", "program"});
  program.replace("return 1", "return 3");
  program.run();
  CHECK(program.frame() == "3");
  CHECK(says(program.bad_edit("return 3", "return missing"), "missing"));
  program.act("write", {{"path", main_file}, {"text", "#include <cstdio>\n" + counter}});
  program.act("restart");
  CHECK(program.frame() == "1");
  CHECK(contains(program.error_of("query", {{"components", {"Ball"}}}), "needs a world"));
}

TEST_CASE("a program with no frames takes edits as it runs") {
  Program program(Files{{"server.c", R"(#include <sched.h>
static int is_done(void) { return 0; }
int main(void) { while (!is_done()) sched_yield(); return 5; }
)"}});
  program.build({ara_cc, "-g", "server.c", "-o", "program"});
  program.run({"./program"});
  CHECK(contains(program.error_of("step"), "--frame"));
  program.replace("return 0", "return 1", "server.c");
  CHECK(program.wait() == 5);
}

TEST_CASE("gdb stops in a program's edited code") {
  Program program(counter);
  program.edit("return 1;", "return 4711;");
  program.act("resume");
  const Finished session =
      run({"timeout", "120", "gdb", "-nx", "-batch", "-p", program.act("status")["pid"].dump(), "-ex",
           "break gain", "-ex", "continue", "-ex", "finish", "-ex", "backtrace", "-ex", "kill"});
  INFO(session.out + session.err);
  CHECK(contains(session.out, "$1 = 4711"));
  CHECK(contains(session.out, "in main ()"));
}

TEST_CASE("a user's signal leaves a program paused") {
  Program program(R"(#include <csignal>
#include <unistd.h>
static const auto earlier = std::signal(SIGUSR1, [](int) { write(1, "signal\n", 7); });
void frame() {})");
  kill(program.supervisor_pid(), SIGUSR1);
  CHECK(eventually([&] { return program.printed() == Words{"signal"}; }));
  program.act("sync");
  CHECK(program.act("status")["paused"] == true);
}

TEST_CASE("a program is reached again after its .ara folder is deleted") {
  Program program(counter);
  std::error_code error;  // The server may be writing there.
  std::filesystem::remove_all(program.root / ".ara", error);
  CHECK(eventually([&] { return run({ara_program, "ctl", "-C", program.root, "status"}).status == 0; }));
  CHECK(program.frame() == "1");
}

TEST_CASE("actions know a program's source with any ending") {
  Program program(Files{{"main.c++", frame_loop + counter}});
  program.replace("<stdio.h>", "<cstdio>", "main.c++");
  program.build({ara_cxx, "-fopenmp-simd", "main.c++", "-o", "program"});
  program.run();
  program.act("write", {{"path", "main.c++"}, {"old", "return 1"}, {"new", "return 4"}, {"wait", true}});
  CHECK(program.frame() == "4");
  CHECK(contains(program.error_of("screenshot", {{"path", "main.c++"}}), "is a source"));
  CHECK(contains(program.error_of("step", {{"keys", {"mouse_left"}}}), "mouse"));
  const Json files = Json::array({{{"path", "main.c++"}, {"text", ""}}});
  CHECK(contains(program.error_of("write", {{"files", files}, {"text", "x"}}), "text goes in each entry"));
}

}  // namespace
}  // namespace ara::test
