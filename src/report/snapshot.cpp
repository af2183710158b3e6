#include "report/snapshot.h"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "report/sample_grid.h"

namespace impinge {
namespace {

/// Red, green and blue, from 0 to 255.
using Colour = Vec3;

constexpr Colour colour_of(std::uint32_t rgb) { return {1.0 * (rgb >> 16), 1.0 * (rgb >> 8 & 255), 1.0 * (rgb & 255)}; }

constexpr int picture_width = SnapshotCamera::width;
constexpr int picture_height = SnapshotCamera::height;
constexpr Colour paper_colour = colour_of(0xfafbfc);

/// A colour to lay over others, already multiplied by how much it covers them.
struct Glaze {
  Colour colour;
  double clear = 1;

  void cover_with(const Colour& paint, double cover) {
    colour = lerp(colour, paint, cover);
    clear *= 1 - cover;
  }
};

/// Tells faces apart, and lights them from over the viewer's left shoulder.
class FaceStyle {
 public:
  explicit FaceStyle(const SnapshotCamera& camera)
      : light_(normalized(camera.up * 0.8 - camera.right * 0.45 - camera.forward * 0.5)), step_(camera.radius * 2e-3) {}

  bool is_one_face(const SeenFace& a, const SeenFace& b) const {
    return a.body == b.body && (!a || (dot(a.normal, b.normal) > 0.9995 && std::abs(a.plane - b.plane) < 4 * step_));
  }

  /// Whether a line parts two neighbouring points. The facets of a curved surface get none.
  bool is_outline(const SeenFace& a, const SeenFace& b) const {
    if (a.body != b.body || !a) return a.body != b.body;
    const double alignment = dot(a.normal, b.normal);
    // Only parallel faces make a step: the planes of two fine facets pass the camera at different distances too.
    return alignment < 0.8 || (alignment > 1 - 1e-6 && std::abs(a.plane - b.plane) >= 4 * step_);
  }

  double brightness(const SeenFace& face) const { return 0.8 + 0.26 * dot(face.normal, light_); }

 private:
  Vec3 light_;
  double step_;
};

/// The group's own elements, at twice the picture's resolution.
struct ClashTracer {
  struct Sample : SeenClash {
    bool first_in_front = false;
  };

  SnapshotScene& scene;
  const SnapshotCamera& camera;
  const FaceStyle& style;
  bool first_is_larger = false;

  Sample trace(int x, int y) {
    // Off the grid by a little, so that no ray runs exactly along an edge of a box.
    const SeenClash seen = scene.look(camera.position, camera.ray(x / 2.0 + 0.013, y / 2.0 + 0.029));
    return {seen, seen.first && seen.second && seen.first.t <= seen.second.t + camera.radius * 1e-4};
  }

  bool alike(const Sample& a, const Sample& b) const {
    return a.first_in_front == b.first_in_front && style.is_one_face(a.first, b.first) &&
           style.is_one_face(a.second, b.second) && style.is_one_face(a.overlap, b.overlap);
  }

  Glaze glaze(const Sample& sample) const {
    Glaze layers;
    const auto add = [&](const SeenFace& face, std::uint32_t colour, double cover) {
      if (face) layers.cover_with(min(colour_of(colour) * style.brightness(face), {255, 255, 255}), cover);
    };
    // Blue over amber would make grey. So the larger side is a pale ground, and the smaller is always laid over it.
    const bool smaller_hidden = sample.first && sample.second && sample.first_in_front == first_is_larger;
    const double smaller_cover = smaller_hidden ? 0.62 : 0.9;
    if (first_is_larger) add(sample.first, first_side_colour, 0.36);
    add(sample.second, second_side_colour, first_is_larger ? smaller_cover : 0.42);
    if (!first_is_larger) add(sample.first, first_side_colour, smaller_cover);
    add(sample.overlap, overlap_colour, 0.92);
    return layers;
  }

  void draw_outlines(const Sample& a, const Sample& b, Glaze& layers) const {
    if (style.is_outline(a.second, b.second)) layers.cover_with(colour_of(second_side_colour) * 0.45, 0.85);
    if (style.is_outline(a.first, b.first)) layers.cover_with(colour_of(first_side_colour) * 0.45, 0.85);
    if (style.is_outline(a.overlap, b.overlap)) layers.cover_with(colour_of(overlap_colour) * 0.45, 1);
  }
};

/// The other elements, cut away in front of the clash.
struct SurroundingsTracer {
  using Sample = SeenFace;

  const SnapshotScene& scene;
  const SnapshotCamera& camera;
  const FaceStyle& style;

  Sample trace(int x, int y) const {
    return scene.first_face(camera.position, camera.ray(x + 0.013, y + 0.029), camera.forward,
                            camera.distance - camera.radius);
  }

  bool alike(const Sample& a, const Sample& b) const { return style.is_one_face(a, b); }

  Colour colour(const Sample& face) const {
    return face ? lerp(paper_colour, colour_of(0xd5dae0) * style.brightness(face), 0.3) : paper_colour;
  }
};

class Canvas {
 public:
  void draw(SurroundingsTracer tracer) {
    const SampleGrid grid(tracer, picture_width, picture_height);
    const std::vector<SeenFace>& faces = grid.samples();
    const std::vector<Colour> colours = each_of(faces, [&](const SeenFace& face) { return tracer.colour(face); });
    for (int y = 0; y < picture_height; ++y) {
      const std::uint32_t* row = grid.row(y);
      const std::uint32_t* below = grid.row(y + 1);
      for (int x = 0; x < picture_width; ++x) {
        const auto parts = [&](std::uint32_t other) {
          return other != row[x] && tracer.style.is_outline(faces[row[x]], faces[other]);
        };
        store(x, y, colours[row[x]] * (parts(row[x + 1]) || parts(below[x]) ? 0.91 : 1));
      }
    }
  }

  void draw(ClashTracer tracer) {
    const SampleGrid grid(tracer, 2 * picture_width, 2 * picture_height);
    const auto& samples = grid.samples();
    const std::vector<Glaze> glazes = each_of(samples, [&](const auto& sample) { return tracer.glaze(sample); });
    for (int y = 0; y < picture_height; ++y) {
      const std::uint32_t* rows[] = {grid.row(2 * y), grid.row(2 * y + 1), grid.row(2 * y + 2)};
      for (int x = 0; x < picture_width; ++x) {
        const std::uint32_t first = rows[0][2 * x];
        const auto is_plain = [&](const std::uint32_t* row) {
          return row[2 * x] == first && row[2 * x + 1] == first && row[2 * x + 2] == first;
        };
        if (is_plain(rows[0]) && is_plain(rows[1]) && is_plain(rows[2])) {
          const Glaze& glaze = glazes[first];
          if (glaze.clear < 1) store(x, y, glaze.colour + load(x, y) * glaze.clear);
          continue;
        }
        Glaze sum{{}, 0};
        for (int part = 0; part < 4; ++part) {
          const int column = 2 * x + part % 2;
          const std::uint32_t here = rows[part / 2][column];
          Glaze layers = glazes[here];
          for (const std::uint32_t other : {rows[part / 2][column + 1], rows[part / 2 + 1][column]}) {
            if (other != here) tracer.draw_outlines(samples[here], samples[other], layers);
          }
          sum = {sum.colour + layers.colour, sum.clear + layers.clear};
        }
        if (sum.clear < 4) store(x, y, (sum.colour + load(x, y) * sum.clear) * 0.25);
      }
    }
  }

  /// A ring around a point of the model, which finds the eye an overlap too small to see, or a gap.
  void draw_ring(const SnapshotCamera& camera, const Vec3& point) {
    const Vec3 offset = point - camera.position;
    const double scale = picture_height / (2 * SnapshotCamera::half_height * dot(offset, camera.forward));
    const double middle_x = picture_width / 2.0 + dot(offset, camera.right) * scale;
    const double middle_y = picture_height / 2.0 - dot(offset, camera.up) * scale;
    if (!(scale > 0 && middle_x > 0 && middle_x < picture_width && middle_y > 0 && middle_y < picture_height)) return;
    const Vec3 middle{middle_x, middle_y, 0};
    const auto is_close = [&](const Vec3& other) { return length(other - middle) < 40; };
    if (std::any_of(rings_.begin(), rings_.end(), is_close)) return;
    rings_.push_back(middle);
    const auto column = static_cast<int>(middle_x);
    const auto row = static_cast<int>(middle_y);
    for (int y = std::max(row - 24, 0); y < std::min(row + 24, picture_height); ++y) {
      for (int x = std::max(column - 24, 0); x < std::min(column + 24, picture_width); ++x) {
        const double off = std::abs(length({x + 0.5 - middle_x, y + 0.5 - middle_y, 0}) - 18);
        const Colour rimmed = lerp(load(x, y), {255, 255, 255}, 0.8 * std::clamp(3 - off, 0.0, 1.0));
        store(x, y, lerp(rimmed, colour_of(overlap_colour), std::clamp(1.7 - off, 0.0, 1.0)));
      }
    }
  }

  Result<std::string> to_png() const {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = picture_width;
    image.height = picture_height;
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
      return Error{std::string("a snapshot failed: ") + image.message, ErrorKind::io};
    }
    return bytes.substr(0, size);
  }

 private:
  template <typename Sample, typename Shade>
  static auto each_of(const std::vector<Sample>& samples, Shade shade) -> std::vector<decltype(shade(samples[0]))> {
    std::vector<decltype(shade(samples[0]))> shaded(samples.size());
    std::transform(samples.begin(), samples.end(), shaded.begin(), shade);
    return shaded;
  }

  Colour load(int x, int y) const {
    const std::uint8_t* pixel = &pixels_[3 * (y * picture_width + x)];
    return {1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]};
  }

  void store(int x, int y, const Colour& colour) {
    std::uint8_t* pixel = &pixels_[3 * (y * picture_width + x)];
    pixel[0] = static_cast<std::uint8_t>(colour.x);
    pixel[1] = static_cast<std::uint8_t>(colour.y);
    pixel[2] = static_cast<std::uint8_t>(colour.z);
  }

  std::vector<Vec3> rings_;
  std::vector<std::uint8_t> pixels_ = std::vector<std::uint8_t>(3 * picture_width * picture_height);
};

}  // namespace

SnapshotPainter::SnapshotPainter(const Model& model, const Report& report) : model_(model), report_(report) {
  for (const Element& element : model.elements) boxes_.push_back(transformed(element.mesh.bounds(), element.pose));
  tree_ = BoxTree(boxes_);
}

std::vector<std::size_t> SnapshotPainter::surroundings(const Group& group, const SnapshotCamera& camera) const {
  const Vec3 middle = camera.position + camera.forward * camera.distance;
  GroupSides own = sides_of(report_, group);
  own.first.insert(own.first.end(), own.second.begin(), own.second.end());
  std::sort(own.first.begin(), own.first.end());
  std::vector<std::pair<double, std::size_t>> near;
  tree_.for_each_overlap(inflated({middle, middle}, 1.5 * camera.radius), [&](std::uint32_t i) {
    const double distance = length(max(max(boxes_[i].min - middle, middle - boxes_[i].max), {}));
    // Large things close by say most about where one is.
    const double weight = length(boxes_[i].size()) / (distance + 0.2 * camera.radius);
    if (!std::binary_search(own.first.begin(), own.first.end(), i)) near.emplace_back(-weight, i);
    return true;
  });
  std::sort(near.begin(), near.end());
  std::vector<std::size_t> elements(std::min<std::size_t>(near.size(), 24));
  for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = near[i].second;
  return elements;
}

Result<Snapshot> SnapshotPainter::paint(const Group& group) const {
  SnapshotScene scene(model_, report_, group);
  const SnapshotCamera camera = choose_camera(model_, report_, group, scene);
  const FaceStyle style(camera);
  Canvas canvas;
  canvas.draw(SurroundingsTracer{SnapshotScene(model_, surroundings(group, camera)), camera, style});
  const GroupSides sides = sides_of(report_, group);
  const auto bulk = [&](std::size_t element) {
    const Vec3 size = model_.elements[element].mesh.bounds().size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
  };
  canvas.draw(ClashTracer{scene, camera, style, sides.second.empty() || bulk(sides.first[0]) > bulk(sides.second[0])});
  for (const std::size_t i : group.clashes) {
    const Measurement& measured = report_.clashes[i].measurement;
    const std::array<double, 3>& extents = measured.overlap.extents;
    const bool shows =
        measured.overlap.volume > 0 && extents[1] > 0.01 * camera.radius && extents[2] > 0.1 * camera.radius;
    if (!shows) canvas.draw_ring(camera, measured.point);
  }
  Result<std::string> png = canvas.to_png();
  if (!png) return png.error();
  return Snapshot{camera, *std::move(png)};
}

}  // namespace impinge
