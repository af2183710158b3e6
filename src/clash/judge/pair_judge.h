#pragma once

#include <unordered_map>

#include "clash/judge/provisions.h"
#include "clash/judge/zones.h"
#include "impinge/clash/issue.h"
#include "impinge/clash/rule.h"

namespace impinge::detail {

/// What a rule makes of one pair.
struct PairVerdict {
  std::optional<Measurement> measurement;  ///< empty if the rule does not list it
  bool is_skin = false;
  std::optional<Link> link;      ///< the relation that explains the result
  bool is_in_provision = false;  ///< provisions for voids explain it
  Harm harm;
};

/// Measures pairs of a model's elements, and weighs each result against what the model says of them. It borrows the
/// model, the roles and the executor that can stop it, and any thread may ask.
class PairJudge {
 public:
  PairJudge(const Model& model, const std::vector<ElementRole>& roles, std::uint64_t budget, const Executor& executor,
            Zones zones = {});

  const Model& model() const { return model_; }
  const Zones& zones() const { return zones_; }

  /// Parties are numbered as for `Model::element_or_space`, and the zones follow, each as if it were matter.
  Party party(std::size_t element) const;
  std::size_t first_zone() const { return model_.elements.size() + model_.spaces.size(); }
  PairVerdict judge(const Party& one, const Party& other, const Rule& rule) const;

  /// Whether an exclusion hides the pair, given the link and the provision that explain it.
  using IsHidden = FunctionRef<bool(std::optional<Link>, bool)>;

  /// A hidden result gets no harm, and may lack its figures. Pairs of the same two meshes in the same relative pose
  /// share one `twin`, and so are measured once.
  PairVerdict judge(const Party& one, const Party& other, const Rule& rule, IsHidden is_hidden,
                    std::optional<PairMeasure>& twin) const;

  /// The status of the result, if there is one, at less cost than its figures.
  std::optional<ClashStatus> status_of(const Party& one, const Party& other, const Rule& rule) const;

 private:
  const Model& model_;
  const std::vector<ElementRole>& roles_;
  std::uint64_t budget_;
  const Executor& executor_;
  Provisions provisions_;
  Zones zones_;
  std::unordered_map<const MeshData*, MeshStudy> studies_;
  std::vector<const MeshStudy*> study_of_;  ///< by party
};

}  // namespace impinge::detail
