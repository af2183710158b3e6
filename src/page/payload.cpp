#include "page/payload.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "impinge/base/aabb.h"
#include "page/bundle.h"
#include "text/base64.h"

namespace impinge::detail {
namespace {

using GridPoint = std::array<std::int64_t, 3>;

// Ten micrometres cannot be seen on a building. Small meshes get a finer grid, and vast ones what a float can hold.
double drawing_step(const Aabb& box) {
  const double size = max_coordinate(box.size());
  return size > 0 ? std::clamp(1e-5, size / (1 << 26), size / (1 << 14)) : 1e-5;
}

/// For each point, the first that stands in the same place.
std::vector<std::uint32_t> first_equals(const std::vector<GridPoint>& points) {
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return points[a] < points[b]; });
  std::vector<std::uint32_t> first(points.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    first[order[i]] = i > 0 && points[order[i]] == points[order[i - 1]] ? first[order[i - 1]] : order[i];
  }
  return first;
}

Result<> append_packed(std::string& page, std::string_view id, std::string_view content) {
  uLongf size = compressBound(content.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(content.data()),
                content.size(), 5) != Z_OK) {
    return Error{"there is not enough memory to compress the page", ErrorCode::io};
  }
  packed.resize(size);
  page.append(R"(<script type="application/octet-stream" id=")").append(id).append("\">");
  page.append(to_base64(packed)).append("</script>\n");
  return {};
}

void append_page_text(std::string& page, std::string_view text) {
  for (const char c : text) {
    if (c == '<') {
      page += "&lt;";
    } else if (c == '&') {
      page += "&amp;";
    } else {
      page += c;
    }
  }
}

}  // namespace

std::int64_t in_steps(double value, double step) {
  constexpr double most = 0x1p50;  // the difference of two, doubled, is still exact in JavaScript
  return std::isnan(value) ? 0 : std::llround(std::clamp(value / step, -most, most));
}

void PageBytes::add_count(std::uint64_t value) {
  for (; value >= 128; value >>= 7) bytes_ += static_cast<char>(value | 128);
  bytes_ += static_cast<char>(value);
}

void PageBytes::add_integer(std::int64_t value) { add_count(value < 0 ? -2 * value - 1 : 2 * value); }

void PageBytes::add_double(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  for (int shift = 0; shift < 64; shift += 8) bytes_ += static_cast<char>(bits >> shift);
}

void PageBytes::add_text(std::string_view text) {
  add_count(text.size());
  bytes_ += text;
}

void PageBytes::add_point(const Vec3& point) {
  for (const double value : {point.x, point.y, point.z}) add_double(value);
}

void PageBytes::add_pose(const Pose& pose) {
  add_point(pose.position);
  const Quat turn = normalized(pose.rotation);
  for (const double value : {turn.x, turn.y, turn.z, turn.w}) add_double(value);
}

void PageBytes::add_mesh(const TriangleMesh& mesh) {
  add_count(mesh.triangles.size());
  if (mesh.triangles.empty()) return;

  Aabb box;
  for (const TriangleIndices& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) box.add(mesh.vertices[corner]);
  }
  const Vec3 centre = box.centre();
  const double step = drawing_step(box);
  add_point(centre);
  add_double(step);

  std::vector<GridPoint> points;
  points.reserve(mesh.vertices.size());
  for (const Vec3& vertex : mesh.vertices) {
    const Vec3 offset = vertex - centre;
    points.push_back({in_steps(offset.x, step), in_steps(offset.y, step), in_steps(offset.z, step)});
  }
  const std::vector<std::uint32_t> first = first_equals(points);

  // A corner is 0 and the step to a new vertex, or else how many vertices back it lies.
  std::vector<std::uint32_t> numbers(points.size(), 0);
  std::uint32_t written = 0;
  GridPoint last{};
  for (const TriangleIndices& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) {
      std::uint32_t& number = numbers[first[corner]];
      add_count(number == 0 ? 0 : written + 1 - number);
      if (number != 0) continue;
      number = ++written;
      for (std::size_t axis = 0; axis < 3; ++axis) add_integer(points[corner][axis] - last[axis]);
      last = points[corner];
    }
  }
}

Result<std::string> make_page(std::string_view kind, std::string_view title, std::string_view json,
                              const PageBytes& bytes) {
  std::string page = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>)";
  append_page_text(page, title);
  page.append("</title>\n<style>").append(viewer_style()).append("</style>\n</head>\n");
  page.append("<body data-kind=\"").append(kind).append("\">\n");
  page += "<p class=\"opening\">Opening&hellip; <noscript>This page needs JavaScript.</noscript></p>\n";
  if (Result<> packed = append_packed(page, "json", json); !packed) return packed.error();
  if (Result<> packed = append_packed(page, "bytes", bytes.view()); !packed) return packed.error();
  page.append("<script>").append(viewer_script()).append("</script>\n</body>\n</html>\n");
  return page;
}

}  // namespace impinge::detail
