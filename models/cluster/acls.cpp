#include "models/cluster/acls.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace topicscope {

QString Acl::encoded() const
{
    return QJsonDocument(QJsonArray{principal, host, allow, operation, resourceType, resource, prefixed})
        .toJson(QJsonDocument::Compact);
}

Acl Acl::decoded(const QString& text)
{
    const QJsonDocument parts = QJsonDocument::fromJson(text.toUtf8());
    return {parts[0].toString(), parts[1].toString(), parts[2].toBool(), parts[3].toString(),
            parts[4].toString(), parts[5].toString(), parts[6].toBool()};
}

Result<> Acl::check() const
{
    if (!aclResourceTypes.contains(resourceType) || !aclOperations.contains(operation)) {
        return invalid("Topicscope does not support that resource type or operation. Use Kafka's kafka-acls tool.");
    }
    if (principal.section(':', 0, 0).isEmpty() || principal.section(':', 1).isEmpty()) {
        return invalid("A principal needs a type and a name, such as User:billing.");
    }
    if (resource.isEmpty() || host.isEmpty()) {
        return invalid("An ACL needs a resource name and a host. * stands for all.");
    }
    return {};
}

} // namespace topicscope
