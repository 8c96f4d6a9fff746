#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "properties/testing/variants.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

ProducerVariant edit_merged_result(std::string name, const std::function<void(Json& merged, const Json& parts)>& edit) {
  return {std::move(name), Operation::Merge, [=](const Json& request) {
            Json reply = call_reference(request);
            if (reply.contains("result")) edit(reply["result"], request["parts"]);
            return reply;
          }};
}

/// Returns a variant that merges parts modified by `edit`, but reports the original parts in Partitions.
ProducerVariant edit_parts(std::string name, const std::function<void(Json& parts)>& edit) {
  return {std::move(name), Operation::Merge, [=](Json request) {
            Json correct_reply = call_reference(request);
            if (!correct_reply.contains("result")) return correct_reply;
            edit(request["parts"]);
            Json reply = call_reference(request);
            reply["result"]["Partitions"] = correct_reply["result"]["Partitions"];
            return reply;
          }};
}

/// Returns a variant that ignores each row for which `predicate(row, parts, part_index)` is true.
ProducerVariant ignore_rows(std::string name,
                            const std::function<bool(const Json&, const Json&, std::size_t)>& predicate) {
  return edit_parts(std::move(name), [=](Json& parts) {
    const Json original_parts = parts;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      std::erase_if(parts[i]["Tests"].get_ref<Json::array_t&>(),
                    [&](const Json& row) { return predicate(row, original_parts, i); });
    }
  });
}

bool has_matching_row(const Json& parts, std::size_t begin, std::size_t end,
                      const std::function<bool(const Json&)>& predicate) {
  for (std::size_t i = begin; i < end; ++i) {
    if (std::ranges::any_of(parts[i]["Tests"], predicate)) return true;
  }
  return false;
}

bool is_executed(const Json& row) { return row["Result"] != "NotRun"; }

bool has_later_row(const Json& row, const Json& parts, std::size_t part_index, bool was_executed) {
  return has_matching_row(parts, part_index + 1, parts.size(), [&](const Json& other) {
    return other["Id"] == row["Id"] && is_executed(other) == was_executed;
  });
}

ProducerVariant copy_from_first_part(const char* member) {
  return edit_merged_result(std::string("CopiesTheFirst") + member, [=](Json& merged, const Json& parts) {
    if (parts[0].contains(member)) {
      merged[member] = parts[0][member];
    } else {
      merged.erase(member);
    }
  });
}

/// Returns a variant that overwrites the value at `pointer` with that of the first part, from `start_index` onward.
ProducerVariant ignore_mismatch(std::string name, const char* pointer, std::size_t start_index) {
  return make_request_variant(std::move(name), Operation::Merge, [=](Json& request) {
    const Json::json_pointer member_pointer(pointer);
    Json& parts = request["parts"];
    for (std::size_t i = start_index; i < parts.size(); ++i) parts[i][member_pointer] = parts[0][member_pointer];
  });
}

ProducerVariant reject_parts(std::string name, const std::function<bool(const Json& parts)>& predicate) {
  return {std::move(name), Operation::Merge, [=](const Json& request) {
            return predicate(request["parts"]) ? Json{{"refused", "no"}} : call_reference(request);
          }};
}

/// Returns a variant that truncates the value at `pointer` in each merged row.
ProducerVariant truncate_in_merged_rows(std::string name, const char* pointer, std::size_t max_size) {
  return edit_merged_result(std::move(name), [=](Json& merged, const Json&) {
    const Json::json_pointer member_pointer(pointer);
    for (Json& row : merged["Tests"]) {
      if (row.contains(member_pointer)) truncate_value(row[member_pointer], max_size);
    }
  });
}

/// Returns a variant that applies `edit` to each step of each part before the merge.
ProducerVariant edit_steps(std::string name, const std::function<void(Json& step, const Json& parts)>& edit) {
  return edit_parts(std::move(name), [=](Json& parts) {
    const Json original_parts = parts;
    for (Json& part : parts) {
      if (!part.contains("Steps")) continue;
      for (Json& step : part["Steps"]) edit(step, original_parts);
    }
  });
}

/// Returns a variant that takes each measure from the part at `choose_part(part_count)`, if that part lists its step.
ProducerVariant take_measures(std::string name, std::size_t (*choose_part)(std::size_t)) {
  return edit_steps(std::move(name), [=](Json& step, const Json& parts) {
    for (const Json& other : parts[choose_part(parts.size())].value("Steps", Json::array())) {
      if (other["Id"] == step["Id"]) step["Measure"] = other["Measure"];
    }
  });
}

void renumber_rows(Json& merged) {
  for (std::size_t i = 0; i < merged["Tests"].size(); ++i) merged["Tests"][i]["Index"] = i + 1;
}

}  // namespace

std::vector<ProducerVariant> make_nonconforming_mergers() {
  using PartIndex = std::size_t;
  return {
      ignore_rows("LastExecutedRowWins",
                  [](const Json& row, const Json& parts, PartIndex i) { return has_later_row(row, parts, i, true); }),
      ignore_rows("FirstRowWins",
                  [](const Json& row, const Json& parts, PartIndex i) {
                    return has_matching_row(parts, 0, i, [&](const Json& other) { return other["Id"] == row["Id"]; });
                  }),
      ignore_rows("TreatsSkippedAsNotRun",
                  [](const Json& row, const Json& parts, PartIndex i) {
                    return row["Result"] == "Skipped" && has_later_row(row, parts, i, true);
                  }),
      ignore_rows("DropsNotRun", [](const Json& row, const Json&, PartIndex) { return !is_executed(row); }),
      ignore_rows("DropsParentsOfExecutedInstances",
                  [](const Json& row, const Json& parts, PartIndex) {
                    return has_matching_row(parts, 0, parts.size(), [&](const Json& other) {
                      return other["ParentId"] == row["Id"] && other["Id"] != row["Id"] && is_executed(other);
                    });
                  }),
      ignore_rows("UsesOnlyTheFirstCatalog",
                  [](const Json& row, const Json& parts, PartIndex i) {
                    return i > 0 && row["InstanceId"].is_null() &&
                           !has_matching_row(parts, 0, 1, [&](const Json& other) { return other["Id"] == row["Id"]; });
                  }),
      {"KeepsFamilyParents", Operation::Merge,
       [](Json request) {
         const auto rename_member = [](Json& result, const char* from, const char* to) {
           for (Json& row : result["Tests"]) {
             row[to] = Json(row[from]);
             row.erase(from);
           }
         };
         for (Json& part : request["parts"]) rename_member(part, "ParentId", "Hidden");
         Json reply = call_reference(request);
         if (reply.contains("result")) rename_member(reply["result"], "Hidden", "ParentId");
         return reply;
       }},
      edit_merged_result("DropsDiagnostics",
                         [](Json& merged, const Json&) {
                           for (Json& row : merged["Tests"]) row["Diagnostics"].clear();
                         }),
      edit_merged_result("DropsUnknownMembers",
                         [](Json& merged, const Json&) {
                           for (Json& row : merged["Tests"]) row.erase("Ticket");
                         }),
      edit_merged_result("DoesNotRenumber",
                         [](Json& merged, const Json&) {
                           for (Json& row : merged["Tests"]) row["Index"] = 1;
                         }),
      edit_merged_result(
          "SortsDescending",
          [](Json& merged, const Json&) {
            auto& rows = merged["Tests"].get_ref<Json::array_t&>();
            std::ranges::reverse(
                std::ranges::find_if(
                    rows, [](const Json& row) { return row["Result"] != "Passed" && row["Result"] != "Failed"; }),
                rows.end());
            renumber_rows(merged);
          }),
      edit_merged_result(
          "OnlyFailedRowsFail",
          [](Json& merged, const Json&) { merged["Result"] = merged["FailedCount"] > 0 ? "Failed" : "Passed"; }),
      edit_merged_result("AnyErrorFails",
                         [](Json& merged, const Json&) {
                           if (merged["ErrorCount"] > 0) merged["Result"] = "Failed";
                         }),
      edit_merged_result(
          "ReversesPartitions",
          [](Json& merged, const Json&) { std::ranges::reverse(merged["Partitions"].get_ref<Json::array_t&>()); }),
      edit_merged_result("SharesOneContext",
                         [](Json& merged, const Json& parts) {
                           for (Json& part : merged["Partitions"]) part["TenantContext"] = parts[0]["TenantContext"];
                         }),
      edit_merged_result("InventsAccount", [](Json& merged, const Json&) { merged["Account"] = "merger"; }),
      copy_from_first_part("InvestigateCount"),
      copy_from_first_part("Result"),
      copy_from_first_part("Blocks"),
      copy_from_first_part("Taxonomy"),
      copy_from_first_part("Frameworks"),
      copy_from_first_part("Packs"),
      copy_from_first_part("Previous"),
      ignore_mismatch("IgnoresRunId", "/RunMetadata", 1),
      ignore_mismatch("ComparesTwoCatalogsOnly", "/CatalogVersion", 2),
      reject_parts("RequiresRunIdInEveryPart",
                   [](const Json& parts) { return parts.front()["RunMetadata"] != parts.back()["RunMetadata"]; }),
      reject_parts("RequiresTwoParts", [](const Json& parts) { return parts.size() == 1; }),
      reject_parts("RejectsMergedParts", [](const Json& parts) { return parts[0].contains("Partitions"); }),
      // A violation of law-merge-ran-wins also needs the NotRun row of a second part.
      require_rows(102, edit_parts("DropsRowsAfterThe100th",
                                   [](Json& parts) {
                                     for (Json& part : parts) truncate_value(part["Tests"], 100);
                                   })),
      edit_parts("MergesOnlyTenParts", [](Json& parts) { truncate_value(parts, 10); }),
      truncate_in_merged_rows("TruncatesTestResults", "/ResultDetail/TestResult", 1'000),
      truncate_in_merged_rows("TruncatesDescriptions", "/ResultDetail/TestDescription", 100'000),
      truncate_in_merged_rows("KeepsOnly100Diagnostics", "/Diagnostics", 100),
      copy_from_first_part("Steps"),
      copy_from_first_part("Goals"),
      edit_merged_result("DropsStepsAndGoals",
                         [](Json& merged, const Json&) {
                           merged.erase("Steps");
                           merged.erase("Goals");
                         }),
      take_measures("TakesMeasuresFromTheFirstPart", [](std::size_t) { return 0UZ; }),
      take_measures("TakesMeasuresFromTheLastPart", [](std::size_t part_count) { return part_count - 1; }),
      edit_steps("DropsEarlier", [](Json& step, const Json&) { step["Earlier"] = nullptr; }),
  };
}

std::vector<ProducerVariant> make_conforming_mergers() {
  return {
      ignore_rows("LastNotRunWins",
                  [](const Json& row, const Json& parts, std::size_t i) {
                    return !is_executed(row) && has_later_row(row, parts, i, false);
                  }),
      edit_merged_result("UsesItsOwnCatalogs",
                         [](Json& merged, const Json&) {
                           for (Json& area : merged["Taxonomy"]["Areas"]) area["Name"] = "Reworded";
                           for (Json& framework : merged["Frameworks"]) framework["Requirements"][0]["Level"] = "L2";
                         }),
      edit_merged_result("CopiesMetadataFromLastPart",
                         [](Json& merged, const Json& parts) {
                           // The conditions of steps must come from the first part.
                           if (merged.contains("Steps")) return;
                           for (const char* key : {"ExecutedAt", "TenantId", "TenantContext", "MgContext", "SystemInfo",
                                                   "InvokeCommand", "MaesterConfig", "RunMetadata", "PesterConfig"})
                             merged[key] = parts.back()[key];
                         }),
      edit_merged_result("RecomputesResultFromRows",
                         [](Json& merged, const Json&) {
                           const auto is_failure = [&](const Json& row) {
                             const bool is_exempt = std::ranges::contains(
                                 Json{"TestError", "Timeout", "InvalidReturn", "PackLoadFailed"}, row["ReasonCode"]);
                             return row["Result"] == "Failed" ||
                                    (row["Result"] == "Error" &&
                                     (!is_exempt || merged["MaesterConfig"]["Output"]["ErrorsAsFailures"] == true));
                           };
                           merged["Result"] = std::ranges::any_of(merged["Tests"], is_failure) ? "Failed" : "Passed";
                         }),
      {"ComparesIdsCaseSensitively", Operation::Merge,
       [](Json request) {
         // The replaced Ids would also appear in the Tests of each step.
         if (request.contains("stepCatalog")) return call_reference(request);
         for (Json& part : request["parts"]) {
           for (Json& row : part["Tests"]) {
             row["OriginalIds"] = {row["Id"], row["ParentId"]};
             for (const char* key : {"Id", "ParentId"}) {
               if (row[key].is_string()) row[key] = std::to_string(compute_stable_hash(row[key].get<std::string>()));
             }
           }
         }
         Json reply = call_reference(request);
         if (!reply.contains("result")) return reply;
         for (Json& row : reply["result"]["Tests"]) {
           row.update({{"Id", row["OriginalIds"][0]}, {"ParentId", row["OriginalIds"][1]}});
           row.erase("OriginalIds");
         }
         return reply;
       }},
  };
}

}  // namespace conform::testing
