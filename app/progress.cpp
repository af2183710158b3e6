#include "progress.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "common.h"

namespace impinge::app {
namespace {

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

Progress::Progress(std::size_t threads) : ThreadPool(threads), visible_(can_redraw()) {}

Progress::~Progress() { clear(); }

void Progress::stage(const std::string& label) {
  label_ = shortened(label, 40);
  if (visible_) std::fprintf(stderr, "\r\033[K%s", label_.c_str());
}

void Progress::clear() {
  if (visible_ && !label_.empty()) std::fputs("\r\033[K", stderr);
  label_.clear();
}

void Progress::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
  // Only the outermost loop says how far the whole has come.
  if (!visible_ || label_.empty() || depth_ > 0) return ThreadPool::for_each(count, task);
  ++depth_;
  std::atomic<std::size_t> done = 0;
  ThreadPool::for_each(count, [&](std::size_t index) {
    task(index);
    draw(++done, count);
  });
  --depth_;
}

void Progress::draw(std::size_t done, std::size_t count) const {
  const std::unique_lock lock(drawing_, std::try_to_lock);
  const auto now = std::chrono::steady_clock::now();
  if (!lock || now - drawn_at_ < std::chrono::milliseconds(80)) return;
  drawn_at_ = now;
  constexpr std::size_t width = 24;
  std::string bar(width, ' ');
  bar.replace(0, done * width / count, done * width / count, '=');
  std::fprintf(stderr, "\r\033[K%s [%s] %zu%%", label_.c_str(), bar.c_str(), done * 100 / count);
}

}  // namespace impinge::app
