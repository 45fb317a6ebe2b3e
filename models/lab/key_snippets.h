#pragma once

#include "models/lab/workload.h"
#include "models/routing/partitioner.h"

namespace topicscope {

enum class SnippetLanguage { Java, Python, Go, JavaScript };
inline const QStringList snippetLanguageNames{"Java", "Python", "Go", "JavaScript"};

/// The language in which the partitioner's client is most often used.
SnippetLanguage languageOf(const Partitioner& partitioner);
/// Code that makes a record's key as the lab did for this choice. `inexactNumbers` adds a warning on how numbers are
/// spelled.
QString keySnippet(const KeyChoice& choice, SnippetLanguage language, bool inexactNumbers = false);

} // namespace topicscope
