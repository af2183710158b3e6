#pragma once

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "impinge/base/result.h"
#include "impinge/query/contact.h"
#include "impinge/query/contact_set.h"
#include "impinge/shape/shape.h"

// Queries on two shapes that stand still. Any thread may call them, and none allocates for convex shapes.
//
// Each refuses what `validate` refuses (`ErrorCode::bad_input`), and the two pairs that have no meaning, two
// half-spaces and two rays (`ErrorCode::unsupported`).

namespace impinge {

/// The answer of `closest_points`: a `Contact`, or a refusal. Every number of a refusal is NaN.
class [[nodiscard]] ClosestPoints : public Contact {
 public:
  /// An answer.
  explicit ClosestPoints(const Contact& contact) : Contact(contact) {}
  /// A refusal.
  explicit ClosestPoints(Error error);

  /// Whether it is an answer.
  bool ok() const { return status_.ok(); }
  /// Why it was refused. Reading that of an answer aborts.
  const Error& error() const { return status_.error(); }

 private:
  Result<> status_;
};

/// The answer of `intersects`: yes, no, or a refusal. Test `ok()` first unless the input is known to be valid: like
/// reading a failed `Result`, taking a refusal for yes or no aborts, since either would be a guess.
class [[nodiscard]] Intersects {
 public:
  /// An answer.
  explicit Intersects(bool answer) : answer_(answer) {}
  /// A refusal.
  explicit Intersects(Error error) : status_(std::move(error)) {}

  /// Whether the shapes share a point.
  explicit operator bool() const {
    if (!ok()) std::abort();
    return answer_;
  }

  /// Whether it is an answer.
  bool ok() const { return status_.ok(); }
  /// Why it was refused. Reading that of an answer aborts.
  const Error& error() const { return status_.error(); }

 private:
  bool answer_ = false;
  Result<> status_;
};

/// What one `closest_points` call leaves for the next on the same convex pair. It changes only how soon the answer is
/// found, so a stale one does no harm.
struct WarmStart {
  Vec3 direction;  ///< the last normal, in A's frame; zero if there is none
};

/// How `closest_points` searches.
struct ClosestOptions {
  WarmStart* warm_start = nullptr;  ///< read and then updated, if given

  /// Work allowed for the depth of a non-convex overlap; 0 is the default. Less gives wider bounds, never wrong ones.
  std::uint64_t budget = 0;

  /// A gap wider than this many metres is not measured, which is far quicker. `depth` and `lower` are then minus
  /// infinity, `upper` is minus the cutoff, and the points and the normal are zero.
  double cutoff = Aabb::unbounded;
};

/// Whether the two share a point, touching included. It stops as soon as it knows.
Intersects intersects(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

/// Whether their gap is at most `margin` metres. It stops as soon as it knows.
Intersects intersects(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin);

/// One contact, whether the two are apart, touching or overlapping. For an overlap, `depth` is the length of the
/// shortest translation that separates the whole shapes, convex or not. A ray gives its first hit, or else its gap.
ClosestPoints closest_points(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                             const ClosestOptions& options = {});

/// All contacts whose gap is at most `margin` metres. Each patch of contact is a run of one to four points with one
/// normal, which keeps the deepest point and the largest area. A convex pair has one patch. A ray gives its first hit.
Result<ContactSet> contacts(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, double margin = 0);

/// Refuses a pair of types that has no meaning, as the queries do.
Result<> validate_pair(const Shape& a, const Shape& b);

}  // namespace impinge
