#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/lazy.h"
#include "solid/cells/partition.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// The cells of one block, with their boxes.
struct BlockCells : Partition {
  explicit BlockCells(Partition partition);

  std::vector<Aabb> boxes;
  BoxTree tree;  ///< empty for a single cell
};

/// A shell, a region of a large shell or a stretch of surface. Its cells are built when they are first needed, so a
/// query pays only for the blocks that it comes near.
class Block {
 public:
  struct Outline {
    Aabb bounds;
    bool flat = false;  ///< its cells are pieces of a surface
    double volume = 0;  ///< roughly; a large shell's is all in its first block
    bool is_region = false;
    std::size_t effort = 0;  ///< of building its cells, as the number of triangles to cut by
  };

  using Builder = std::function<Partition()>;

  /// `build_triangles` gives the triangles that the cells stand for, as flat cells. Without it the cells are the truth.
  Block(const Outline& outline, Builder build, Builder build_triangles = {})
      : outline_(outline), build_(std::move(build)), build_triangles_(std::move(build_triangles)) {}

  /// A block of the given cells, of which there must be some.
  static std::shared_ptr<const Block> of(Partition partition);

  const Outline& outline() const { return outline_; }
  const Aabb& bounds() const { return outline_.bounds; }

  const BlockCells& cells() const {
    return cells_.get([&] { return BlockCells(build_()); });
  }

  /// The block's triangles where its cells are off them by more than rounding, and otherwise the cells.
  const BlockCells& true_cells() const;

  /// This block with each point `p` moved to `linear * p + shift`. It stays unbuilt until it is needed.
  static std::shared_ptr<const Block> deformed(const std::shared_ptr<const Block>& source, const Mat3& linear,
                                               const Vec3& shift);

 private:
  Outline outline_;
  Builder build_;
  Builder build_triangles_;
  Lazy<BlockCells> cells_;
  Lazy<std::unique_ptr<const BlockCells>> triangles_;
};

/// Names a cell of a solid.
struct CellId {
  std::uint32_t block = 0;
  std::uint32_t cell = 0;

  std::uint64_t key() const { return std::uint64_t{block} << 32 | cell; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0 that the compiler writes.
  friend auto operator<=>(const CellId&, const CellId&) = default;
};

/// Any shape as a union of convex cells. Cells of one group share no volume; those of different groups may.
class Solid {
 public:
  struct Member {
    std::shared_ptr<const Block> block;
    std::uint32_t group = 0;
  };

  Solid() = default;

  /// The groups must not descend.
  explicit Solid(std::vector<Member> members);

  /// A solid of cells that may overlap.
  static Solid of_cells(std::vector<Cell> cells);

  /// The union of `parts`, which shares their blocks.
  static Solid united(std::span<const Solid* const> parts);

  /// This solid with each point `p` moved to `linear * p + shift`. Its blocks stay unbuilt until they are needed.
  Solid deformed(const Mat3& linear, const Vec3& shift) const;

  std::span<const Member> members() const { return members_; }
  const Block& block(std::uint32_t index) const { return *members_[index].block; }
  const Cell& cell(const CellId& id) const { return block(id.block).cells().cells[id.cell]; }
  const Aabb& box(const CellId& id) const { return block(id.block).cells().boxes[id.cell]; }
  const Aabb& bounds() const { return bounds_; }

  /// The tree of the blocks' boxes; empty for a single block.
  const BoxTree& tree() const { return tree_; }

  bool has_volume() const { return has_volume_; }
  bool has_surface() const { return has_surface_; }

  /// Visits the cells whose boxes overlap `region`, until `visit` returns false.
  bool for_each_cell(const Aabb& region, FunctionRef<bool(const CellId&)> visit) const;

  bool contains(const Vec3& point) const;

  /// `with_bridges` of this solid, built once.
  const Solid& bridged() const;

 private:
  std::vector<Member> members_;
  Aabb bounds_;
  BoxTree tree_;
  std::shared_ptr<const Lazy<Solid>> bridged_;
  bool has_volume_ = false;
  bool has_surface_ = false;
};

/// The cells that have volume, cut so that they share none.
std::vector<Cell> disjoint_cells(const Solid& solid);

/// Counts once what groups share.
double volume_of(const Solid& solid);

}  // namespace impinge::detail
