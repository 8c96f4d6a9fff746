#pragma once

#include <deque>
#include <string>
#include <vector>

#include "validators/check/validate_file.hpp"
#include "validators/findings/skipped_file.hpp"

namespace conform {

/// The other files of a run that a result is validated against.
struct RelatedFiles {
  std::vector<std::string> xml, parts, plans, previous;

  bool empty() const { return xml.empty() && parts.empty() && plans.empty() && previous.empty(); }
};

/// Validates each related file, and `result` against it. Returns the files in the order of the members of RelatedFiles.
std::deque<ValidatedFile> check_related_files(ValidatedFile& result, const RelatedFiles& related_files,
                                              const FailurePolicy& policy, std::vector<SkippedFile>& skipped_files);

/// Checks `xml` against `result` and adds the findings to `xml`. Both files must already have been validated.
void check_xml_pair(const ValidatedFile& result, ValidatedFile& xml);

/// Validates the results in `paths` (files, directories and glob patterns). Searches ignore `excluded_path`, and add
/// unrelated files to `skipped_files`.
std::deque<ValidatedFile> validate_parts(const std::vector<std::string>& paths, const FailurePolicy& policy,
                                         std::vector<SkippedFile>& skipped_files,
                                         const std::string& excluded_path = {});

}  // namespace conform
