#include "files/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

#include "text/characters.h"

namespace impinge {
namespace {

namespace fs = std::filesystem;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int operator*() const { return number_; }

 private:
  int number_;
};

Error system_failure(const fs::path& path, const char* action, int number = errno) {
  const ErrorCode code = number == ENOENT   ? ErrorCode::not_found
                         : number == EACCES ? ErrorCode::permission_denied
                                            : ErrorCode::io;
  return in_file(path, {std::string(action) + ": " + std::generic_category().message(number), code});
}

Error too_large(const fs::path& path, std::uint64_t limit) {
  return in_file(path,
                 {"the file is larger than the limit of " + std::to_string(limit) + " bytes", ErrorCode::unsupported});
}

/// A buffer of zeros. Asking for its pages all at once is cheaper than a fault for each.
std::string paged_in(std::size_t size) {
  std::string buffer;
  buffer.reserve(size);
#ifdef MADV_POPULATE_WRITE
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  void* start = buffer.data();
  if (std::size_t rest = size; std::align(page, page, start, rest) != nullptr) {
    ::madvise(start, rest - rest % page, MADV_POPULATE_WRITE);
  }
#endif
  buffer.resize(size);
  return buffer;
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// The file that a chain of symbolic links ends at, whether or not it exists.
fs::path link_target(fs::path path) {
  constexpr int max_links = 40;
  std::error_code code;
  for (int link = 0; link < max_links && fs::is_symlink(path, code); ++link) {
    path = path.parent_path() / fs::read_symlink(path, code);
  }
  return path;
}

/// A new, empty file beside `target`, since only a rename within one file system is atomic.
Result<fs::path> create_scratch(const fs::path& target, const fs::path& shown) {
  constexpr int max_attempts = 10'000;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    fs::path scratch =
        target.parent_path() / (".impinge-" + std::to_string(::getpid()) + "-" + std::to_string(attempt) + ".part");
    if (Descriptor(::open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) return scratch;
    if (errno != EEXIST) break;
  }
  return system_failure(shown, "cannot write");
}

Result<> commit_scratch(const fs::path& scratch, const fs::path& target, const fs::path& shown) {
  const Descriptor file(::open(scratch.c_str(), O_WRONLY | O_CLOEXEC));
  // A full disk may show only when the data is flushed.
  if (!file || (::fsync(*file) != 0 && errno != EINVAL)) return system_failure(shown, "cannot write");
  struct stat earlier {};
  if (::stat(target.c_str(), &earlier) == 0) ::fchmod(*file, earlier.st_mode & 0777);
  if (::rename(scratch.c_str(), target.c_str()) != 0) return system_failure(shown, "cannot write");
  return {};
}

/// Devices and pipes take the bytes as they come; a rename would put a plain file in their place.
bool is_stream(const fs::path& path) {
  std::error_code code;
  return fs::is_other(path, code);
}

Result<> write_in_place(const fs::path& path, std::string_view content, const fs::path& shown) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file || !write_all(*file, content)) return system_failure(shown, "cannot write");
  return {};
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::uint64_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(*file, &status) != 0) return system_failure(path, "cannot read");
  if (S_ISDIR(status.st_mode)) return in_file(path, {"this is a folder, not a file", ErrorCode::io});
  const auto expected = static_cast<std::uint64_t>(std::max<off_t>(status.st_size, 0));
  if (expected > limit) return too_large(path, limit);

  // The spare bytes also let the end show without growing the buffer.
  std::string content = paged_in(expected + spare_file_bytes);
  std::size_t filled = 0;
  while (true) {
    if (filled > limit) return too_large(path, limit);
    if (filled == content.size()) content.resize(std::min<std::uint64_t>(2 * filled + 65536, limit + 1));
    const ssize_t count = ::read(*file, content.data() + filled, content.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return system_failure(path, "cannot read");
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  content.resize(filled);
  return content;
}

Result<std::string> read_text_file(const fs::path& path, std::uint64_t limit) {
  auto content = read_file(path, limit);
  if (!content) return content;
  return to_utf8(std::move(*content));
}

Result<> replace_file(const fs::path& path, std::string_view content) {
  if (is_stream(path)) return write_in_place(path, content, path);
  return replace_file_with(path, [&](const fs::path& scratch) { return write_in_place(scratch, content, path); });
}

Result<> replace_file_with(const fs::path& path, FunctionRef<Result<>(const fs::path&)> write) {
  if (is_stream(path)) return write(path);
  const fs::path target = link_target(path);
  std::error_code code;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), code);
  if (code) return system_failure(path, "cannot make its folder", code.value());

  const auto scratch = create_scratch(target, path);
  if (!scratch) return scratch.error();
  Result<> outcome = write(*scratch);
  if (outcome) outcome = commit_scratch(*scratch, target, path);
  if (!outcome) fs::remove(*scratch, code);
  return outcome;
}

std::string lower_extension(const fs::path& path) { return lower_ascii(path.extension().string()); }

Error in_file(const fs::path& path, const Error& error) { return {path.string() + ": " + error.message, error.code}; }

}  // namespace impinge
