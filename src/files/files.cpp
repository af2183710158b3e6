#include "files/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <memory>
#include <system_error>

#include "text/characters.h"

namespace impinge {

using namespace detail;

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

/// Whether two looks at a path saw the same file, with the same content as far as the system tells.
bool is_unchanged(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino && a.st_size == b.st_size &&
         a.st_mtim.tv_sec == b.st_mtim.tv_sec && a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

/// The file that is about to be replaced, locked against other writers. The lock is on the file itself, so no lock file
/// can be left behind, and the system lifts it when the process ends.
class LockedTarget {
 public:
  explicit LockedTarget(fs::path path) : path_(std::move(path)), file_(open_for_lock(path_)) {
    while (file_ && !locked_) {
      locked_ = ::flock(*file_, LOCK_EX) == 0;
      if (!locked_ && errno != EINTR) break;  // this file system has no locks, and `is_current` must do
    }
    // A file that was made since the attempt to open it is not locked, and must not count as seen.
    exists_ = file_ ? ::fstat(*file_, &seen_) == 0 : errno != ENOENT && ::stat(path_.c_str(), &seen_) == 0;
  }

  /// False once the path leads elsewhere, as after the writer that held the lock before, or an editor, has saved.
  bool is_current() const {
    struct stat now {};
    return ::stat(path_.c_str(), &now) == 0 ? exists_ && is_unchanged(now, seen_) : !exists_;
  }

  bool exists() const { return exists_; }
  const fs::path& path() const { return path_; }

  void lend_permissions(int descriptor) const {
    if (exists_) ::fchmod(descriptor, seen_.st_mode & 0777);
  }

  /// A name beside the file that no other writer uses now. Under a lock it is the same for every run, so that the next
  /// one clears away what a power cut has left.
  fs::path scratch_name() const {
    const std::string owner = locked_ ? std::to_string(seen_.st_ino) : 't' + std::to_string(::gettid());
    return path_.parent_path() / (".impinge-" + owner + ".part");
  }

 private:
  static int open_for_lock(const fs::path& path) {
    // NFS locks only what is open for writing.
    const int descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
    return descriptor >= 0 ? descriptor : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  }

  fs::path path_;
  Descriptor file_;
  bool locked_ = false;
  bool exists_ = false;
  struct stat seen_ {};
};

/// While it lives, signals to this thread wait. It covers the time in which a scratch file has a name.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool fill(int descriptor, std::string_view content, const LockedTarget& target) {
  target.lend_permissions(descriptor);
  // A full disk may show only when the data is flushed.
  return write_all(descriptor, content) && (::fsync(descriptor) == 0 || errno == EINVAL);
}

bool give_name(int descriptor, const fs::path& name) {
  return ::linkat(AT_FDCWD, path_of_descriptor(descriptor).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

/// Puts `content` in the target's place, or returns false if another writer came first. The new file has no name until
/// it is whole, where the file system can do that, so even a killed process leaves nothing behind.
Result<bool> put_in_place(const LockedTarget& target, std::string_view content, const fs::path& shown) {
  const fs::path scratch = target.scratch_name();
  const fs::path folder = scratch.has_parent_path() ? scratch.parent_path() : ".";
  const Descriptor unnamed(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  if (unnamed && !fill(*unnamed, content, target)) return system_failure(shown, "cannot write");
  if (unnamed && !target.exists() && give_name(*unnamed, target.path())) return true;

  // Only a rename replaces a file in one step, and it needs a name to start from.
  const SignalsHeld held;
  ::unlink(scratch.c_str());
  bool whole = unnamed && give_name(*unnamed, scratch);
  if (!whole) {
    const Descriptor named(::open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    whole = named && fill(*named, content, target);
  }
  // A new file has no lock. A link, unlike a rename, fails if another writer has just made it.
  if (whole && !target.exists() && ::link(scratch.c_str(), target.path().c_str()) == 0) {
    ::unlink(scratch.c_str());
    return true;
  }
  const bool overtaken = whole && !target.is_current();
  if (whole && !overtaken && ::rename(scratch.c_str(), target.path().c_str()) == 0) return true;
  const Error failure = system_failure(shown, "cannot write");
  ::unlink(scratch.c_str());
  return overtaken ? Result<bool>(false) : failure;
}

}  // namespace

Result<std::string> detail::read_file(const fs::path& path, std::uint64_t limit) {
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

Result<std::string> detail::read_text_file(const fs::path& path, std::uint64_t limit) {
  auto content = read_file(path, limit);
  if (!content) return content;
  Result<std::string> text = to_utf8(*content);
  if (!text) return in_file(path, text.error());
  return text;
}

Result<> detail::replace_file(const fs::path& path, std::string_view content) {
  return update_file(path, [&]() -> Result<std::string_view> { return content; });
}

Result<> detail::update_file(const fs::path& path, FunctionRef<Result<std::string_view>()> make) {
  std::error_code code;
  // Devices and pipes take the bytes as they come; a rename would put a plain file in their place.
  if (fs::is_other(path, code)) {
    const Result<std::string_view> content = make();
    if (!content) return content.error();
    const Descriptor stream(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    return stream && write_all(*stream, *content) ? Result<>() : system_failure(path, "cannot write");
  }
  // Each further turn means that another writer has finished, so together they always get on.
  while (true) {
    const LockedTarget target(link_target(path));
    if (!target.is_current()) continue;
    const Result<std::string_view> content = make();
    if (!content) return content.error();
    code.clear();
    if (target.path().has_parent_path()) fs::create_directories(target.path().parent_path(), code);
    if (code) return system_failure(path, "cannot make its folder", code.value());
    const Result<bool> placed = put_in_place(target, *content, path);
    if (!placed) return placed.error();
    if (*placed) return {};
  }
}

fs::path detail::path_of_descriptor(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

std::string lower_extension(const fs::path& path) { return lower_ascii(path.extension().string()); }

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || a.lexically_normal() == b.lexically_normal();
}

Error in_file(const fs::path& path, const Error& error) { return {path.string() + ": " + error.message, error.code}; }

}  // namespace impinge
