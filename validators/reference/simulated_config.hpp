#pragma once

#include "validators/json/json_writer.hpp"
#include "validators/reference/simulated_run.hpp"

namespace conform {

/// Writes the members of a run configuration as a user would, except for TestSettings.
void write_config_members(JsonWriter& out, const ConfigSpec& config, const ContextSpec& context);
/// Writes the members of one user-defined TestSettings entry.
void write_setting_members(JsonWriter& out, const SettingSpec& setting);
void write_metadata(JsonWriter& out, const ConfigSpec& config);
void write_context(JsonWriter& out, const ContextSpec& context, SchemaVersion version = SchemaVersion::V2_1);

/// Writes the value of MaesterConfig.
void write_effective_config(JsonWriter& out, const SimulatedRun& run);

}  // namespace conform
