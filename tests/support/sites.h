#pragma once

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "impinge/clash/check.h"
#include "impinge/load/load.h"
#include "support/meshes.h"
#include "support/scratch_folder.h"
#include "support/texts.h"

// Small models for the clash run and its reports.
namespace impinge::testing {

inline Element box_element(const std::string& id, const Vec3& low, const Vec3& high,
                           const std::string& file = "site.obj") {
  return make_element(id, *Mesh::create(box_triangles(low, high)), {}, file);
}

/// 40 m long, with faces at y = ±0.1.
inline Element site_wall() { return box_element("wall", {-20, -0.1, 0}, {20, 0.1, 3}); }

/// A beam of 200 by 400 mm whose end is `into` metres deep in the wall.
inline Element site_beam(const std::string& id, double x, double into = 0.04, const std::string& file = "site.obj") {
  return box_element(id, {x - 0.1, 0.1 - into, 2}, {x + 0.1, 2, 2.4}, file);
}

inline Model load_site(const std::string& name, const std::string& text) {
  const ScratchFolder folder;
  const std::filesystem::path paths[] = {folder.write(name, text)};
  return *load_model(paths);
}

/// A wall, door, chord, purlin, pipe, elbow and lagging that all overlap, with every kind of fact and relation.
inline Model site_with_facts() { return load_site("facts.ifc", seed_file("ifc/facts.ifc")); }

inline Report checked(const Model& model, const CheckOptions& options = {}) {
  Result<Report> report = check(model, options);
  EXPECT_TRUE(report) << report.error().message;
  return report ? *std::move(report) : Report{};
}

inline Report checked_after(const Report& previous, const Model& model, CheckOptions options = {}) {
  options.previous = &previous;
  return checked(model, options);
}

/// Each clash as "a/b".
inline std::set<std::string> pairs_in(const std::vector<Clash>& clashes) {
  std::set<std::string> pairs;
  for (const Clash& clash : clashes) pairs.insert(clash.a.id + '/' + clash.b.id);
  return pairs;
}

/// The first clash with the element `id` on either side. There must be one.
inline const Clash& clash_of(const std::vector<Clash>& clashes, const std::string& id) {
  for (const Clash& clash : clashes) {
    if (clash.a.id == id || clash.b.id == id) return clash;
  }
  ADD_FAILURE() << "no clash of " << id;
  static const Clash none;
  return none;
}

using Names = std::set<std::string>;

}  // namespace impinge::testing
