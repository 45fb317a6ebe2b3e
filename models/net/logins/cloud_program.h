#pragma once

#include "models/base/error.h"

#include <QJsonObject>

#include <stop_token>

namespace topicscope {

/// A call of the user's own aws, gcloud or az, whose config and single sign-on then apply.
struct CloudProgram {
    QString name;
    QStringList arguments;
    /// What to install if the program is missing.
    QString product;
    /// The command that signs the user in.
    QString signIn;

    /// Returns the JSON object that the program prints. An error never quotes that output. Blocks.
    [[nodiscard]] Result<QJsonObject> ask(const std::stop_token& stop) const;
    /// The error for a run that gave no credentials.
    [[nodiscard]] Failure refusal(const QString& detail) const;
};

} // namespace topicscope
