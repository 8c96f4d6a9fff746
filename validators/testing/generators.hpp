#pragma once

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstddef>
#include <utility>
#include <vector>

// RapidCheck, and the generators that the properties of all layers share. They ignore RapidCheck's size parameter, so
// that every test case draws from the full range.
namespace conform::testing {

/// Generates an integer in [`min`, `max`]. It shrinks towards `min`.
template <class T>
rc::Gen<T> generate_integer(T min, T max) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(min, max + 1));
}

inline rc::Gen<std::size_t> generate_index(std::size_t count) { return generate_integer<std::size_t>(0, count - 1); }

/// Generates one of `choices`. Unlike rc::gen::elementOf, it shrinks, towards the first choice.
template <class T>
rc::Gen<T> generate_choice(std::vector<T> choices) {
  const std::size_t count = choices.size();
  return rc::gen::map(generate_index(count), [choices = std::move(choices)](std::size_t i) { return choices[i]; });
}

/// Generates true with a probability of `percentage` / 100. It shrinks to false.
inline rc::Gen<bool> generate_flag(int percentage = 50) {
  return rc::gen::map(generate_integer(0, 99), [=](int value) { return value >= 100 - percentage; });
}

/// Generates up to `max_count` elements. It shrinks by removing elements and by shrinking them.
template <class T>
rc::Gen<std::vector<T>> generate_list(int max_count, rc::Gen<T> element) {
  return rc::gen::resize(max_count,
                         rc::gen::container<std::vector<T>>(rc::gen::resize(rc::kNominalSize, std::move(element))));
}

/// Returns `count` values of `generator`, always the same ones. For tests of the distribution of a generator.
template <class T>
std::vector<T> sample_values(const rc::Gen<T>& generator, std::size_t count) {
  return rc::gen::container<std::vector<T>>(count, generator)(rc::Random(), rc::kNominalSize).value();
}

}  // namespace conform::testing
