#include "tests/support/game.hpp"

#include <fcntl.h>
#include <poll.h>

#include <stdexcept>

#include "host/tool/control/socket.hpp"
#include "runtime/base/event_loop/pipe.hpp"
#include "runtime/base/event_loop/process.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::test {
namespace {

std::optional<std::string> await_frame(const Descriptor& socket, std::chrono::milliseconds patience) {
  pollfd readable{.fd = socket.get(), .events = POLLIN};
  int ready = 0;
  do {
    ready = ::poll(&readable, 1, patience.count());
  } while (ready < 0 && errno == EINTR);
  return ready > 0 ? receive_frame(socket.get()) : std::nullopt;
}

}  // namespace

std::string source(const std::string& text) { return "#include <ara/ara.hpp>\n" + text + "\n"; }
std::string header(const std::string& text) { return "#pragma once\n" + source(text); }

std::string manifest(const std::string& name, const std::string& more) {
  return "[module]\nname = \"" + name + "\"\nhot = true\n" + more + "\n";
}

bool says(const Json& event, const std::string& words) {
  Json diagnostics = event.at("diagnostics");
  for (Json& each : diagnostics) each.erase("source_line");
  return contains(diagnostics.dump(), words);
}

struct Game::Play {
  Loop loop;
  Descriptor lifeline;  // The game stops when this closes, even if the test crashes.
  std::optional<Process> process;
  std::optional<ExitStatus> exit;

  void wait(std::chrono::milliseconds patience) {
    if (exit) return;
    Timer deadline(loop);
    deadline.start(patience, [this] { loop.stop(); });
    loop.run();
  }
};

Game::Game() = default;

Game::Game(const std::string& main, const Files& files) {
  create(main, files);
  const Json report = start();
  if (report.at("applied") != true) fail("the first load was refused");
}

Game::~Game() {
  if (!play_ || !play_->process) return;
  play_->lifeline = {};
  play_->wait(patience);
}

void Game::create(const std::string& main, Files files) {
  files.insert(
      {{"ara.project.toml", ""}, {"game/ara.module.toml", manifest("game")}, {main_file, source(main)}});
  for (const auto& [path, text] : files) save(path, text);
}

void Game::save(const std::string& path, const std::string& text) const {
  write_file_atomically(root / path, text);
}

std::string Game::read(const std::string& path) const {
  const auto text = read_file(root / path);
  if (!text) fail("cannot read " + path);
  return *text;
}

void Game::replace(const std::string& old, const std::string& with, const std::string& path) const {
  replace_all({{old, with}}, path);
}

void Game::replace_all(const Replacements& replacements, const std::string& path) const {
  std::string text = read(path);
  for (const auto& [old, with] : replacements) {
    const std::size_t place = text.find(old);
    if (place == std::string::npos || place != text.rfind(old))
      fail("'" + old + "' must stand once in " + path);
    text.replace(place, old.size(), with);
  }
  save(path, text);
}

Json Game::start(const std::vector<std::string>& flags) {
  std::vector<std::string> arguments{"play", root};
  append(arguments, flags);
  return launch(arguments, "output");
}

Json Game::launch(std::vector<std::string> arguments, const std::string& printed,
                  const std::vector<std::string>& environment) {
  cursor_ = 0;
  play_ = std::make_unique<Play>();
  const auto open_log = [&](const std::string& name) {
    return Descriptor(
        ::open((scratch.path() / name).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  };
  const Descriptor out = open_log(printed);
  const Descriptor errors = open_log("output");
  SocketPair lifeline = make_socket_pair();
  arguments.insert(arguments.begin(), program);
  arguments.insert(arguments.begin() + 2, "--launched=tied");
  const ProcessOptions options{.arguments = arguments,
                               .folder = root,
                               .descriptors = {-1, out.get(), errors.get(), lifeline.theirs.get()},
                               .environment = environment};
  play_->process.emplace(play_->loop, options, [this](ExitStatus status) {
    play_->exit = status;
    play_->loop.stop();
  });
  lifeline.theirs = {};
  play_->lifeline = std::move(lifeline.ours);
  if (await_frame(play_->lifeline, patience) != "") fail("ara play did not start");
  return last_reload();
}

void Game::stop() {
  act("stop");
  if (wait() != 0) fail("ara play " + play_->exit->describe());
}

int Game::wait() {
  play_->wait(patience);
  if (!play_->exit) fail("ara play did not exit");
  return play_->exit->signal == 0 ? play_->exit->code : 128 + play_->exit->signal;
}

int Game::supervisor_pid() const { return play_->process->pid(); }
std::string Game::output() const { return read_file(scratch.path() / "output").value_or(""); }

Json Game::ask(const std::string& action, const Json& arguments) {
  const Descriptor socket = control::connect_to({root});
  if (!socket) fail("the game is not playing");
  send_frame(socket.get(), Json{{"client", "test"}, {"action", action}, {"arguments", arguments}}.dump());
  const auto answer = await_frame(socket, patience);
  if (!answer) fail("no answer to " + action);
  return Json::parse(*answer);
}

Json Game::act(const std::string& action, const Json& arguments) {
  Json result = ask(action, arguments);
  if (result.contains("error")) fail(action + " failed: " + result.dump());
  return result;
}

std::string Game::error_of(const std::string& action, const Json& arguments) {
  const Json result = ask(action, arguments);
  if (!result.contains("error")) fail(action + " should fail, but gave " + result.dump());
  return result.at("error").at("message");
}

Json Game::call(const std::string& command, const Json& args) {
  return act("call", {{"command", command}, {"args", args}})["result"];
}

std::uint64_t Game::step(int ticks) { return act("step", {{"ticks", ticks}}).at("tick"); }
Json Game::resource(const std::string& name) { return act("get", {{"resource", name}}).at("fields"); }

Json Game::all(const std::string& component) {
  const Json found = act("query", {{"components", {component}}, {"limit", 100'000}});
  Json values = Json::array();
  for (const Json& entity : found.at("entities")) values.push_back(entity.at("components").at(component));
  return values;
}

Json Game::snapshot() {
  act("snapshot", {{"path", ".ara/test-snapshot.json"}});
  return Json::parse(read(".ara/test-snapshot.json"));
}

Json Game::events(const std::string& kind) {
  act("sync");
  const Json answer = act("events", {{"after", cursor_}});
  cursor_ = answer.at("cursor");
  Json matching = Json::array();
  for (const Json& event : answer.at("events")) {
    if (event.at("kind") == kind) matching.push_back(event);
  }
  return matching;
}

Json Game::last_reload() {
  const Json reports = events("reload");
  if (reports.empty()) fail("no reload was reported");
  return reports.back();
}

Json Game::applied() {
  Json report = last_reload();
  if (report.at("applied") != true) fail("the reload was refused");
  return report;
}

Json Game::refused() {
  Json report = last_reload();
  if (report.at("applied") == true) fail("the reload should have been refused");
  return report;
}

Json Game::edit(const std::string& old, const std::string& with, const std::string& path) {
  replace(old, with, path);
  return applied();
}

Json Game::edit_all(const Replacements& replacements) {
  replace_all(replacements);
  return applied();
}

Json Game::bad_edit(const std::string& old, const std::string& with, const std::string& path) {
  replace(old, with, path);
  return refused();
}

void Game::fail(const std::string& what) const {
  constexpr std::size_t shown = 4000;
  const std::string printed = output();
  throw std::runtime_error(what + "\n--- ara play printed ---\n" +
                           printed.substr(printed.size() - std::min(printed.size(), shown)));
}

void copy_demo(const Game& game) {
  std::filesystem::create_directories(game.root);
  for (const auto& entry : std::filesystem::directory_iterator(source_tree / "modules")) {
    if (entry.path().filename() == ".ara") continue;
    std::filesystem::copy(entry, game.root / entry.path().filename(),
                          std::filesystem::copy_options::recursive);
  }
}

}  // namespace ara::test
