#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/shape/shape.h"

namespace impinge {

enum class PlaybackRole { fixed, kinematic, dynamic, sensor, vehicle };

/// Something to draw. A vehicle is given as a capsule, and drawn as a car of that plan which faces along local +x.
struct PlaybackBody {
  std::string name;
  Shape shape;
  PlaybackRole role = PlaybackRole::dynamic;
};

/// One contact point, in the world frame.
struct PlaybackContact {
  Vec3 point;
  Vec3 normal;
  double depth = 0;
};

struct PlaybackFrame {
  std::uint64_t step = 0;
  std::vector<Pose> poses;  ///< one for each body, in order
  std::vector<PlaybackContact> contacts;
};

/// Records a run, for a page that plays it back. A run too long for a page keeps only every second frame, then every
/// fourth and so on, and the page says so.
class Playback {
 public:
  Playback(std::string title, std::vector<PlaybackBody> bodies, double dt, std::uint64_t last_step);

  /// Whether the state after `step` steps is to be recorded. The first and the last always are.
  bool wants(std::uint64_t step) const { return step % stride_ == 0 || step == last_step_; }

  void record(PlaybackFrame frame);

  /// One self-contained HTML file.
  Result<std::string> to_html() const;

 private:
  std::string title_;
  std::vector<PlaybackBody> bodies_;
  double dt_;
  std::uint64_t last_step_;
  std::uint64_t stride_ = 1;
  std::vector<PlaybackFrame> frames_;
  std::size_t items_ = 0;
};

}  // namespace impinge
