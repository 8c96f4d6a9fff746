#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace conform {

/// Derives random choices from `Engine` identically on every platform, which the standard distributions do not. Draw at
/// most once per expression: the evaluation order of arguments also differs between compilers.
template <class Engine>
class BasicRandomSource {
 public:
  explicit BasicRandomSource(const Engine& engine) : engine_(engine) {}

  std::size_t draw_below(std::size_t bound) { return engine_() % bound; }
  /// Returns true with a probability of `percentage` / 100.
  bool draw_chance(std::size_t percentage) { return draw_below(100) < percentage; }
  const auto& pick_one(const auto& choices) { return *std::next(std::begin(choices), draw_below(std::size(choices))); }
  template <class T>
  T pick_one(std::initializer_list<T> choices) {
    return choices.begin()[draw_below(choices.size())];
  }
  void shuffle(auto& items) {
    for (std::size_t count = items.size(); count > 1; --count) std::swap(items[count - 1], items[draw_below(count)]);
  }

 private:
  Engine engine_;
};

}  // namespace conform
