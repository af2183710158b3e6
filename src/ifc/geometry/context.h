#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ifc/geometry/product_mesher.h"
#include "ifc/step/value.h"
#include "meshing/failure.h"
#include "meshing/fineness.h"

namespace impinge::detail::ifc::geometry {

/// How many entities may lie one within another. Real files reach about 12; a chain of booleans counts as one.
inline constexpr int max_depth = 256;

/// The items of lists that one product may read, an entity with parts of its own counting as 256. This stops a file
/// that doubles at each level.
inline constexpr std::size_t max_reading = 128'000'000;

/// In metres. Map coordinates that were written in millimetres by mistake are within it.
inline constexpr double max_length = 1e10;

/// Throws `failure` as one whose message names its entity.
[[noreturn]] void fail_as_named(Failure failure);

/// Throws a failure that names `entity`.
[[noreturn]] void fail_at(const spf::Entity& entity, const Error& error, Failure::Kind kind = Failure::Kind::broken);

/// What building something took and showed. It is kept with a shared result and charged to each of its users, so that
/// no answer depends on which of them came first.
struct Usage {
  double largest_coordinate = 0;
  std::size_t triangles = 0;
  std::size_t reading = 0;
  int height = 0;  ///< the levels of nesting
  std::vector<std::string> notes;
};

/// The state of one thread while it builds one product.
class Context {
 public:
  Context(Shared& shared, const GeometryUnits& units) : shared_(shared), units_(units) {}

  Shared& shared() const { return shared_; }
  const GeometryUnits& units() const { return units_; }

  /// What is being built will be enlarged by up to 2 to this power.
  int zoom() const { return zoom_; }
  void set_zoom(int zoom) { zoom_ = zoom; }
  meshing::Fineness fineness() const { return meshing::Fineness{}.times(std::ldexp(1.0, -zoom_)); }

  Usage& usage() { return usage_; }
  void note(const std::string& line);
  void count_reading(std::size_t amount) {
    if ((usage_.reading += amount) > max_reading) meshing::refuse("it has too many parts");
  }
  void count_triangles(std::size_t amount) {
    meshing::limit_triangles(static_cast<double>(usage_.triangles += amount));
  }

  /// Runs `build` one level down, or `levels` for what multiplies the cost of all that is in it. Guards against loops,
  /// and names `entity` in a failure.
  template <typename Build>
  auto visit(const spf::Entity& entity, const Build& build, int levels = 1) {
    try {
      const Level level(*this, entity, levels);
      count_reading(256);
      return build();
    } catch (const Failure& failure) {
      if (failure.names_entity) throw;
      fail_at(entity, failure.error, failure.kind);
    }
  }

  /// Starts a separate account, and returns the one that it interrupts.
  Usage open_account();

  /// Returns the separate account, and goes back to `outer` without charging it.
  Usage close_account(Usage outer);

  void charge(const Usage& usage);

 private:
  class Level {
   public:
    Level(Context& context, const spf::Entity& entity, int levels);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

   private:
    Context& context_;
    int levels_;
    int zoom_;
  };

  void reach(int depth);

  Shared& shared_;
  GeometryUnits units_;
  Usage usage_;
  std::vector<std::uint32_t> route_;
  int depth_ = 0;
  int zoom_ = 0;
};

}  // namespace impinge::detail::ifc::geometry
