#include "dynamics/colouring.h"

#include <array>
#include <bit>
#include <utility>

#include "dynamics/grow_to.h"

namespace impinge {
namespace {

// Colour 0 is for the links that found no other. Bit k of a body's mask stands for colour k + 1.
constexpr std::size_t colour_count = 65;
constexpr std::uint64_t two_sided_colours = (std::uint64_t{1} << 48) - 1;

/// Within a colour, links are sorted by their number of points, so that few lanes idle.
constexpr std::size_t sizes = 4;

}  // namespace

void Colouring::assign(const WorldData& world, std::span<const std::uint32_t> awake, std::span<const Link> links) {
  taken_.resize(world.bodies.size());
  for (const std::uint32_t body : awake) taken_[body] = 0;

  std::array<std::size_t, colour_count * sizes> places{};
  grow_to(keys_, links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = links[i];
    const bool two_sided = world.proxies[link.a].rank == PairRank::dynamic;
    const std::uint64_t open = ~taken_[link.b] & (two_sided ? two_sided_colours & ~taken_[link.a] : ~two_sided_colours);
    const std::uint64_t lowest = open & (~open + 1);
    taken_[link.b] |= lowest;
    if (two_sided) taken_[link.a] |= lowest;
    keys_[i] = static_cast<std::uint16_t>(std::bit_width(lowest) * sizes + world.patches[link.patch].count - 1);
    ++places[keys_[i]];
  }

  colours_.clear();
  colours_.reserve(colour_count);
  std::size_t batches = 0;
  for (std::size_t colour = 0; colour < colour_count; ++colour) {
    std::size_t lane = batches * batch_width;
    for (std::size_t key = colour * sizes; key < (colour + 1) * sizes; ++key) {
      lane += std::exchange(places[key], lane) * (colour == 0 ? batch_width : 1);
    }
    const std::size_t end = (lane + batch_width - 1) / batch_width;
    if (end > batches) colours_.push_back({batches, end - batches, colour == 0});
    batches = end;
  }

  lanes_.clear();
  grow_to(lanes_, batches * batch_width, no_link);
  for (std::size_t i = 0; i < links.size(); ++i) {
    lanes_[places[keys_[i]]] = static_cast<std::uint32_t>(i);
    places[keys_[i]] += keys_[i] < sizes ? batch_width : 1;
  }
}

}  // namespace impinge
