#include "models/groups/commit_census.h"

namespace topicscope {

const std::map<QString, Commits>& CommitCensus::commitsOn(Cluster& cluster, const QString& topic,
                                                          const std::stop_token& stop)
{
    static const std::map<QString, Commits> none;
    std::call_once(m_read, [&] { read(*cluster.groups(), stop); });
    const auto found = m_byTopic.find(topic);
    return found == m_byTopic.end() ? none : found->second;
}

void CommitCensus::read(GroupAdmin& groups, const std::stop_token& stop)
{
    const auto listed = groups.list(stop);
    m_gap = listed ? listed->gap : listed.error();
    QStringList names;
    std::ranges::transform(listed.value_or(GroupList()).groups, std::back_inserter(names), &Group::name);
    const auto commits = groups.commits(names, stop);
    for (qsizetype group = 0; group < names.size(); ++group) {
        m_gap = m_gap ? m_gap : firstError(commits[group]);
        for (const auto& [place, offset] : commits[group].value_or(Commits())) {
            m_byTopic[place.topic][names[group]][place] = offset;
        }
    }
}

} // namespace topicscope
