#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "clash/judge/pair_judge.h"
#include "clash/reported.h"
#include "impinge/clash/report.h"

namespace impinge::detail {

/// What moves as one: segments of a service that are in line, the fittings between them and their insulation. A service
/// that is no straight segment stands alone with its insulation.
struct Run {
  std::size_t lead = 0;               ///< the segment with the least key, which names it
  std::vector<std::size_t> elements;  ///< in the order of their keys
  std::optional<Vec3> axis;           ///< in the world, if it is straight
  double section = 0;
  std::string_view key;  ///< the lead's
};

/// The runs of the services in some clashes, which it borrows. Ports say what is joined where a file has them, and
/// shapes elsewhere.
class Runs {
 public:
  Runs(const PairJudge& judge, const std::vector<Clash>& clashes);

  const ElementRole& role(std::size_t element) const { return judge_.party(element).role; }

  const FileNames& files() const { return files_; }

  /// Null for what is no service, or is only in usual clashes.
  const Run* of(const ReportedElement& element) const;

  /// The elements of any model whose boxes may overlap `region`, in the order of their keys.
  std::vector<std::size_t> near(const Aabb& region) const;

  /// The box that `near` goes by, or that of a zone by its number as a party.
  const Aabb& box(std::size_t element) const { return boxes_[element]; }

  /// The hard clash of two elements, if one is listed; or null.
  const Clash* hard_clash(std::size_t a, std::size_t b) const;

  /// Whether the model joins the two by ports, or joins what they cover.
  bool are_connected(std::size_t a, std::size_t b) const;

 private:
  struct Segment {
    Vec3 from;
    Vec3 to;
    Vec3 axis;
    double section;
  };

  const Element& element(std::size_t index) const { return judge_.model().elements[index]; }
  std::optional<Segment> straight_segment(std::size_t index) const;
  std::optional<std::size_t> covered_by(std::size_t covering) const;
  std::optional<std::pair<std::size_t, Vec3>> next_in_line(std::size_t last, const Segment& line, const Vec3& end,
                                                           const Vec3& way) const;
  void extend(std::size_t seed, const Segment& line, double sign, Run& run);
  void add_run(std::size_t seed);

  const PairJudge& judge_;
  FileNames files_;
  std::vector<Aabb> boxes_;
  BoxTree tree_;
  std::map<std::pair<std::size_t, std::size_t>, const Clash*> hard_;
  std::deque<Run> runs_;
  std::unordered_map<std::size_t, const Run*> run_of_;
};

}  // namespace impinge::detail
