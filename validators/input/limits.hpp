#pragma once

#include <cstddef>

// Each limit is far above any real input. See docs/limits.md.
namespace conform {

inline constexpr std::size_t max_file_size = std::size_t{2} << 30;
inline constexpr std::size_t max_nesting = 256;
/// A 2-byte row needs as much memory as a real one, and so does each of its findings.
inline constexpr std::size_t max_rows = 1'000'000;
inline constexpr std::size_t max_findings = 1'000'000;
inline constexpr std::size_t max_tenants = 100'000;

/// These throw InputError if `count` exceeds the limit.
void enforce_row_limit(std::size_t count);
void enforce_finding_limit(std::size_t count);
void enforce_tenant_limit(std::size_t count);

}  // namespace conform
