#include "reports/html_markup.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "reports/repository_paths.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using PathSegments = std::vector<std::string>;

PathSegments split_tile_path(const TenantTile& tile) {
  auto segments = tile.file | std::views::split('/') | std::ranges::to<PathSegments>();
  if (tile.tenant_index) segments.push_back(std::format("tenant {}", *tile.tenant_index));
  return segments;
}

/// Returns the path of each tile without the segments that more than three quarters of the tiles have, ignoring
/// timestamps. If no segment remains, the label is the last one.
std::vector<std::string> compute_tile_labels(const std::vector<TenantTile>& tiles) {
  const auto paths = tiles | std::views::transform(split_tile_path) | std::ranges::to<std::vector>();
  std::map<std::string, std::size_t> tile_counts;
  for (const PathSegments& path : paths) {
    for (const std::string& segment : path | std::views::transform(remove_timestamps) | std::ranges::to<std::set>())
      ++tile_counts[segment];
  }
  const auto is_common = [&](const std::string& segment) {
    return 4 * tile_counts[remove_timestamps(segment)] > 3 * tiles.size();
  };
  std::vector<std::string> labels;
  labels.reserve(paths.size());
  for (PathSegments path : paths) {
    const std::string last_segment = path.empty() ? "" : path.back();
    std::erase_if(path, is_common);
    labels.push_back(path.empty() ? last_segment : join_strings(path, "/"));
  }
  return labels;
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char byte : escape_for_log(text)) {
    const std::size_t entity_index = std::string_view("<>&\"'").find(byte);
    if (entity_index == std::string_view::npos) {
      escaped += byte;
    } else {
      escaped += std::array{"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"}[entity_index];
    }
  }
  return escaped;
}

std::string_view get_state_class(GroupState state) {
  return std::array{"passed", "warned", "failed", "neutral"}[get_index(state)];
}

std::string format_badge(GroupState state, std::string_view text) {
  return std::format(R"(<span class="badge {}">{}</span>)", get_state_class(state), escape_html(text));
}

void write_tile(std::ostream& out, GroupState state, std::string_view name, std::string_view caption,
                std::string_view tooltip) {
  out << std::format(R"(<li class="{}"{}><b>{}</b>{}</li>)", get_state_class(state),
                     tooltip.empty() ? "" : std::format(R"( title="{}")", escape_html(tooltip)), escape_html(name),
                     escape_html(caption));
}

void write_table(std::ostream& out, std::initializer_list<std::string_view> headings,
                 const std::function<void()>& write_rows) {
  out << R"(<div class="scroll"><table class="list"><thead><tr>)";
  for (const std::string_view heading : headings) {
    const bool is_number = heading.starts_with('#');
    out << (is_number ? R"(<th class="number">)" : "<th>") << heading.substr(is_number ? 1 : 0);
  }
  out << "<tbody>\n";
  write_rows();
  out << "</table></div>\n";
}

void write_collapsible(std::ostream& out, std::size_t item_count, std::string_view summary,
                       const std::function<void()>& write_content) {
  constexpr std::size_t max_expanded_count = 20;
  const bool is_collapsed = item_count > max_expanded_count;
  if (is_collapsed) out << "<details><summary>" << escape_html(summary) << "</summary>";
  write_content();
  if (is_collapsed) out << "</details>\n";
}

GroupState get_tenant_state(TenantStatus status) {
  switch (status) {
    case TenantStatus::Fine:
      return GroupState::Passed;
    case TenantStatus::Drifts:
      return GroupState::Warned;
    case TenantStatus::Breaks:
    case TenantStatus::Missing:
      return GroupState::Failed;
    case TenantStatus::Added:
    case TenantStatus::Unchecked:
      return GroupState::Unchecked;
  }
  std::unreachable();
}

std::string format_tenant_name(std::string_view file, std::optional<std::size_t> tenant_index) {
  return tenant_index ? std::format("{}, tenant {}", file, *tenant_index) : std::string(file);
}

void write_tenant_grid(std::ostream& out, std::vector<TenantTile> tiles) {
  const auto get_sort_key = [](const TenantTile& tile) {
    constexpr std::array order{GroupState::Failed, GroupState::Unchecked, GroupState::Warned, GroupState::Passed};
    return std::pair(std::ranges::find(order, tile.state) - order.begin(), tile.status);
  };
  std::ranges::stable_sort(tiles, {}, get_sort_key);
  const std::vector<std::string> labels = compute_tile_labels(tiles);
  const auto has_same_status = [](const TenantTile& left, const TenantTile& right) {
    return left.status == right.status;
  };
  std::size_t index = 0;
  out << R"(<div class="fleet">)";
  for (const auto row : tiles | std::views::chunk_by(has_same_status)) {
    out << std::format(R"(<h3>{} {}</h3><ul class="tiles">)", format_badge(row[0].state, row[0].status), row.size());
    for (const TenantTile& tile : row)
      write_tile(out, tile.state, labels[index++], tile.caption, format_tenant_name(tile.file, tile.tenant_index));
    out << "</ul>\n";
  }
  out << "</div>\n";
}

}  // namespace conform
