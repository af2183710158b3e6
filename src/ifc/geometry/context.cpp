#include "ifc/geometry/context.h"

#include <algorithm>
#include <utility>

#include "ifc/schema/schema.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// A reader needs to know that something is amiss, not each of a thousand cases.
constexpr std::size_t max_notes = 20;

}  // namespace

void fail_as_named(Failure failure) {
  failure.names_entity = true;
  throw std::move(failure);
}

void fail_at(const spf::Entity& entity, const Error& error, Failure::Kind kind) {
  fail_as_named(Failure({describe(entity) + ": " + error.message, error.code}, kind));
}

void Context::note(const std::string& line) {
  std::vector<std::string>& notes = usage_.notes;
  if (notes.size() > max_notes || std::find(notes.begin(), notes.end(), line) != notes.end()) return;
  notes.push_back(notes.size() < max_notes ? line : "further notes on it are left out");
}

// While an account is open its height is the greatest depth reached.
Usage Context::open_account() { return std::exchange(usage_, Usage{.height = depth_}); }

Usage Context::close_account(Usage outer) {
  usage_.height -= depth_;
  return std::exchange(usage_, std::move(outer));
}

void Context::charge(const Usage& usage) {
  reach(depth_ + usage.height);
  usage_.largest_coordinate = std::max(usage_.largest_coordinate, usage.largest_coordinate);
  count_triangles(usage.triangles);
  count_reading(usage.reading);
  for (const std::string& line : usage.notes) note(line);
}

void Context::reach(int depth) {
  if (depth > max_depth) {
    fail_as_named(
        Failure({"its geometry is nested more than " + std::to_string(max_depth) + " deep", ErrorCode::unsupported},
                Failure::Kind::by_route));
  }
  usage_.height = std::max(usage_.height, depth);
}

Context::Level::Level(Context& context, const spf::Entity& entity, int levels)
    : context_(context), levels_(levels), zoom_(context.zoom_) {
  if (std::find(context.route_.begin(), context.route_.end(), entity.index()) != context.route_.end()) {
    fail_at(entity, {"it is defined by itself, in a loop"}, Failure::Kind::by_route);
  }
  context.reach(context.depth_ + levels);
  context.route_.push_back(entity.index());
  context.depth_ += levels;
}

Context::Level::~Level() {
  context_.route_.pop_back();
  context_.depth_ -= levels_;
  context_.zoom_ = zoom_;
}

}  // namespace impinge::detail::ifc::geometry
