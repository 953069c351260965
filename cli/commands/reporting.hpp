#pragma once

#include <functional>

#include "cli/commands/commands.hpp"

namespace wayside {

/// Runs `work`, and turns whatever it throws into the first of the diagnostics.
void catching(Diagnostics& diagnostics, const std::function<void()>& work);

/// Runs `work(sources, diagnostics)`, and prints all that it reports or throws.
ExitStatus reporting(const Streams& streams,
                     const std::function<void(Sources&, Diagnostics&)>& work);

/// Compiles, runs `use` if that went well, and prints all messages.
ExitStatus with_program(const CompileOptions& input, const Streams& streams,
                        const std::function<void(const Program&, Sources&, Diagnostics&)>& use);

/// Throws an `Error` if the output cannot take it.
void print(const Streams& streams, std::string_view text);

}  // namespace wayside
