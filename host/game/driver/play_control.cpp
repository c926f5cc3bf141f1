#include "host/game/driver/play_control.hpp"

#include "runtime/base/support/append.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/engine/inspect/actions.hpp"
#include "runtime/engine/inspect/output_paths.hpp"

namespace ara::host {
namespace {

constexpr std::chrono::milliseconds step_slice{10};

}  // namespace

PlayControl::PlayControl(Game& game, PatchRuntime& patches, const PatchLinker& linker, Owner owner,
                         RecorderOptions recording, std::optional<Recording> file)
    : game_(game),
      patches_(patches),
      linker_(linker),
      owner_(std::move(owner)),
      editor_(game, std::bind_front(&PlayControl::warn, this, Severity::note)),
      file_(std::move(file)) {
  recording.run_tick = std::bind_front(&PlayControl::run_tick, this);
  if (recording.memory_limit != 0) recorder_.emplace(editor_, patches, linker, std::move(recording));
}

void PlayControl::tick(const Controls& controls) {
  if (!can_tick()) return;
  if (loop_) return loop_tick();
  if (!file_) return new_tick(controls);
  const Controls* recorded = next_from_file();
  game_.settle_assets();  // Or the outcome would depend on how fast they load.
  if (recorded != nullptr) run_tick(*recorded);
}

void PlayControl::new_tick(const Controls& controls) {
  recorder_ ? recorder_->tick(controls) : run_tick(controls);
}

void PlayControl::run_tick(const Controls& controls) {
  last_controls_ = controls;
  game_.tick(controls);
  mark_output(game_.ticks() - 1);
  owner_.after_tick();
}

void PlayControl::mark_output(std::uint64_t tick) {
  if (patches_.launch().ticks) return;
  if (const auto mark = output_.take(tick)) patches_.send(*mark);
}

void PlayControl::loop_tick() {
  try {
    ReplayFindings unused;
    if (std::exchange(restarts_loop_, false) || game_.ticks() >= loop_->last) {
      std::exchange(is_loop_new_, false) ? rewind_and_keep_edits(loop_->first)
                                         : recorder().rewind(loop_->first);
      for (const RecordedAction& edit : loop_edits_) perform_recorded(editor_, edit);
    }
    recorder().replay_tick(unused);
  } catch (const std::runtime_error& error) {
    loop_.reset();
    warn(Severity::warning, std::string("the loop has ended: ") + error.what());
  }
}

void PlayControl::go_on() {
  editor_.poll();
  const Instant deadline = Clock::now() + step_slice;
  if (steps_.empty()) return;
  PendingStep& step = steps_.front();
  for (const Controls* controls = nullptr; can_tick() && (controls = step.next(game_.ticks())) != nullptr;) {
    if (Clock::now() > deadline) return;
    if (replay_ && !recorder_->replay_tick(*replay_)) break;
    if (!replay_) new_tick(*controls);
    step.advance(game_.ticks());
  }
  owner_.answer(reply_to(step));
  steps_.pop_front();
}

bool PlayControl::serve(const Action& action) {
  const std::string& name = action.name;
  if ((name == "rewind" || name == "replay") && is_busy())
    throw std::runtime_error("a step or a replay is under way");
  if (name == "step" || name == "replay") {
    const bool is_at_end = name == "replay" && recorder().last_tick() == game_.ticks();
    steps_.emplace_back(action, last_controls_,
                        std::bind_front(&PlayControl::probe_for, this, std::cref(action)));
    if (name == "replay") replay_ = ReplayFindings();
    if (is_at_end) replay_->problems.emplace_back("the record has no later tick: `rewind` first");
    loop_.reset();
  } else if (name == "rewind") {
    std::vector<std::string> problems = rewind(from_text(action.arguments).at("tick"));
    owner_.answer({action.id, false,
                   to_text({{"tick", game_.ticks()},
                            {"paused", true},
                            {"first", recorded()->first},
                            {"last", recorded()->last}}),
                   std::move(problems)});
  } else if (name == "eval" || name == "record") {
    owner_.answer(name == "eval" ? eval(action) : record(action));
  } else if (is_world_action(name)) {
    owner_.answer({action.id, false, perform(name, action.arguments)});
  } else {
    return false;
  }
  return true;
}

std::string PlayControl::perform(const std::string& name, const std::string& arguments) {
  if (name == "reset" || name == "restore" || name == "call") loop_.reset();
  RecordedAction recorded{name, arguments};
  if (!recorder_ || !is_recorded_action(name) || loop_) {
    std::string result =
        name == "save_scene" ? save_scene(arguments) : perform_action(editor_, name, arguments);
    has_switched_off_ |= !game_.simulation().switched_off.empty();
    if (loop_ && is_recorded_action(name)) loop_edits_.push_back(std::move(recorded));
    if (recorder_ && (is_recorded_action(name) || name == "enable" || name == "save_scene"))
      recorder_->note_edit(false);
    return result;
  }
  if (name == "restore")
    recorded.arguments = read_needed_file(std::filesystem::path(patches_.launch().root) /
                                          from_text(arguments).at("path").get<std::string>());
  std::string result;
  recorder_->act(std::move(recorded), [&] { result = perform_action(editor_, name, arguments); });
  return result;
}

std::string PlayControl::save_scene(const std::string& arguments) {
  // The round has yet to make some of the edits within its stretch.
  ReplayFindings unused;
  while (loop_ && can_tick() && game_.ticks() < loop_->last && recorder_->replay_tick(unused)) {
  }
  const SceneIds ids = game_.simulation().history.scene_ids;
  std::string result = perform_action(editor_, "save_scene", arguments);
  loop_edits_.clear();
  if (recorder_) recorder_->note_save(ids);
  return result;
}

std::optional<Probe> PlayControl::probe_for(const Action& action, const std::string& argument) {
  if (!action.snippets.contains(argument)) return std::nullopt;
  return Probe{
      reinterpret_cast<SnippetEntry>(linker_.address(action.snippets.at(argument).entry)),
      [this] { return &game_.world(); },
      [this](const std::function<void()>& work) { return game_.simulation().caller.attempt("", work); }};
}

Reply PlayControl::eval(const Action& action) {
  const Probe probe = *probe_for(action, "code");
  OrderedJson value;
  const auto work = [&] { value = probe.value(); };
  Reply reply{action.id};
  if (!recorder_) work();
  if (recorder_ &&
      recorder_->act({"eval", action.snippets.at("code").entry}, work, [probe] { probe.value(); }))
    reply.problems.emplace_back(
        "the code has changed the game, if only by starting a static, so the later record is dropped");
  reply.text = to_text({{"result", std::move(value)}});
  return reply;
}

Reply PlayControl::record(const Action& action) {
  const Json arguments = from_text(action.arguments);
  const std::filesystem::path file =
      output_path(game_, arguments.at("path"), arguments.value("overwrite", false));
  Reply reply{action.id};
  const Recording recording = recorder().recording(game_.simulation().options.tick_rate, reply.problems);
  if (has_switched_off_)
    reply.problems.emplace_back(
        "a system was switched off, which a recording does not hold: its replay will differ");
  write_file_atomically(file, write_recording(recording));
  reply.text = to_text({{"path", file.string()}, {"ticks", recording.ticks()}});
  return reply;
}

Reply PlayControl::reply_to(const PendingStep& step) {
  const std::optional<ReplayFindings> findings = std::exchange(replay_, {});
  if (!findings) return step.reply(owner_.state());
  OrderedJson diverged;
  if (const std::optional<Divergence>& found = findings->diverged) {
    diverged = {{"tick", found->tick}, {"field", found->field}};
    if (found->entity) diverged["entity"] = found->entity.id;
  }
  Reply reply = step.reply(owner_.state(), {{"diverged", diverged}});
  append(reply.problems, findings->problems);
  return reply;
}

void PlayControl::cancel(std::uint64_t action) {
  for (PendingStep& step : steps_) {
    if (step.action() == action) step.cancel();
  }
}

void PlayControl::note_fault(const FaultEvent& fault) {
  if (!steps_.empty()) steps_.front().add_fault(fault);
}

void PlayControl::note_edit(bool changes_types) {
  if (recorder_) recorder_->note_edit(changes_types);
  restarts_loop_ = true;
  for (PendingStep& step : steps_) {
    if (changes_types) step.outdate_probes();
  }
}

Recorder& PlayControl::recorder() {
  if (!recorder_)
    throw std::runtime_error("nothing is recorded in an engine that embeds Ara, or while ARA_RECORD_MB is 0");
  return *recorder_;
}

std::optional<TickRange> PlayControl::recorded() const {
  return recorder_ ? std::optional(TickRange{recorder_->first_tick(), recorder_->last_tick()}) : std::nullopt;
}

std::vector<std::string> PlayControl::rewind(std::uint64_t tick) {
  loop_.reset();
  return rewind_and_keep_edits(tick);
}

std::vector<std::string> PlayControl::rewind_and_keep_edits(std::uint64_t tick) {
  editor_.keep_copy();
  const std::uint64_t unsaved = editor_.unsaved_count();
  std::vector<std::string> problems = recorder().rewind(tick);
  if (editor_.unsaved_count() < unsaved) editor_.set_aside("the rewound world");
  last_controls_ = {.mouse_x = game_.simulation().input.mouse.x, .mouse_y = game_.simulation().input.mouse.y};
  return problems;
}

void PlayControl::set_loop(std::optional<TickRange> loop) {
  loop_ = loop;
  loop_edits_.clear();
  is_loop_new_ = restarts_loop_ = true;
}

const Controls* PlayControl::next_from_file() {
  return play_to_next_tick(*file_, file_cursor_, [this](const RecordedAction& action) {
    try {
      perform_recorded(editor_, action);
    } catch (const std::exception& error) {
      has_file_failed_ = true;
      warn(Severity::error, "the recorded `" + action.name + "` of tick " + std::to_string(game_.ticks()) +
                                " failed: " + error.what());
    }
  });
}

bool PlayControl::finish_file() {
  if (file_ && next_from_file() == nullptr && file_->outcome && *file_->outcome != hash_world(game_)) {
    warn(Severity::note,
         "the replay has ended in another world than the recorded one. If nothing was edited, the game reads "
         "something that is not recorded, such as a clock");
  }
  return !has_file_failed_;
}

void PlayControl::warn(Severity severity, std::string message) {
  patches_.send(PlayerNotice{{.severity = severity, .message = std::move(message)}});
}

}  // namespace ara::host
