#pragma once

#include "models/formats/masks.h"

#include <QMap>
#include <QObject>

namespace topicscope {

namespace limits {
constexpr int recentSearches = 20;
constexpr int savedSearches = 200;
} // namespace limits

/// A search or a query as the user typed it.
struct KeptSearch {
    /// `text`, `regex`, `key`, `header`, `field` or `sql`.
    QString kind;
    QString text;
    bool matchCase = false;
    /// Empty for one that is only in the history.
    QString name;

    bool operator==(const KeptSearch&) const = default;
};

/// What the user has set up for looking at one cluster's records.
struct WorkbenchSettings {
    /// The ids of each topic's field columns. The empty name stands for the page of many topics.
    QMap<QString, QStringList> columns;
    Masks masks;
    std::vector<KeptSearch> saved;
    /// Newest first.
    std::vector<KeptSearch> recent;

    void remember(const KeptSearch& search);
    /// Replaces a search of that name. Queries have names of their own.
    Result<> save(const KeptSearch& search);

    /// A file that does not exist gives the defaults.
    static Result<WorkbenchSettings> read(const QString& path);
    [[nodiscard]] Result<> write(const QString& path) const;
};

/// Keeps a cluster's WorkbenchSettings between runs. For the GUI thread.
class Workbench : public QObject {
    Q_OBJECT

public:
    explicit Workbench(QString path);

    [[nodiscard]] const WorkbenchSettings& settings() const { return m_settings; }
    [[nodiscard]] const Masks& masks() const { return m_settings.masks; }
    /// Why the file could not be read, if so. Nothing is then masked or saved.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    /// Applies the change to what the file holds now, since another window may have changed that. The change holds
    /// for this window even if it cannot be saved.
    Result<> change(const std::function<Result<>(WorkbenchSettings&)>& edit);

signals:
    void masksChanged();

private:
    QString m_path;
    WorkbenchSettings m_settings;
    std::optional<Error> m_problem;
};

} // namespace topicscope
