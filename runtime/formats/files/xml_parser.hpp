#pragma once

#include <expat.h>

#include <exception>
#include <memory>
#include <string_view>

namespace wayside {

/// Streams XML through Expat to the methods of a derived class, which may throw.
class XmlParser {
 public:
  /// Names and values by turns, and then null.
  using Attributes = const char**;

  /// An `encoding` overrides the one that the text declares.
  explicit XmlParser(const char* encoding = nullptr);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;
  virtual ~XmlParser() = default;

  /// Reads the next piece of the text. If that is malformed, it gives false and `error` says why.
  [[nodiscard]] bool parse(std::string_view piece, bool is_last);

  [[nodiscard]] const char* error() const;
  [[nodiscard]] XML_Size line() const { return XML_GetCurrentLineNumber(parser_.get()); }
  [[nodiscard]] XML_Index bytes_parsed() const { return XML_GetCurrentByteIndex(parser_.get()); }

 protected:
  /// Turns the calls of `characters` on or off. They start off, which is faster.
  void want_characters(bool is_wanted);

 private:
  virtual void start(std::string_view name, Attributes attributes) = 0;
  virtual void end(std::string_view name) = 0;
  virtual void characters(std::string_view text) = 0;
  virtual void entity_declared() {}

  static void guarded(void* self, const auto& call);

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::exception_ptr failure_;
};

}  // namespace wayside
