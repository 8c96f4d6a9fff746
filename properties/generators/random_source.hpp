#pragma once

#include <rapidcheck/Random.h>

#include "validators/support/basic_random_source.hpp"

namespace conform {

/// Adapts rc::Random to the call interface of a random number engine.
struct RapidCheckEngine {
  rc::Random random;

  rc::Random::Number operator()() { return random.next(); }
};

using RandomSource = BasicRandomSource<RapidCheckEngine>;

}  // namespace conform
