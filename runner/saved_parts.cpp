#include "runner/saved_parts.hpp"

#include <algorithm>
#include <format>
#include <string_view>
#include <vector>

#include "runner/outputs.hpp"
#include "validators/input/limits.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/text/strings.hpp"

// A generated part imitates a Maester result, so its content does not show who wrote it or whether it was edited. A
// manifest in the same directory records the digest of each part.
namespace conform {
namespace {

constexpr std::string_view manifest_name = ".maester-conform-parts";
constexpr std::string_view manifest_header = "maester-conform generate --save-parts\n";

std::string format_manifest_line(std::string_view name, std::string_view content) {
  return std::format("{:016x} {}\n", compute_stable_hash(content), name);
}

bool is_part_name(std::string_view name) {
  constexpr std::string_view prefix = "part-";
  const std::size_t number_end = name.find_first_not_of("0123456789", prefix.size());
  return name.starts_with(prefix) && number_end != std::string_view::npos && number_end > prefix.size() &&
         name.substr(number_end) == ".json";
}

/// Returns the part-N.json names in `directory` that are not among `parts`. `check --part DIR` would read them too.
std::vector<std::string> find_stale_parts(const std::filesystem::path& directory, std::span<const Source> parts) {
  std::vector<std::string> names;
  if (!std::filesystem::is_directory(directory)) return names;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    std::string name = entry.path().filename().string();
    if (is_part_name(name) && !std::ranges::contains(parts, name, &Source::get_name)) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

std::string format_part_name(std::size_t number) { return std::format("part-{}.json", number); }

void save_parts(const std::filesystem::path& directory, std::span<const Source> parts) {
  const Output manifest_output{(directory / manifest_name).string(),
                               [](std::string_view content) { return content.starts_with(manifest_header); },
                               "exists and is not a manifest of generated parts; move it or choose another directory"};
  require_replaceable(manifest_output);
  const std::string old_manifest(
      std::filesystem::exists(manifest_output.path) ? read_bytes(manifest_output.path, max_file_size).text : "");
  const auto make_part_output = [&](const std::string& name, std::string_view new_content) {
    return Output{(directory / name).string(),
                  [&old_manifest, name, new_content](std::string_view content) {
                    return content == new_content || old_manifest.contains(format_manifest_line(name, content));
                  },
                  "exists and was edited or not written by generate; move it or choose another --save-parts directory"};
  };

  const std::vector<std::string> stale_names = find_stale_parts(directory, parts);
  for (const Source& part : parts) require_replaceable(make_part_output(part.get_name(), part.get_text()));
  for (const std::string& name : stale_names) require_replaceable(make_part_output(name, ""));

  std::string manifest(manifest_header);
  for (const Source& part : parts) {
    write_output_file(make_part_output(part.get_name(), part.get_text()), part.get_text());
    manifest += format_manifest_line(part.get_name(), part.get_text());
  }
  for (const std::string& name : stale_names) std::filesystem::remove(directory / name);
  write_output_file(manifest_output, manifest);
}

}  // namespace conform
