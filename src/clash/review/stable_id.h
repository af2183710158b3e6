#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_set>

// Ids are stored in users' reports, so what these return can never change.
namespace impinge::detail {

/// Sixteen hexadecimal digits that depend only on `parts`, on any platform.
std::string stable_id(std::initializer_list<std::string_view> parts);

/// The id of a clash, which is the same for either order of the keys.
std::string clash_id(std::string_view rule, std::string_view key_a, std::string_view key_b);

/// The ids of a report's clashes. A clash keeps its id when its elements' ids change, so a new one may find its own
/// taken.
class IdRegister {
 public:
  /// Returns false if it was there already.
  bool add(const std::string& id) { return ids_.insert(id).second; }

  /// Adds and returns `id` or, if that is taken, another that follows from it.
  std::string unused(std::string id) {
    while (!add(id)) id = clash_id(id, {}, {});
    return id;
  }

 private:
  std::unordered_set<std::string> ids_;
};

/// A lower-case UUID that depends only on its arguments.
std::string stable_guid(std::string_view kind, std::string_view id);

}  // namespace impinge::detail
