#pragma once

namespace impinge {

/// All in metres, and none negative. The last two are upper limits: a small dynamic body takes less, by its size.
struct WorldSettings {
  /// How far a body may move before its neighbours are looked up again. More means fewer look-ups and more pairs.
  double box_margin = 0.04;

  /// Points up to this far apart are kept for the solver to see coming. They are never reported as contacts.
  double contact_margin = 0.02;

  /// While no point of one body has moved this far against the other, the pair's points are carried along instead of
  /// being found again, so a depth may be off by up to this much. 0 finds them again at every update.
  double reuse_distance = 0.001;

  /// Equal in every field.
  friend bool operator==(const WorldSettings&, const WorldSettings&) = default;
};

}  // namespace impinge
