// A robot's states or path, as a run for the playback page.

#include <algorithm>
#include <map>

#include "impinge/page/playback.h"
#include "impinge/robot_report/robot_report.h"
#include "text/characters.h"

namespace impinge {
namespace {

/// One frame of the page.
struct Moment {
  std::vector<Pose> links;
  std::string caption;
  RobotPair marked;
  std::vector<PlaybackContact> contacts;
};

/// Each link of each frame costs the page some 15 bytes.
std::size_t most_moments(const Robot& robot) { return 1'000'000 / (robot.links().size() + 20); }

Result<> add_moment(const RobotReport& report, std::span<const double> state, Moment moment, std::vector<Moment>& all) {
  Result<std::vector<Pose>> poses = report.checker.robot().link_poses(state);
  if (!poses) return poses.error();
  moment.links = *std::move(poses);
  all.push_back(std::move(moment));
  return {};
}

PlaybackContact contact_at(const StateDistance& found) {
  return {(found.point_a + found.point_b) / 2, found.normal, -found.distance};
}

/// Of too many states, those that are not free are kept first.
Result<> add_states(const RobotReport& report, std::vector<Moment>& all) {
  const std::size_t width = report.checker.robot().variables().size();
  const std::size_t room = most_moments(report.checker.robot());
  std::size_t room_for_free = room - std::min(room, report.failures());
  for (std::size_t i = 0; i < report.distances.size() && all.size() < room; ++i) {
    const StateDistance& found = report.distances[i];
    Moment moment{.caption = report.describe(i)};
    if (found.distance <= report.clearance) {
      moment.marked = found.pair;
      moment.contacts = {contact_at(found)};
    } else if (room_for_free == 0) {
      continue;
    } else {
      --room_for_free;
    }
    Result<> added = add_moment(report, std::span(report.states).subspan(i * width, width), std::move(moment), all);
    if (!added) return added;
  }
  return {};
}

/// The joint that goes farthest in a segment moves at one radian or metre a second, and 60 frames make a second.
Result<> add_path(const RobotReport& report, std::size_t last, std::vector<Moment>& all) {
  const std::size_t width = report.checker.robot().variables().size();
  std::vector<double> ends{0};
  for (std::size_t i = 0; i <= last; ++i) {
    double farthest = 0;
    for (std::size_t k = i * width; k < (i + 1) * width; ++k) {
      farthest = std::max(farthest, std::abs(report.states[k + width] - report.states[k]));
    }
    ends.push_back(ends.back() + farthest * report.segments[i].time);
  }
  const auto most = static_cast<double>(most_moments(report.checker.robot()));
  const auto count = static_cast<std::size_t>(std::min(std::ceil(60 * ends.back()), most));
  std::vector<double> state(width);
  for (std::size_t frame = 0, i = 0; frame <= count; ++frame) {
    const double now = frame == count ? Aabb::unbounded : ends.back() * frame / count;
    while (i < last && now >= ends[i + 1]) ++i;
    const MotionCheck& segment = report.segments[i];
    const double time = segment.time * (frame == count ? 1 : (now - ends[i]) / (ends[i + 1] - ends[i]));
    for (std::size_t k = 0; k < width; ++k) {
      state[k] = std::lerp(report.states[i * width + k], report.states[(i + 1) * width + k], time);
    }
    Moment moment{.caption = "Segment " + phrases::with_thousands(i + 1)};
    if (frame == count || segment.verdict == MotionVerdict::free) moment.caption = report.describe(i);
    if (frame == count && segment.verdict == MotionVerdict::hit) {
      const Result<StateDistance> found = report.checker.distance(state);
      if (!found) return found.error();
      moment.marked = segment.pair;
      moment.contacts = {contact_at(*found)};
    }
    if (Result<> added = add_moment(report, state, std::move(moment), all); !added) return added;
  }
  return {};
}

/// The bodies of the page, and which of them each link and obstacle is.
struct Cast {
  std::vector<PlaybackBody> bodies;
  std::map<std::uint32_t, std::size_t> places;
};

/// A building is cut down to what stands near the robot, and what could hide the robot is drawn translucent.
Result<Cast> cast_of(const RobotReport& report, const std::vector<Moment>& moments) {
  Cast cast;
  const auto add = [&](std::size_t number, PlaybackBody body) {
    cast.places[static_cast<std::uint32_t>(number)] = cast.bodies.size();
    cast.bodies.push_back(std::move(body));
  };
  const std::vector<RobotLink>& links = report.checker.robot().links();
  Aabb swept;
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (links[i].shapes.empty()) continue;
    const Result<Compound> shape = Compound::create(links[i].shapes);
    if (!shape) return shape.error();
    add(i, {links[i].name, *shape, PlaybackRole::dynamic});
    const Aabb own = bounds(*shape);
    for (const Moment& moment : moments) swept.add(transformed(own, moment.links[i]));
  }
  const Aabb near = inflated(swept, max_coordinate(swept.size()) + report.clearance);
  for (std::size_t i = 0; i < report.checker.obstacles().size(); ++i) {
    const Obstacle& obstacle = report.checker.obstacles()[i];
    const Aabb box = bounds(obstacle.shape, {obstacle.pose.position, normalized(obstacle.pose.rotation)});
    const bool may_hide = box.max.z > swept.centre().z && max_coordinate(box.size()) > max_coordinate(swept.size());
    const PlaybackRole role = may_hide ? PlaybackRole::backdrop : PlaybackRole::fixed;
    if (overlaps(box, near)) add(links.size() + i, {obstacle.name, obstacle.shape, role});
  }
  return cast;
}

}  // namespace

Result<std::string> to_html(const RobotReport& report, const std::string& title) {
  const std::size_t rows = report.segments.empty() ? report.distances.size() : report.segments.size() + 1;
  if (rows == 0 || rows * report.checker.robot().variables().size() != report.states.size()) {
    return Error{"the report has no answer for its states"};
  }
  std::size_t last = 0;
  while (last + 1 < report.segments.size() && report.segments[last].verdict == MotionVerdict::free) ++last;
  std::vector<Moment> moments;
  const Result<> added = report.segments.empty() ? add_states(report, moments) : add_path(report, last, moments);
  const Result<Cast> cast = added ? cast_of(report, moments) : added.error();
  if (!cast) return cast.error();

  std::vector<std::string> summary{report.summary()};
  if (!report.segments.empty() && report.failures() > 0) summary.push_back(report.describe(last));
  if (moments.size() < report.distances.size())
    summary.push_back(phrases::with_thousands(moments.size()) + " are shown");
  if (const std::size_t count = report.checker.robot().shapeless_links().size(); count > 0) {
    summary.push_back(phrases::counted(count, "link") + " with no shape");
  }
  if (!report.unchecked.empty())
    summary.push_back(phrases::counted(report.unchecked.size(), "element") + " not checked");
  if (!report.warnings.empty()) {
    summary.push_back(phrases::counted(report.warnings.size(), "warning") + ": " +
                      phrases::shortened(report.warnings[0], 120));
  }

  Playback playback(title, cast->bodies, report.segments.empty() ? 0.5 : 1.0 / 60, moments.size() - 1);
  playback.set_summary(phrases::joined(summary, " · "));
  for (std::size_t step = 0; step < moments.size(); ++step) {
    const Moment& moment = moments[step];
    PlaybackFrame frame{.step = step, .contacts = moment.contacts};
    PlaybackCaption caption{step, moment.caption};
    for (const auto& [number, place] : cast->places) {
      if (number == moment.marked.a || number == moment.marked.b) caption.marked.push_back(place);
      const bool is_link = number < moment.links.size();
      const Pose& pose = is_link ? moment.links[number] : report.checker.obstacles()[number - moment.links.size()].pose;
      frame.poses.push_back({pose.position, normalized(pose.rotation)});
    }
    if (step == 0 || moment.caption != moments[step - 1].caption) playback.add_caption(std::move(caption));
    if (playback.wants(step)) playback.record(std::move(frame));
  }
  return playback.to_html();
}

}  // namespace impinge
