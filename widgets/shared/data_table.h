#pragma once

#include <QTableView>

namespace topicscope {

/// The view of a RowTable: every table sorts, copies and explains an empty state in the same way.
class DataTable : public QTableView {
    Q_OBJECT

public:
    /// Takes over the model.
    DataTable(const QString& name, const QString& accessibleName, QAbstractItemModel* model);

    /// Shown while there are no rows: whether they are loading, filtered out or absent.
    void setEmptyText(const QString& text);
    /// Empty unless a row is selected.
    [[nodiscard]] QString selectedKey() const;
    void selectKey(const QString& key);

signals:
    void selectedKeyChanged(const QString& key);
    /// By a double click or Enter.
    void keyActivated(const QString& key);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitColumns();
    void copySelection(bool withHeader) const;

    QString m_emptyText;
    bool m_sizedByUser = false;
};

} // namespace topicscope
