#pragma once

#include <functional>
#include <string>

#include "workloads/import/trace.hpp"

namespace pimgc::heaps {

using TraceSource = std::function<void(const TraceSink&)>;

/// Passes a source's events on with their last uses marked, which it finds by going through them
/// backwards. Throws InputError, starting with `name`, if one uses an object or slot that is
/// absent.
void mark_last_uses(const std::string& name, const TraceSource& source, const TraceSink& sink);

}  // namespace pimgc::heaps
