#pragma once

#include "models/messages/scan_request.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QCompleter;
class QLineEdit;
class QStringListModel;

namespace topicscope {

class PartitionerBox;
class SearchMenu;

/// The search box, with its kind, its history, and the completion of field names.
class SearchRow : public QWidget {
    Q_OBJECT

public:
    explicit SearchRow(Workspace& workspace);

    [[nodiscard]] Query query() const;
    /// Null unless a key is searched for in one partition.
    [[nodiscard]] const Partitioner* keyPartitioner() const;

    /// The query must have one field set at most.
    void setQuery(const Query& query);
    /// Adds to a field search, and replaces any other.
    void narrowBy(const Query& query);
    /// Takes the ids of record fields.
    void offerFields(const QStringList& ids);
    /// Adds the search to the history.
    void remember();
    void focus();

signals:
    void changed();
    void submitted();
    /// A search could not be saved.
    void failed(const Error& error);

private:
    void showKind();
    void showSearch(const KeptSearch& search);
    /// Where the path that ends at the cursor starts. Negative if none does.
    [[nodiscard]] qsizetype pathStart() const;
    void offerCompletions();

    const Dialect& m_dialect;
    QComboBox* m_kind;
    QLineEdit* m_text;
    QCheckBox* m_matchCase;
    PartitionerBox* m_keyPartitioner;
    SearchMenu* m_history;
    QStringListModel* m_paths;
    QCompleter* m_completer;
    bool m_kindChosen = false;
};

} // namespace topicscope
