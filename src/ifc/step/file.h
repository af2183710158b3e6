#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ifc/step/value.h"
#include "impinge/base/function_ref.h"
#include "impinge/base/result.h"

// SPF is the STEP physical file, the text form of IFC.
namespace impinge::detail::spf {

/// How deeply lists may nest in one entity. Real files reach 4.
inline constexpr int max_nesting = 64;

/// A STEP physical file (ISO 10303-21). One pass checks all its syntax and notes where each entity starts; arguments
/// are decoded when they are asked for. It is immutable, and stays at one address because its views point to it.
class File {
 public:
  /// Fails, naming the line and the cause, on bad syntax, a number that is not finite, nesting past the limit, two
  /// entities with one number, or a missing end. References are not checked.
  static Result<std::unique_ptr<const File>> parse(std::string text);

  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// The first name in the header's FILE_SCHEMA, or empty.
  const std::string& schema() const { return schema_; }

  /// When the file was written, as its FILE_NAME spells it, or empty.
  const std::string& time_stamp() const { return time_stamp_; }

  std::size_t size() const { return records_.size(); }
  Entity operator[](std::size_t index) const { return {this, static_cast<std::uint32_t>(index)}; }

  /// The entity `#id`, or none.
  Entity find(std::uint64_t id) const {
    if (!dense_) return find_sparse(id);
    return id < by_id_.size() && by_id_[id] != 0 ? Entity(this, by_id_[id] - 1) : Entity();
  }

  /// The entities of exactly this type, in file order. Each call may pass over the index, so keep the answer.
  std::vector<Entity> all_of(TypeId type) const;

  /// The entities whose types are `wanted`, in file order. It is asked once about each type.
  std::vector<Entity> all_where(FunctionRef<bool(TypeId)> wanted) const;

  /// A smaller file with only the entities whose types are `wanted`. They keep their ids.
  std::unique_ptr<const File> subset(FunctionRef<bool(TypeId)> wanted) const;

 private:
  friend class Entity;
  friend class Indexer;

  struct Record {
    std::uint64_t id;
    std::uint32_t offset;  ///< of the bracket that opens the arguments
    std::uint32_t type;    ///< in `types_`
  };

  struct Type {
    TypeId id;
    std::string name;
    std::uint32_t first = 0;  ///< its records all lie from this one up to `end`
    std::uint32_t end = 0;
  };

  File() = default;

  /// Fills `by_id_` and the types' ranges. Returns an entity whose id an earlier one has, or none.
  Entity build_index();

  Entity find_sparse(std::uint64_t id) const;

  std::string text_;  ///< ends in `text_padding` NULs
  std::string schema_;
  std::string time_stamp_;
  std::vector<Record> records_;
  std::vector<Type> types_;

  /// With dense ids, each id's record plus one, or 0; with sparse ones, the records in order of id.
  std::vector<std::uint32_t> by_id_;
  bool dense_ = true;
};

inline Entity Value::entity() const {
  const std::optional<std::uint64_t> id = reference();
  return id ? file_->find(*id) : Entity();
}

inline std::uint64_t Entity::id() const { return file_ != nullptr ? file_->records_[index_].id : 0; }

inline TypeId Entity::type() const { return file_ != nullptr ? file_->types_[file_->records_[index_].type].id : 0; }

inline std::string_view Entity::type_name() const {
  return file_ != nullptr ? std::string_view(file_->types_[file_->records_[index_].type].name) : std::string_view();
}

inline Value Entity::arguments() const {
  return file_ != nullptr ? Value(file_, file_->text_.data() + file_->records_[index_].offset) : Value();
}

}  // namespace impinge::detail::spf
