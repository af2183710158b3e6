#include "clash/twin_pairs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace impinge::detail {
namespace {

/// Elements that are measured alike get one number, and those with no like get `alone`.
constexpr std::uint32_t alone = ~std::uint32_t{0};

std::vector<std::uint32_t> number_shapes(const Model& model) {
  std::map<std::tuple<const MeshData*, double, double, double, double>, std::uint32_t> firsts;
  std::vector<std::uint32_t> numbers(model.elements.size(), alone);
  for (std::uint32_t i = 0; i < numbers.size(); ++i) {
    const Element& element = model.elements[i];
    const auto [x, y, z] = element.floor_by_axis;
    const auto [first, is_new] = firsts.try_emplace({&element.mesh.data(), element.precision_floor, x, y, z}, i);
    if (!is_new) numbers[i] = numbers[first->second] = first->second;
  }
  return numbers;
}

struct Likeness {
  std::array<std::uint32_t, 3> shapes;  ///< and the question
  std::array<double, 7> pose;           ///< in whole steps
  AskedPair asked;
};

std::array<double, 7> in_steps(const Pose& pose) {
  const auto steps = [](double value, double per_unit) { return std::floor(value * per_unit + 0.53); };
  const Vec3& at = pose.position;
  const Quat& turn = pose.rotation;
  const double fine = turn.w < 0 ? -1e12 : 1e12;
  return {steps(at.x, 1e9),    steps(at.y, 1e9),    steps(at.z, 1e9),   steps(turn.x, fine),
          steps(turn.y, fine), steps(turn.z, fine), steps(turn.w, fine)};
}

}  // namespace

std::vector<std::span<const AskedPair>> gather_twins(const Model& model, std::vector<AskedPair>& asked) {
  const std::vector<std::uint32_t> shapes = number_shapes(model);
  const std::vector<Element>& elements = model.elements;
  std::vector<Likeness> alike;
  std::size_t singles = 0;
  for (const AskedPair one : asked) {
    const auto [a, b] = one.pair;
    if (shapes[a] == alone || shapes[b] == alone) {
      asked[singles++] = one;
    } else {
      alike.push_back(
          {{shapes[a], shapes[b], one.question}, in_steps(relative(elements[a].pose, elements[b].pose)), one});
    }
  }
  const auto order = [&](const Likeness& one) {
    return std::tie(one.shapes, one.pose, elements[one.asked.pair.a].key, elements[one.asked.pair.b].key);
  };
  std::sort(alike.begin(), alike.end(), [&](const Likeness& a, const Likeness& b) { return order(a) < order(b); });
  std::vector<std::span<const AskedPair>> sets;
  for (std::size_t i = 0; i < singles; ++i) sets.emplace_back(&asked[i], 1);
  for (std::size_t i = 0; i < alike.size(); ++i) {
    asked[singles + i] = alike[i].asked;
    if (i > 0 && alike[i].shapes == alike[i - 1].shapes && alike[i].pose == alike[i - 1].pose) {
      sets.back() = {sets.back().data(), sets.back().size() + 1};
    } else {
      sets.emplace_back(&asked[singles + i], 1);
    }
  }
  return sets;
}

}  // namespace impinge::detail
