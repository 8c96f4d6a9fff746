#include "validators/text/collation.hpp"

#include <unicode/ucol.h>

#include <cstddef>
#include <new>
#include <stdexcept>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

void require_success(UErrorCode status) {
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
}

icu::LocalUCollatorPointer open_collator(UCollationStrength strength) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUCollatorPointer collator(ucol_open("", &status));
  require_success(status);
  ucol_setStrength(collator.getAlias(), strength);
  return collator;
}

template <UCollationStrength Strength>
std::weak_ordering compare_at_strength(std::string_view a, std::string_view b) {
  static const icu::LocalUCollatorPointer collator = open_collator(Strength);
  UErrorCode status = U_ZERO_ERROR;
  const UCollationResult order = ucol_strcollUTF8(collator.getAlias(), a.data(), static_cast<int>(a.size()), b.data(),
                                                  static_cast<int>(b.size()), &status);
  require_success(status);
  return order <=> 0;
}

bool has_east_asian_forms(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t code_point = decode_code_point(text, offset);
    if ((code_point >= 0x3000 && code_point <= 0x30FF) || (code_point >= 0xFF00 && code_point <= 0xFFEF)) return true;
  }
  return false;
}

}  // namespace

std::weak_ordering compare_collated(std::string_view a, std::string_view b) {
  const std::weak_ordering order = compare_at_strength<UCOL_SECONDARY>(a, b);
  // When ignoring case, .NET drops the tertiary level but still distinguishes hiragana from katakana and full width
  // from half width.
  if (std::is_neq(order) || !(has_east_asian_forms(a) || has_east_asian_forms(b))) return order;
  return compare_at_strength<UCOL_TERTIARY>(fold_case(a), fold_case(b));
}

}  // namespace conform
