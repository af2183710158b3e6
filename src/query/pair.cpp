#include "impinge/query/pair.h"

#include <limits>

#include "query/composite.h"
#include "query/contact_of.h"
#include "query/part_manifolds.h"
#include "query/rays.h"

namespace impinge {

using namespace detail;

struct detail::ContactSetWriter {
  template <typename Make>
  [[gnu::always_inline]] static void add(ContactSet& set, Make make) {
    set.add(make);
  }
};

namespace detail::narrow {
namespace {

Contact refused_contact() {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr Vec3 nowhere{nan, nan, nan};
  return {nowhere, nowhere, nowhere, nowhere, nowhere, nan, nan, nan, nan};
}

/// Empty unless one shape is a ray that hits the other.
std::optional<Contact> ray_contact(const Shape& a, const Shape& b, const Placement& placement) {
  const auto* ray_a = std::get_if<Ray>(&a);
  const auto* ray_b = std::get_if<Ray>(&b);
  if (ray_a == nullptr && ray_b == nullptr) return std::nullopt;
  const bool is_a = ray_a != nullptr;
  const Frame& b_in_a = placement.b_in_a;
  const RayHit hit = is_a ? first_hit(LocalRay::of(*ray_a).within(b_in_a), b)
                          : first_hit(LocalRay::of(*ray_b).within(b_in_a.inverted()), a);
  if (hit.outcome == RayOutcome::miss) return std::nullopt;
  Contact contact = is_a ? placement.contact(b_in_a.to_outer(hit.point), -(b_in_a.rotation * hit.normal), 0)
                         : placement.contact(hit.point, hit.normal, 0);
  (is_a ? contact.feature_b : contact.feature_a) = hit.feature;
  contact.kind = ContactKind::ray_hit;
  contact.ray_distance = hit.distance;
  contact.ray_is_a = is_a;
  contact.starts_inside = hit.outcome == RayOutcome::starts_inside;
  return contact;
}

/// Neither shape is composite.
Meeting meet_plain_shapes(const Shape& a, const Shape& b, const Frame& b_in_a, const Search& search) {
  if (!is_convex(a) || !is_convex(b)) return meet(piece_of(a), piece_of(b), b_in_a, search);
  const Convex convex_a = convex_of(a);
  const Convex convex_b = convex_of(b);
  const ConvexPair pair(convex_a, convex_b, b_in_a);
  return {separate(pair, search), {}, {}, pair.rounding, pair.goal()};
}

bool has_ray(const Shape& a, const Shape& b) {
  return std::holds_alternative<Ray>(a) || std::holds_alternative<Ray>(b);
}

/// A search that ended early has no lower bound.
bool is_beyond(const Meeting& meeting, double cutoff) {
  return meeting.depth < -cutoff - meeting.rounding || (meeting.lower == -Aabb::unbounded && meeting.depth < -cutoff);
}

/// Pieces that merely touch have normals that the whole shapes have not, so the widest patch gives it instead.
Contact composite_contact(const Shape& a, const Shape& b, const Placement& placement, const ClosestOptions& options) {
  Meeting meeting = meet_shapes(a, b, placement.relative, options.budget, options.cutoff);
  if (is_beyond(meeting, options.cutoff)) return beyond_cutoff(options.cutoff);
  if (std::abs(meeting.depth) > meeting.rounding || has_ray(a, b)) return placement.contact(meeting);
  std::uint32_t most_points = 0;
  find_manifolds(a, b, placement.relative, placement.b_in_a, meeting.rounding, [&](const Manifold& patch) {
    if (patch.count <= most_points) return;
    most_points = patch.count;
    meeting.normal = patch.normal;
    meeting.on_a = patch.points[0].on_a;
    meeting.feature_a = patch.points[0].feature_a;
    meeting.feature_b = patch.points[0].feature_b;
  });
  return placement.contact(meeting);
}

Contact closest_contact(const Shape& a, const Shape& b, const Placement& placement, const ClosestOptions& options) {
  if (has_ray(a, b)) {
    if (const std::optional<Contact> hit = ray_contact(a, b, placement)) return *hit;
  }
  if (is_composite(a) || is_composite(b)) return composite_contact(a, b, placement, options);
  const Vec3 hint = options.warm_start != nullptr ? options.warm_start->direction : Vec3{};
  const Meeting meeting = meet_plain_shapes(a, b, placement.b_in_a, {.margin = options.cutoff, .hint = hint});
  if (options.warm_start != nullptr) options.warm_start->direction = meeting.normal;
  return is_beyond(meeting, options.cutoff) ? beyond_cutoff(options.cutoff) : placement.contact(meeting);
}

void add_contacts(const Shape& a, const Shape& b, const Placement& placement, double margin, ContactSet& set) {
  if (has_ray(a, b)) {
    const Contact contact = closest_contact(a, b, placement, {});
    if (contact.depth >= -margin) set.push_back(contact);
    return;
  }
  find_manifolds(a, b, placement.relative, placement.b_in_a, margin, [&](const Manifold& manifold) {
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      ContactSetWriter::add(set, [&] { return placement.contact(manifold.points[i], manifold.normal); });
    }
  });
}

[[gnu::always_inline]] inline Intersects are_within(const Shape& a, const Pose& pose_a, const Shape& b,
                                                    const Pose& pose_b, double margin) {
  if (!are_usable(a, pose_a, b, pose_b)) return Intersects(refusal_of(a, pose_a, b, pose_b));
  const Placement placement(pose_a, pose_b);
  if (is_composite(a) || is_composite(b)) return Intersects(shapes_meet(a, b, placement.relative, margin));
  const Meeting meeting = meet_plain_shapes(a, b, placement.b_in_a, {.margin = margin, .stop_on_contact = true});
  return Intersects(meeting.depth >= -margin - meeting.rounding);
}

}  // namespace

Error refusal_of(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  for (const Result<>& checked : {validate(a), validate(pose_a)}) {
    if (!checked) return within("a", checked.error());
  }
  for (const Result<>& checked : {validate(b), validate(pose_b)}) {
    if (!checked) return within("b", checked.error());
  }
  return validate_pair(a, b).error();
}

}  // namespace detail::narrow

ClosestPoints::ClosestPoints(Error error) : Contact(narrow::refused_contact()), status_(std::move(error)) {}

Result<> validate_pair(const Shape& a, const Shape& b) {
  if (narrow::has_meaning(a, b)) return {};
  return Error{std::holds_alternative<Ray>(a)
                   ? "two rays have no contact: a ray has no surface to hit"
                   : "two half-spaces have no contact: they overlap without end unless parallel",
               ErrorCode::unsupported};
}

Intersects intersects(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  return narrow::are_within(a, pose_a, b, pose_b, 0);
}

Intersects intersects(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin) {
  return is_size(margin) ? narrow::are_within(a, pose_a, b, pose_b, margin)
                         : Intersects(unusable("the margin", margin));
}

ClosestPoints closest_points(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                             const ClosestOptions& options) {
  if (!narrow::are_usable(a, pose_a, b, pose_b)) return ClosestPoints(narrow::refusal_of(a, pose_a, b, pose_b));
  if (!(options.cutoff >= 0)) return ClosestPoints(narrow::refusal_of_cutoff());
  return ClosestPoints(narrow::closest_contact(a, b, narrow::Placement(pose_a, pose_b), options));
}

Result<ContactSet> contacts(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin) {
  // One result on every path, so that it is built where the caller wants it.
  Result<ContactSet> result = ContactSet{};
  if (!narrow::are_usable(a, pose_a, b, pose_b)) {
    result = narrow::refusal_of(a, pose_a, b, pose_b);
  } else if (!is_size(margin)) {
    result = unusable("the margin", margin);
  } else {
    narrow::add_contacts(a, b, narrow::Placement(pose_a, pose_b), margin, *result);
  }
  return result;
}

const Contact* ContactSet::deepest() const {
  const auto shallower = [](const Contact& a, const Contact& b) { return a.depth < b.depth; };
  return empty() ? nullptr : std::max_element(begin(), end(), shallower);
}

void ContactSet::spill(const Contact& contact) {
  if (spilled_.empty()) spilled_.assign(held_.contacts, held_.contacts + held_count_);
  held_count_ = 0;
  spilled_.push_back(contact);
}

}  // namespace impinge
