#pragma once

#include "models/formats/decoded.h"
#include "models/tables/row_table.h"
#include "widgets/shared/live_page.h"

class QLabel;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;
class SubjectPane;

/// The registry's subjects, beside the selected one.
class SchemasPage : public LivePage {
    Q_OBJECT

public:
    explicit SchemasPage(Workspace& workspace);

    /// Selects the subject, at once or when the list has it. A version below 1 means the latest.
    void showSubject(const QString& subject, int version);
    /// Shows the version that holds this schema, of the `likely` subject if several do.
    void showSchemaWithId(const SchemaId& id, const QString& likely);
    [[nodiscard]] QString subject() const;
    [[nodiscard]] int version() const;

signals:
    void topicChosen(const QString& topic);
    void subjectChosen(const QString& subject, int version);

protected:
    void refresh() override;

private:
    struct Row {
        QString name;

        [[nodiscard]] const QString& key() const { return name; }
    };

    void changed(const QString& subject, const QString& message);

    RowTable<Row>* m_rows;
    DataTable* m_table;
    QLabel* m_count;
    AgeLabel* m_age;
    Banner* m_problem;
    Banner* m_messages;
    SubjectPane* m_pane;
    QString m_awaited;
    int m_awaitedVersion = 0;
    Task m_finding;
};

} // namespace topicscope
