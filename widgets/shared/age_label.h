#pragma once

#include "models/base/age.h"

#include <QLabel>

namespace topicscope {

/// Tells how old the figures beside it are. Hidden while they are current.
class AgeLabel : public QLabel {
public:
    /// `subject` starts the sentence, as in "Read 45 s ago".
    explicit AgeLabel(const QString& name, QString subject = "Read");

    void showAge(const Age& age);

private:
    QString m_subject;
};

} // namespace topicscope
