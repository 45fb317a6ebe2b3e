#pragma once

#include "models/base/age.h"

#include <QLabel>

namespace topicscope {

/// Shows the age of the figures beside the label. Hidden while the figures are current.
class AgeLabel : public QLabel {
public:
    /// `subject` starts the sentence, as in "Read 45 s ago".
    explicit AgeLabel(const QString& name, QString subject = "Read");

    void showAge(const Age& age);

private:
    QString m_subject;
};

} // namespace topicscope
