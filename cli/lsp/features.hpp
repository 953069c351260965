#pragma once

#include "cli/lsp/protocol.hpp"
#include "compiler/lower/analysis.hpp"

namespace wayside::lsp {

/// A document that the editor has open.
struct Buffer {
  std::string uri;  ///< As the editor spells it.
  std::string text;
};
using Buffers = std::map<std::filesystem::path, Buffer>;

/// One of them, compiled as the editor has it.
struct Document {
  Document(const CompileOptions& options, const Buffers& buffers)
      : buffers(buffers), analysis(options, sources, diagnostics) {}

  [[nodiscard]] const Source& source() const { return analysis.entry->source(); }

  const Buffers& buffers;
  mutable Lines lines;
  Sources sources;
  Diagnostics diagnostics;
  Analysis analysis;
};

Json diagnostics_of(const Document& document);

/// Answers a request about a document that could be read.
using Feature = Json (*)(const Document& document, const Json& params);

/// Null for a method that is not served.
Feature feature_named(const std::string& method);

}  // namespace wayside::lsp
