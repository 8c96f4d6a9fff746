#pragma once

#include <span>

#include "validators/json/field_reader.hpp"
#include "validators/json/member_values.hpp"
#include "validators/model/row.hpp"

namespace conform {

/// Fills a default-constructed `row`.
void read_row(const FieldReader& reader, Row& row);

/// Returns empty storage for the members that a Row is read from.
MemberValues make_row_members();
/// Like `read_row`, without traversing the object, whose members the caller has stored in `members`.
void read_row(const FieldReader& reader, const MemberValues& members, Row& row);

/// Returns the digest of each set member of an object, except those in `excluded_keys`.
std::span<const MemberDigest> read_member_digests(const FieldReader& reader, StringSpan excluded_keys);
/// Reads a reason code; an empty string reads as null.
Field<ReasonCode> read_reason(const FieldReader& reader);

}  // namespace conform
