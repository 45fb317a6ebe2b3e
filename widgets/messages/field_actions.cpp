#include "widgets/messages/field_actions.h"

#include <QClipboard>
#include <QMenu>

namespace topicscope {

FieldActions::FieldActions() : QPushButton("Field ▾")
{
    setObjectName("fieldActions");
    setProperty("look", "segment");
    setToolTip("Actions for the selected field, header or key.");
    setMenu(new QMenu(this));
    const auto add = [this](const QString& text, const QString& name, const std::function<void(const Subject&)>& act) {
        // The act may show another record, which replaces the subject.
        QAction* action = menu()->addAction(text, this, [this, act] { act(Subject(*m_subject)); });
        action->setObjectName(name);
        return action;
    };
    m_column =
        add("Show as a column", "fieldColumn", [this](const Subject& subject) { emit columnToggled(*subject.field); });
    m_column->setCheckable(true);
    m_filter = add("Filter by this", "filterByField", [this](const Subject& subject) {
        emit searchRequested(subject.field ? subject.field->searchFor(subject.value)
                                           : Query{.key = toText(subject.value.text)});
    });
    m_follow = add("Follow this value", "followValue",
                   [this](const Subject& subject) { emit followRequested(toText(subject.value.text)); });
    m_count = add("Count by this field", "countByField",
                  [this](const Subject& subject) { emit countRequested(*subject.field); });
    menu()->addSeparator();
    m_copyPath = add("Copy path", "copyPath",
                     [](const Subject& subject) { QGuiApplication::clipboard()->setText(subject.path); });
    m_copyValue = add("Copy value", "copyValue", [](const Subject& subject) {
        QGuiApplication::clipboard()->setText(toText(subject.value.text));
    });
    m_mask = add("Mask this field", "maskField", [this](const Subject&) { emit maskRequested(maskRule()); });
    offer({}, {});
}

void FieldActions::serve(QWidget* view)
{
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view, &QWidget::customContextMenuRequested, this,
            [this, view](const QPoint& place) { menu()->popup(view->mapToGlobal(place)); });
}

QString FieldActions::maskRule() const
{
    if (m_subject->field) {
        return QString(m_subject->path).replace(QRegularExpression(R"(\[\d+\])"), "[*]");
    }
    // A mask path cannot address a key's fields, so a field of the key is masked by name.
    QString steps = m_subject->path.mid(1);
    const QString name = toText(lastMemberOf(takeJsonSteps(steps)));
    return name.isEmpty() ? "key" : name;
}

void FieldActions::offer(std::optional<Subject> subject, const std::vector<RecordField>& columns)
{
    m_subject = std::move(subject);
    const bool isField = m_subject && m_subject->field;
    const bool masked = m_subject && m_subject->value.text.starts_with(maskMark);
    const bool scalar = m_subject && m_subject->value.kind < Json::Kind::Array;
    const bool searchable = m_subject && !masked && std::ssize(m_subject->value.text) < limits::queryLength / 4;
    setEnabled(m_subject.has_value());
    m_column->setEnabled(isField);
    m_column->setChecked(isField && std::ranges::find(columns, *m_subject->field) != columns.end());
    m_filter->setEnabled(searchable && (isField || m_subject->path == "key"));
    m_follow->setEnabled(searchable && scalar && m_subject->value.kind >= Json::Kind::Number &&
                         !m_subject->value.text.empty());
    m_count->setEnabled(isField);
    m_copyPath->setEnabled(m_subject.has_value());
    m_copyValue->setEnabled(scalar);
    m_mask->setEnabled(m_subject && !masked);
}

} // namespace topicscope
