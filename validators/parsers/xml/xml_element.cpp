#include "validators/parsers/xml/xml_element.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <format>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "generated/xml_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {

std::int64_t CaseCounts::get_total() const {
  return std::ranges::fold_left(by_outcome, invalid_count, std::plus()) - (*this)[CaseOutcome::Absent];
}

CaseCounts& CaseCounts::operator+=(const CaseCounts& other) {
  for (std::size_t i = 0; i < by_outcome.size(); ++i) by_outcome[i] += other.by_outcome[i];
  invalid_count += other.invalid_count;
  discovery_failure_count += other.discovery_failure_count;
  has_counter_error = has_counter_error || other.has_counter_error;
  return *this;
}

XmlElement::XmlElement(pugi::xml_node node, XmlElementKind kind, XmlFile& file, Findings& findings)
    : node_(node), kind_(kind), file_(file), findings_(findings) {
  const std::size_t offset = get_element_offset(node);
  if (kind == XmlElementKind::Root) {
    file.root_offset = offset;
  } else if (kind == XmlElementKind::Suite) {
    index_ = file.suite_offsets.size();
    file.suite_offsets.push_back(offset);
  } else {
    index_ = file.cases.size();
    file.cases.push_back({.name = get_attribute("name"), .offset = offset});
  }
}

std::string XmlElement::format_pointer(std::string_view attribute) const {
  std::string pointer = kind_ == XmlElementKind::Root
                            ? "/root"
                            : std::format("/{}/{}", kind_ == XmlElementKind::Suite ? "suite" : "case", index_);
  if (!attribute.empty()) pointer.append("/").append(attribute);
  return pointer;
}

void XmlElement::report(const Rule& rule, std::string_view attribute, const std::string& message) const {
  // A suite's name can be a path that contains a user name.
  const std::string subject = kind_ == XmlElementKind::Case && has_attribute("name")
                                  ? format_named("the test case", case_name_pointer, get_attribute("name"))
                                  : std::format("<{}>", truncate_text(node_.name()));
  findings_.add(rule, format_pointer(attribute), std::format("{} {}", subject, message));
}

bool XmlElement::require_attribute(const char* attribute) const {
  if (!has_attribute(attribute))
    report(rule::xml_structure, "", std::format("lacks the required attribute {}", attribute));
  return has_attribute(attribute);
}

std::optional<std::int64_t> XmlElement::read_count(const char* attribute, bool required) const {
  if (required ? !require_attribute(attribute) : !has_attribute(attribute)) return std::nullopt;
  const std::string_view digits = get_attribute(attribute);
  std::uint32_t number = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (parsed.ec == std::errc() && parsed.ptr == digits.data() + digits.size()) return number;
  report(rule::xml_number, attribute,
         std::format("has an invalid {} attribute; expected a non-negative integer", attribute));
  return std::nullopt;
}

std::optional<bool> XmlElement::read_boolean(const char* attribute) const {
  if (!has_attribute(attribute)) return std::nullopt;
  if (equals_ignore_case(get_attribute(attribute), "True")) return true;
  if (equals_ignore_case(get_attribute(attribute), "False")) return false;
  report(rule::xml_structure, attribute, std::format("has an invalid {} attribute; expected True or False", attribute));
  return std::nullopt;
}

void XmlElement::check_seconds(const char* attribute) const {
  if (!has_attribute(attribute)) return;
  const std::string_view digits = get_attribute(attribute);
  double seconds = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), seconds);
  if (parsed.ec == std::errc() && parsed.ptr == digits.data() + digits.size() && digits[0] >= '.' && digits[0] <= '9')
    return;
  report(rule::xml_number, attribute,
         !digits.contains(',') ? std::format("has an invalid {} attribute; expected a number of seconds", attribute)
                               : std::format("has a comma in its {} attribute; expected a decimal point, so format the "
                                             "number with the invariant culture",
                                             attribute));
}

void XmlElement::check_case_name() const {
  const std::string_view name = as_case().name;
  if (!trim(name).empty() || !require_attribute("name")) return;
  const bool is_dropped = name.empty() && file_.dialect != XmlDialect::NUnit3;
  report(rule::xml_structure, "name",
         std::format("has {} name attribute; expected the test's name. {}", name.empty() ? "an empty" : "a blank",
                     is_dropped ? "Azure DevOps drops such a test case, even if it failed"
                                : "Azure DevOps has no title to identify such a test case by"));
}

void XmlElement::record_declared_failure(const char* attribute) const {
  file_.declared_failure = {format_pointer(attribute), std::format("<{}> has {}=\"{}\"", node_.name(), attribute,
                                                                   truncate_text(get_attribute(attribute)))};
}

void XmlElement::check_counters(std::initializer_list<XmlCounter> counters, CaseCounts& counts) const {
  std::string message;
  std::string_view first_attribute;
  for (const XmlCounter& counter : counters) {
    const std::int64_t tolerance = counter.case_description.empty() ? 0 : counts.invalid_count;
    if (!counter.declared || (*counter.declared >= counter.actual && *counter.declared <= counter.actual + tolerance))
      continue;
    if (first_attribute.empty()) first_attribute = counter.attribute;
    message += std::format("{}has {}=\"{}\", but contains {}", message.empty() ? "" : "; it ", counter.attribute,
                           *counter.declared,
                           format_count(counter.actual, trim(std::string(counter.case_description) + " test case")));
  }
  if (!message.empty() && !std::exchange(counts.has_counter_error, true))
    report(rule::xml_counter, first_attribute, message);
}

void XmlElement::check_unexpected_child(pugi::xml_node child, CaseCounts& counts) const {
  const auto is_case = [](pugi::xml_node node) {
    return node.name() == std::string_view("test-case") || node.name() == std::string_view("testcase");
  };
  if (!is_case(child) && child.find_node(is_case).empty()) return;
  counts.has_counter_error = true;
  if (std::exchange(file_.has_misplaced_cases, true)) return;
  const bool is_junit = file_.dialect == XmlDialect::JUnit;
  const std::string_view nunit_parent =
      file_.dialect == XmlDialect::NUnit3 ? "<test-suite>" : "the <results> of a <test-suite>";
  report(rule::xml_structure, "",
         std::format("contains a misplaced <{}> element; expected each {} directly in {}. Azure DevOps may omit "
                     "such test cases, even failed ones",
                     truncate_text(child.name()), is_junit ? "<testcase>" : "<test-case>",
                     is_junit ? "a <testsuite>" : nunit_parent));
}

std::size_t get_element_offset(pugi::xml_node element) {
  // pugixml returns the offset of the element name, one byte after the '<'.
  return std::max<std::ptrdiff_t>(element.offset_debug() - 1, 0);
}

const char* get_full_text(pugi::xml_node element) {
  if (element.first_child() == element.last_child()) return element.text().get();
  std::string text;
  for (const pugi::xml_node child : element.children()) text += child.value();
  // Store the joined text in the document, because XmlCase holds only views.
  element.text().set(text.c_str());
  return element.text().get();
}

}  // namespace conform
