#include "dynamics/colouring.h"

#include <array>
#include <bit>
#include <utility>

#include "world/grow_to.h"

namespace impinge {
namespace {

// Colour 0 is for the links that found no other. Bit k of a body's mask stands for colour k + 1.
constexpr std::size_t colour_count = 65;
constexpr std::uint64_t two_sided_colours = (std::uint64_t{1} << 48) - 1;

/// Within a colour, links are sorted by their number of points, so that few lanes idle.
constexpr std::size_t sizes = 4;

/// Gives a colour as its bit, or 0 if none is open.
///
/// With the lowest open colour, a regular pile would have each body's supports solved in the same order. Their errors
/// would add up, and the pile would rock and walk. So the search starts at a scrambled place in each sixteen colours.
std::uint64_t choose_colour(std::uint64_t open, const Link& link) {
  if (open == 0 || !link.two_sided) return open & (~open + 1);
  const std::uint64_t mixed = (std::uint64_t{link.a} << 32 | link.b) * 0x9e3779b97f4a7c15;
  const auto start = static_cast<int>((mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9 >> 60);
  const int group = std::countr_zero(open) / 16 * 16;
  const int after_start = std::countr_zero(std::rotr(static_cast<std::uint16_t>(open >> group), start));
  return std::uint64_t{1} << (group + (start + after_start) % 16);
}

}  // namespace

void Colouring::assign(std::size_t body_count, std::span<const std::uint32_t> awake, std::span<const Link> links) {
  taken_.resize(body_count);
  for (const std::uint32_t body : awake) taken_[body] = 0;

  std::array<std::size_t, colour_count * sizes> places{};
  grow_to(keys_, links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = links[i];
    const std::uint64_t allowed = link.two_sided ? two_sided_colours & ~taken_[link.a] : ~two_sided_colours;
    const std::uint64_t colour = choose_colour(allowed & ~taken_[link.b], link);
    taken_[link.b] |= colour;
    if (link.two_sided) taken_[link.a] |= colour;
    keys_[i] = static_cast<std::uint16_t>(std::bit_width(colour) * sizes + link.points - 1);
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
  grow_to(lanes_, batches * batch_width);
  for (std::size_t i = 0; i < links.size(); ++i) {
    lanes_[places[keys_[i]]] = links[i];
    places[keys_[i]] += keys_[i] < sizes ? batch_width : 1;
  }
}

}  // namespace impinge
