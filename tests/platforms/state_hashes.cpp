// Prints a hash of every bit that the core gives for seeded work of each kind. .ci/steps/platforms holds each
// platform's lines to those of the native build. The hash is FNV-1a, over words.

#include <bit>
#include <cinttypes>
#include <cstdio>
#include <vector>

#include "impinge/dynamics/step.h"
#include "impinge/impinge.h"
#include "impinge/vehicle/vehicle.h"
#include "support/meshes.h"
#include "support/ragdoll.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

/// It is printed when it goes.
class Hash {
 public:
  explicit Hash(const char* subject, const char* shapes = "") : subject_(subject), shapes_(shapes) {}
  Hash(const Hash&) = delete;
  Hash& operator=(const Hash&) = delete;
  ~Hash() { std::printf("%s%s: %016" PRIx64 "\n", subject_, shapes_, value_); }

  template <typename... Values>
  void add(const Values&... values) {
    (mix(values), ...);
  }

 private:
  void mix(double x) { value_ = std::rotl((value_ ^ std::bit_cast<std::uint64_t>(x)) * 0x100000001b3, 29); }
  void mix(const Vec3& v) { add(v.x, v.y, v.z); }
  void mix(const Pose& p) { add(p.position, p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w); }
  void mix(const Contact& c) { add(c.point_a, c.point_b, c.normal, c.depth, c.lower, c.upper); }

  const char* subject_;
  const char* shapes_;
  std::uint64_t value_ = 0xcbf29ce484222325;
};

Mesh notched_block() {
  const Mesh notch = *Mesh::create(box_triangles({-0.1, -1, 0}, {0.2, 1, 1}));
  return **subtract(*Mesh::create(box_triangles({-0.4, -0.3, -0.3}, {0.4, 0.3, 0.3})), std::span(&notch, 1));
}

void hash_queries(const std::vector<Shape>& firsts, const std::vector<Shape>& seconds, const char* shapes) {
  Random random(1);
  Hash depths("depths", shapes);
  Hash patches("contacts", shapes);
  Hash casts("casts", shapes);
  Hash rays("rays", shapes);
  for (const Shape& a : firsts) {
    for (const Shape& b : seconds) {
      for (int i = 0; i < 6; ++i) {
        const Pose at_a = random.pose(0.6);
        const Pose at_b = random.pose(0.6);
        depths.add(static_cast<const Contact&>(closest_points(a, at_a, b, at_b)));
        const ContactSet set = *contacts(a, at_a, b, at_b, 0.05);
        for (const Contact& contact : set) patches.add(contact);
        const Pose away{at_a.position + random.direction() * 3, Quat::from_axis_angle({1, 2, 3}, i)};
        const CastHit hit = *time_of_impact(a, Motion::between(away, at_a), b, Motion::between(at_b, at_b));
        casts.add(hit.time, hit.contact);
        const RayHit ray = *cast_ray({away.position, at_b.position - away.position}, b, at_b);
        rays.add(ray.distance, ray.normal);
      }
    }
  }
}

void hash_heap(const std::vector<Shape>& kinds, const char* shapes) {
  Random random(2);
  HeightGrid grid{9, 9};
  for (int i = 0; i < 81; ++i) grid.heights.push_back(random.uniform(-0.2, 0.2));
  World world;
  (void)*world.add({.pose = {{-4, -4, 0}}, .shape = *HeightField::create(grid), .motion = BodyMotion::fixed});
  for (std::size_t i = 0; i < 40; ++i) {
    const Pose pose{random.point(0.1) + Vec3{1.1 * double(i % 3), 1.1 * double(i % 2), 1 + 0.2 * double(i)},
                    random.rotation()};
    const BodyId body = *world.add({.pose = pose, .shape = kinds[i % kinds.size()], .restitution = i % 5 ? 0 : 0.4});
    if (i % 13 == 0 && !world.set_velocity(body, {0, 0, -40})) std::abort();
  }
  Hash hash("steps", shapes);
  for (int i = 0; i < 120; ++i) {
    if (!step(world, {})) std::abort();
    for (const BodyId id : world.bodies()) hash.add(*world.pose(id), world.body(id)->velocity);
  }
}

/// Over 51 ragdolls are solved in reduced coordinates.
void hash_joints(int ragdolls, const char* subject) {
  Random random(5);
  World world;
  (void)*world.add({.shape = HalfSpace{}, .motion = BodyMotion::fixed});
  for (int i = 0; i < ragdolls; ++i)
    add_ragdoll(world, {{0, 1.0 * (i - i % 3), 2.0 + 2 * (i % 3)}, random.rotation()}, {0, 0, -3});
  const BodyId wheel = *world.add({.pose = {{3, 0, 0.3}}, .shape = Sphere{0.3}});
  (void)*world.add_joint({.type = JointType::wheel,
                          .b = wheel,
                          .anchor = {3, 0, 0.3},
                          .axis_b = Vec3{0, 1, 0},
                          .motor = JointMotor{.speed = 9, .max_force = 300},
                          .spring = JointSpring{5000, 100, 0.1}});
  Hash hash(subject);
  for (int i = 0; i < 90; ++i) {
    if (!step(world, {})) std::abort();
    for (const JointId id : world.joints()) hash.add(world.joint_reading(id)->position, world.joint_reading(id)->force);
  }
}

void hash_booleans() {
  Random random(3);
  Hash hash("booleans");
  for (int i = 0; i < 10; ++i) {
    const Pose pose = random.pose(0.2);
    const Mesh cutter = *transformed(notched_block(), to_matrix(pose.rotation), pose.position);
    const Mesh rest = **subtract(notched_block(), std::span(&cutter, 1));
    hash.add(*rest.volume());
    for (const Vec3& vertex : rest.triangles().vertices) hash.add(vertex);
  }
}

void hash_cars() {
  std::vector<vehicle::Body> cars{{.position = {30, 0}, .heading = 7.7}};
  for (int i = 0; i < 8; ++i) cars.push_back({.position = {-3.0 * i, i % 2 - 0.5}, .forward_speed = 25.0 + i});
  Hash hash("cars");
  for (int frame = 0; frame < 240; ++frame) {
    for (vehicle::Body& car : cars) vehicle::coast(car, 1.0 / 60);
    hash.add(vehicle::resolve_all(cars, {.radius = 0.9, .half_length = 1.1})->remaining_depth);
    for (const vehicle::Body& car : cars) hash.add(car.position.x, car.position.y, car.heading);
  }
}

void print_hashes() {
  const std::vector<Shape> primitives{Sphere{0.4},        Box{{0.3, 0.4, 0.5}}, Capsule{0.2, 0.4},
                                      Cylinder{0.4, 0.3}, Cone{0.4, 0.4},       Ellipsoid{{0.3, 0.4, 0.5}}};
  hash_queries(primitives, primitives, " of primitives");
  hash_queries({notched_block(), primitives[1]}, {notched_block()}, " of meshes");
  hash_heap(primitives, " of primitives");
  hash_joints(3, "joints");
  hash_joints(54, "limbs");
  hash_booleans();
  hash_cars();

  Random random(4);
  std::vector<Vec3> points(40);
  for (Vec3& point : points) point = random.direction() * 0.5;
  const Result<ConvexHull> hull = ConvexHull::create(points);
  if (!hull) return (void)std::printf("%s\n", hull.error().message.c_str());
  const Shape pair = *Compound::create({{primitives[0], {{0.3, 0, 0}}}, {*hull, {{-0.3, 0, 0}}}});
  hash_queries({*hull, pair, primitives[3]}, {*hull, notched_block()}, " with hulls");
  hash_heap({*hull, pair, primitives[1]}, " with hulls");
}

}  // namespace
}  // namespace impinge::testing

int main() { impinge::testing::print_hashes(); }
