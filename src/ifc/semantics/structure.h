#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "ifc/schema/schema.h"
#include "ifc/semantics/relation_index.h"
#include "impinge/model/facts.h"

namespace impinge::detail::ifc {

/// How a file's products hang together: parts and wholes, places, hosts and fillers, ports and coverings.
class ProductStructure {
 public:
  ProductStructure(const spf::File& file, Schema schema);

  /// What is right above `element`: its place, or else its whole, its opening or its host.
  spf::Entity parent(const spf::Entity& element) const;

  /// The places that hold `element` or its assembly or host, from the inside out.
  std::vector<spf::Entity> places(const spf::Entity& element) const;

  /// Everything above `element` by any of these relations, nearest first.
  std::vector<spf::Entity> parents(const spf::Entity& element) const;

  /// The elements that `element` is a part of by aggregation, nearest first.
  std::vector<spf::Entity> wholes(const spf::Entity& element) const;

  /// What a covering covers, or a surface feature adheres to.
  std::vector<spf::Entity> covered(const spf::Entity& covering) const;

  /// An opening and its host, or a port and the element that is connected there.
  struct Joint {
    spf::Entity feature;
    spf::Entity other;
  };

  /// The openings that `element` or one of its wholes fills, and their connected ports.
  std::vector<Joint> joints(const spf::Entity& element) const;

  std::optional<Link> link(const spf::Entity& a, const spf::Entity& b) const;

 private:
  using Entities = std::vector<spf::Entity>;

  /// `element` and the assemblies that it is in.
  Entities with_wholes(const spf::Entity& element) const;

  /// Whether one of `a` fills, is connected to or covers one of `b`.
  bool fills(const Entities& a, const Entities& b) const;
  bool connects(const Entities& a, const Entities& b) const;
  bool covers(const Entities& a, const Entities& b) const;

  /// The connected ports of `element` itself.
  const std::vector<Joint>& connections(const spf::Entity& element) const;
  void find_connections() const;

  const spf::File& file_;
  Schema schema_;
  RelationIndex whole_;
  RelationIndex nest_;
  RelationIndex container_;
  RelationIndex filled_opening_;
  RelationIndex host_;
  RelationIndex covered_;
  RelationIndex adhered_to_;

  mutable std::unordered_map<std::uint32_t, std::vector<Joint>> connections_;  ///< by the element's index
  mutable std::once_flag connections_found_;
};

}  // namespace impinge::detail::ifc
