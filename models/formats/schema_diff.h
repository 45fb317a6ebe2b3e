#pragma once

#include "models/formats/subjects.h"

namespace topicscope {

/// Compares the readable texts and the references. Each line starts with '-', '+' or a space.
Result<QStringList> diffSchemas(const SubjectVersion& before, const SubjectVersion& after);

} // namespace topicscope
