// Implicit differentiation of a contact solution, as in Le Lidec and others, "End-to-end and highly-efficient
// differentiable simulation for robotics", 2024. Each contact stays open, stuck or sliding, which gives three linear
// equations in the changes of its impulse and its speeds. The iterations that found the solution play no part.

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>

#include "dynamics/toolkit/solver_contact.h"

namespace impinge::detail::toolkit {
namespace {

/// A pivot below this is zero. The equations are scaled to about 1, and hold the errors of the solution.
constexpr double least_pivot = 1e-7;

/// What is left of an equation that must hold, as a share of its terms.
constexpr double most_remainder = 1e-5;

using Table = std::vector<std::vector<double>>;

enum class Input : std::uint8_t { velocity, depth, friction };

/// `of_impulse`·dλ + `of_speed`·J dv = `of_least`·d(least speed) + `of_friction`·dμ, all of one contact.
struct Equation {
  std::size_t contact = 0;
  Vec3 of_impulse;
  Vec3 of_speed;
  double of_least = 0;
  double of_friction = 0;
};

/// Gauss-Jordan elimination with full pivoting on the first columns of `rows`, as many as there are unknowns. Returns
/// the column of each pivot; its row has the same place.
std::vector<std::size_t> eliminate(Table& rows, std::size_t unknowns) {
  std::vector<std::size_t> pivots;
  for (std::size_t rank = 0; rank < unknowns; ++rank) {
    std::size_t row = rank;
    std::size_t column = 0;
    for (std::size_t i = rank; i < unknowns; ++i) {
      for (std::size_t j = 0; j < unknowns; ++j) {
        if (std::abs(rows[i][j]) > std::abs(rows[row][column])) std::tie(row, column) = std::pair(i, j);
      }
    }
    const double pivot = rows[row][column];
    if (std::abs(pivot) < least_pivot) break;
    std::swap(rows[rank], rows[row]);
    for (double& entry : rows[rank]) entry /= pivot;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double factor = i == rank ? 0 : rows[i][column];
      for (std::size_t j = 0; factor != 0 && j < rows[i].size(); ++j) rows[i][j] -= factor * rows[rank][j];
    }
    pivots.push_back(column);
  }
  return pivots;
}

class Linearisation {
 public:
  Linearisation(std::span<const SolverContact> contacts, Numbers solved, double blur)
      : contacts_(contacts),
        size_(solved.size()),
        starts_{0, size_, size_ + contacts.size(), size_ + 2 * contacts.size()} {
    for (std::size_t k = 0; k < contacts.size(); ++k) classify(k, solved, blur);
    for (const std::vector<Equation>* list : {&equations_, &edges_}) {
      for (const Equation& equation : *list) rows_.push_back(row_of(equation));
    }
    terms_.resize(starts_.back());
    for (const std::vector<double>& row : rows_) {
      for (std::size_t j = 0; j < terms_.size(); ++j)
        terms_[j] = std::max(terms_[j], std::abs(row[unknowns_.size() + j]));
    }
    pivots_ = eliminate(rows_, unknowns_.size());
    look_for_free_impulses();
  }

  ContactDerivatives derivatives() {
    ContactDerivatives all{by(Input::velocity), by(Input::depth), by(Input::friction)};
    for (const std::string& fault : faults_) {
      if (all.why_not.empty()) all.why_not = fault;
    }
    return all;
  }

 private:
  /// One row of a contact that carries load. The unknown is its impulse over `scale`.
  struct Unknown {
    std::size_t contact;
    std::size_t row;
    double scale;
    bool is_sliding_load;
  };

  static std::string name_of(std::size_t contact) { return "contact " + std::to_string(contact); }
  std::string& fault(Input input) { return faults_[static_cast<std::size_t>(input)]; }

  void classify(std::size_t k, Numbers solved, double blur) {
    const SolverContact& contact = contacts_[k];
    if (contact.normal_mobility == 0) return;
    const Vec3 speed{row_times(contact.rows[0], solved), row_times(contact.rows[1], solved),
                     row_times(contact.rows[2], solved)};
    const double load = contact.impulse[0];
    blur += 1e-12 * (length(speed) + load * contact.normal_mobility);
    const LeastSpeed& least = contact.least_speed;
    const bool is_loaded = load * contact.normal_mobility > blur;
    const bool is_closed = is_loaded || speed.x - least.value <= blur;
    if (!least.is_smooth_by_speed) fault(Input::velocity) = name_of(k) + " is at the point of bouncing";
    if (!least.is_smooth_by_depth && (is_closed || !least.is_smooth_by_speed)) {
      fault(Input::depth) = name_of(k) + " has a depth at which its rule changes, such as 0";
    }
    if (!is_closed) return;

    const double root = std::sqrt(contact.normal_mobility);
    (is_loaded ? equations_ : edges_).push_back({k, {}, {1 / root, 0, 0}, 1 / root});
    if (!is_loaded) return;
    unknowns_.push_back({k, 0, 1 / root, false});
    if (contact.slide_mobility > 0) add_friction(k, {0, speed.y, speed.z}, blur);
  }

  void add_friction(std::size_t k, const Vec3& slip, double blur) {
    const SolverContact& contact = contacts_[k];
    const double root = std::sqrt(contact.slide_mobility);
    const double load = contact.impulse[0];
    const Vec3 drag{0, contact.impulse[1], contact.impulse[2]};
    const bool slides = length(slip) > blur;
    const bool sticks = !slides && (contact.friction * load - length(drag)) * contact.slide_mobility > blur;
    unknowns_.back().is_sliding_load = slides;
    for (std::size_t row = 1; row < 3; ++row) {
      if (contact.rows[row].empty()) continue;
      unknowns_.push_back({k, row, 1 / root, false});
      Vec3 along;
      along[row] = 1 / root;
      if (sticks) equations_.push_back({k, {}, along});
      if (!sticks && !slides && contact.friction > 0) edges_.push_back({k, {}, along});
    }
    if (sticks) return;

    // The drag stays on the rim of the cone, and turns with the slip.
    const Vec3 way = normalized(slides ? slip : -drag, contact.rows[1].empty() ? Vec3{0, 0, 1} : Vec3{0, 1, 0});
    const bool has_drag = slides || contact.friction > 0;
    equations_.push_back({k, Vec3{contact.friction, way.y, way.z} * root, {}, 0, has_drag ? -load * root : 0});
    if (contact.rows[1].empty() || contact.rows[2].empty()) return;
    const Vec3 across{0, -way.z, way.y};
    const double swing = slides ? contact.friction * load / length(slip) : 0;
    const double scale = root / (1 + swing * contact.slide_mobility);
    equations_.push_back({k, across * scale, across * (swing * scale)});
  }

  /// The coefficients of the unknowns, and then a right-hand side for each input.
  std::vector<double> row_of(const Equation& equation) const {
    const SolverContact& own = contacts_[equation.contact];
    std::vector<double> speed(size_);
    for (std::size_t row = 0; row < 3; ++row) {
      for (std::size_t j = 0; j < own.rows[row].size(); ++j) speed[j] += equation.of_speed[row] * own.rows[row][j];
    }
    std::vector<double> entries;
    for (const auto& [contact, row, scale, is_sliding_load] : unknowns_) {
      const double direct = contact == equation.contact ? equation.of_impulse[row] : 0;
      entries.push_back((direct + row_times(contacts_[contact].responses[row], speed)) * scale);
    }
    for (std::size_t j = 0; j < size_; ++j) {
      entries.push_back(equation.of_least * own.least_speed.by_speed * own.rows[0][j] - speed[j]);
    }
    entries.resize(unknowns_.size() + starts_.back());
    entries[unknowns_.size() + starts_[1] + equation.contact] = equation.of_least * own.least_speed.by_depth;
    entries[unknowns_.size() + starts_[2] + equation.contact] = equation.of_friction;
    return entries;
  }

  /// An unknown with no pivot can take any value. That does no harm if the velocities do not feel it.
  void look_for_free_impulses() {
    for (std::size_t free = 0; free < unknowns_.size(); ++free) {
      if (std::ranges::count(pivots_, free) > 0) continue;
      std::vector<double> change(size_);
      std::vector<double> terms(size_);
      for (std::size_t i = 0; i <= pivots_.size(); ++i) {
        const Unknown& unknown = unknowns_[i < pivots_.size() ? pivots_[i] : free];
        const double amount = i < pivots_.size() ? -rows_[i][free] : 1;
        if (unknown.is_sliding_load && std::abs(amount) > most_remainder) {
          fault(Input::friction) = name_of(unknown.contact) + " slides, and its share of the load is not unique";
        }
        for (std::size_t j = 0; j < size_; ++j) {
          const double response = contacts_[unknown.contact].responses[unknown.row][j] * unknown.scale;
          change[j] += response * amount;
          terms[j] += std::abs(response);
        }
      }
      for (std::size_t j = 0; j < size_; ++j) {
        if (std::abs(change[j]) <= most_remainder * terms[j]) continue;
        faults_.fill(name_of(unknowns_[free].contact) + " can take other impulses, which leave other velocities");
      }
    }
  }

  std::optional<ResultDerivative> by(Input input) {
    const std::size_t first = starts_[static_cast<std::size_t>(input)];
    const std::size_t columns = starts_[static_cast<std::size_t>(input) + 1] - first;
    const auto side = [&](std::size_t row, std::size_t j) { return rows_[row][unknowns_.size() + first + j]; };
    for (std::size_t i = pivots_.size(); i < rows_.size() && fault(input).empty(); ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        if (std::abs(side(i, j)) <= most_remainder * terms_[first + j]) continue;
        fault(input) = i < unknowns_.size()
                           ? "more contacts hold than are needed, and a change would open one of them"
                           : name_of(edges_[i - unknowns_.size()].contact) + " is at the point of opening or slipping";
      }
    }
    if (!fault(input).empty()) return std::nullopt;

    ResultDerivative result{std::vector<double>(size_ * columns), std::vector<double>(3 * contacts_.size() * columns)};
    for (std::size_t j = 0; input == Input::velocity && j < size_; ++j) result.velocity[j * columns + j] = 1;
    for (std::size_t i = 0; i < pivots_.size(); ++i) {
      const Unknown& unknown = unknowns_[pivots_[i]];
      const std::vector<double>& response = contacts_[unknown.contact].responses[unknown.row];
      for (std::size_t j = 0; j < columns; ++j) {
        const double impulse = side(i, j) * unknown.scale;
        result.impulse[(3 * unknown.contact + unknown.row) * columns + j] = impulse;
        for (std::size_t v = 0; v < size_; ++v) result.velocity[v * columns + j] += response[v] * impulse;
      }
    }
    if (pivots_.size() < unknowns_.size() || !edges_.empty()) result.impulse.clear();
    return result;
  }

  std::span<const SolverContact> contacts_;
  std::size_t size_;
  std::array<std::size_t, 4> starts_;  ///< of each kind of input among the right-hand sides
  std::vector<Unknown> unknowns_;
  std::vector<Equation> equations_;  ///< one for each unknown

  /// Of contacts that are about to open or slip. There is a derivative only if these hold by themselves.
  std::vector<Equation> edges_;

  Table rows_;
  std::vector<double> terms_;  ///< the size of each right-hand side before the elimination
  std::vector<std::size_t> pivots_;
  std::array<std::string, 3> faults_;
};

}  // namespace

ContactDerivatives differentiate(std::span<const SolverContact> contacts, Numbers solved, double blur) {
  return Linearisation(contacts, solved, blur).derivatives();
}

}  // namespace impinge::detail::toolkit
