#include "dynamics/joints/joint_solver.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "dynamics/joints/demands.h"
#include "dynamics/joints/limbs.h"
#include "shape/checks.h"
#include "world/bodies/locks.h"
#include "world/buffers/grow_to.h"
#include "world/joints/joint_frames.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

/// A gap is closed at the end of a step if it is wider than either: in metres, and as a share of the smallest link.
constexpr double widest_gap = 5e-4;
constexpr double widest_gap_share = 0.005;

constexpr std::size_t rows_per_task = 128;

/// An articulation is moved to and fro between its obstacles this often. After that, its joints give.
constexpr int most_waits = 3;

/// Whether a batch has work in this pass of this sub-step.
bool has_work(const JointBatch& batch, JointPass pass, const JointContext& context) {
  const std::uint32_t done = context.substeps_done;
  if (pass == JointPass::warm_start) return batch.care == Care::full || done < (batch.is_reduced() ? 1 : 2);
  return pass != JointPass::relax || batch.care != Care::calm || done + 1 == context.substeps;
}

LaneOf<LimbOf<Scalars>> limbs_of(const JointBatch& batch, std::size_t lane, std::size_t width) {
  return {batch.links, lane, width};
}

}  // namespace

std::span<const Articulation> JointSolver::begin(WorldData& world, std::span<const Constraint> joints) {
  articulations_ = finder_.find(world, joints);
  for (const Articulation& of : articulations_) {
    if (is_running(world, of)) world.movements[of.body].rest_time = 0;
  }
  return articulations_;
}

void JointSolver::arrange(const WorldData& world, const Tiers& tiers, const StepSettings& settings) {
  batches_.clear();
  loaded_ = {};
  flown_.grow(world.body_slots());
  flown_.clear();
  if (articulations_.empty()) return;
  width_ = joint_lane_count();
  substep_rate_ = settings.substeps / settings.dt;
  grow_to(outcomes_, world.joints.size());
  broken_.grow(world.joints.size());
  grow_to(moves_, world.body_slots());
  order_.clear();
  order_.reserve(world.joints.capacity());
  batches_.reserve(world.joints.capacity());
  for (const Articulation& of : articulations_) {
    Care care = tiers.crowding()[of.body] == Crowding::none ? Care::full : Care::crowded;
    if (care == Care::crowded && of.is_plain) care = is_calm(world, of, settings) ? Care::calm : Care::reduced;
    for (std::size_t link = 0; care < Care::reduced && link < of.links.size(); ++link) {
      if (!of.links[link].is_ground) flown_.insert(of.bodies[link]);
    }
    order_.push_back({{tiers.tier_of(of.body), care, of.layout_hash}, &of});
  }
  std::ranges::sort(order_);
  for (const auto& [kind, of] : order_) {
    const auto [tier, care, hash] = kind;
    JointBatch* last = batches_.empty() ? nullptr : &batches_.back();
    if (last != nullptr && last->used < width_ && last->tier == tier && last->care == care &&
        last->shape().is_like(*of)) {
      last->lanes[last->used++] = of;
    } else {
      batches_.push_back({{of, of, of, of}, 1, tier, care});
    }
  }

  place_batches();
}

void JointSolver::place_batches() {
  static_assert(sizeof(LimbOf<Scalars>) <= sizeof(LinkOf<Scalars>));
  // The first time round only counts.
  for (const bool places : {false, true}) {
    std::size_t numbers = 0;
    std::size_t slots = 0;
    const auto take = [&](std::size_t count) {
      const std::size_t first = std::exchange(numbers, numbers + (count * width_ + batch_width - 1) / batch_width);
      return places ? numbers_[first].data() : nullptr;
    };
    for (JointBatch& batch : batches_) {
      batch.links = take(batch.shape().links.size() * numbers_in<LinkOf<Scalars>>);
      batch.joints = take(batch.shape().joints.size() * numbers_in<JointOf<Scalars>>);
      batch.rows = take(batch.shape().row_count * numbers_in<RowOf<Scalars>>);
      if (places) batch.slots = &slots_[slots];
      slots += batch.shape().links.size() * width_;
    }
    grow_to(numbers_, numbers);
    grow_to(slots_, slots);
    grow_to(hefts_, slots);
  }
}

void JointSolver::for_each_batch(const Executor& executor, auto visit) {
  if (loaded_.empty()) return;
  const std::size_t chunk = rows_per_task / loaded_[loaded_.size() / 2].shape().row_count + 1;
  for_each_range(executor, loaded_.size(), chunk, [&](std::size_t first, std::size_t end) {
    for (JointBatch& batch : loaded_.subspan(first, end - first)) visit(batch);
  });
}

void JointSolver::load(const WorldData& world, std::size_t tier, Movers& movers, const StepSettings& settings,
                       const Executor& executor) {
  loaded_ = {std::ranges::lower_bound(batches_, tier, {}, &JointBatch::tier),
             std::ranges::upper_bound(batches_, tier, {}, &JointBatch::tier)};
  const BatchContext bodies = movers.batch_context();
  context_ = {bodies.velocities,
              settings.dt / settings.substeps,
              settings.dt,
              settings.max_push_speed,
              0,
              settings.substeps,
              bodies.travels,
              bodies.factors,
              &movers.frame(0),
              world.joints.data()};
  for_each_batch(executor, [&](JointBatch& batch) {
    if (batch.is_reduced()) {
      std::uint32_t* slot = batch.slots;
      for (std::size_t link = 0; link < batch.shape().links.size(); ++link) {
        for (const Articulation* of : std::span(batch.lanes).first(width_))
          *slot++ = movers.slot_of(world, of->bodies[link]);
      }
      return run_limb_batch(LimbPass::prepare, batch, context_);
    }
    const std::span hefts = std::span(hefts_).subspan(static_cast<std::size_t>(batch.slots - slots_.data()));
    for (std::size_t lane = 0; lane < width_; ++lane) {
      const BatchLane view(batch, lane, width_);
      fill_lane(view, batch.slots + lane, hefts, world, &movers, settings);
      batch.tolerance[lane] = widest_gap;
      for (const std::uint32_t body : view.of.bodies) {
        if (body != BodyId::none)
          batch.tolerance[lane] = std::min(batch.tolerance[lane], widest_gap_share * world.scale_of(body));
      }
    }
    run_joint_batch(JointPass::prepare, batch, context_);
  });
}

void JointSolver::run(JointPass pass, const Executor& executor) {
  for_each_batch(executor, [&](JointBatch& batch) {
    if (!has_work(batch, pass, context_)) return;
    if (!batch.is_reduced()) return run_joint_batch(pass, batch, context_);
    run_limb_batch(pass == JointPass::push    ? LimbPass::push
                   : pass == JointPass::relax ? LimbPass::relax
                                              : LimbPass::warm_start,
                   batch, context_);
  });
}

JointSolver::Move JointSolver::move_of(const WorldData& world, const JointBatch& batch, std::size_t lane,
                                       std::size_t link) const {
  if (batch.is_reduced()) return limbs_of(batch, lane, width_).get<Move>(link);
  const BatchLane view(batch, lane, width_);
  const LinkPlace<Scalars> start = place_of(world, view.of, link);
  const auto end = view.links.get<LinkPlace<Scalars>>(link);
  return {end.centre - start.centre, rotation_vector(end.rotation * inverse(start.rotation))};
}

void JointSolver::set_move(const WorldData& world, const JointBatch& batch, std::size_t lane, std::size_t link,
                           const Move& move) const {
  if (batch.is_reduced()) return limbs_of(batch, lane, width_).put(link, move);
  const BatchLane view(batch, lane, width_);
  const LinkPlace<Scalars> start = place_of(world, view.of, link);
  const Quat turn = turn_about(normalized(move.rotation), length(move.rotation));
  view.links.put(link, LinkPlace<Scalars>{start.centre + move.translation, turn * start.rotation});
}

JointSolver::Outcome JointSolver::outcome_of(const JointBatch& batch, std::size_t lane, std::size_t joint) const {
  const BatchLane view(batch, lane, width_);
  const JointLayout& layout = view.of.layouts[joint];
  const double rate = substep_rate_ * static_cast<double>(1U << batch.tier);
  Outcome outcome;
  if (batch.is_reduced()) {
    const auto limb = limbs_of(batch, lane, width_).get<LimbResult<Scalars>>(layout.child());
    outcome.result = limb.joint;
    for (std::size_t k = 0; k < layout.row_count; ++k) outcome.row_forces[k] = limb.impulses[k] * rate + 0.0;
  } else {
    outcome.result = view.joints.get<JointResult<Scalars>>(joint);
    for (std::size_t k = 0; k < layout.row_count; ++k)
      outcome.row_forces[k] = view.rows.get<double>(layout.first_row + k) * rate + 0.0;
  }
  return outcome;
}

void JointSolver::take_paths(const WorldData& world, const JointBatch& batch, std::size_t lane, Paths& paths,
                             bool has_waited) {
  const BatchLane view(batch, lane, width_);
  for (std::size_t link = 0; link < view.of.links.size(); ++link) {
    if (view.of.links[link].is_ground) continue;
    const std::uint32_t body = view.of.bodies[link];
    const Move before = std::exchange(moves_[body], move_of(world, batch, lane, link));
    paths[body].translation = moves_[body].translation;
    paths[body].rotation = moves_[body].rotation;
    paths[body].is_in_flight = false;
    paths[body].share = paths[body].inner_share = 1;
    paths[body].articulation = view.of.body;
    if (has_waited) paths.reroute(world, body, length(moves_[body].translation - before.translation));
  }
}

void JointSolver::store(const WorldData& world, Paths& paths, const Executor& executor) {
  for_each_batch(executor, [&](JointBatch& batch) {
    if (batch.is_reduced()) run_limb_batch(LimbPass::finish, batch, context_);
    batch.reach = {};
    for (std::size_t lane = 0; lane < batch.used; ++lane) {
      // Closing leaves a limb's results alone, but not a link's.
      const std::span<const std::uint32_t> joints = batch.lanes[lane]->joints;
      for (std::size_t i = 0; !batch.is_reduced() && i < joints.size(); ++i)
        outcomes_[joints[i]] = outcome_of(batch, lane, i);
      if (!(batch.gap[lane] > batch.tolerance[lane])) continue;
      // No farther than the step has moved it, so that a body that was put elsewhere is drawn back, and not flung.
      for (const std::uint32_t body : batch.lanes[lane]->bodies) {
        if (!is_dynamic(world, body)) continue;
        const double travel = fastest_point(world.masses[body].radius, paths[body].translation, paths[body].rotation);
        batch.reach[lane] = std::max(batch.reach[lane], travel);
      }
    }
    if (batch.reach != Wide{}) run_joint_batch(JointPass::close, batch, context_);
    for (std::size_t lane = 0; lane < batch.used; ++lane) take_paths(world, batch, lane, paths, false);
  });
}

/// Puts the links where they were when the first of them met something. Returns false if none did.
bool JointSolver::wait_together(const WorldData& world, JointBatch& batch, std::size_t lane, Paths& paths) {
  const Articulation& of = *batch.lanes[lane];
  std::uint32_t first = of.body;
  double share = 1;
  for (std::size_t link = 0; link < of.links.size(); ++link) {
    if (of.links[link].is_ground) continue;
    const std::uint32_t body = of.bodies[link];
    if (paths[body].share < paths[first].share) first = body;
    share = std::min({share, paths[body].share, paths[body].inner_share});
  }
  if (share == 1) return false;
  // It goes along with what it met. Having met itself does not hold it back as a whole.
  Vec3 shift = paths[first].translation - moves_[first].translation * paths[first].share;
  if (share < paths[first].share && of.grounds == 0) {
    Heft sum;
    for (const std::uint32_t body : of.bodies) {
      sum = {sum.mass + world.masses[body].mass, sum.first + moves_[body].translation * world.masses[body].mass};
    }
    shift += sum.first * ((paths[first].share - share) / sum.mass);
  }
  for (std::size_t link = 0; link < of.links.size(); ++link) {
    if (of.links[link].is_ground) continue;
    const std::uint32_t body = of.bodies[link];
    Move& move = moves_[body];
    const double travel = fastest_point(world.masses[body].radius, move.translation, move.rotation) + length(shift);
    batch.reach[lane] = std::max(batch.reach[lane], travel);
    move = {move.translation * share, move.rotation * share};
    set_move(world, batch, lane, link, {move.translation + free_shift(of.links[link].lock, shift), move.rotation});
  }
  return true;
}

void JointSolver::hold_together(const WorldData& world, Paths& paths) {
  for (JointBatch& batch : batches_) {
    for (int waits = 0; waits < most_waits; ++waits) {
      batch.reach = {};
      std::array<bool, batch_width> is_waiting{};
      for (std::size_t lane = 0; lane < batch.used; ++lane) is_waiting[lane] = wait_together(world, batch, lane, paths);
      if (std::ranges::count(is_waiting, true) == 0) break;
      if (batch.is_reduced()) {
        run_limb_batch(LimbPass::close, batch, context_);
      } else {
        run_joint_batch(JointPass::close, batch, context_);
      }
      for (std::size_t lane = 0; lane < batch.used; ++lane) {
        if (is_waiting[lane]) take_paths(world, batch, lane, paths, true);
      }
    }
  }
}

void JointSolver::finish(WorldData& world, const StepSettings& settings) {
  const auto leave_in = [per_second = 1 / settings.dt](JointState& joint, const Outcome& outcome) {
    const auto& [result, row_forces] = outcome;
    const Vec3 force = result.sum.linear * per_second + Vec3{};
    const Vec3 torque = result.sum.angular * per_second + Vec3{};
    const bool is_sound = is_usable(result.angle) && is_finite(force) && is_finite(torque) &&
                          std::isfinite(std::accumulate(row_forces.begin(), row_forces.end(), 0.0));
    joint.force = is_sound ? force : Vec3{};
    joint.torque = is_sound ? torque : Vec3{};
    joint.row_forces = is_sound ? row_forces : decltype(joint.row_forces){};
    if (is_sound) joint.angle = result.angle + 0.0;
  };
  for (const JointBatch& batch : batches_) {
    for (std::size_t lane = 0; lane < batch.used; ++lane) {
      const std::span<const std::uint32_t> joints = batch.lanes[lane]->joints;
      for (std::size_t i = 0; i < joints.size(); ++i) {
        const Outcome outcome = batch.is_reduced() ? outcome_of(batch, lane, i) : outcomes_[joints[i]];
        leave_in(world.joints[joints[i]], outcome);
        if (outcome.result.holds == 0) broken_.insert(joints[i]);
      }
    }
  }
  broken_.for_each([&](std::uint32_t joint) { break_joint(world, joint); });
  broken_.clear();
}

}  // namespace impinge::detail
