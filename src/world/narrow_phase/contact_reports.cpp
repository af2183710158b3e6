// Stored patches as the contacts that users see.

#include <algorithm>

#include "world/world_data.h"

namespace impinge {

using namespace detail;

namespace {

Contact reported_contact(const Pose& a, const Pose& b, bool of_ray, const ContactPatch& patch,
                         const PatchPoint& point) {
  const Vec3 on_b = point.local_a - patch.normal * point.depth;
  Contact contact;
  contact.point_a = to_world(a, point.local_a);
  contact.point_b = to_world(a, on_b);
  contact.local_a = point.local_a;
  contact.local_b = to_local(relative(a, b), on_b);
  contact.normal = rotate(a.rotation, patch.normal);
  contact.depth = contact.lower = contact.upper = point.depth;
  contact.ray_distance = patch.ray_distance;
  contact.feature_a = point.feature_a;
  contact.feature_b = point.feature_b;
  contact.id = point.id;
  contact.kind = of_ray ? ContactKind::ray_hit : point.depth > 0 ? ContactKind::penetrating : ContactKind::touching;
  contact.starts_inside = patch.starts_inside;
  return contact;
}

Contact seen_from_b(Contact contact) {
  std::swap(contact.point_a, contact.point_b);
  std::swap(contact.local_a, contact.local_b);
  std::swap(contact.feature_a, contact.feature_b);
  contact.normal = -contact.normal;
  contact.ray_is_a = contact.is_ray_hit();
  return contact;
}

// Two that met within a step are touching, though its points, which are from its start, may not be.
bool has_contacts(const WorldData& world, std::uint32_t record) {
  return world.pair_contacts[record].touching && world.patches.touches(world.pair_contacts[record].first_patch);
}

using PointVisitor = FunctionRef<void(const TouchingPoint&)>;

// `first` is the body of the record that is to be A.
void visit_points(const WorldData& world, std::uint32_t record, std::uint32_t first, PointVisitor visit) {
  if (!world.pair_contacts[record].touching) return;
  const auto [a, b] = world.pairs[record].bodies;
  for (const std::uint32_t patch : world.patches_of(record)) {
    for (const PatchPoint& point : points_of(world.patches[patch])) {
      if (point.depth < 0) continue;
      const Contact contact =
          reported_contact(world.poses[a], world.poses[b], world.proxies[b].ray, world.patches[patch], point);
      visit({world.id_of(first),
             world.id_of(first == a ? b : a),
             world.is_probe(b),
             first == a ? contact : seen_from_b(contact),
             {point.age, point.normal_impulse}});
    }
  }
}

// `record` is that of the two bodies, or `no_record`.
BodyContacts contacts_between(const WorldData& world, std::uint32_t first, std::uint32_t second, std::uint32_t record) {
  BodyContacts found{world.id_of(first), world.id_of(second), world.is_probe(first) || world.is_probe(second)};
  if (record == no_record) return found;
  visit_points(world, record, first, [&](const TouchingPoint& point) {
    found.contacts.push_back(point.contact);
    found.history.push_back(point.history);
  });
  return found;
}

}  // namespace

std::vector<BodyContacts> World::contacts() const {
  std::vector<BodyContacts> all;
  for (std::uint32_t record = 0; record < data_->pair_contacts.size(); ++record) {
    const auto [a, b] = data_->pairs[record].bodies;
    if (has_contacts(*data_, record)) all.push_back(contacts_between(*data_, a, b, record));
  }
  return all;
}

void World::for_each_contact(PointVisitor visit) const {
  data_->pairs.live_records().for_each(
      [&](std::uint32_t record) { visit_points(*data_, record, data_->pairs[record].bodies[0], visit); });
}

// By rising record, as the order of a body's own list is not saved.
Result<> World::for_each_contact(BodyId id, PointVisitor visit) const {
  if (!contains(id)) return unknown_body(id);
  const PairTable& pairs = data_->pairs;
  std::array<std::uint32_t, 256> few;
  if (pairs.count_of(id.index) > few.size()) {
    pairs.live_records().for_each([&](std::uint32_t record) {
      if (std::ranges::count(pairs[record].bodies, id.index) > 0) visit_points(*data_, record, id.index, visit);
    });
    return {};
  }
  std::size_t count = 0;
  pairs.for_each_of(id.index, [&](std::uint32_t record, std::uint32_t) { few[count++] = record; });
  const std::span records(few.data(), count);
  std::ranges::sort(records);
  for (const std::uint32_t record : records) visit_points(*data_, record, id.index, visit);
  return {};
}

Result<std::vector<BodyContacts>> World::contacts(BodyId id) const {
  if (!contains(id)) return unknown_body(id);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> partners;
  data_->pairs.for_each_of(id.index, [&](std::uint32_t record, std::uint32_t other) {
    if (has_contacts(*data_, record)) partners.emplace_back(other, record);
  });
  std::sort(partners.begin(), partners.end());
  std::vector<BodyContacts> all;
  all.reserve(partners.size());
  for (const auto& [other, record] : partners) all.push_back(contacts_between(*data_, id.index, other, record));
  return all;
}

Result<BodyContacts> World::contacts(BodyId a, BodyId b) const {
  if (!contains(a)) return unknown_body(a);
  if (!contains(b)) return unknown_body(b);
  return contacts_between(*data_, a.index, b.index, data_->pairs.find(a.index, b.index));
}

}  // namespace impinge
