// The `ara` command line. Exit status: 0 done, 1 failed, 2 wrong usage.
#include <fmt/core.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "host/tool/cli/completions.hpp"
#include "host/tool/cli/ctl.hpp"
#include "host/tool/cli/doctor.hpp"
#include "host/tool/cli/logs.hpp"
#include "host/tool/cli/scaffold.hpp"
#include "host/tool/mcp/stdio.hpp"
#include "host/tool/supervisor/play.hpp"
#include "host/tool/supervisor/program_command.hpp"
#include "runtime/base/ipc/spawn.hpp"
#include "runtime/base/support/clock.hpp"
#include "runtime/base/support/count.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/user_text.hpp"
#include "runtime/base/trace/settings.hpp"
#include "runtime/engine/recording/recording.hpp"

namespace ara::cli {
namespace {

using supervisor::Launcher;
using supervisor::PlayerKind;

constexpr const char* folder_help = "The project; by default the one around the current folder";
constexpr const char* hidden = "";  // CLI11 hides options in the group "". Only Ara's own programs pass them.

/// The parsed command line, and the command's exit status.
struct Invocation {
  std::string folder;
  std::string name;
  std::string module;
  std::string arguments;
  std::string output;
  std::vector<std::string> words;
  bool object = false;
  supervisor::SupervisorOptions options;
  Launcher launcher = Launcher::user;
  LogOptions logs;
  int status = 0;
};

void make_absolute(std::string& path) {
  if (!path.empty()) path = std::filesystem::absolute(path);
}

std::string check_tick_rate(const std::string& text) {
  const double rate = std::strtod(text.c_str(), nullptr);
  return rate >= least_tick_rate && rate <= most_tick_rate
             ? ""
             : fmt::format("expected from {} to {} ticks a second", least_tick_rate, most_tick_rate);
}

void add_trace_options(CLI::App& command, Invocation& call) {
  command.add_option("--trace", call.options.trace.file, "Write a Chrome trace of all of Ara's processes")
      ->type_name("FILE");
  command.add_flag("--verbose", call.options.trace.verbose, "Log each step of a reload, and its duration");
}

void add_launcher_option(CLI::App& command, Invocation& call) {
  const auto set_launcher = [&](const std::string& kind) {
    call.launcher = kind == "tied" ? Launcher::tied_client : Launcher::free_client;
  };
  command.add_option_function<std::string>("--launched", set_launcher)->group(hidden);
}

void add_new(CLI::App& app, Invocation& call) {
  CLI::App& command =
      *app.add_subcommand("new", "Make a project, a module or a behaviour")->require_subcommand(1);
  CLI::App& project = *command.add_subcommand("project", "A project that plays at once");
  project.add_option("DIR", call.folder, "Its folder")->required();
  project.callback([&] { new_project(call.folder); });

  CLI::App& module = *command.add_subcommand("module", "A module in this project");
  module.add_option("NAME", call.name, "Its name and folder")->required();
  module.callback([&] { new_module(call.name); });

  CLI::App& behaviour = *command.add_subcommand("behaviour", "A behaviour in this module")->alias("behavior");
  behaviour.add_option("NAME", call.name, "Its C++ name")->required();
  behaviour.add_option("--module", call.module, "The folder of the module that gets it");
  behaviour.callback([&] { new_behaviour(call.name, call.module); });
}

void add_play(CLI::App& app, Invocation& call) {
  CLI::App& command = *app.add_subcommand("play", "Play a project, and reload it at every save");
  Launch& launch = call.options.launch;
  command.add_option("DIR", call.folder, folder_help);
  command.add_flag("--headless", launch.headless, "Open no window");
  auto* paused = command.add_flag("--paused", launch.paused, "Do not tick until `ara ctl step` or `resume`");
  command.add_option("--tick-rate", launch.tick_rate, "Ticks a second")
      ->type_name("HZ")
      ->check(check_tick_rate);
  command.add_option("--restore", launch.restore, "Start from a snapshot")->type_name("FILE");
  const auto set_ticks = [&](const std::string& count) { launch.ticks = parse_count(count); };
  auto* ticks =
      command.add_option_function<std::string>("--ticks", set_ticks, "Run so many ticks unpaced, and exit");
  ticks->type_name("N")->check(check_count)->excludes(paused);
  command.add_option("--replay", launch.replay, "Play a recording, and exit; with 1 on a fault")
      ->type_name("FILE")
      ->excludes(paused, ticks, "--restore");
  command.add_option("--snapshot", launch.snapshot, "With --ticks or --replay: save the world at the end")
      ->type_name("FILE");
  command.add_option("--player", call.options.names, "Name the player; give it again to start more")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_flag_callback(
      "--gdb", [&] { call.options.player = PlayerKind::under_gdb; }, "Run the player in gdb");
  add_trace_options(command, call);
  command.add_flag_callback("--embedded", [&] { call.options.player = PlayerKind::engine; })->group(hidden);
  add_launcher_option(command, call);
  command.add_option("--flag", call.options.engine_flags)->allow_extra_args(false)->group(hidden);

  command.callback([&] {
    if (!launch.snapshot.empty() && !launch.ticks && launch.replay.empty())
      throw CLI::RequiresError("--snapshot", "--ticks or --replay");
    call.options.project = find_project(call.folder);
    if (!launch.restore.empty() && !std::filesystem::is_regular_file(launch.restore)) {
      throw std::runtime_error("there is no snapshot at " + launch.restore);
    }
    make_absolute(launch.restore);
    make_absolute(launch.snapshot);
    if (!launch.replay.empty()) {
      const Recording recording = read_recording(launch.replay, read_needed_file(launch.replay));
      launch.ticks = recording.ticks();
      launch.tick_rate = launch.tick_rate.value_or(recording.tick_rate);
      make_absolute(launch.replay);
    }
    call.status = supervisor::play(call.options, call.launcher);
  });
}

/// Ends as the program did, but leaves the core file to it.
int end_by_signal(int signal) {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  return 128 + signal;
}

void add_run(CLI::App& app, Invocation& call) {
  CLI::App& command =
      *app.add_subcommand("run", "Run a program that ara-cc built, and reload it at every save");
  Launch& launch = call.options.launch;
  command.add_flag("--paused", launch.paused, "Stop at the first frame, until `ara ctl step` or `resume`");
  command
      .add_option("--frame", launch.frame,
                  "The function on whose entry a tick ends; by default the present call")
      ->type_name("FUNCTION");
  command.add_flag_callback(
      "--gdb", [&] { call.options.player = PlayerKind::under_gdb; }, "Run the program in gdb");
  add_trace_options(command, call);
  add_launcher_option(command, call);
  command.add_option("PROGRAM", call.options.program, "The program, and its arguments")->required();
  command.positionals_at_end();
  command.callback([&] {
    supervisor::check_program(call.options.program.front());
    call.options.project = {std::filesystem::current_path()};
    const int status = supervisor::play(call.options, call.launcher);
    call.status = status < 0 ? end_by_signal(-status) : status;
  });
}

void add_check(CLI::App& app, Invocation& call) {
  CLI::App& command = *app.add_subcommand("check", "Compile, link and validate the scene, without running");
  command.add_option("DIR", call.folder, folder_help);
  command.callback([&] { call.status = supervisor::check(find_project(call.folder)); });
}

void add_ctl(CLI::App& app, Invocation& call) {
  CLI::App& command = *app.add_subcommand("ctl", "Run one action on the game, and print its JSON result");
  command.add_option("-C", call.folder, folder_help)->type_name("DIR");
  command.add_option("ACTION", call.name, "One of those below")->required();
  command.add_option("JSON", call.arguments, "Its arguments, as an object; - reads them from standard input");
  command.footer([] { return actions_help() + "\nExample:\n  ara ctl step '{\"ticks\": 60}'"; });
  command.callback([&] { call.status = run_action(call.folder, call.name, call.arguments); });
}

void add_logs(CLI::App& app, Invocation& call) {
  CLI::App& command =
      *app.add_subcommand("logs", "Print reloads, errors and faults, also after the game has gone");
  command.add_option("-C", call.folder, folder_help)->type_name("DIR");
  command.add_flag("-f,--follow", call.logs.follow, "Keep printing new events");
  command.add_flag("--json", call.logs.json, "One JSON object a line");
  command.callback([&] { print_logs(find_session(call.folder), call.logs); });
}

void add_mcp(CLI::App& app, Invocation& call) {
  CLI::App& command =
      *app.add_subcommand("mcp", "Serve the tool ara_play to an AI agent, on standard input and output");
  command.add_option("DIR", call.folder, folder_help);
  command.callback([&] { mcp::serve_stdio(call.folder); });
}

int export_project(const Invocation& call) {
  ProcessOptions server = supervisor::helper_program("ara-server");
  server.own_session = false;  // Ctrl-C should reach it.
  std::vector<std::string>& words = server.arguments;
  words.insert(words.end(),
               {"--export", find_project(call.folder).root, "-o", std::filesystem::absolute(call.output)});
  if (call.object) words.emplace_back("--object");
  for (const std::string& flag : call.options.engine_flags) words.insert(words.end(), {"--flag", flag});

  const ExitStatus status = run_process(server);
  if (status.signal != 0) throw std::runtime_error("the compile server " + status.describe());
  return status.succeeded() ? 0 : 1;
}

void add_export(CLI::App& app, Invocation& call) {
  CLI::App& command =
      *app.add_subcommand("export", "Build an optimized executable that needs nothing of Ara");
  command.add_option("DIR", call.folder, folder_help);
  command.add_option("-o,--output", call.output, "The executable to write")->type_name("FILE")->required();
  command.add_flag("--object", call.object)->group(hidden);
  const auto read_flags = [&](const std::string& file) {
    std::istringstream lines(read_needed_file(file));
    for (std::string flag; std::getline(lines, flag);) call.options.engine_flags.push_back(flag);
  };
  command.add_option_function<std::string>("--flags", read_flags)->group(hidden);
  command.callback([&] { call.status = export_project(call); });
}

void add_doctor(CLI::App& app, Invocation& call) {
  app.add_subcommand("doctor", "Check that this machine has what Ara needs")->callback([&] {
    call.status = run_doctor();
  });
}

void add_completions(CLI::App& app, Invocation& call) {
  CLI::App& script =
      *app.add_subcommand("completions", "Print the script that makes a shell complete Ara's commands");
  script.add_option("SHELL", call.name)->required()->check(CLI::IsMember({"bash", "zsh", "fish"}));
  script.callback([&] { std::cout << completion_script(call.name); });

  CLI::App& complete = *app.add_subcommand("complete")->group(hidden);
  complete.add_option("WORDS", call.words);
  complete.callback([&] {
    for (const std::string& word : completions(app, call.words)) std::cout << word << '\n';
  });
}

int run(int argc, char** argv) {
  Invocation call;
  CLI::App app("Ara reloads a game's C++ while it plays.", "ara");
  app.set_version_flag("--version", "ara " ARA_VERSION);
  app.require_subcommand(0, 1);
  for (const auto add : {add_run, add_new, add_play, add_check, add_ctl, add_logs, add_mcp, add_export,
                         add_doctor, add_completions})
    add(app, call);
  app.footer(R"(Examples:
  CC=ara-cc CXX=ara-c++ make && ara run ./game
  ara new project pong && ara play pong
  ara ctl -C pong query '{"components": ["Ball"]}'
  ara play pong --headless --ticks 600 --snapshot end.json
  ara export pong -o pong-game)");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!app.get_subcommands().empty()) return call.status;
  std::cerr << app.help();
  return 2;
}

}  // namespace
}  // namespace ara::cli

int main(int argc, char** argv) {
  ara::undo_inherited_oddities();
  // Inherited trace settings belong to another session, as when an asset rule runs `ara`.
  ara::trace::remove_settings();
  try {
    return ara::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "ara: " << ara::printable(error.what()) << '\n';
    return 1;
  }
}
