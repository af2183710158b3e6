#include "ifc/step/file.h"

#include <algorithm>
#include <numeric>

#include "files/files.h"
#include "ifc/step/digits.h"
#include "ifc/step/indexer.h"
#include "text/characters.h"

namespace impinge::detail::spf {

Result<std::unique_ptr<const File>> File::parse(std::string text) {
  std::unique_ptr<File> file(new File);
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  file->text_ = std::move(text);
  if (file->text_.size() > max_file_bytes) return Error{"the text is larger than the limit", ErrorCode::unsupported};
  static_assert(text_padding <= spare_file_bytes, "padding would copy the text");
  file->text_.append(text_padding, '\0');

  if (const Result<> indexed = Indexer(*file).run(); !indexed) {
    // The standard lets a line end anywhere, even within a name or a number, though few writers use that.
    std::erase_if(file->text_, [](char c) { return c == '\n' || c == '\r'; });
    file->records_.clear();
    file->types_.clear();
    if (!Indexer(*file).run()) return indexed.error();
  }
  return std::unique_ptr<const File>(std::move(file));
}

Entity File::build_index() {
  std::uint64_t largest = 0;
  for (Type& type : types_) type.first = type.end = 0;
  for (std::uint32_t index = 0; index < records_.size(); ++index) {
    largest = std::max(largest, records_[index].id);
    Type& type = types_[records_[index].type];
    if (type.end == 0) type.first = index;
    type.end = index + 1;
  }
  // A table by id is fastest, but its size must follow from the file's size and not from a number in it.
  dense_ = largest < 8 * records_.size() + 1024;

  if (dense_) {
    by_id_.assign(largest + 1, 0);
    for (std::uint32_t index = 0; index < records_.size(); ++index) {
      std::uint32_t& slot = by_id_[records_[index].id];
      if (slot != 0) return {this, index};
      slot = index + 1;
    }
    return {};
  }
  by_id_.resize(records_.size());
  std::iota(by_id_.begin(), by_id_.end(), 0U);
  const auto by_number = [&](std::uint32_t a, std::uint32_t b) { return records_[a].id < records_[b].id; };
  if (!std::is_sorted(by_id_.begin(), by_id_.end(), by_number))
    std::stable_sort(by_id_.begin(), by_id_.end(), by_number);
  const auto repeated = std::adjacent_find(by_id_.begin(), by_id_.end(),
                                           [&](std::uint32_t a, std::uint32_t b) { return !by_number(a, b); });
  return repeated == by_id_.end() ? Entity() : Entity(this, repeated[1]);
}

Entity File::find_sparse(std::uint64_t id) const {
  const auto found =
      std::partition_point(by_id_.begin(), by_id_.end(), [&](std::uint32_t index) { return records_[index].id < id; });
  return found != by_id_.end() && records_[*found].id == id ? Entity(this, *found) : Entity();
}

std::vector<Entity> File::all_of(TypeId type) const {
  return all_where([type](TypeId other) { return other == type; });
}

std::vector<Entity> File::all_where(FunctionRef<bool(TypeId)> wanted) const {
  std::vector<char> is_wanted(types_.size());
  std::size_t first = records_.size();
  std::size_t end = 0;
  for (std::size_t type = 0; type < types_.size(); ++type) {
    if (types_[type].end == 0 || !wanted(types_[type].id)) continue;
    is_wanted[type] = 1;
    first = std::min<std::size_t>(first, types_[type].first);
    end = std::max<std::size_t>(end, types_[type].end);
  }

  std::vector<Entity> found;
  for (std::size_t index = first; index < end; ++index) {
    if (is_wanted[records_[index].type] != 0) found.push_back((*this)[index]);
  }
  return found;
}

std::unique_ptr<const File> File::subset(FunctionRef<bool(TypeId)> wanted) const {
  // Up to the next entity's arguments: a little more than is needed, but found without reading the text.
  const auto text_of = [&](std::uint32_t index) {
    const std::size_t end = index + 1 < records_.size() ? records_[index + 1].offset : text_.size();
    return std::string_view(text_).substr(records_[index].offset, end - records_[index].offset);
  };
  const std::vector<Entity> kept = all_where(wanted);
  std::size_t bytes = 0;
  for (const Entity& entity : kept) bytes += text_of(entity.index()).size();

  std::unique_ptr<File> file(new File);
  file->schema_ = schema_;
  file->types_ = types_;
  file->text_.reserve(bytes + text_padding);
  file->records_.reserve(kept.size());
  for (const Entity& entity : kept) {
    const Record& record = records_[entity.index()];
    file->records_.push_back({record.id, static_cast<std::uint32_t>(file->text_.size()), record.type});
    file->text_ += text_of(entity.index());
  }
  file->text_.append(text_padding, '\0');
  file->build_index();
  return file;
}

}  // namespace impinge::detail::spf
