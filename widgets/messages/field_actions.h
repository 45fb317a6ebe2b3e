#pragma once

#include "models/messages/record_field.h"

#include <QPushButton>

namespace topicscope {

/// What can be done to the field that is selected in the record pane: a button with a menu, which is also the context
/// menu of the pane's views.
class FieldActions : public QPushButton {
    Q_OBJECT

public:
    struct Subject {
        /// `key`, `header:NAME` or a JSON path.
        QString path;
        Json value;
        /// Absent for the key, and for a field of the key.
        std::optional<RecordField> field;
    };

    FieldActions();

    void serve(QWidget* view);
    void offer(std::optional<Subject> subject, const std::vector<RecordField>& columns);

signals:
    void columnToggled(const RecordField& field);
    void searchRequested(const Query& query);
    void followRequested(const QString& value);
    void countRequested(const RecordField& field);
    void maskRequested(const QString& rule);

private:
    [[nodiscard]] QString maskRule() const;

    std::optional<Subject> m_subject;
    QAction* m_column;
    QAction* m_filter;
    QAction* m_follow;
    QAction* m_count;
    QAction* m_copyPath;
    QAction* m_copyValue;
    QAction* m_mask;
};

} // namespace topicscope
