#include "widgets/shared/age_label.h"

#include "widgets/shared/controls.h"

namespace topicscope {

AgeLabel::AgeLabel(const QString& name, QString subject) : m_subject(std::move(subject))
{
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    hide();
}

void AgeLabel::showAge(const Age& age)
{
    if (age.late()) {
        ui::showCell(this, {QString("▲ %1 %2").arg(m_subject, age.text()), Tone::Warning,
                            "These figures are not current. Topicscope keeps trying to read them."});
    }
    setVisible(age.late());
}

} // namespace topicscope
