#include "runtime/formats/gltf/gltf_file.hpp"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <cstring>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/files/json_depth.hpp"
#include "runtime/formats/files/located_json.hpp"
#include "runtime/formats/gltf/model_file.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside::gltf {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view glb_magic = "glTF";
constexpr const char* misfit = "its data does not fit its description";

template <class T>
double read_number(const char* bytes, bool is_normalized = false) {
  T value{};
  std::memcpy(&value, bytes, sizeof(value));
  return is_normalized ? std::max(-1.0, static_cast<double>(value) / std::numeric_limits<T>::max())
                       : static_cast<double>(value);
}

double read_component(const char* bytes, std::size_t type, bool is_normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_number<std::int8_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_number<std::uint8_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_number<std::int16_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_number<std::uint16_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_number<std::uint32_t>(bytes);
    default: return read_number<float>(bytes);
  }
}

std::size_t size_of_component(std::size_t type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return 1;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return 2;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return 4;
    default: throw Error(fmt::format("it is damaged (glTF has no component type {})", type));
  }
}

std::size_t width_of(const Json& type) {
  for (const auto& [name, width] :
       {std::pair("SCALAR", 1U), {"VEC2", 2U}, {"VEC3", 3U}, {"VEC4", 4U}, {"MAT4", 16U}}) {
    if (type == name) return width;
  }
  throw Error(misfit);
}

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw Error("it is cut short");
  return bytes.substr(offset, size);
}

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

std::string decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) throw Error("it is damaged (a data URI has no data)");
  std::string data = percent_decoded(uri.substr(comma + 1));
  if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return data;
  // tinygltf decodes only the media types that it lists.
  std::vector<unsigned char> bytes;
  std::string media_type;
  if (!tinygltf::DecodeDataURI(&bytes, media_type, "data:application/octet-stream;base64," + data,
                               0, false))
    throw Error("it is damaged (a data URI is not base64)");
  return {bytes.begin(), bytes.end()};
}

}  // namespace

const Json& member(const Json& object, const std::string& key) {
  return member_or_null(object, key.c_str());
}

const Json& extension(const Json& object, const std::string& name) {
  return member(member(object, "extensions"), name);
}

std::size_t whole(const Json& number, std::optional<std::size_t> usual) {
  if (number.is_null() && usual) return *usual;
  // The bound keeps the product of two of them from overflowing.
  const double value = number.is_number() ? number.get<double>() : -1;
  if (value < 0 || value >= 0x1p31 || value != std::floor(value))
    throw Error("it is damaged (an index, count or offset is missing or out of range)");
  return static_cast<std::size_t>(value);
}

double Accessor::at(std::size_t item, std::size_t component) const {
  if (item >= count_) throw Error("it names a vertex or joint that is not there");
  const std::size_t size = size_of_component(type_);
  const char* start = bytes_.empty() ? nullptr : &bytes_[item * stride_];
  if (const auto sparse = std::ranges::lower_bound(sparse_items_, item);
      sparse != sparse_items_.end() && *sparse == item)
    start =
        &sparse_bytes_[static_cast<std::size_t>(sparse - sparse_items_.begin()) * width_ * size];
  const double value =
      start != nullptr ? read_component(start + component * size, type_, is_normalized_) : 0;
  if (!std::isfinite(value)) throw Error("it holds a number that is not finite");
  return value;
}

bool File::is_gltf(const fs::path& path, std::string_view bytes) {
  return bytes.starts_with(glb_magic) || has_extension(path, ".gltf");
}

File::File(const fs::path& path, std::string bytes, Sources& sources)
    : folder_(path.parent_path()),
      sources_(sources),
      bytes_(std::move(bytes)),
      total_size_(bytes_.size()) {
  if (!is_gltf(path, bytes_)) throw Error("it is not a glTF file (.glb or .gltf)");
  const std::string_view text = bytes_.starts_with(glb_magic) ? split_glb() : bytes_;
  if (text.substr(0, 4).find('\0') != std::string_view::npos)
    throw Error("it is UTF-16 or not text at all; save it as UTF-8");
  check_json_depth(text, "it");
  try {
    json_ = Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw Error(fmt::format("it is cut short, or is not JSON in UTF-8, at byte {} of its text",
                            error.byte));
  }
  const Json& asset = member(json_, "asset");
  if (!asset.is_object() || !asset.value("version", "").starts_with("2.") ||
      asset.value("minVersion", "2.0") != "2.0")
    throw Error("it is not glTF 2.0");
}

/// After a header of three words, each chunk is its length, its type and its data.
std::string_view File::split_glb() {
  const auto word_at = [&](std::size_t offset) {
    return static_cast<std::size_t>(read_number<std::uint32_t>(slice(bytes_, offset, 4).data()));
  };
  if (word_at(4) != 2) throw Error("it is not glTF 2.0");
  const std::string_view all = slice(bytes_, 0, word_at(8));
  const std::string_view text = slice(all, 20, word_at(12));
  if (const std::size_t next = 20 + text.size();
      next < all.size() && slice(all, next + 4, 4).starts_with("BIN"))
    binary_chunk_ = slice(all, next + 8, word_at(next));
  return text;
}

const Json& File::item(const std::string& list, std::size_t index) const {
  const Json& items = member(json_, list);
  if (index >= items.size())
    throw Error(fmt::format("it refers to {}[{}], which it does not hold", list, index));
  return items.at(index);
}

/// Reads only from beneath the model's folder. Else a downloaded model could name any private file,
/// which would be copied into the output.
std::string File::read_named_file(const std::string& uri) {
  const std::string name = percent_decoded(uri);
  const fs::path file = (folder_ / name).lexically_normal();
  const bool has_scheme = uri.substr(0, uri.find('/')).find(':') != std::string::npos;
  std::error_code error;
  const fs::path real_folder = fs::canonical("." / folder_, error);
  if (has_scheme || name.find('\0') != std::string::npos || error ||
      !is_beneath("." / file, real_folder)) {
    throw Error(
        fmt::format("it names {}, which is not in its own folder or beneath it; move that there, "
                    "or export one .glb",
                    Json(uri).dump().substr(0, 200)));
  }
  std::string bytes = read_input(file, model_limit, sources_);
  total_size_ += bytes.size();
  if (total_size_ > model_limit)
    throw Error(fmt::format("with the files that it names, it is larger than the limit of {} MiB",
                            model_limit >> 20U));
  return bytes;
}

std::string_view File::bytes_at(const Json& uri) {
  const auto& text = uri.get_ref<const std::string&>();
  if (const auto known = by_uri_.find(text); known != by_uri_.end()) return known->second;
  return by_uri_.emplace(text, is_data_uri(text) ? decode_data_uri(text) : read_named_file(text))
      .first->second;
}

std::string_view File::bytes_of_view(const Json& view) {
  const Json& uri = member(item("buffers", whole(view.at("buffer"))), "uri");
  return slice(uri.is_null() ? binary_chunk_ : bytes_at(uri), whole(member(view, "byteOffset"), 0),
               whole(view.at("byteLength")));
}

std::string_view File::bytes_of_image(const Json& image) {
  return image.contains("uri") ? bytes_at(image.at("uri"))
                               : bytes_of_view(item("bufferViews", whole(image.at("bufferView"))));
}

Accessor File::accessor(const Json& index, std::size_t width) {
  const auto bytes_of_part = [&](const Json& part, std::size_t size) {
    return slice(bytes_of_view(item("bufferViews", whole(part.at("bufferView")))),
                 whole(member(part, "byteOffset"), 0), size);
  };
  const Json& given = item("accessors", whole(index));
  Accessor made;
  made.count_ = whole(given.at("count"));
  made.width_ = width_of(given.at("type"));
  made.type_ = whole(given.at("componentType"));
  made.is_normalized_ = given.value("normalized", false);
  if (made.width_ < width) throw Error(misfit);
  const std::size_t item_size = made.width_ * size_of_component(made.type_);
  if (given.contains("bufferView") && made.count_ > 0) {
    const Json& view = item("bufferViews", whole(given.at("bufferView")));
    made.stride_ = std::max(whole(member(view, "byteStride"), 0), item_size);
    made.bytes_ = bytes_of_part(given, (made.count_ - 1) * made.stride_ + item_size);
  }
  if (const Json& sparse = member(given, "sparse"); !sparse.is_null()) {
    const std::size_t count = whole(sparse.at("count"));
    const std::size_t type = whole(sparse.at("indices").at("componentType"));
    const std::size_t size = size_of_component(type);
    const std::string_view items = bytes_of_part(sparse.at("indices"), count * size);
    made.sparse_bytes_ = bytes_of_part(sparse.at("values"), count * item_size);
    for (std::size_t at = 0; at < items.size(); at += size) {
      const double number = read_component(&items[at], type, false);
      if (!(number >= 0 && number < static_cast<double>(made.count_))) throw Error(misfit);
      made.sparse_items_.push_back(static_cast<std::size_t>(number));
    }
    if (!std::ranges::is_sorted(made.sparse_items_)) throw Error(misfit);
  }
  return made;
}

Key File::digest_of_named_files() {
  Digest digest;
  for (const char* list : {"buffers", "images"}) {
    for (const Json& entry : member(json_, list)) try {
        const Json& uri = member(entry, "uri");
        if (uri.is_string() && !is_data_uri(uri.get_ref<const std::string&>()))
          digest.add(bytes_at(uri));
      } catch (const Error&) {
        digest.add(0);  // it is a mistake only if a mesh needs the file
      }
  }
  return digest.key();
}

}  // namespace wayside::gltf
