#include <fcntl.h>
#include <fmt/format.h>

#include <future>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>
#include <protozero/pbf_reader.hpp>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/vector/osm_xml.hpp"

namespace wayside {
namespace {

namespace fs = std::filesystem;
using Compression = osmium::io::file_compression;

constexpr std::size_t map_limit = std::size_t{4} << 30U;  // bytes

/// Nothing if the file's name is not that of a map in XML.
std::optional<Compression> xml_compression_of(const fs::path& file) {
  const Compression compression = has_extension(file, ".gz")    ? Compression::gzip
                                  : has_extension(file, ".bz2") ? Compression::bzip2
                                                                : Compression::none;
  const fs::path inner = compression == Compression::none ? file : file.stem();
  if (has_extension(inner, ".osm") || has_extension(inner, ".xml")) return compression;
  return std::nullopt;
}

/// Called while a file is being read, so that a decompression bomb is refused early.
void check_inflation(const fs::path& file, std::size_t read, std::size_t inflated) {
  constexpr std::size_t most_ratio = 100;
  constexpr std::size_t grace = std::size_t{32} << 20U;  // bytes
  if (inflated > map_limit) {
    throw Error(
        fmt::format("{} inflates to more than the limit of 4 GiB; `osmium extract` can cut it down",
                    file.string()));
  }
  if (inflated > std::max(grace, most_ratio * read)) {
    throw Error(fmt::format("{} inflates to more than the limit of {} times its size",
                            file.string(), most_ratio));
  }
}

void read_xml(const fs::path& file, Compression compression, const Location& named_at,
              OsmExtract& extract) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  std::atomic<std::size_t> read = 0;
  const auto input =
      osmium::io::CompressionFactory::instance().create_decompressor(compression, descriptor);
  input->set_offset_ptr(&read);
  std::size_t inflated = 0;
  const auto read_piece = [&] {
    std::string piece = input->read();
    check_inflation(file, read, inflated += piece.size());
    if (piece.empty()) input->close();  // Only this tells that a gzip file was cut short.
    return piece;
  };
  // Inflating takes as long as parsing, so the next piece is made meanwhile.
  const std::launch when =
      compression == Compression::none ? std::launch::deferred : std::launch::async;
  std::future<std::string> ahead = std::async(std::launch::deferred, read_piece);
  read_osm_xml(
      [&] {
        std::string piece = ahead.get();
        if (!piece.empty()) ahead = std::async(when, read_piece);
        return piece;
      },
      named_at, extract);
}

/// A whole-number field of a Protocol Buffers message; 0 if it has none.
std::size_t size_in(const std::string& message, protozero::pbf_tag_type field) {
  std::size_t size = 0;
  for (protozero::pbf_reader reader(message); reader.next(field, protozero::pbf_wire_type::varint);)
    size = reader.get_uint32();
  return size;
}

/// Checks the inflated size before libosmium reads the file. Each block of a PBF file is the size
/// of its header in four bytes, the header, and a blob. libosmium inflates no blob beyond the
/// `raw_size` that the blob states.
void check_blobs(const fs::path& file) {
  constexpr protozero::pbf_tag_type header_datasize = 3;
  constexpr protozero::pbf_tag_type blob_raw_size = 2;
  constexpr std::size_t largest_blob = std::size_t{32} << 20U;  // bytes, by the format
  const File input(file, O_RDONLY, file.string());
  const std::size_t end = input.size();
  std::size_t read = 0;
  std::string bytes;
  const auto take = [&](std::size_t count) -> const std::string& {
    if (count > std::min(largest_blob, end - read)) throw std::runtime_error("a block has no end");
    bytes.resize(count);
    input.read_at(std::exchange(read, read + count), bytes);
    return bytes;
  };
  std::size_t inflated = 0;
  while (read < end) {
    std::size_t header_size = 0;
    for (const char byte : take(4))
      header_size = header_size << 8U | static_cast<unsigned char>(byte);
    const std::size_t blob_size = size_in(take(header_size), header_datasize);
    if (blob_size == 0) throw std::runtime_error("a block is empty");
    inflated += std::max(blob_size, size_in(take(blob_size), blob_raw_size));
    check_inflation(file, read, inflated);
  }
}

void read_pbf(const fs::path& file, const Location& named_at, OsmExtract& extract) {
  check_blobs(file);
  // libosmium would take a name such as "http:…" for an address; a full path is always a file.
  osmium::io::Reader reader(osmium::io::File(fs::absolute(file), "pbf"),
                            osmium::osm_entity_bits::node | osmium::osm_entity_bits::way,
                            osmium::io::read_meta::no);
  if (reader.header().has_multiple_object_versions()) {
    throw Error(fmt::format("{} is a map's history; `osmium time-filter` can take one day from it",
                            file.string()));
  }
  while (const osmium::memory::Buffer buffer = reader.read()) {
    for (const osmium::Node& node : buffer.select<osmium::Node>())
      extract.add_node({node.id(), node.location()});
    for (const osmium::Way& given : buffer.select<osmium::Way>()) {
      if (!given.tags().has_key("highway")) continue;
      OsmWay way{given.id(), named_at, {}, {given.nodes().begin(), given.nodes().end()}};
      for (const osmium::Tag& tag : given.tags()) way.tags.add(tag.key(), tag.value());
      extract.add_way(std::move(way));
    }
  }
  reader.close();
}

}  // namespace

bool is_osm_file(const fs::path& file) {
  return has_extension(file, ".pbf") || xml_compression_of(file);
}

RoadFile read_osm_file(const fs::path& file, const std::vector<std::string>& classes,
                       const Location& named_at, Sources& sources, Diagnostics& warnings) {
  if (note_input(file, sources) > map_limit)
    throw Error(fmt::format(
        "{} is larger than the limit of 4 GiB; `osmium extract` can cut it down", file.string()));
  Tally tally(warnings);
  OsmExtract extract(tally);
  const auto damaged = [&](const std::exception& error) {
    return Error(fmt::format("{} is cut short or damaged: {}", file.string(), error.what()));
  };
  try {
    if (const std::optional<Compression> compression = xml_compression_of(file)) {
      read_xml(file, *compression, named_at, extract);
    } else {
      read_pbf(file, named_at, extract);
    }
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw damaged(error);
  } catch (const std::logic_error& error) {
    throw damaged(error);
  } catch (const protozero::exception& error) {
    throw damaged(error);
  }
  return extract.roads(classes);
}

}  // namespace wayside
