#include "widgets/connections/place.h"

namespace topicscope {

void PlaceHistory::visit(const Place& place)
{
    const bool sameSubject = place.subject.isEmpty() || place.subject == current().subject;
    if (place.page == current().page && sameSubject && place.partition < 0) {
        return;
    }
    m_places.resize(m_current + 1);
    if (m_places.size() == mostPlaces) {
        m_places.erase(m_places.begin());
    }
    m_places.push_back(place);
    m_current = std::ssize(m_places) - 1;
}

QStringList PlaceHistory::visited(PageId page) const
{
    QStringList subjects;
    for (const Place& place : m_places) {
        if (place.page == page && !place.subject.isEmpty()) {
            subjects.prepend(place.subject);
        }
    }
    return subjects;
}

} // namespace topicscope
