# The layers, lowest first. Each is a directory and a static library, and may include only the layers listed before it.
# runner/layers_test.cpp reads these three variables and checks every #include against them.

set(layers
  validators/text
  validators/support
  validators/findings
  validators/input
  validators/json
  validators/model
  validators/schema
  validators/parsers
  validators/reference
  validators/rules
  validators/check
  validators/readers
  validators/schema_diff
  validators/shape_diff
  validators/baseline
  properties/process
  properties/protocol
  properties/generators
  properties/laws
  properties/certify
  properties/reader_command
  reports
  runner
)

# None of these may include another.
set(independent_layers validators/readers validators/schema_diff validators/shape_diff validators/baseline)

# reports, except its tests, may include no layer after this one.
set(last_layer_for_reports validators/json)
