#pragma once

#include "models/groups/offset_reset.h"

#include <QCommandLineParser>

/// `groups --reset-offsets`.
namespace topicscope::cli {

QList<QCommandLineOption> resetOptions();
Result<ResetRequest> resetRequest(const QCommandLineParser& parser);
int resetOffsets(const QCommandLineParser& parser, Cluster& cluster, ResetRequest request);

} // namespace topicscope::cli
