#pragma once

#include <optional>
#include <set>
#include <thread>

#include "convert.h"
#include "impinge/world/world.h"

namespace impinge::python {

/// A world that Python's threads and callbacks cannot corrupt: a use that would clash with another raises RuntimeError.
/// Only the holder of the GIL touches its counters.
class HeldWorld {
 public:
  HeldWorld() = default;
  HeldWorld(const HeldWorld&) = delete;
  HeldWorld& operator=(const HeldWorld&) = delete;

  /// For as long as the GIL is held and no Python code runs. So convert every argument first.
  const World& read() const;
  World& write();

  /// Runs `work`, which may release the GIL, while no one changes the world.
  template <typename Work>
  auto reading(const Work& work) {
    const World& world = read();
    const Count counted(readers_);
    return work(world);
  }

  /// Runs `work`, which may release the GIL and ask `filter` about pairs, while no one else uses the world.
  template <typename Work>
  auto updating(py::handle filter, const Work& work) {
    World& world = write();
    const Count counted(writers_);
    writer_ = std::this_thread::get_id();
    filter_ = filter;
    raised_.reset();
    auto result = work(world);
    if (raised_) {
      // So that the answers that it failed to give are asked for again.
      if (!filter.is_none()) world.set_pair_filter(pair_filter());
      throw py::error_already_set(*std::exchange(raised_, std::nullopt));
    }
    return result;
  }

  /// The filter may not be unpickled yet, so the saved pairs stand for its answers while the state is checked.
  void restore(const WorldState& state);

  /// From within `updating`: runs Python code, which may read the world. What it raises is kept for the update's end.
  void call_back(FunctionRef<void()> call);

  /// Whether a callback has raised in this update.
  bool failed() const { return raised_.has_value(); }

  /// Asks the function that `updating` was given. Python keeps that function, where its collector can see it.
  PairFilter pair_filter();

 private:
  class Count {
   public:
    explicit Count(int& count) : count_(++count) {}
    ~Count() { --count_; }

   private:
    int& count_;
  };

  World world_;
  int readers_ = 0;
  int writers_ = 0;
  bool in_callback_ = false;
  std::thread::id writer_;
  py::handle filter_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> saved_pairs_;
  std::optional<py::error_already_set> raised_;
};

BodyId to_body(py::handle value);
py::object from_body(BodyId id);
JointId to_joint(py::handle value);
py::object from_joint(JointId id);

}  // namespace impinge::python
