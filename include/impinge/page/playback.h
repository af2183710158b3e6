#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/scene/scene.h"
#include "impinge/shape/shape.h"

// The page that `impinge simulate -o run.html` writes. It is in the library `impinge::clash`.

namespace impinge {

/// What part a body plays in a run, which decides how it is drawn.
enum class PlaybackRole {
  fixed,      ///< it never moves
  kinematic,  ///< it moves as it is told, and nothing pushes it
  dynamic,    ///< forces and contacts move it
  sensor,     ///< it only notices others, and is drawn translucent
  vehicle,    ///< given as a capsule, and drawn as a car of that plan which faces along local +x
  backdrop,   ///< it never moves, and is drawn translucent so that it hides nothing
};

/// Something to draw in every frame.
struct PlaybackBody {
  std::string name;                           ///< shown when the body is clicked
  Shape shape;                                ///< in the body's own frame
  PlaybackRole role = PlaybackRole::dynamic;  ///< picks its colour
};

/// One contact point, drawn as a dot with a line along its normal.
struct PlaybackContact {
  Vec3 point;        ///< in the world's frame
  Vec3 normal;       ///< of unit length, in the world's frame
  double depth = 0;  ///< in metres, positive in overlap
};

/// A joint, drawn as a dot at each anchor, with lines to its bodies' origins and along its axis.
struct PlaybackJoint {
  std::optional<std::size_t> a;          ///< a body's place in the list, or empty for the world
  std::size_t b = 0;                     ///< likewise
  Vec3 anchor_a;                         ///< in A's frame
  Vec3 anchor_b;                         ///< in B's frame
  Vec3 axis;                             ///< in B's frame, of unit length; zero draws none
  std::uint64_t last_step = UINT64_MAX;  ///< the last after which it still held
};

/// The state of a run after one of its steps.
struct PlaybackFrame {
  std::uint64_t step = 0;                 ///< how many steps have been taken; 0 is the start
  std::vector<Pose> poses;                ///< one for each body, in order
  std::vector<PlaybackContact> contacts;  ///< those at these poses
};

/// What the page says from one step on, in place of its count of contacts.
struct PlaybackCaption {
  std::uint64_t step = 0;           ///< the first that it is for
  std::string text;                 ///< one line
  std::vector<std::size_t> marked;  ///< the bodies to draw in red
};

/// Records a run, for a page that plays it back. A run too long for a page keeps only every second frame, then every
/// fourth and so on, and the page says so.
class Playback {
 public:
  /// For a run of `last_step` steps of `dt` seconds, whose frames you make yourself.
  Playback(std::string title, std::vector<PlaybackBody> bodies, double dt, std::uint64_t last_step);

  /// For a run of `scene`: its named bodies, then its vehicles. It records the scene as it stands, as step 0.
  Playback(std::string title, const Scene& scene, std::uint64_t last_step);

  /// Whether the state after `step` steps is to be recorded. The first and the last always are.
  bool wants(std::uint64_t step) const { return step % stride_ == 0 || step == last_step_; }

  /// Adds a frame. Frames must come in the order of their steps.
  void record(PlaybackFrame frame);

  /// Adds `scene` as it stands after `step` steps, if that step is wanted. `knocks` is what the last step returned.
  /// Recording does not change the run.
  void record(std::uint64_t step, const Scene& scene, const vehicle::FieldResult& knocks = {});

  /// Adds a joint. Those of a scene are added already.
  void add_joint(const PlaybackJoint& joint) { joints_.push_back(joint); }

  /// Adds a caption. Captions must come in the order of their steps.
  void add_caption(PlaybackCaption caption) { captions_.push_back(std::move(caption)); }

  /// Replaces the line below the title. It is for a run whose steps are no times, so the page then shows no clock.
  void set_summary(std::string summary) { summary_ = std::move(summary); }

  /// One HTML file that works offline. Fails if there is no frame, or one has not a pose for each body, or a joint
  /// names no body.
  Result<std::string> to_html() const;

 private:
  std::string title_;
  std::string summary_;
  std::vector<PlaybackCaption> captions_;
  std::vector<PlaybackBody> bodies_;
  std::vector<PlaybackJoint> joints_;
  std::vector<JointId> scene_joints_;  // of the first of those
  double dt_;
  std::uint64_t last_step_;
  std::uint64_t stride_ = 1;
  std::vector<PlaybackFrame> frames_;
  std::size_t items_ = 0;
};

}  // namespace impinge
