#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "reports/group_result.hpp"

// The elements that several sections of the HTML report use.
namespace conform {

std::string escape_html(std::string_view text);

/// Returns the class of html.css that colors an element.
std::string_view get_state_class(GroupState state);
/// Returns the markup of `text` as a colored label.
std::string format_badge(GroupState state, std::string_view text);

/// Writes an item of a `<ul class="tiles">`.
void write_tile(std::ostream& out, GroupState state, std::string_view name, std::string_view caption,
                std::string_view tooltip = {});

/// Writes a table whose rows `write_rows` writes. A heading that starts with "#" is that of a column of numbers.
void write_table(std::ostream& out, std::initializer_list<std::string_view> headings,
                 const std::function<void()>& write_rows);

/// Writes the content that `write_content` writes, collapsed under `summary` if `item_count` is large.
void write_collapsible(std::ostream& out, std::size_t item_count, std::string_view summary,
                       const std::function<void()>& write_content);

struct TenantTile {
  std::string_view file;
  std::optional<std::size_t> tenant_index;
  GroupState state;
  std::string_view status;
  std::string caption;
};

GroupState get_tenant_state(TenantStatus status);

/// Returns "tenants.json, tenant 2", or `file` without a `tenant_index`.
std::string format_tenant_name(std::string_view file, std::optional<std::size_t> tenant_index);

/// Writes a row of tiles for each status, the most severe first. A tile shows the part of its path that differs from
/// the others.
void write_tenant_grid(std::ostream& out, std::vector<TenantTile> tiles);

}  // namespace conform
