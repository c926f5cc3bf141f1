// Runs a project's modules inside your own engine. See docs/embedding.md.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <vector>

namespace ara {

class World;

/// One reload, applied or not.
struct Reload {
  /// What the compiler did for it.
  struct Work {
    std::string route = "none";   ///< The slowest that was needed: "none", "body", "partial" or "whole".
    std::string why;              ///< Why no faster one served.
    std::uint32_t files = 0;      ///< Source files parsed.
    std::uint32_t functions = 0;  ///< Compiled to machine code.
  };

  int level = 0;  ///< 1 to 4, or 0 for the first load.
  bool applied = false;
  std::string reason;
  std::vector<std::string> files;
  std::vector<std::string> modules;
  std::vector<std::string> migrated;     ///< Types. Known only once it has been applied.
  std::vector<std::string> reset;        ///< Variables that are initialized again.
  std::vector<std::string> diagnostics;  ///< As "game/ship.cpp:3:5: error: ...".
  Work work;
};

struct Event {
  enum class Kind : std::uint8_t { reload, fault, asset };

  Kind kind = Kind::reload;
  std::uint64_t tick = 0;
  bool failed = false;  ///< A fault, or a reload or an asset that was not applied.
  std::string name;     ///< What faulted, or the asset's path.
  std::string message;  ///< For people. It can have several lines.
  Reload reload;        ///< Of a reload.
};

struct HostOptions {
  std::string project;          ///< Its folder, or the name that ara_add_project was given.
  bool signal_handlers = true;  ///< Without them, a crash or a hang in module code is the engine's own.
  double hang_seconds = 5;      ///< 0 turns the watchdog off.
};

/// One at a time in a process. Use it from one thread at a time.
class Host {
 public:
  /// Returns after the first load. Throws std::runtime_error, with the diagnostics, if that fails.
  explicit Host(const HostOptions& options);
  /// Runs the unload hooks, and destroys the world and the modules' globals.
  ~Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// False after `ara ctl stop` or World::quit.
  bool running() const;
  /// The boundary: applies what is staged and serves actions. No module code may be on this thread's stack.
  void poll();
  /// One tick of systems and behaviours, unless paused.
  void tick();
  bool paused() const;
  /// A `reset` or `restore` action can replace it during poll().
  World& world();

  /// A module's function by its C++ name, or null if there is none of that signature. The pointer stays valid
  /// across reloads: an edit that removes the function or changes its signature is refused.
  template <class Signature>
    requires std::is_function_v<Signature>
  Signature* function(std::string_view name) {
    return reinterpret_cast<Signature*>(bind(name, typeid(Signature).name()));
  }

  /// Called at the end of poll() and tick(), for each event since the last time.
  void on_event(std::function<void(const Event&)> listener);
  /// Called within poll(), before a reload changes anything. Returning false refuses it.
  void before_swap(std::function<bool(const Reload&)> listener);
  /// Follows each before_swap that returned true, whether or not the reload was then applied.
  void after_swap(std::function<void(const Reload&)> listener);

 private:
  void* bind(std::string_view name, std::string_view signature);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ara
