#pragma once

#include <Python.h>
#include <unistd.h>

namespace impinge::python {

/// Runs `take`, which takes the GIL. Python ends a daemon thread that does so while the interpreter exits, and
/// unwinding it through C++ would abort the process. So that thread waits here for the end.
template <typename Take>
void take_gil(const Take& take) {
  try {
    take();
  } catch (...) {
    for (;;) pause();
  }
}

/// Holds the GIL for as long as it lives, on any thread.
class WithGil {
 public:
  WithGil() {
    take_gil([this] { state_ = PyGILState_Ensure(); });
  }
  WithGil(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_{};
};

template <typename Work>
auto without_gil(const Work& work) {
  struct Released {
    PyThreadState* state = PyEval_SaveThread();
    ~Released() {
      take_gil([this] { PyEval_RestoreThread(state); });
    }
  } const released;
  return work();
}

}  // namespace impinge::python
