#pragma once

#include "models/tables/topic_tables.h"

#include <QSet>

namespace topicscope {

/// A row of the sidebar's list: a topic, or a folder of topics whose names start alike.
struct TopicNode {
    enum class Kind { Topic, OpenFolder, ClosedFolder };

    Kind kind = Kind::Topic;
    /// A topic's full name. A folder's id holds a line break, so no topic has it.
    QString id;
    /// The part of the name that the folders above have not shown.
    QString label;
    int depth = 0;
    /// For a folder, the worst health and the total rate of its topics.
    Health health = Health::Healthy;
    double rate = unknownNumber;
    QString tip;
    bool favourite = false;

    [[nodiscard]] const QString& key() const { return id; }
    [[nodiscard]] bool isFolder() const { return kind != Kind::Topic; }
};

/// A cluster's topics folded by prefix, with the favourites first.
class TopicTree : public RowTable<TopicNode> {
public:
    /// A list of more topics than this starts with its folders closed.
    static constexpr size_t mostUnfolded = 16;

    /// The history must outlive the tree.
    explicit TopicTree(const RateHistory& history);

    void setTopics(std::vector<TopicRow> topics);
    void setFavourites(const QStringList& topics);
    void setInternalShown(bool shown);
    /// Shows only the matching topics, in open folders.
    void setSearch(const QString& text) override;
    void setOpen(const QString& folder, bool open);
    /// Opens the folders that hold the topic.
    void reveal(const QString& topic);

private:
    struct Entry {
        QString name;
        const TopicRow* topic;
    };
    /// Where a run of entries stands in the tree.
    struct Level {
        bool favourites = false;
        bool openAtFirst = false;
        qsizetype shownLength = 0;
        int depth = 0;
    };

    void rebuild(const QString& revealed = {});
    void addLevel(std::span<const Entry> entries, const Level& level, const QString& revealed,
                  std::vector<TopicNode>& nodes);
    static TopicNode folderOf(std::span<const Entry> entries, const QString& prefix, const Level& level);

    std::vector<TopicRow> m_topics;
    QSet<QString> m_favourites;
    QStringList m_wanted;
    bool m_internalShown = false;
    /// The folders that the user opened or closed. A search has its own, which end with it.
    QHash<QString, bool> m_open;
    QHash<QString, bool> m_openInSearch;
};

} // namespace topicscope
