#pragma once

/// The three versions that a merge starts from.
namespace gitmem::sync {

/// One thing as both sides of a merge have it, and as they last had it in common.
template <class T>
struct versions {
  T base;
  T ours;
  T theirs;

  /// The outcome if at most one side has changed it, or both alike; otherwise null.
  const T* settled() const {
    if (ours == theirs || theirs == base)
      return &ours;
    return ours == base ? &theirs : nullptr;
  }

  template <class Function>
  auto map(Function convert) const -> versions<decltype(convert(base))> {
    return {convert(base), convert(ours), convert(theirs)};
  }
};

}  // namespace gitmem::sync
