#include "dynamics/solver/colouring.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "base/assertion.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

// Colour 0 is for the constraints that found no other. Bit k of a body's mask stands for colour k + 1.
constexpr std::size_t colour_count = 65;
constexpr std::uint64_t two_sided_colours = (std::uint64_t{1} << 48) - 1;

/// Within a colour, constraints are sorted by their size, so that few lanes idle.
constexpr std::size_t sizes = Constraint::largest_size;

/// The awake bodies are cut into as many as this many zones, by index. The count follows the constraints and never the
/// threads, because which constraints share a batch can change a bit.
constexpr std::size_t most_zones = 16;
constexpr std::size_t least_constraints_per_zone = 256;

/// Zones mix the sizes of a colour's batches, which costs fewer constraints than this more than threads could gain.
constexpr std::size_t least_zoned = 2048;

/// So few between dynamic bodies would leave the batches of sixteen colours half empty, and make no pile that is tall
/// enough to need them.
constexpr std::size_t few_constraints = 768;

/// Gives a colour as its bit, or 0 if none is open.
///
/// With the lowest open colour, a regular pile would have each body's supports solved in the same order. Their errors
/// would add up, and the pile would rock and walk. So the search starts at a scrambled place in each `Width` colours.
template <int Width>
std::uint64_t choose_colour(std::uint64_t open, const Constraint& constraint) {
  if (open == 0 || !constraint.two_sided) return open & (~open + 1);
  const std::uint64_t mixed = (std::uint64_t{constraint.a} << 32 | constraint.b) * 0x9e3779b97f4a7c15;
  const auto start = static_cast<int>((mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9 >> 60) % Width;
  const int group = std::countr_zero(open) / Width * Width;
  const std::uint64_t within = open >> group & ((1U << Width) - 1);
  const int after_start = std::countr_zero((within | within << Width) >> start);
  return std::uint64_t{1} << (group + (start + after_start) % Width);
}

}  // namespace

void Colouring::assign(std::size_t body_count, std::span<const std::uint32_t> awake,
                       std::span<const Constraint> constraints) {
  zone_count_ =
      constraints.size() < least_zoned ? 1 : std::min(constraints.size() / least_constraints_per_zone + 1, most_zones);
  taken_.resize(body_count);
  zones_.resize(body_count);
  for (std::size_t zone = 0; zone < zone_count_; ++zone) {
    for (std::size_t i = awake.size() * zone / zone_count_; i < awake.size() * (zone + 1) / zone_count_; ++i) {
      taken_[awake[i]] = 0;
      zones_[awake[i]] = static_cast<std::uint8_t>(zone);
    }
  }
  count_bins(constraints);
  const std::size_t batches = place_bins();

  grow_to(lanes_, batches * batch_width);
  batch_count_ = batches;
  for (const Colour& colour : colours_) {
    const std::size_t spare = colour.in_order ? colour.count : 1;
    std::fill_n(&lanes_[(colour.first + colour.count - spare) * batch_width], spare * batch_width, Constraint{});
  }
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    lanes_[places_[bins_[i]]] = constraints[i];
    places_[bins_[i]] += bins_[i] < sizes * zone_count_ ? batch_width : 1;
  }
  grow_to(order_, batches);
  for (const Colour& colour : colours_) order_by_zone(colour);
}

void Colouring::count_bins(std::span<const Constraint> constraints) {
  places_.reserve(colour_count * sizes * most_zones);
  places_.assign(colour_count * sizes * zone_count_, 0);
  grow_to(bins_, constraints.size());
  const bool are_few =
      static_cast<std::size_t>(std::ranges::count(constraints, true, &Constraint::two_sided)) < few_constraints;
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    const Constraint& constraint = constraints[i];
    IMPINGE_ASSERT(constraint.a != constraint.b && constraint.size >= 1 && constraint.size <= sizes);
    const std::uint64_t allowed = constraint.two_sided ? two_sided_colours & ~taken_[constraint.a] : ~two_sided_colours;
    const std::uint64_t open = allowed & ~taken_[constraint.b];
    const std::uint64_t colour = are_few ? choose_colour<4>(open, constraint) : choose_colour<16>(open, constraint);
    taken_[constraint.b] |= colour;
    if (constraint.two_sided) taken_[constraint.a] |= colour;
    const std::size_t group = std::bit_width(colour) * sizes + constraint.size - 1;
    bins_[i] = static_cast<std::uint16_t>(group * zone_count_ + zones_[constraint.b]);
    ++places_[bins_[i]];
  }
}

std::size_t Colouring::place_bins() {
  colours_.clear();
  colours_.reserve(colour_count);
  const std::size_t bins_per_colour = sizes * zone_count_;
  std::size_t batches = 0;
  for (std::size_t colour = 0; colour < colour_count; ++colour) {
    std::size_t lane = batches * batch_width;
    for (std::size_t& place : std::span(places_).subspan(colour * bins_per_colour, bins_per_colour)) {
      lane += std::exchange(place, lane) * (colour == 0 ? batch_width : 1);
    }
    const std::size_t end = (lane + batch_width - 1) / batch_width;
    if (end > batches) colours_.push_back({batches, end - batches, colour == 0});
    batches = end;
  }
  return batches;
}

void Colouring::order_by_zone(const Colour& colour) {
  const auto zone_of = [&](std::size_t batch) { return zones_[lanes_[batch * batch_width].b]; };
  const std::size_t end = colour.first + colour.count;
  std::array<std::size_t, most_zones> places{};
  for (std::size_t batch = colour.first; batch < end; ++batch) ++places[zone_of(batch)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), colour.first);
  for (std::size_t batch = colour.first; batch < end; ++batch) {
    order_[places[zone_of(batch)]++] = static_cast<std::uint32_t>(batch);
  }
}

}  // namespace impinge::detail
