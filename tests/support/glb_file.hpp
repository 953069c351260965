#pragma once

#include <cstring>
#include <nlohmann/json.hpp>

#include "sandbox.hpp"

namespace wayside::test {

using Json = nlohmann::json;

/// The bytes of a `.glb` file.
inline std::string glb_bytes(const Json& json, std::string binary) {
  std::string text = json.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  binary.resize((binary.size() + 3) / 4 * 4);
  const auto word = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8U),
                       static_cast<char>(value >> 16U), static_cast<char>(value >> 24U)};
  };
  return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" +
         text + word(binary.size()) + std::string("BIN\0", 4) + binary;
}

/// A `.glb` file as it is, with what is in no scene.
struct Glb {
  explicit Glb(const std::filesystem::path& file) : bytes(read_file(file)) {
    const auto length = number_at<std::uint32_t>(12);
    json = Json::parse(bytes.substr(20, length));
    bytes.erase(0, 28 + length);
  }

  template <class T>
  [[nodiscard]] T number_at(std::size_t offset) const {
    T number;
    std::memcpy(&number, &bytes.at(offset), sizeof number);
    return number;
  }

  /// Of a mesh's first primitive, round its own origin, in map axes.
  [[nodiscard]] Faces faces(std::size_t mesh) const {
    const Json& part = json["meshes"][mesh]["primitives"][0];
    const Json& indices = json["accessors"][part["indices"].get<std::size_t>()];
    const auto start = [&](const Json& accessor) {
      return json["bufferViews"][accessor["bufferView"].get<std::size_t>()].value("byteOffset",
                                                                                  0UL) +
             accessor.value("byteOffset", 0UL);
    };
    const std::size_t first_index = start(indices);
    const std::size_t first_position =
        start(json["accessors"][part["attributes"]["POSITION"].get<std::size_t>()]);
    Faces found(indices["count"].get<std::size_t>() / 3);
    for (std::size_t i = 0; i < 3 * found.size(); ++i) {
      const auto at = number_at<std::array<float, 3>>(
          first_position + 12UL * number_at<std::uint16_t>(first_index + 2 * i));
      found[i / 3][i % 3] = Vec3(at[0], -at[2], at[1]);
    }
    return found;
  }

  std::string bytes;
  Json json;
};

}  // namespace wayside::test
