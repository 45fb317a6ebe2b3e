#pragma once

#include "models/formats/subject_details.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/code_box.h"

namespace topicscope {

/// Laying out more would stall the window.
constexpr qsizetype shownSchemaCharacters = 500'000;

inline CodeBox::Syntax syntaxOf(Schema::Type type)
{
    return type == Schema::Type::Protobuf ? CodeBox::Syntax::Proto : CodeBox::Syntax::Json;
}

} // namespace topicscope

/// The dialogs that change a registry. Each returns at once, and calls `done` only if the change was made.
namespace topicscope::dialogs {

/// `subject` is the one to show next, if any.
using SchemaChanged = std::function<void(const QString& subject, const QString& message)>;

/// Starts from the given version. If that has no subject, the dialog asks for one.
void registerSchema(QWidget* parent, Workspace& workspace, const SubjectVersion& start, const SchemaChanged& done);
void setCompatibility(QWidget* parent, Workspace& workspace, const SubjectDetails& details, const SchemaChanged& done);
void deleteSchemas(QWidget* parent, Workspace& workspace, const SubjectDetails& details, const SchemaChanged& done);

} // namespace topicscope::dialogs
