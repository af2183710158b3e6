#include "mesh_file/gltf_document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "files/files.h"
#include "mesh_file/gltf_constants.h"
#include "mesh_file/little_endian.h"
#include "text/base64.h"
#include "text/characters.h"

namespace impinge::detail::mesh_file {
namespace {

[[noreturn]] void refuse_at_byte(std::size_t offset, const std::string& cause) {
  throw Failure({"byte " + std::to_string(offset) + ": " + cause});
}

/// The content of a GLB's first chunk of `type`, if it has one.
std::optional<std::string_view> glb_chunk(std::string_view bytes, std::uint32_t type) {
  if (bytes.size() < gltf::header_bytes) refuse_at_byte(bytes.size(), "the file is cut short");
  if (load<std::uint32_t>(bytes.data() + 4) != 2) refuse_at_byte(4, "only version 2 of GLB is read");
  const std::size_t end = load<std::uint32_t>(bytes.data() + 8);
  if (end > bytes.size()) {
    refuse_at_byte(bytes.size(), "the file is cut short: its header states " + std::to_string(end) + " bytes");
  }
  for (std::size_t at = gltf::header_bytes; at + gltf::chunk_header_bytes <= end;) {
    const std::size_t length = load<std::uint32_t>(bytes.data() + at);
    const std::size_t start = at + gltf::chunk_header_bytes;
    if (length > end - start) refuse_at_byte(at, "a chunk reaches past the end of the file");
    if (load<std::uint32_t>(bytes.data() + at + 4) == type) return bytes.substr(start, length);
    at = start + length;
  }
  return std::nullopt;
}

std::string decode_percents(std::string_view uri) {
  std::string decoded;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned code = 0;
    const char* digits = uri.data() + at + 1;
    const bool escaped =
        uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(code) : uri[at];
    if (escaped) at += 2;
  }
  return decoded;
}

/// Where `relative` leads once links are followed, if that is below `folder` and no name on the way starts with a dot.
std::optional<std::filesystem::path> path_within(const std::filesystem::path& folder,
                                                 const std::filesystem::path& relative) {
  std::error_code code;
  const std::filesystem::path root = std::filesystem::canonical(folder / ".", code);
  if (code || relative.native().find('\0') != std::string::npos) return std::nullopt;
  // Only the part that exists is resolved, so ".." must not cancel a missing part and uncover a link behind it.
  const std::filesystem::path file = std::filesystem::weakly_canonical((root / relative).lexically_normal(), code);
  const std::filesystem::path below = file.lexically_relative(root);
  const auto has_dot = [](const std::filesystem::path& name) { return name.native().starts_with('.'); };
  if (code || below.empty() || std::any_of(below.begin(), below.end(), has_dot)) return std::nullopt;
  return file;
}

struct ComponentFormat {
  std::size_t bytes;
  double (*read)(const char*);
  double largest;  ///< what a normalised value is divided by
};

template <typename Number>
ComponentFormat format_of() {
  const double largest = std::numeric_limits<Number>::is_integer ? std::numeric_limits<Number>::max() : 1;
  return {sizeof(Number), [](const char* at) { return static_cast<double>(load<Number>(at)); }, largest};
}

ComponentFormat component_format(const JsonPlace& type) {
  switch (type.count()) {
    case gltf::signed_byte:
      return format_of<std::int8_t>();
    case gltf::unsigned_byte:
      return format_of<std::uint8_t>();
    case gltf::signed_short:
      return format_of<std::int16_t>();
    case gltf::unsigned_short:
      return format_of<std::uint16_t>();
    case gltf::unsigned_int:
      return format_of<std::uint32_t>();
    case gltf::single_float:
      return format_of<float>();
    default:
      type.refuse("is no component type of glTF");
  }
}

}  // namespace

GltfDocument::GltfDocument(std::string_view bytes, std::filesystem::path folder)
    : folder_(std::move(folder)), input_bytes_(bytes.size()) {
  if (bytes.starts_with("glTF")) {
    binary_chunk_ = glb_chunk(bytes, gltf::binary_chunk);
    const std::optional<std::string_view> text = glb_chunk(bytes, gltf::json_chunk);
    if (!text) refuse_at_byte(gltf::header_bytes, "the file has no JSON chunk");
    bytes = *text;
  }
  Result<JsonPlace> root = JsonPlace::parse(repair_utf8(bytes));
  if (!root) throw Failure(root.error());
  root_ = *std::move(root);
}

void GltfDocument::spend(std::size_t numbers, const JsonPlace& cause) {
  constexpr std::size_t allowance = 100'000'000;
  constexpr std::size_t per_input_byte = 4;
  spent_ += numbers;
  if (spent_ > allowance + per_input_byte * input_bytes_) {
    cause.refuse("the file reuses its data past the limit of 100,000,000 numbers", ErrorCode::unsupported);
  }
}

std::string GltfDocument::load_buffer(const JsonPlace& uri) const {
  const std::string text = uri.text();
  if (text.starts_with("data:")) {
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = text.find(marker);
    auto bytes =
        start != std::string::npos ? from_base64(std::string_view(text).substr(start + marker.size())) : std::nullopt;
    if (!bytes) uri.refuse("its data is not valid base64");
    return std::move(*bytes);
  }
  const std::filesystem::path relative = decode_percents(text);
  if (text.find(':') != std::string::npos || relative.is_absolute()) {
    uri.refuse("a buffer must be embedded or given by a relative path", ErrorCode::unsupported);
  }
  // Any bytes can pass for vertices, and be recovered from a report.
  const std::optional<std::filesystem::path> file = path_within(folder_, relative);
  if (!file) {
    uri.refuse(
        "the file " + quoted_excerpt(text) + " is hidden or outside the model's folder; copy it beside the model",
        ErrorCode::unsupported);
  }
  std::error_code code;
  if (!std::filesystem::is_regular_file(*file, code)) {
    uri.refuse("the file " + quoted_excerpt(text) + " is missing; keep it with the .gltf file", ErrorCode::not_found);
  }
  return uri.checked(read_file(*file));
}

std::string_view GltfDocument::buffer(const JsonPlace& reference) {
  const JsonPlace uri = (*this)["buffers"].item(reference)["uri"];
  const std::size_t index = reference.count();
  if (!uri) {
    if (index != 0 || !binary_chunk_) uri.refuse("is missing");
    return *binary_chunk_;
  }
  if (!loaded_buffers_.contains(index)) {
    loaded_buffers_[index] = load_buffer(uri);
    input_bytes_ += loaded_buffers_[index].size();
  }
  return loaded_buffers_[index];
}

std::vector<double> GltfDocument::read_view(const JsonPlace& source, const JsonPlace& format, std::size_t count,
                                            std::size_t width) {
  const JsonPlace view = (*this)["bufferViews"].item(source["bufferView"]);
  const std::string_view whole = buffer(view["buffer"]);
  const std::size_t view_start = view["byteOffset"].count_or(0);
  const std::size_t view_length = view["byteLength"].count();
  if (view_start + view_length > whole.size())
    view.refuse("reaches past the end of its buffer, which may be cut short");

  const ComponentFormat component = component_format(format["componentType"]);
  const std::size_t item_bytes = width * component.bytes;
  const std::size_t stated_stride = view["byteStride"].count_or(0);
  const std::size_t stride = stated_stride != 0 ? stated_stride : item_bytes;
  if (stride < item_bytes || stride > 252) view["byteStride"].refuse("must be from the size of an item to 252");
  const std::size_t start = source["byteOffset"].count_or(0);
  if (count > 0 && start + (count - 1) * stride + item_bytes > view_length) {
    source.refuse("its " + std::to_string(count) + " items reach past the end of their buffer view");
  }

  spend(count * width, source);
  const bool normalised = format["normalized"].flag_or(false);
  std::vector<double> numbers;
  numbers.reserve(count * width);
  for (std::size_t item = 0; item < count; ++item) {
    for (std::size_t i = 0; i < width; ++i) {
      const double value = component.read(whole.data() + view_start + start + item * stride + i * component.bytes);
      if (!std::isfinite(value)) source.refuse("item " + std::to_string(item) + " is not finite");
      numbers.push_back(normalised && component.largest > 1 ? std::max(value / component.largest, -1.0) : value);
    }
  }
  return numbers;
}

std::vector<double> GltfDocument::read_accessor(const JsonPlace& reference, std::size_t width) {
  const JsonPlace accessor = (*this)["accessors"].item(reference);
  const std::string type = width == 1 ? "SCALAR" : "VEC" + std::to_string(width);
  if (accessor["type"].text() != type) accessor["type"].refuse("must be " + type + " here");
  const std::size_t count = accessor["count"].count();

  std::vector<double> numbers;
  if (accessor["bufferView"]) {
    numbers = read_view(accessor, accessor, count, width);
  } else {
    // It is all zeros but for its sparse items. No bytes back the count, so the file's size has to bound it.
    if (count > input_bytes_) accessor["count"].refuse("is far more than the file holds");
    spend(count * width, accessor);
    numbers.assign(count * width, 0);
  }

  if (const JsonPlace sparse = accessor["sparse"]) {
    const std::size_t changes = sparse["count"].count();
    const std::vector<double> places = read_view(sparse["indices"], sparse["indices"], changes, 1);
    const std::vector<double> values = read_view(sparse["values"], accessor, changes, width);
    for (std::size_t i = 0; i < changes; ++i) {
      if (places[i] < 0 || places[i] >= static_cast<double>(count))
        sparse["indices"].refuse("an index is out of range");
      std::copy_n(&values[i * width], width, &numbers[static_cast<std::size_t>(places[i]) * width]);
    }
  }
  return numbers;
}

}  // namespace impinge::detail::mesh_file
