#include <algorithm>

#include "clash/review/pairing.h"
#include "impinge/clash/review.h"
#include "impinge/clash/wording.h"
#include "impinge/report/json.h"
#include "support/random.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

/// A project in which beams move, are redrawn and come and go, while people decide on copies of any week's report.
class PlayedProject {
 public:
  explicit PlayedProject(std::uint64_t seed) : random_(seed) {
    for (int i = 0; i < 7; ++i) beams_.push_back({new_id(), -15.0 + 4 * i, 0.04});
    report_ = checked(exported());
  }

  void play_one_turn() {
    const int turn = random_.integer(0, 9);
    if (turn < 3) {
      for (int edits = random_.integer(0, 4); edits > 0; --edits) edit_model();
      check_again();
    } else if (turn < 5) {
      decide_on(report_, kept_);
    } else if (turn < 6 || copies_.empty()) {
      copies_.push_back({report_});
    } else if (Copy& copy = any_of(copies_); turn < 8) {
      decide_on(copy.report, copy.comments);
    } else {
      merge(copy);
    }
    report_ = *report_from_json(to_json(report_));
    expect_sound();
  }

 private:
  struct Beam {
    std::string id;
    double x;
    double into;
    bool is_exported = true;
  };
  struct Copy {
    Report report;
    std::set<std::string> comments;
  };

  template <typename Item>
  Item& any_of(std::vector<Item>& items) {
    return items[random_.bits() % items.size()];
  }

  std::string new_id() { return std::to_string(++count_); }

  void edit_model() {
    Beam& beam = any_of(beams_);
    const int edit = random_.integer(0, 8);
    if (edit == 0) beam.x += random_.uniform(-0.06, 0.06);
    if (edit == 1) beam.x = random_.uniform(-18, 18);
    if (edit == 2) beam.into = random_.uniform(-0.02, 0.08);
    if (edit == 3) beam.is_exported = !beam.is_exported;
    if (edit == 4) beam.id = any_of(beams_).id;
    if (edit == 5) std::swap(beam.id, any_of(beams_).id);
    if (edit == 6) std::swap(beam, any_of(beams_));
    if (edit == 7) split_ = random_.uniform(-19, 19);
    for (std::size_t i = 0; edit == 8 && i < beams_.size(); ++i) beams_[i].id = new_id();
    if (edit >= 7) wall_ = new_id();
  }

  Model exported() {
    const std::string file = random_.integer(0, 3) == 0 ? "renamed.obj" : "site.obj";
    std::vector<Element> elements{box_element(wall_, {-20, -0.1, 0}, {split_, 0.1, 3}),
                                  box_element(wall_ + " rest", {split_, -0.1, 0}, {20, 0.1, 3})};
    for (const Beam& beam : beams_) {
      if (beam.is_exported) elements.push_back(site_beam(beam.id, beam.x, beam.into, file));
    }
    return make_model(std::move(elements));
  }

  void check_again() {
    const CheckOptions rules{{Rule{random_.integer(0, 3) == 0 ? "other" : "default"}}};
    Report next = random_.integer(0, 3) == 0 ? checked(exported(), rules) : checked_after(report_, exported(), rules);
    take_over(next, report_);
    EXPECT_TRUE(losses_of(report_, next).empty());
    report_ = std::move(next);
  }

  void decide_on(Report& report, std::set<std::string>& comments) {
    if (report.clashes.empty()) return;
    const Clash& clash = any_of(report.clashes);
    const auto status = static_cast<DecisionStatus>(std::min(random_.integer(0, 4), 2));
    if (status == DecisionStatus::approved) approved_.push_back(clash.measurement);
    // People's clocks disagree.
    const std::string time = "2026-01-0" + std::to_string(random_.integer(1, 9)) + "T00:00:00Z";
    const std::string comment = *comments.insert("comment " + new_id()).first;
    EXPECT_TRUE(decide(report, {clash.id}, {status, comment, {}, time}));
  }

  void merge(const Copy& copy) {
    merge_decisions(report_, copy.report);
    kept_.insert(copy.comments.begin(), copy.comments.end());
    const std::string once = to_json(report_);
    EXPECT_EQ(merge_decisions(report_, copy.report), 0U);
    EXPECT_TRUE(to_json(report_) == once);
  }

  void expect_sound() const {
    std::set<std::string> comments;
    std::set<std::string> ids;
    for (const Clash* clash : all_clashes(report_)) {
      for (const std::string& comment : comments_on(*clash)) comments.insert(comment);
      EXPECT_TRUE(ids.insert(clash->id).second);
    }
    EXPECT_TRUE(std::includes(comments.begin(), comments.end(), kept_.begin(), kept_.end()));
    for (const Clash& clash : report_.clashes) {
      if (!clash.decision || clash.decision->status != DecisionStatus::approved) continue;
      const Measurement& now = clash.measurement;
      EXPECT_TRUE(std::any_of(approved_.begin(), approved_.end(), [&](const Measurement& then) {
        return now.overlap.volume <= 1.01 * then.overlap.volume && now.box.min.x >= then.box.min.x - 0.101 &&
               now.box.max.x <= then.box.max.x + 0.101;
      }));
    }
  }

  Random random_;
  int count_ = 0;
  std::vector<Beam> beams_;
  std::string wall_ = "wall";
  double split_ = 19;
  Report report_;
  std::vector<Copy> copies_;
  std::set<std::string> kept_;
  std::vector<Measurement> approved_;
};

TEST(ManyWeeks, LoseNoCommentAndLetNoApprovalStray) {
  for (std::uint64_t seed = 1; seed <= 25 && !HasFailure(); ++seed) {
    PlayedProject weeks(seed);
    for (int turn = 0; turn < 60 && !HasFailure(); ++turn) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
      weeks.play_one_turn();
    }
  }
}

}  // namespace
}  // namespace impinge::testing
