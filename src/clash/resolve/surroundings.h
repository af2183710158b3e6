#pragma once

#include <memory>

#include "clash/resolve/crossing.h"
#include "clash/resolve/runs.h"
#include "clash/select/candidates.h"
#include "query/cells/solid_pair.h"

namespace impinge::detail {

/// No fix moves a run farther than this many metres.
inline constexpr double longest_move = 1;

/// Everything that a run could meet on a move, whether or not a rule selects it. It is for one thread.
class Surroundings {
 public:
  Surroundings(const PairJudge& judge, const Runs& runs, const Run& run, const std::vector<SelectedRule>& rules);

  struct Outcome {
    FixKind kind = FixKind::unknown;  ///< never `opening`
    Vec3 move;
    std::vector<std::size_t> blockers;  ///< as they got in the way
  };

  /// What it may move square to: its axis, or if it is not straight, any of its own three.
  const std::vector<Vec3>& axes() const { return axes_; }

  /// The shortest move square to `axis` that clears the run, and that a check then confirms. It may go on crossing
  /// `hosts` much as it does.
  Outcome shortest_move(const Vec3& axis, const std::vector<std::size_t>& hosts = {});

  /// What the run passes through where it is, and only needs an opening in.
  std::vector<std::size_t> hosts();

  /// The services that are joined to the run.
  std::vector<std::size_t> joined() const;

 private:
  /// One element of the run and one that is not, or the zone of either. They are numbered as parties.
  struct Encounter {
    std::size_t mover = 0;
    std::size_t obstacle = 0;
    Rule rule;  ///< the strictest of the rules for the two

    // These wait until the two come near.
    std::optional<PairVerdict> present;
    std::optional<Mesh> grown;
    std::unique_ptr<SolidPair> cells;
    double tolerated = 0;             ///< how deep they overlap now, without clashing
    std::unique_ptr<SolidPair> bare;  ///< for a crossing, which keeps no clearance
  };

  bool is_branch(std::size_t main, std::size_t fitting) const;
  void add_zones(std::size_t mover, const std::vector<std::size_t>& exempt, const std::vector<SelectedRule>& rules);
  bool may_meet(const Encounter& encounter, const Vec3& move) const;
  const PairVerdict& present_verdict(Encounter& encounter) const;
  void prepare(Encounter& encounter) const;
  bool is_clear(const Encounter& encounter, const Vec3& move) const;
  Crossing crossing_after(const std::vector<Encounter*>& parts, const Vec3& move, std::uint64_t& work) const;

  const PairJudge& judge_;
  const Runs& runs_;
  std::vector<Vec3> axes_;
  std::vector<std::size_t> connected_;
  std::vector<Encounter> encounters_;
};

}  // namespace impinge::detail
