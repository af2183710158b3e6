// One move of a character: it rides its ground, gets out of what has moved into it, walks, falls, and then acts on the
// dynamic bodies that it met.

#include "character/mover.h"

#include "character/gait.h"
#include "character/recovery.h"
#include "query/cells/nearest_point.h"
#include "shape/checks.h"
#include "world/bodies/locks.h"

namespace impinge::detail::character {
namespace {

/// A move is cut into no more strides than this. Longer ones still pass through nothing, but may balk at stairs.
constexpr double most_strides = 64;

/// A dynamic body under this share of the character's mass is light: it is kicked away sooner than climbed, and does
/// not carry the character off.
constexpr double light_share = 0.25;

/// A body bears no more than this many times its own weight, or a pebble would shoot out from under the foot.
constexpr double most_load = 10;

/// The body ends this share of the radius above the feet, so that it does not pin down the ground that it stands on.
constexpr double body_clearance = 0.25;

int stride_count(const Build& build, const Vec3& move) {
  return static_cast<int>(std::min(std::ceil(length(move) / build.stride), most_strides));
}

bool stops_character(const WorldData& world, const Character& character, std::uint32_t body) {
  return !world.is_probe(body) && may_collide(world, character.body.index, body);
}

class Mover {
 public:
  Mover(World& world, const Character& character, const CharacterInput& input, const StepSettings& settings,
        FunctionRef<bool(std::uint32_t)> is_solid)
      : world_(world),
        data_(world.data()),
        was_(character),
        input_(input),
        settings_(settings),
        build_(character.settings),
        frame_(upright_pose(character, settings)),
        around_(data_, build_, frame_, is_solid),
        walk_(level_part(inward(input.walk))),
        velocity_(inward(character.velocity)),
        facing_(inward(character.facing)) {}

  Result<CharacterMove> run(Character& character) {
    const bool was_grounded = was_.ground && data_.contains(was_.ground->body);
    was_grounded ? ride(was_.ground->body.index) : fly_along();
    recover();
    find_ground(was_grounded);
    if (stance_.ground) velocity_ = ground_velocity();
    if (was_grounded) carried_ = velocity_;
    if (stance_.ground && input_.jump > 0) {
      velocity_ += up * input_.jump;
      if (was_grounded) carried_ -= belt_velocity(stance_.ground->body);
      stance_.ground.reset();
      report_.jumped = true;
    }
    walk_on();
    if (!stance_.ground) fall();
    if (stance_.ground) velocity_ = ground_velocity();

    const Character now = outcome();
    if (const Result<> valid = validate(now); !valid) return within("after the move", valid.error());
    report_.velocity = outward(stance_.feet) / settings_.dt;
    push_walls();
    weigh_on_ground();
    const Result<> placed = place_body(now);
    character = now;
    return placed ? Result<CharacterMove>(report_) : placed.error();
  }

 private:
  Vec3 inward(const Vec3& direction) const { return rotate(inverse(frame_.rotation), direction); }
  Vec3 outward(const Vec3& direction) const { return rotate(frame_.rotation, direction); }
  CharacterTouch in_world(const Touch& touch) const {
    return {data_.id_of(touch.body), to_world(frame_, touch.point), outward(touch.normal), touch.feature};
  }

  bool is_light(std::uint32_t body) const {
    return data_.is_pushed(body) && data_.masses[body].mass < light_share * was_.settings.mass;
  }
  Vec3 velocity_of(std::uint32_t body, const Vec3& point) const {
    return inward(data_.velocity_at(body, to_world(frame_, point)));
  }
  Vec3 belt_velocity(std::uint32_t body) const {
    return inward(rotate(data_.poses[body].rotation, data_.definitions[body].surface_velocity));
  }

  /// Of the middle of the round foot, which keeps its gap however the ground turns.
  Vec3 ground_velocity() const {
    const std::uint32_t body = stance_.ground->body;
    return is_light(body) ? Vec3{} : velocity_of(body, stance_.feet + up * build_.radius) + belt_velocity(body);
  }

  /// Follows the ground from where it stood to where it stands, whatever moved it.
  void ride(std::uint32_t ground) {
    const Pose& now = data_.poses[ground];
    if (now == was_.ground_pose || is_light(ground)) return;
    const Pose before = relative(frame_, with_unit_rotation(was_.ground_pose));
    const Pose change = relative(frame_, now) * inverse(before);
    const Vec3 foot = up * build_.radius;
    const Vec3 carry = to_world(change, foot) - foot;
    facing_ = rotate(change.rotation, facing_);
    if (length(carry) > most_strides * build_.stride) {
      stance_.feet = carry;
      return;
    }
    Stops stops;
    follow(ground, carry, stops);
  }

  /// The world has moved before the character does. So it first catches up with what moves along with it, such as the
  /// walls of a train, and meanwhile only what is left behind can stop it.
  void follow(std::uint32_t leader, const Vec3& move, Stops& stops) {
    const bool has_speed = has_velocity(data_.movements[leader]);
    const auto stays = [&](std::uint32_t body) {
      if (body == leader || data_.proxies[body].fixed) return body != leader;
      const Vec3 own = velocity_of(body, up * build_.radius) * settings_.dt;
      return has_speed && length_squared(own) < length_squared(own - move);
    };
    const FunctionRef<bool(std::uint32_t)> wanted = stays;
    around_.narrow_to(&wanted);
    stance_.feet = slide(around_, {}, move, stops).feet;
    around_.narrow_to(nullptr);
  }

  /// In the air, it follows the body nearby whose velocity is most like its own.
  void fly_along() {
    Aabb near = inflated(build_.box_at({}), build_.radius);
    near.add(Aabb{near.min + velocity_ * settings_.dt, near.max + velocity_ * settings_.dt});
    std::optional<std::uint32_t> leader;
    around_.for_each_body(near, [&](std::uint32_t body, const Pose&) {
      const Vec3 own = is_light(body) ? Vec3{} : velocity_of(body, up * build_.radius);
      const double gain = length_squared(velocity_ - carried_) - length_squared(velocity_ - own);
      if (gain < 0 || (gain == 0 && (!leader || *leader < body))) return;
      leader = body;
      carried_ = own;
    });
    if (leader) follow(*leader, carried_ * settings_.dt, met_in_air_);
  }

  void recover() {
    std::optional<Vec3> free = ease_out(around_, stance_.feet);
    if (!free) {
      report_.crushed = true;
      free = find_free_place(around_, stance_.feet);
    }
    stance_.feet = free.value_or(stance_.feet);
  }

  /// Whether the character is not rising off what it would stand on.
  bool comes_down_on(const Touch& ground) const {
    const Vec3 own = is_light(ground.body) ? Vec3{} : velocity_of(ground.body, ground.point);
    return dot(velocity_ - own, ground.normal) * settings_.dt <= build_.graze;
  }

  void land(const Stance& stance, double rising_speed) {
    stance_ = stance;
    report_.landing_speed = std::max(0.0, ground_velocity().z - rising_speed);
  }

  void find_ground(bool was_grounded) {
    Stance found{stance_.feet, find_footing(around_, stance_.feet)};
    if (!was_grounded) {
      if (found.ground && comes_down_on(*found.ground)) land(found, velocity_.z);
      return;
    }
    Stops stops;
    if (!found.ground) found = slide(around_, stance_.feet, up * -build_.stride, stops, true);
    if (found.ground) stance_ = found;
  }

  /// A light body is pushed away, and climbed only if it then stays put.
  bool may_climb(const Touch& wall) const {
    if (!is_light(wall.body) || was_.settings.push_force == 0) return true;
    const Vec3 way = -normalized(level_part(wall.normal));
    return data_.id_of(wall.body) == was_.pushed &&
           dot(velocity_of(wall.body, wall.point) - velocity_, way) < dot(walk_, way) / 16;
  }

  void walk_on() {
    const Vec3 belt = stance_.ground ? level_part(belt_velocity(stance_.ground->body)) : Vec3{};
    const Vec3 move = (walk_ + belt) * settings_.dt;
    if (length(move) <= build_.graze) return;
    const int strides = stride_count(build_, move);
    for (int i = 0; i < strides; ++i) {
      Stops walls;
      stance_ = walk(around_, stance_, move / strides, walls, [&](const Touch& wall) { return may_climb(wall); });
      for (const Touch& wall : walls) {
        if (!report_.wall) report_.wall = in_world(wall);
        const auto is_same = [&](const Touch& known) { return known.body == wall.body; };
        const bool is_new = std::none_of(pushed_.begin(), pushed_.end(), is_same);
        if (is_new && data_.is_pushed(wall.body) && !pushed_.full()) pushed_.push_back(wall);
      }
    }
  }

  void fall() {
    const Vec3 gain = inward(settings_.gravity) * settings_.dt;
    const Vec3 move = (velocity_ - carried_ + gain / 2) * settings_.dt;
    const Vec3 before = velocity_;
    velocity_ += gain;
    Stops stops;
    Stance end = slide(around_, stance_.feet, move, stops, true);
    if (end.ground && comes_down_on(*end.ground)) {
      const double drop = end.feet.z - stance_.feet.z;
      const double own = before.z - carried_.z;
      return land(end, carried_.z - std::sqrt(std::max(0.0, own * own + 2 * drop * gain.z / settings_.dt)));
    }
    stance_.feet = end.feet;
    for (const Touch& stop : stops) {
      if (!met_in_air_.full()) met_in_air_.push_back(stop);
    }
    narrow::FixedList<Plane, 12> planes;
    for (const Touch& stop : met_in_air_) {
      if (stop.normal.z < -0.5 && before.z > 0 && !report_.ceiling) report_.ceiling = in_world(stop);
      const double closing = dot(velocity_ - velocity_of(stop.body, stop.point), stop.normal);
      planes.push_back({stop.normal, std::min(-closing, -dot(velocity_, stop.normal))});
    }
    const auto change = nearest_in_front({planes.begin(), planes.size()}, build_.graze, Aabb::unbounded);
    velocity_ = change ? velocity_ + change->point : Vec3{};
  }

  Character outcome() const {
    Character now = was_;
    now.position = was_.position + outward(stance_.feet);
    now.velocity = outward(velocity_);
    const Vec3 facing = normalized(level_part(facing_), {1, 0, 0});
    // Otherwise rounding would turn it.
    if (length(facing - inward(was_.facing)) > 1e-14) now.facing = outward(facing);
    now.ground = stance_.ground ? std::optional(in_world(*stance_.ground)) : std::nullopt;
    now.ground_pose = stance_.ground ? data_.poses[stance_.ground->body] : Pose{};
    now.pushed = pushed_.empty() ? BodyId{} : data_.id_of(pushed_[0].body);
    return now;
  }

  /// Brings each body that held it back up to its speed, as far as its strength goes.
  void push_walls() {
    for (const Touch& wall : pushed_) {
      const Vec3 way = -normalized(level_part(wall.normal), {});
      // At the height of the body's centre of mass if it can reach there, so that a crate slides and does not topple.
      const double centre = wall.point.z - inward(data_.lever_to(wall.body, to_world(frame_, wall.point))).z;
      const Vec3 point =
          level_part(wall.point) + up * std::clamp(centre, stance_.feet.z, stance_.feet.z + build_.height);
      const double lacking = dot(walk_ + velocity_ - velocity_of(wall.body, point), way);
      if (lacking <= 0 || was_.settings.push_force == 0) continue;
      const Vec3 arm = cross(data_.lever_to(wall.body, to_world(frame_, point)), outward(way));
      const double give =
          dot(outward(way), velocity_from(data_, wall.body, outward(way))) + dot(arm, spin_from(data_, wall.body, arm));
      if (give <= 0) continue;
      const double impulse = std::min(lacking / give, was_.settings.push_force * settings_.dt / pushed_.size());
      // It fails only if the body would pass 1e30 m/s, and then it is not pushed.
      static_cast<void>(world_.add_impulse(data_.id_of(wall.body), outward(way) * impulse, to_world(frame_, point)));
    }
  }

  /// The load is no reason to stay awake, so a character that stands still lets its ground sleep.
  void weigh_on_ground() {
    if (!stance_.ground || !data_.is_pushed(stance_.ground->body)) return;
    const std::uint32_t body = stance_.ground->body;
    if (walk_ != Vec3{} || !was_.ground || was_.ground->body != data_.id_of(body)) wake_body(data_, body);
    if (!data_.awake.contains(body)) return;
    const Vec3 weight = settings_.gravity * std::min(was_.settings.mass, most_load * data_.masses[body].mass);
    data_.movements[body].force += weight;
    data_.movements[body].torque += cross(data_.lever_to(body, to_world(frame_, stance_.ground->point)), weight);
  }

  /// The body goes along with the ground during the next step, so that it is no obstacle to what rides beside it. Since
  /// nothing can stop a kinematic body, it does not go toward a dynamic one.
  Vec3 body_velocity() {
    const Vec3 wanted = stance_.ground ? velocity_ - belt_velocity(stance_.ground->body) : level_part(velocity_);
    if (wanted == Vec3{}) return {};
    narrow::FixedList<Plane, 32> planes;
    const double reach = std::min(length(wanted) * settings_.dt, build_.height) + build_.skin;
    around_.for_each_touch(stance_.feet, reach, [&](const Touch& touch) {
      if (!data_.is_pushed(touch.body) || planes.full()) return;
      const double room = std::max(touch.gap - build_.skin, 0.0) / settings_.dt;
      const double least = std::min(dot(velocity_of(touch.body, touch.point), touch.normal), 0.0) - room;
      planes.push_back({touch.normal, least - dot(wanted, touch.normal)});
    });
    const auto change = nearest_in_front({planes.begin(), planes.size()}, build_.graze, Aabb::unbounded);
    return change ? outward(wanted + change->point) : Vec3{};
  }

  /// A change wakes what leans on the body, so only what differs is set.
  Result<> place_body(const Character& now) {
    const BodyDef wanted = body_of(now, settings_);
    const Vec3 velocity = body_velocity();
    const std::uint32_t body = now.body.index;
    const auto* capsule = std::get_if<Capsule>(&data_.colliders[body].shape);
    Result<> done;
    if (capsule == nullptr || *capsule != std::get<Capsule>(wanted.shape))
      done = world_.set_shape(now.body, wanted.shape);
    if (done && data_.poses[body] != wanted.pose) done = world_.set_pose(now.body, wanted.pose);
    const Movement& movement = data_.movements[body];
    if (done && (movement.velocity != velocity || movement.angular_velocity != Vec3{})) {
      done = world_.set_velocity(now.body, velocity);
    }
    return done;
  }

  World& world_;
  WorldData& data_;
  const Character was_;
  const CharacterInput& input_;
  const StepSettings& settings_;
  Build build_;
  Pose frame_;
  Surroundings around_;

  // In the mover's frame, whose origin is where the feet were.
  Vec3 walk_;
  Vec3 velocity_;
  Vec3 carried_;  ///< the part of that by which it has ridden already
  Vec3 facing_;
  Stance stance_;
  Stops met_in_air_;
  Stops pushed_;
  CharacterMove report_;
};

}  // namespace

Pose upright_pose(const Character& character, const StepSettings& settings) {
  const Vec3 given = character.settings.up.value_or(-settings.gravity);
  const Vec3 axis = is_direction(length_squared(given)) ? normalized(given) : up;
  // The shortest turn from z. From below, it starts with half a turn, as the sum would cancel.
  const auto turn_to = [](const Vec3& to) { return normalized(Quat{0 - to.y, to.x + 0, 0, 1 + to.z}); };
  if (axis.z >= 0) return {character.position, turn_to(axis)};
  return {character.position, turn_to(-axis) * Quat{1, 0, 0, 0}};
}

BodyDef body_of(const Character& character, const StepSettings& settings) {
  const Build build(character.settings);
  const double fattening = 0.75 * build.skin;
  const double bottom = body_clearance * build.radius;
  const double half_height = (build.height + fattening - bottom) / 2;
  const double radius = std::min(build.radius + fattening, half_height);
  const Pose feet = upright_pose(character, settings);
  return {.pose = {to_world(feet, up * (bottom + half_height)), feet.rotation},
          .shape = Capsule{radius, half_height - radius},
          .motion = BodyMotion::kinematic};
}

Result<CharacterMove> move(World& world, Character& character, const CharacterInput& input,
                           const StepSettings& settings) {
  const auto is_solid = [&](std::uint32_t body) {
    return stops_character(world.data(), character, body) &&
           (!input.collides_with || input.collides_with(world.data().id_of(body)));
  };
  return Mover(world, character, input, settings, is_solid).run(character);
}

bool has_room(const WorldData& world, const Character& character, const StepSettings& settings) {
  const auto is_solid = [&](std::uint32_t body) { return stops_character(world, character, body); };
  const Build build(character.settings);
  Surroundings around(world, build, upright_pose(character, settings), is_solid);
  bool overlaps = around.is_buried({});
  around.for_each_touch({}, 0, [&](const Touch& touch) { overlaps |= touch.gap < -build.graze; });
  return !overlaps;
}

}  // namespace impinge::detail::character
