#include "models/problems/connect_checks.h"

#include "models/base/format.h"

namespace topicscope {

void checkConnectors(const std::vector<Connector>& connectors, Findings& findings)
{
    for (const Connector& connector : connectors) {
        const std::vector<int> failed = connector.failedTasks();
        if (failed.empty() && !connector.state.failed()) {
            continue;
        }
        const QString ofTasks = QString(failed.size() == 1 ? "Task %1 of connector %2 has failed."
                                                           : "Tasks %1 of connector %2 have failed.")
                                    .arg(format::ranges(failed), connector.name);
        findings.add(
            {.kind = ProblemKind::ConnectorFailed,
             .subject = connector.name,
             .statement = connector.state.failed() ? QString("Connector %1 has failed.").arg(connector.name) : ofTasks,
             .evidence = (connector.state.failed() ? connector.state : connector.tasks[failed.front()]).cause(),
             .weight = static_cast<double>(failed.size())});
    }
}

} // namespace topicscope
