#include "clash/select/selection.h"

#include <algorithm>
#include <atomic>

#include "clash/select/selector.h"
#include "impinge/clash/names.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

std::size_t mask_size(const Model& model, bool with_spaces) {
  return model.elements.size() + (with_spaces ? model.spaces.size() + model.unbuilt_spaces.size() : 0);
}

/// How well `file` names the source, or 0 if it does not. Files in two folders may share a name, so the whole path is
/// best, and then the most folders in common at the end.
std::size_t fit_of_source(const Source& source, std::string_view file) {
  if (source.path == file) return SIZE_MAX;
  if (source.name != file_name_of(file)) return 0;
  std::size_t parts = 0;
  for (std::string_view path = source.path; !path.empty() && !file.empty(); ++parts) {
    if (file_name_of(path) != file_name_of(file)) break;
    const std::size_t last = file_name_of(path).size() + 1;
    path.remove_suffix(std::min(last, path.size()));
    file.remove_suffix(std::min(last, file.size()));
  }
  return std::max<std::size_t>(parts, 1);
}

}  // namespace

Result<> check_selector(std::string_view text) {
  const Result<Selector> selector = Selector::parse(text);
  return selector ? Result<>() : selector.error();
}

bool MaskPair::is_empty() const {
  return std::find(a.begin(), a.end(), 1) == a.end() || std::find(b.begin(), b.end(), 1) == b.end();
}

Result<MaskPair> ElementPicker::pick(const Selection& a, const Selection& b, bool with_spaces) {
  Result<ElementMask> first = pick(a, with_spaces);
  if (!first) return first.error();
  Result<ElementMask> second = pick(b, with_spaces);
  if (!second) return second.error();
  return MaskPair{*std::move(first), *std::move(second)};
}

Result<ElementMask> ElementPicker::pick(const Selection& selection, bool with_spaces) {
  ElementMask united(mask_size(model_, with_spaces));
  for (const Subset& subset : selection) {
    const Result<ElementMask> mask = pick(subset, with_spaces);
    if (!mask) return mask.error();
    for (std::size_t i = 0; i < united.size(); ++i) united[i] |= (*mask)[i];
  }
  return united;
}

Result<ElementMask> ElementPicker::pick(const Subset& subset, bool with_spaces) {
  const std::size_t size = mask_size(model_, with_spaces);
  for (const auto& entry : known_) {
    if (entry.first == subset && entry.second.size() == size) return entry.second;
  }
  const Result<Selector> selector = Selector::parse(subset.selector);
  if (!selector) return selector.error();
  const Result<std::vector<bool>> sources = sources_named(subset.files);
  if (!sources) return sources.error();

  const auto label = [&, built = model_.elements.size() + model_.spaces.size()](std::size_t i) -> const ElementLabel& {
    if (i < built) return model_.element_or_space(i);
    return model_.unbuilt_spaces[i - built];
  };
  ElementMask mask(size);
  constexpr std::size_t none = SIZE_MAX;
  std::atomic<std::size_t> failed = none;
  executor_.for_each(mask.size(), [&](std::size_t i) {
    const ElementLabel& element = label(i);
    const ElementRole& role = i < roles_.size() ? roles_[i] : role_of_a_space;
    const bool in_files = subset.files.empty() || (element.source < sources->size() && (*sources)[element.source]);
    const bool in_disciplines =
        subset.disciplines.empty() || std::ranges::count(subset.disciplines, role.discipline) > 0;
    if (!in_files || !in_disciplines || role.is_provision || failed != none) return;
    const Result<bool> matched = selector->matches(model_, element);
    if (!matched) failed = i;
    mask[i] = matched && *matched != subset.invert ? 1 : 0;
  });
  if (failed != none) return selector->matches(model_, label(failed)).error();
  known_.emplace_back(subset, mask);
  return mask;
}

Result<std::vector<bool>> ElementPicker::sources_named(const std::vector<std::string>& files) const {
  std::vector<bool> named(model_.sources.size());
  for (const std::string& given : files) {
    const std::string file = repair_utf8(given);
    std::size_t best = 0;
    std::vector<std::string> names;
    for (const Source& source : model_.sources) {
      best = std::max(best, fit_of_source(source, file));
      names.push_back(source.name);
    }
    if (best == 0) return Error{"no model is named " + in_quotes(file) + suggestion(file_name_of(file), names)};
    for (std::size_t i = 0; i < named.size(); ++i) {
      if (fit_of_source(model_.sources[i], file) == best) named[i] = true;
    }
  }
  return named;
}

std::string detail::describe(const Selection& selection) {
  std::string text;
  for (const Subset& subset : selection) {
    if (!text.empty()) text += ", and ";
    if (subset.invert) text += "all but ";
    text += subset.selector.empty() ? "every element" : subset.selector;
    for (std::size_t i = 0; i < subset.disciplines.size(); ++i) {
      text.append(i == 0 ? " of " : " or ").append(name_of(subset.disciplines[i]));
    }
    for (std::size_t i = 0; i < subset.files.size(); ++i) {
      text.append(i == 0 ? " in " : ", ").append(file_name_of(subset.files[i]));
    }
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace impinge
