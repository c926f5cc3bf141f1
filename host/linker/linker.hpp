// The module code that a process runs. A patch is staged on the loader's thread, flipped in on the tick
// thread, and then accepted or dropped; the next is staged only after that.
#pragma once

#include <deque>
#include <filesystem>
#include <mutex>

#include "host/linker/debugger.hpp"
#include "host/linker/perf_map.hpp"
#include "host/linker/staging.hpp"
#include "host/linker/symbolizer.hpp"

namespace ara::host {

class Linker {
 public:
  // On the loader's thread.

  /// Changes nothing that running code can see. Throws LinkError.
  StagedPatch stage(const Patch& patch);
  /// Records that the staged patch has been flipped in for good.
  void accept(const Patch& patch, const StagedPatch& staged);
  /// Forbidding it sends every call back to plain code at once.
  void allow_optimized(bool allowed);
  /// The memory held by code that later patches have replaced.
  std::size_t retired_bytes() const;

  // On any thread.

  /// A function's lasting address, or data's storage. Null for a name that has no meaning.
  void* address(std::string_view name) const { return image_.table.address(name); }
  /// Makes the calling thread the one that may run any optimized code.
  void claim_tick_thread() const;
  /// Records the shifts of a patch that has just been applied.
  void shift_lines(const std::vector<LineShift>& shifts);
  AddressRange module_code() const { return image_.space.code.range(); }
  /// The frames that are in module code, with their lines as they are now. Files under `root` are relative.
  std::vector<StackFrame> backtrace(std::span<const Address> addresses,
                                    const std::filesystem::path& root) const;

 private:
  void link_objects(const Patch& patch, StagedPatch& staged);
  void follow_line_shifts(const LinkedObject& object, const std::filesystem::path& root,
                          StackFrame& frame) const;

  LinkedImage image_;
  bool optimized_allowed_ = true;
  mutable std::mutex mutex_;          // Of the next two, which backtraces read.
  std::deque<LinkedObject> objects_;  // Those of refused patches too: an initializer may have kept a pointer.
  std::vector<LineShift> line_shifts_;
  DebuggerFiles debugger_{image_.space.stubs.range()};  // After objects_: it points to their files.
  PerfMap perf_map_;
};

}  // namespace ara::host
