#include "picture/snapshot.h"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "picture/sample_grid.h"

namespace impinge::detail {
namespace {

/// Red, green and blue, from 0 to 255.
using Colour = Vec3;

constexpr Colour colour_of(std::uint32_t rgb) { return {1.0 * (rgb >> 16), 1.0 * (rgb >> 8 & 255), 1.0 * (rgb & 255)}; }

constexpr int picture_width = SnapshotCamera::width;
constexpr int picture_height = SnapshotCamera::height;
constexpr Colour paper_colour = colour_of(0xfafbfc);

// Rays are off the grid by these parts of a pixel, so that none runs exactly along an edge of a box.
constexpr double ray_shift_x = 0.013;
constexpr double ray_shift_y = 0.029;

struct Pixel {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;

  friend bool operator==(const Pixel&, const Pixel&) = default;
};

Pixel pixel_of(const Colour& colour) {
  return {static_cast<std::uint8_t>(colour.x), static_cast<std::uint8_t>(colour.y),
          static_cast<std::uint8_t>(colour.z)};
}

Colour colour_of(const Pixel& pixel) { return {1.0 * pixel.red, 1.0 * pixel.green, 1.0 * pixel.blue}; }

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

  ClashScene& scene;
  const SnapshotCamera& camera;
  const FaceStyle& style;
  bool first_is_larger = false;
  std::optional<Projection> projection = scene.projected_by(camera);

  Sample trace(int x, int y) {
    const double across = x / 2.0 + ray_shift_x;
    const double down = y / 2.0 + ray_shift_y;
    const SeenClash seen = projection ? scene.look(*projection, across, down) : scene.cast(camera, across, down);
    return {seen, seen.first && seen.second && seen.first.depth <= seen.second.depth + camera.radius * 1e-4};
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

  SurroundingsScene scene;
  const FaceStyle& style;

  Sample trace(int x, int y) const { return scene.look(x + ray_shift_x, y + ray_shift_y); }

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
    const std::vector<Pixel> shades =
        each_of(faces, [&](const SeenFace& face) { return pixel_of(tracer.colour(face)); });
    for (int y = 0; y < picture_height; ++y) {
      const std::uint32_t* row = grid.row(y);
      const std::uint32_t* below = grid.row(y + 1);
      for (int x = 0; x < picture_width; ++x) {
        const auto parts = [&](std::uint32_t other) {
          return other != row[x] && tracer.style.is_outline(faces[row[x]], faces[other]);
        };
        at(x, y) = shades[row[x]];
        if (parts(row[x + 1]) || parts(below[x])) at(x, y) = pixel_of(colour_of(at(x, y)) * 0.91);
      }
    }
  }

  void draw(ClashTracer tracer) {
    const SampleGrid grid(tracer, 2 * picture_width, 2 * picture_height);
    const auto& samples = grid.samples();
    const std::vector<Glaze> glazes = each_of(samples, [&](const auto& sample) { return tracer.glaze(sample); });
    for (int y = 0; y < picture_height; ++y) {
      const std::uint32_t* rows[] = {grid.row(2 * y), grid.row(2 * y + 1), grid.row(2 * y + 2)};
      const auto is_all = [&](int column, std::uint32_t sample) {
        return ((rows[0][column] ^ sample) | (rows[1][column] ^ sample) | (rows[2][column] ^ sample)) == 0;
      };
      for (int x = 0; x < picture_width;) {
        // A pixel's samples and their neighbours span three columns. Mostly they are one sample, for a long run.
        const std::uint32_t first = rows[0][2 * x];
        int column = 2 * x;
        while (column <= 2 * picture_width && is_all(column, first)) ++column;
        if (const int end = (column - 1) / 2; end > x) {
          lay_run(glazes[first], &at(x, y), end - x);
          x = end;
          continue;
        }
        Glaze mean{{}, 0};
        for (int part = 0; part < 4; ++part) {
          const std::uint32_t* here = &rows[part / 2][2 * x + part % 2];
          Glaze layers = glazes[*here];
          for (const std::uint32_t other : {here[1], rows[part / 2 + 1][2 * x + part % 2]}) {
            if (other != *here) tracer.draw_outlines(samples[*here], samples[other], layers);
          }
          mean = {mean.colour + layers.colour * 0.25, mean.clear + layers.clear * 0.25};
        }
        lay_run(mean, &at(x++, y), 1);
      }
    }
  }

  /// A ring around a point of the model, which finds the eye an overlap too small to see, or a gap.
  void draw_ring(const SnapshotCamera& camera, const Vec3& point) {
    const Vec3 seen = camera.projected(point - camera.position);
    const Vec3 middle = seen / seen.z;
    if (!(seen.z > 0 && middle.x > 0 && middle.x < picture_width && middle.y > 0 && middle.y < picture_height)) return;
    const auto is_close = [&](const Vec3& other) { return length(other - middle) < 40; };
    if (std::any_of(rings_.begin(), rings_.end(), is_close)) return;
    rings_.push_back(middle);
    const auto column = static_cast<int>(middle.x);
    const auto row = static_cast<int>(middle.y);
    for (int y = std::max(row - 24, 0); y < std::min(row + 24, picture_height); ++y) {
      for (int x = std::max(column - 24, 0); x < std::min(column + 24, picture_width); ++x) {
        const double off = std::abs(length({x + 0.5 - middle.x, y + 0.5 - middle.y, 0}) - 18);
        const Colour rimmed = lerp(colour_of(at(x, y)), {255, 255, 255}, 0.8 * std::clamp(3 - off, 0.0, 1.0));
        at(x, y) = pixel_of(lerp(rimmed, colour_of(overlap_colour), std::clamp(1.7 - off, 0.0, 1.0)));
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
      return Error{std::string("a snapshot failed: ") + image.message, ErrorCode::io};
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

  static void lay_run(const Glaze& glaze, Pixel* pixels, int count) {
    for (int i = 0; i < count && glaze.clear < 1;) {
      const Pixel ground = pixels[i];
      const Pixel laid = pixel_of(glaze.colour + colour_of(ground) * glaze.clear);
      for (; i < count && pixels[i] == ground; ++i) pixels[i] = laid;
    }
  }

  Pixel& at(int x, int y) { return pixels_[y * picture_width + x]; }

  std::vector<Vec3> rings_;
  std::vector<Pixel> pixels_ = std::vector<Pixel>(picture_width * picture_height);
};

}  // namespace

SnapshotPainter::SnapshotPainter(const Model& model, const Report& report) : model_(model), report_(report) {
  for (const Element& element : model.elements) boxes_.push_back(transformed(element.mesh.bounds(), element.pose));
  tree_ = BoxTree(boxes_);
}

std::vector<const Element*> SnapshotPainter::surroundings(const GroupSides& sides, const SnapshotCamera& camera) const {
  const Vec3 middle = camera.position + camera.forward * camera.distance;
  std::vector<std::size_t> own = sides.both();
  std::sort(own.begin(), own.end());
  std::vector<std::pair<double, std::size_t>> near;
  tree_.for_each_overlap(inflated({middle, middle}, 1.5 * camera.radius), [&](std::uint32_t i) {
    const double distance = length(max(max(boxes_[i].min - middle, middle - boxes_[i].max), {}));
    // Large things close by say most about where one is.
    const double weight = length(boxes_[i].size()) / (distance + 0.2 * camera.radius);
    if (!std::binary_search(own.begin(), own.end(), i)) near.emplace_back(-weight, i);
    return true;
  });
  std::sort(near.begin(), near.end());
  constexpr std::size_t most = 24;
  std::vector<const Element*> elements;
  std::size_t room = Projection::most_triangles;
  for (std::size_t i = 0; i < std::min(near.size(), most); ++i) {
    const Element& element = model_.elements[near[i].second];
    if (triangles_drawn(element) > room) continue;
    room -= triangles_drawn(element);
    elements.push_back(&element);
  }
  return elements;
}

Result<Snapshot> SnapshotPainter::paint(const Group& group) const {
  ClashScene scene(model_, report_, group);
  const SnapshotCamera camera = choose_camera(model_, report_, group, scene);
  const FaceStyle style(camera);
  Canvas canvas;
  const GroupSides sides = sides_of(report_, group);
  canvas.draw(SurroundingsTracer{{camera, surroundings(sides, camera), camera.distance - camera.radius}, style});
  const auto bulk = [&](std::size_t element) {
    const Vec3 size = model_.element_or_space(element).mesh.bounds().size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
  };
  canvas.draw(ClashTracer{scene, camera, style, !sides.second.empty() && bulk(sides.first[0]) > bulk(sides.second[0])});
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

}  // namespace impinge::detail
