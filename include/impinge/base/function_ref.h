#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace impinge {

/// Defined only for a function's signature.
template <typename Signature>
class FunctionRef;

/// A callback that borrows its callable and so never allocates. Use it for parameters; do not store it.
template <typename Return, typename... Args>
class FunctionRef<Return(Args...)> {
 public:
  /// Borrows `callable`, which must outlive it.
  template <typename Callable,
            typename = std::enable_if_t<!std::is_same_v<std::remove_cvref_t<Callable>, FunctionRef> &&
                                        std::is_invocable_r_v<Return, Callable&, Args...>>>
  FunctionRef(Callable&& callable)
      : callable_(const_cast<void*>(static_cast<const void*>(std::addressof(callable)))),
        call_([](void* target, Args... args) -> Return {
          return static_cast<Return>(
              (*static_cast<std::remove_reference_t<Callable>*>(target))(std::forward<Args>(args)...));
        }) {}

  /// Calls it.
  Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  void* callable_;
  Return (*call_)(void*, Args...);
};

}  // namespace impinge
