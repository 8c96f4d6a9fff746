#include "validators/readers/run_file.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "generated/input_rules.hpp"
#include "generated/readers_rules.hpp"
#include "validators/model/conventions.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/model/result_traces.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/parsers/read_envelope.hpp"
#include "validators/parsers/read_row.hpp"
#include "validators/schema/html_omissions.hpp"

namespace conform::readers {
namespace {

class RunFileParser {
 public:
  RunFileParser(const Source& source, RowSplitMode split_mode, const Columns& columns, Profiles profiles)
      : columns_(columns),
        profiles_(profiles),
        has_structure_limits_(ReadErrorFinder::has_structure_limits(profiles)),
        serialization_(detect_serialization(source)) {
    file_->document = std::make_shared<JsonDocument>(source, split_mode);
  }

  std::unique_ptr<RunFile> read(const std::set<std::size_t>& tenant_indexes) && {
    const JsonValue root = file_->document->get_root();
    const DocumentKind kind = detect_document_kind(root);
    if (kind == DocumentKind::Result) {
      read_run("", root);
    } else if (kind == DocumentKind::MultiTenant && find_member(root, "Tenants")->is_array()) {
      const JsonValue tenants = *find_member(root, "Tenants");
      std::size_t index = 0;
      for (const JsonValue tenant : as_array(tenants)) {
        if (tenant_indexes.empty() || tenant_indexes.contains(index))
          read_run(std::format("/Tenants/{}", index), tenant);
        ++index;
      }
    }
    if (kind == DocumentKind::Other) reject_result_traces(file_->document->get_full_result(""));
    if (file_->runs.empty())
      throw InputError(rule::wrong_run,
                       "the file is neither a Maester result nor a multi-tenant file with at least one tenant", {1, 1});
    if (has_structure_limits_)
      ReadErrorFinder(profiles_, read_errors_, serialization_).check_structure(root, 0, [] { return std::string(); });
    file_->read_errors = std::move(read_errors_.get_items());
    return std::move(file_);
  }

 private:
  void read_run(const std::string& pointer, JsonValue envelope) {
    const RowArray* row_list = file_->document->find_row_array(pointer);
    if (row_list == nullptr) {
      throw InputError(rule::promise_broken, std::format("the result{} has no Tests array, which every reader requires",
                                                         pointer.empty() ? "" : " at " + pointer));
    }
    Run& run = file_->runs.emplace_back(Run{{file_->document, pointer, envelope}});
    Result& result = run.loaded.result;
    run.detected = detect_version(envelope, BareLabelPolicy::Trust);
    read_envelope(FieldReader(envelope, nullptr, result.arenas.emplace_back()), result);
    run.cells.resize(row_list->rows.size() * columns_.size());
    run.tests.resize(row_list->rows.size());
    Findings run_errors;
    run_errors.append_all(read_rows(run.loaded, run_errors.make_empty_copy(),
                                    [&](Findings& findings) { return make_row_reader(run, findings); }));
    ReadErrorFinder(profiles_, run_errors, serialization_).check_result(envelope, [&] {
      return file_->document->get_full_result(pointer);
    });
    read_errors_.append(std::move(run_errors), pointer);
  }

  RowReader make_row_reader(Run& run, Findings& findings) const {
    // A row is nested in the result and its Tests array, and in a multi-tenant file also in the root and Tenants.
    const std::size_t depth = run.loaded.pointer.empty() ? 2 : 4;
    return [this, &run, depth, finder = std::make_shared<ReadErrorFinder>(profiles_, findings, serialization_),
            scratch = std::vector<std::string_view>()](JsonValue value, std::size_t row_index, Row& row,
                                                       Arena& arena) mutable {
      read_row(FieldReader(value, nullptr, arena), row);
      StringSpan* cells = run.cells.data() + row_index * columns_.size();
      columns_.extract_cells(value, cells, arena, scratch);
      run.tests[row_index] = {&run, &row, row.display_id, cells, row.result.to_optional(), row.is_built_in()};
      finder->check_row(value, row_index);
      if (has_structure_limits_)
        finder->check_structure(value, depth, [row_index] { return std::format("/Tests/{}", row_index); });
    };
  }

  const Columns& columns_;
  Profiles profiles_;
  bool has_structure_limits_;
  Serialization serialization_;
  std::unique_ptr<RunFile> file_ = std::make_unique<RunFile>();
  Findings read_errors_;
};

void check_encoding(RunFile& file, Profiles profiles) {
  const Source& source = file.document->get_source();
  for (const Profile* profile : profiles) {
    const auto report_error = [&](std::string message) {
      file.read_errors.emplace_back(rule::reader_breaks, "", std::move(message)).discriminator = profile->name;
    };
    if (source.is_transcoded() && profile->has_limit(ParserLimit::Utf16)) {
      report_error("the file is encoded as UTF-16; save it as UTF-8");
    } else if (source.has_bom() && profile->has_limit(ParserLimit::Bom)) {
      report_error("the file starts with a byte order mark (BOM); save it as UTF-8 without a BOM");
    }
  }
}

}  // namespace

std::size_t ProjectedRow::get_row_index() const { return row - run->loaded.result.rows.data(); }
std::string ProjectedRow::get_pointer() const {
  return std::format("{}/Tests/{}", run->loaded.pointer, get_row_index());
}

std::unique_ptr<RunFile> read_run_file(const Source& source, const Columns& columns, Profiles profiles,
                                       const std::set<std::size_t>& tenant_indexes) {
  if (source.detect_syntax() == FileSyntax::Xml && !is_html_source(source))
    throw InputError(rule::wrong_run,
                     "the file is XML; expected a JSON result (pass its XML file with --xml or --before-xml)");
  auto file = read_result_source(source, [&](const Source& content) {
    return run_with_split_fallback([&](RowSplitMode split_mode) {
      return RunFileParser(content, split_mode, columns, profiles).read(tenant_indexes);
    });
  });
  source.require_unchanged();
  check_encoding(*file, profiles);
  return file;
}

}  // namespace conform::readers
