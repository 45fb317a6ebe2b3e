#pragma once

#include "models/net/dialer.h"

#include <QMap>

namespace topicscope::test {

/// Sends each named address to another one, and refuses every address that it has no entry for.
class MappingDialer : public Dialer {
public:
    explicit MappingDialer(QMap<QString, QString> targets) : m_targets(std::move(targets)) {}

    [[nodiscard]] Result<Endpoint> route(const Endpoint& named) const override
    {
        if (!m_targets.contains(named.text())) {
            return fail(ErrorKind::Unreachable, "There is no route to " + named.text() + '.');
        }
        return parseEndpoints(m_targets[named.text()]).map([](const std::vector<Endpoint>& all) {
            return all.front();
        });
    }

private:
    QMap<QString, QString> m_targets;
};

} // namespace topicscope::test
