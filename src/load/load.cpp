#include "impinge/load/load.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <mutex>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "files/files.h"
#include "load/alignment.h"
#include "load/landmarks.h"
#include "load/reader.h"
#include "load/shared_meshes.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace detail::load {
namespace {

using Paths = std::span<const std::filesystem::path>;

/// How many of `paths` to hold in memory at once: enough to keep the threads busy, and no more.
std::size_t batch_length(Paths paths, const Executor& executor) {
  constexpr std::uintmax_t bytes_per_extra_thread = 24'000'000;
  const std::uintmax_t budget = bytes_per_extra_thread * (std::max<std::size_t>(executor.concurrency(), 1) - 1);
  std::uintmax_t bytes = 0;
  std::size_t length = 0;
  for (; length < paths.size() && (length < executor.concurrency() || bytes < budget); ++length) {
    std::error_code code;
    const std::uintmax_t size = std::filesystem::file_size(paths[length], code);
    bytes += code ? 0 : size;
  }
  return std::max<std::size_t>(length, 1);
}

Result<std::unique_ptr<Reader>> open_path(const std::filesystem::path& path, const LoadOptions& options,
                                          const SourceOptions& own) {
  Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.error();
  auto reader = open_reader(std::move(*bytes), path, options.mesh_unit, own.unit);
  if (!reader) return in_file(path, reader.error());
  return reader;
}

/// One for each of `paths`.
std::vector<SourceOptions> options_by_path(Paths paths, const LoadOptions& options,
                                           std::vector<std::string>& warnings) {
  std::vector<SourceOptions> own(paths.size());
  std::vector<const SourceOptions*> by_name;
  for (const SourceOptions& given : options.sources) {
    by_name.push_back(&given);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      std::error_code code;
      if (given.path != paths[i] && !std::filesystem::equivalent(given.path, paths[i], code)) continue;
      own[i] = given;
      std::erase(by_name, &given);
    }
  }
  for (const SourceOptions* given : by_name) {
    bool is_used = false;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (!own[i].path.empty() || paths[i].filename() != given->path.filename()) continue;
      own[i] = *given;
      is_used = true;
    }
    if (!is_used)
      warnings.push_back(repair_utf8(given->path.filename().string()) +
                         " is not among the models, so its own settings are not used");
  }
  return own;
}

Error stopped() { return {"reading was stopped", ErrorCode::stopped}; }

/// Reads files a batch at a time. Each phase is one flat loop over the batch, so an executor need not allow nesting.
class Loader {
 public:
  Loader(Paths paths, std::span<const SourceOptions> own, const LoadOptions& options, const Executor& executor)
      : paths_(paths),
        own_(own),
        options_(options),
        executor_(executor),
        files_(paths.size()),
        tasks_done_(paths.size()) {
    for (const std::filesystem::path& path : paths) names_.push_back(repair_utf8(path.filename().string()));
  }

  Result<std::vector<FileContent>> read_all() {
    for (std::size_t first = 0; first < paths_.size(); first += readers_.size()) {
      if (const Result<> opened = open_batch(first); !opened) return opened.error();
      run_tasks(first);
      if (executor_.stop_requested()) return stopped();
      executor_.for_each(readers_.size(), [&](std::size_t i) {
        files_[first + i] = std::exchange(readers_[i], nullptr)->finish();
        files_[first + i].source.path = repair_utf8(paths_[first + i].string());
        files_[first + i].source.name = names_[first + i];
        files_[first + i].source.discipline = own_[first + i].discipline;
      });
    }
    return std::move(files_);
  }

 private:
  Result<> open_batch(std::size_t first) {
    readers_.clear();
    readers_.resize(batch_length(paths_.subspan(first), executor_));
    std::vector<Error> errors(readers_.size(), stopped());
    executor_.for_each(readers_.size(), [&](std::size_t i) {
      if (executor_.stop_requested()) return;
      auto reader = open_path(paths_[first + i], options_, own_[first + i]);
      if (reader) {
        readers_[i] = std::move(*reader);
      } else {
        errors[i] = reader.error();
      }
    });
    const auto failed = std::find(readers_.begin(), readers_.end(), nullptr);
    if (failed != readers_.end()) return errors[failed - readers_.begin()];
    return {};
  }

  void run_tasks(std::size_t first) {
    std::vector<std::size_t> starts = {0};
    for (const auto& reader : readers_) {
      starts.push_back(starts.back() + reader->tasks());
      if (reader->tasks() == 0) ++files_done_;
    }
    executor_.for_each(starts.back(), [&](std::size_t task) {
      if (executor_.stop_requested()) return;
      const std::size_t i = std::upper_bound(starts.begin(), starts.end(), task) - starts.begin() - 1;
      readers_[i]->run(task - starts[i]);
      if (options_.progress) report_task(first + i, readers_[i]->tasks());
    });
  }

  void report_task(std::size_t file, std::size_t tasks) {
    const std::lock_guard lock(reporting_);
    if (++tasks_done_[file] == tasks) ++files_done_;
    options_.progress({names_[file], files_done_, paths_.size(), tasks_done_[file], tasks});
  }

  Paths paths_;
  std::span<const SourceOptions> own_;
  const LoadOptions& options_;
  const Executor& executor_;
  std::vector<std::string> names_;
  std::vector<std::unique_ptr<Reader>> readers_;
  std::vector<FileContent> files_;

  std::mutex reporting_;
  std::vector<std::size_t> tasks_done_;
  std::size_t files_done_ = 0;
};

template <typename Label>
void move_into_model(std::vector<Label>& from, std::vector<Label>& to, const Model& model) {
  for (Label& label : from) {
    label.file = model.sources.back().name;
    label.source = model.sources.size() - 1;
  }
  if (to.empty()) return to.swap(from);
  std::move(from.begin(), from.end(), std::back_inserter(to));
  std::vector<Label>().swap(from);
}

void warn_of_repeated_ids(Model& model) {
  std::unordered_set<std::string_view> repeated;
  std::string example;
  const auto note = [&](const ElementLabel& label) {
    if (label.key != label.id && repeated.insert(label.id).second && example.empty())
      example = quoted_excerpt(label.id);
  };
  std::for_each(model.elements.begin(), model.elements.end(), note);
  std::for_each(model.unchecked.begin(), model.unchecked.end(), note);
  if (repeated.empty()) return;
  const std::string subject = repeated.size() == 1
                                  ? "the id " + example + " belongs"
                                  : std::to_string(repeated.size()) + " ids, such as " + example + ", each belong";
  model.warnings.push_back(subject + " to more than one element; all are kept, and told apart by file and order");
}

/// The files from `originals` on are copies, whose ids repeat by our own doing.
void assemble(Model& model, std::vector<FileContent>& files, std::size_t originals) {
  model.storeys = storeys_of(files);
  model.grid_lines = grid_lines_of(files);
  for (FileContent& file : files) {
    if (file.elements.empty() && file.unchecked.empty()) file.warnings.emplace_back("it holds no physical element");
    for (const std::string& warning : file.warnings) model.warnings.push_back(file.source.name + ": " + warning);
    model.sources.push_back(std::move(file.source));
    move_into_model(file.elements, model.elements, model);
    move_into_model(file.unchecked, model.unchecked, model);
    move_into_model(file.spaces, model.spaces, model);
    move_into_model(file.unbuilt_spaces, model.unbuilt_spaces, model);
    if (model.sources.size() != originals) continue;
    model.assign_keys();
    warn_of_repeated_ids(model);
  }
  if (files.size() > originals) model.assign_keys();
}

}  // namespace
}  // namespace detail::load

Result<Model> load_model(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                         const Executor& executor) {
  std::vector<std::size_t> all(paths.size());
  std::iota(all.begin(), all.end(), 0);
  return load_model_groups(paths, {&all, 1}, options, executor);
}

Result<Model> load_model_groups(std::span<const std::filesystem::path> paths,
                                std::span<std::vector<std::size_t>> groups, const LoadOptions& options,
                                const Executor& executor) {
  const auto is_length = [](double unit) { return std::isnormal(unit) && unit > 0; };
  if (!is_length(options.mesh_unit)) return Error{"the unit of mesh files must be a positive length"};
  for (const SourceOptions& own : options.sources) {
    if (!is_length(own.unit.value_or(1))) return in_file(own.path, {"its unit must be a positive length"});
    if (!is_finite(own.placement) || !std::isnormal(dot(own.placement.rotation, own.placement.rotation)))
      return in_file(own.path, {"its placement must be a finite shift and a rotation"});
  }
  for (const std::vector<std::size_t>& group : groups) {
    if (std::any_of(group.begin(), group.end(), [&](std::size_t place) { return place >= paths.size(); }))
      return Error{"a group refers to a path that is not there"};
  }
  Model model;
  const std::vector<SourceOptions> own = load::options_by_path(paths, options, model.warnings);
  Result<std::vector<load::FileContent>> files = load::Loader(paths, own, options, executor).read_all();
  if (!files) return files.error();
  for (std::size_t i = 0; i < paths.size(); ++i) (*files)[i].placement = own[i].placement;
  load::align(*files, groups, options.alignment);
  load::assemble(model, *files, paths.size());
  load::share_equal_meshes(model, executor);
  return model;
}

}  // namespace impinge
