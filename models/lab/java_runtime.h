#pragma once

#include "models/lab/child_process.h"
#include "models/lab/scenario.h"

namespace topicscope {

/// What a child JVM is for.
enum class JavaHost { Router, Producer };

/// Returns the command for a child JVM, with the user's jars first and then the sandbox's, if those are cached. The
/// host's own classes are compiled on first use, and kept in the user's cache. Blocks.
Result<ChildCommand> javaCommand(JavaHost host, const QString& userClassPath, qint64 heapMiB,
                                 const std::stop_token& stop);

/// Fails unless the user has agreed to run the class, and has named it and its jars.
Result<> checkJavaClass(const JavaClass& javaClass);
Result<QMap<QString, QString>> configsOf(const JavaClass& javaClass);

} // namespace topicscope
