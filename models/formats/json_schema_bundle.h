#pragma once

#include "models/formats/json.h"
#include "models/formats/schema.h"

#include <QStringList>

#include <nlohmann/json.hpp>

namespace topicscope {

/// A JSON Schema and all that it refers to, as one draft 7 document. valijson knows only that draft, follows a relative
/// reference into the wrong document, and overflows its stack on a reference cycle.
struct JsonSchemaBundle {
    nlohmann::json document = nlohmann::json::object();
    bool hasPatterns = false;
    /// Keywords that draft 7 cannot express.
    QStringList unchecked;

    /// Throws std::exception, with the cause.
    static JsonSchemaBundle of(const Schema::Source& source);
};

/// Converts JSON for validation only. Text that is shown or sent never goes through this conversion.
nlohmann::json forValidator(const Json& json);

} // namespace topicscope
