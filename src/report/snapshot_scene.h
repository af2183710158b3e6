#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "impinge/clash/report.h"
#include "impinge/model/model.h"
#include "spatial/box_tree.h"

namespace impinge {

class TriangleTree;

/// The elements of a group, as places in the model, in the two colours that tell them apart.
struct GroupSides {
  std::vector<std::size_t> first;
  std::vector<std::size_t> second;
};

GroupSides sides_of(const Report& report, const Group& group);

/// The face that a ray meets.
struct SeenFace {
  static constexpr std::uint32_t nothing = UINT32_MAX;

  std::uint32_t body = nothing;
  Vec3 normal;       ///< unit, and turned towards the ray's origin
  double plane = 0;  ///< how far the face's plane is from the ray's origin
  double t = 0;

  explicit operator bool() const { return body != nothing; }
};

/// The first face of each side on a ray, and the first of an overlap.
struct SeenClash {
  SeenFace first;
  SeenFace second;
  SeenFace overlap;
};

/// Some elements of a model, ready for rays. Directions are unit vectors. One thread at a time may use it.
class SnapshotScene {
 public:
  SnapshotScene(const Model& model, const std::vector<std::size_t>& elements);

  /// The elements of a group, knowing which of them clash.
  SnapshotScene(const Model& model, const Report& report, const Group& group);

  /// The nearest face beyond a cut that lies `cut` metres `forward` of the origin. A solid that is cut gets a cap.
  SeenFace first_face(const Vec3& origin, const Vec3& direction, const Vec3& forward, double cut) const;

  SeenClash look(const Vec3& origin, const Vec3& direction);

  /// Whether the last ray of `look` began inside an element.
  bool began_inside() const { return began_inside_; }

 private:
  struct Body {
    const Element* element = nullptr;
    Mat3 rotation;
    bool is_second = false;
  };
  struct Crossing {
    double t = 0;
    std::uint32_t body = 0;
    std::uint32_t triangle = 0;
    bool enters = false;
  };

  void add_bodies(const Model& model, const std::vector<std::size_t>& elements, bool is_second);
  void build_tree();
  SeenFace face_at(const Crossing& crossing, const Vec3& direction) const;
  void cross(std::uint32_t body, const Vec3& origin, const Vec3& direction);
  const Crossing* first_in_overlap();

  std::vector<Body> bodies_;
  BoxTree tree_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> clashing_;
  double thinnest_overlap_ = 0;

  std::vector<Crossing> crossings_;
  std::vector<int> windings_;
  std::vector<std::uint32_t> inside_;
  bool began_inside_ = false;
};

}  // namespace impinge
