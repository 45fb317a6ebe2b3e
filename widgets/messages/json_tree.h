#pragma once

#include "models/messages/match_marks.h"
#include "models/messages/record_field.h"
#include "models/tables/row_table.h"

#include <QTreeWidget>

namespace topicscope {

/// A JSON value as a folding tree. A branch's rows are made when it is first opened.
class JsonTree : public QTreeWidget {
    Q_OBJECT

public:
    struct Node {
        QString path;
        /// For an object or an array, only the kind.
        Json value;
    };

    JsonTree();

    /// A null value empties the tree. With `offersColumns`, each row has a switch that makes its field a column. The
    /// selection and the folding carry over to the same paths.
    void showJson(std::shared_ptr<const Json> json, const MatchMarks& marks, bool offersColumns);
    void setColumns(const std::vector<RecordField>& columns);
    [[nodiscard]] std::optional<Node> selectedNode() const;

    static Cell columnSwitch(const RecordField& field, const std::vector<RecordField>& columns);

signals:
    void columnToggled(const RecordField& field);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Item;

    void addChildren(QTreeWidgetItem* parent, const Json& json, const QString& path);
    void fitSections();
    void showSwitch(Item& item) const;

    std::shared_ptr<const Json> m_json;
    MatchMarks m_marks;
    bool m_offersColumns = false;
    /// What the widest name needs, with its indentation.
    int m_nameWidth = 0;
    std::vector<RecordField> m_columns;
    /// The paths that the user has closed.
    QSet<QString> m_closed;
    QString m_selectedPath;
};

} // namespace topicscope
