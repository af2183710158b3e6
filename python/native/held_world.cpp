#include "held_world.h"

#include <algorithm>
#include <stdexcept>

namespace impinge::python {

const World& HeldWorld::read() const {
  if (writers_ > 0 && !(writer_ == std::this_thread::get_id() && in_callback_)) {
    throw std::runtime_error("the world is being updated");
  }
  return world_;
}

World& HeldWorld::write() {
  if (readers_ > 0 || writers_ > 0) throw std::runtime_error("the world cannot change while it is in use");
  return world_;
}

void HeldWorld::restore(const WorldState& state) {
  World& world = write();
  if (state.has_pair_filter) {
    for (const PairState& saved : state.pairs) saved_pairs_.insert(std::minmax(saved.pair.a, saved.pair.b));
  }
  Result<World> restored = World::restore(state, state.has_pair_filter ? pair_filter() : PairFilter{});
  saved_pairs_.clear();
  world = checked(std::move(restored));
}

void HeldWorld::call_back(FunctionRef<void()> call) {
  const WithGil held;
  if (raised_) return;
  in_callback_ = true;
  try {
    call();
  } catch (const py::error_already_set& error) {
    raised_.emplace(error);
  }
  in_callback_ = false;
}

PairFilter HeldWorld::pair_filter() {
  return [this](BodyId a, BodyId b) {
    const WithGil held;
    if (writers_ == 0) return saved_pairs_.contains(std::minmax(a.index, b.index));
    bool answer = true;
    if (!filter_.is_none()) call_back([&] { answer = to_flag(filter_(from_body(a), from_body(b))); });
    return answer;
  };
}

BodyId to_body(py::handle value) {
  if (!PyTuple_Check(value.ptr()) || py::len(value) != 2) raise({"a body must be named by the BodyId that `add` gave"});
  const auto pair = py::reinterpret_borrow<py::tuple>(value);
  return {static_cast<std::uint32_t>(to_count(pair[0], "a body's index")),
          static_cast<std::uint32_t>(to_count(pair[1], "a body's generation"))};
}

py::object from_body(BodyId id) { return py::make_tuple(id.index, id.generation); }

JointId to_joint(py::handle value) {
  const BodyId id = to_body(value);
  return {id.index, id.generation};
}

py::object from_joint(JointId id) { return py::make_tuple(id.index, id.generation); }

}  // namespace impinge::python
