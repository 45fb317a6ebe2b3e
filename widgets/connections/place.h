#pragma once

#include <QStringList>

#include <vector>

namespace topicscope {

enum class PageId {
    Overview,
    Namespaces,
    Topics,
    Messages,
    Query,
    Groups,
    Lab,
    Balance,
    Activity,
    Acls,
    Schemas,
    History,
    Transactions,
    Topic,
    Broker,
    Connect,
    Compare,
    Cleanup
};

/// Where the user is within one connection.
struct Place {
    PageId page = PageId::Overview;
    /// The topic, the broker, the group, the namespace, the connector or the subject that the page shows. Empty leaves
    /// the page as it is.
    QString subject;
    /// The id of a tab, or a schema's version. Empty leaves the page on its present tab.
    QString tab;
    /// A partition to select.
    int partition = -1;

    bool operator==(const Place&) const = default;
};

/// The places that the user has visited, for Back and Forward.
class PlaceHistory {
public:
    static constexpr size_t mostPlaces = 100;

    /// Makes the place current, and clears the Forward history.
    void visit(const Place& place);
    /// Updates the current place before the user leaves, so that going back restores the tab or selection.
    void amend(const Place& place) { m_places[m_current] = place; }
    [[nodiscard]] const Place& current() const { return m_places[m_current]; }

    /// The subjects visited on a page, newest first. A subject may come twice.
    [[nodiscard]] QStringList visited(PageId page) const;

    /// A step is -1 for Back and 1 for Forward.
    [[nodiscard]] bool canMove(int step) const
    {
        return m_current + step >= 0 && m_current + step < std::ssize(m_places);
    }
    void move(int step) { m_current += step; }

private:
    std::vector<Place> m_places{Place()};
    std::ptrdiff_t m_current = 0;
};

} // namespace topicscope
