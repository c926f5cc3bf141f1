// Runs a project's modules inside your own engine. See docs/guide/embedding.md.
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
  /// What the compiler did for this reload.
  struct Work {
    std::string route = "none";   ///< The slowest parse needed: "none", "body", "partial" or "whole".
    std::string why;              ///< Why no faster route could be used.
    std::uint32_t files = 0;      ///< Source files parsed.
    std::uint32_t functions = 0;  ///< Functions compiled to machine code.
  };

  int level = 0;  ///< 1 to 4, or 0 for the first load.
  bool applied = false;
  std::string reason;
  std::vector<std::string> files;
  std::vector<std::string> modules;
  std::vector<std::string> migrated;     ///< Migrated types. Empty until the reload is applied.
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
  std::string message;  ///< Human-readable. It can have several lines.
  Reload reload;        ///< Set if `kind` is `reload`.
};

struct HostOptions {
  std::string project;          ///< The project's folder, or the name passed to ara_add_project.
  bool signal_handlers = true;  ///< If false, Ara does not catch crashes or hangs in module code.
  double hang_seconds = 5;      ///< 0 turns the watchdog off.
};

/// A process can have only one Host at a time. Use it from one thread at a time.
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
  /// Applies a pending reload and serves actions. No module code may be on this thread's stack.
  void poll();
  /// One tick of systems and behaviours, unless paused.
  void tick();
  bool paused() const;
  /// A `reset` or `restore` action can replace the world during poll().
  World& world();

  /// A module's function by its C++ name, or null if there is none of that signature. The pointer stays valid
  /// across reloads: an edit that removes the function or changes its signature is refused.
  template <class Signature>
    requires std::is_function_v<Signature>
  Signature* function(std::string_view name) {
    return reinterpret_cast<Signature*>(bind(name, typeid(Signature).name()));
  }

  /// The listener is called at the end of poll() and tick(), once for each new event.
  void on_event(std::function<void(const Event&)> listener);
  /// The listener is called within poll(), before a reload changes anything. Return false to refuse it.
  void before_swap(std::function<bool(const Reload&)> listener);
  /// The listener is called after each reload that before_swap allowed, whether or not it was then applied.
  void after_swap(std::function<void(const Reload&)> listener);

 private:
  void* bind(std::string_view name, std::string_view signature);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ara
