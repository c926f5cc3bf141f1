// Formats events as JSON, for clients and the log, and that JSON as text, for the terminal and `ara logs`.
#pragma once

#include "host/tool/supervisor/logged_event.hpp"
#include "runtime/base/json_text/json_text.hpp"

namespace ara::supervisor {

OrderedJson json_of(const std::vector<Diagnostic>& diagnostics);
/// Omits `seq` if it is 0, as for a report that was not published.
OrderedJson json_of(const LoggedEvent& event);

/// A headline, then a line for each diagnostic or stack frame. Throws if the JSON is not an event's.
std::string text_of(const OrderedJson& event);

}  // namespace ara::supervisor
