#include "widgets/shared/favourites.h"

#include "widgets/shared/window_settings.h"

namespace topicscope {

Favourites::Favourites(const QString& connection)
    : m_settingsKey(WindowSettings::keyOf("favourites", connection)),
      m_topics(WindowSettings().value(m_settingsKey).toStringList())
{
}

void Favourites::toggle(const QString& topic)
{
    const bool starred = m_topics.contains(topic);
    // Read again, so that the stars set in another window stay.
    WindowSettings settings;
    m_topics = settings.value(m_settingsKey).toStringList();
    m_topics.removeAll(topic);
    if (!starred) {
        m_topics.append(topic);
    }
    settings.setValue(m_settingsKey, m_topics);
    emit changed();
}

} // namespace topicscope
