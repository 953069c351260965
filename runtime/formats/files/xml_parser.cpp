#include "runtime/formats/files/xml_parser.hpp"

namespace wayside {

/// No exception may pass through Expat, which is C. So it is kept for `parse` to throw.
void XmlParser::guarded(void* self, const auto& call) {
  XmlParser& parser = *static_cast<XmlParser*>(self);
  if (parser.failure_) return;
  try {
    call(parser);
  } catch (...) {
    parser.failure_ = std::current_exception();
    XML_StopParser(parser.parser_.get(), XML_FALSE);
  }
}

XmlParser::XmlParser(const char* encoding) : parser_(XML_ParserCreate(encoding), XML_ParserFree) {
  if (!parser_) throw std::bad_alloc();
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* self, const char* name, Attributes pairs) {
    guarded(self, [&](XmlParser& parser) { parser.start(name, pairs); });
  });
  XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
    guarded(self, [&](XmlParser& parser) { parser.end(name); });
  });
  XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto... /*entity*/) {
    guarded(self, [](XmlParser& parser) { parser.entity_declared(); });
  });
}

void XmlParser::want_characters(bool is_wanted) {
  const XML_CharacterDataHandler handler = [](void* self, const char* text, int size) {
    guarded(self, [&](XmlParser& parser) { parser.characters({text, text + size}); });
  };
  XML_SetCharacterDataHandler(parser_.get(), is_wanted ? handler : nullptr);
}

bool XmlParser::parse(std::string_view piece, bool is_last) {
  const XML_Status status = XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()),
                                      static_cast<int>(is_last));
  if (failure_) std::rethrow_exception(failure_);
  if (XML_GetErrorCode(parser_.get()) == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  return status == XML_STATUS_OK;
}

const char* XmlParser::error() const { return XML_ErrorString(XML_GetErrorCode(parser_.get())); }

}  // namespace wayside
