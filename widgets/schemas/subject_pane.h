#pragma once

#include "models/formats/subject_details.h"
#include "models/messages/subject_usage.h"
#include "models/tables/row_table.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class CodeBox;
class DataTable;

/// One version of a subject: its schema or its changes, what it is linked to, and what can be done to it.
class SubjectPane : public QWidget {
    Q_OBJECT

public:
    explicit SubjectPane(Workspace& workspace);

    /// A version below 1 means the latest.
    void showSubject(const QString& subject, int version);
    /// Does nothing while a read is under way.
    void readAgain();
    [[nodiscard]] int version() const { return m_version; }

signals:
    void topicChosen(const QString& topic);
    void subjectChosen(const QString& subject, int version);
    /// `subject` is the one to show next, if any.
    void changed(const QString& subject, const QString& message);

private:
    /// A subject or a topic that this version has to do with.
    struct Link {
        QString relation;
        QString name;
        QString detail;
        /// 0 for a topic.
        int version = 0;

        [[nodiscard]] QString key() const { return relation + name + detail; }
    };

    QLayout* buildActions();
    void read();
    void showDetails(const Result<SubjectDetails>& details);
    void showLinks();
    void findUsage();

    Workspace& m_workspace;
    QString m_subject;
    int m_version = 0;
    int m_compared = 0;
    std::optional<SubjectDetails> m_details;
    std::optional<SubjectUsage> m_usage;
    QLabel* m_title;
    QLabel* m_facts;
    QComboBox* m_versions;
    QComboBox* m_comparisons;
    QWidget* m_actions;
    Banner* m_problem;
    CodeBox* m_text;
    RowTable<Link>* m_links;
    DataTable* m_linkTable;
    QLabel* m_usageNote;
    QPushButton* m_findUsage;
    Task m_reading;
    Task m_searching;
};

} // namespace topicscope
