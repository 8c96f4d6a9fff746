// Prints the milliseconds that simdjson needs to parse an in-memory file on one core, with preallocated buffers.
#include <simdjson.h>

#include <algorithm>
#include <chrono>
#include <iostream>

int main(int /*argc*/, char** argv) {
  simdjson::padded_string text;
  if (simdjson::padded_string::load(argv[1]).get(text) != simdjson::SUCCESS) return 1;
  simdjson::dom::parser parser;
  std::chrono::duration<double, std::milli> min_duration = std::chrono::hours(1);
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    if (parser.parse(text).error() != simdjson::SUCCESS) return 1;
    min_duration = std::min<decltype(min_duration)>(min_duration, std::chrono::steady_clock::now() - start);
  }
  std::cout << min_duration.count() << '\n';
}
