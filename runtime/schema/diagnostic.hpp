#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/schema/source.hpp"

namespace wayside {

enum class Severity { error, warning };

/// A second place that explains a message.
struct Note {
  Location location;
  std::string message;
};

struct Diagnostic {
  Location location;
  std::string message;
  std::string hint = {};
  std::vector<Note> notes = {};
  Severity severity = Severity::error;
};

inline Diagnostic warning(const Location& location, std::string message, std::string hint = {}) {
  return {location, std::move(message), std::move(hint), {}, Severity::warning};
}

using Diagnostics = std::vector<Diagnostic>;

bool has_errors(const Diagnostics& diagnostics);

/// `file:line:col: error: message`, then the source line with a marker, the hint and the notes.
std::string render(const Diagnostic& diagnostic);

/// Moves a message that points into a shipped file to the user's rule that led there.
void blame(Diagnostic& diagnostic, const Location& cause);

/// A mistake that stops the work in hand. Code that does not know which rule caused it gives no
/// location, and a caller adds one with `blaming`.
class Error : public std::exception {
 public:
  explicit Error(std::string message) : diagnostic{{}, std::move(message)} {}
  explicit Error(Diagnostic diagnostic) : diagnostic(std::move(diagnostic)) {}
  Error(Location location, std::string message, std::string hint = {})
      : diagnostic{location, std::move(message), std::move(hint)} {}
  [[nodiscard]] const char* what() const noexcept override { return diagnostic.message.c_str(); }
  [[nodiscard]] bool has_location() const { return diagnostic.location.source != nullptr; }

  Diagnostic diagnostic;
};

/// Runs `work`. An error that has no location in a file of the user's gets this one.
template <class Work>
decltype(auto) blaming(const Location& location, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    blame(error.diagnostic, location);
    throw;
  }
}

/// Work that runs in parallel keeps its failures in order, so that the same one is always told.
void rethrow_first(const std::vector<std::exception_ptr>& failures);

/// "did you mean `x`?" for the likeliest of the candidates, or nothing if none is close.
std::string suggest(std::string_view written, const std::vector<std::string>& candidates);

}  // namespace wayside
