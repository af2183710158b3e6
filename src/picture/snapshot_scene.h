#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "impinge/clash/report.h"
#include "impinge/model/model.h"
#include "picture/projection.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// The elements of a group, as places in the model, in the two colours that tell them apart. Neither is empty.
struct GroupSides {
  std::vector<std::size_t> first;
  std::vector<std::size_t> second;

  std::vector<std::size_t> both() const;
};

GroupSides sides_of(const Report& report, const Group& group);

/// The face that a ray from a camera meets.
struct SeenFace {
  static constexpr std::uint32_t nothing = UINT32_MAX;

  std::uint32_t body = nothing;
  Vec3 normal;       ///< unit, and turned towards the camera
  double plane = 0;  ///< how far the face's plane is from the camera
  double depth = 0;  ///< how far ahead of the camera the ray meets it

  explicit operator bool() const { return body != nothing; }
};

/// The first face of each side on a ray, and the first of an overlap.
struct SeenClash {
  SeenFace first;
  SeenFace second;
  SeenFace overlap;
};

/// The elements around a clash as one camera sees them, cut away up to `cut` metres ahead of it.
class SurroundingsScene {
 public:
  SurroundingsScene(const SnapshotCamera& camera, std::vector<const Element*> elements, double cut);

  /// The nearest face at a point of the picture. A solid that is cut gets a cap.
  SeenFace look(double x, double y) const;

 private:
  std::vector<const Element*> elements_;
  Projection projection_;
  SeenFace cap_;
};

/// The elements of a group, knowing which of them clash. One thread at a time may use it.
class ClashScene {
 public:
  ClashScene(const Model& model, const Report& report, const Group& group);

  /// Empty if the elements have too many triangles.
  std::optional<Projection> projected_by(const SnapshotCamera& camera) const;

  /// What is at a point of the picture.
  SeenClash look(const Projection& projection, double x, double y);

  /// The same by casting a ray, where a projection would not repay its making.
  SeenClash cast(const SnapshotCamera& camera, double x, double y);

  /// Whether the last ray began inside an element.
  bool began_inside() const { return began_inside_; }

 private:
  struct Crossing {
    double depth = 0;
    const ProjectedFace* face = nullptr;  ///< from a projection
    std::uint32_t triangle = 0;           ///< from a ray
    std::uint32_t body = 0;
    bool enters = false;
  };

  template <typename FaceOf>
  SeenClash seen_among_crossings(FaceOf face_of);
  const Element& with_its_zone(const Element& element, const Report& report, const Group& group);
  void find_bodies_around_camera();
  const Crossing* first_in_overlap();

  std::vector<const Element*> elements_;
  std::size_t first_side_size_ = 0;
  std::list<Element> zones_;
  BoxTree tree_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> clashing_;
  double thinnest_overlap_ = 0;

  std::vector<Crossing> crossings_;
  std::vector<int> windings_;
  std::vector<std::uint32_t> inside_;
  bool began_inside_ = false;
};

}  // namespace impinge::detail
