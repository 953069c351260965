#pragma once

namespace wayside {

/// Starts the worker threads, so that they are there by the time that a build wants them: a new
/// thread can wait 10 ms for a core of its own.
void wake_workers();

}  // namespace wayside
