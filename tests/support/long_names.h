#pragma once

#include <QStringList>

namespace topicscope::test {

/// 300 names of up to 70 characters, in the style of a large company.
inline QStringList longTopicNames()
{
    QStringList names;
    for (const char* team : {"billing", "payments", "inventory", "logistics", "marketing", "customer-identity",
                             "search", "risk", "telemetry", "fulfilment"}) {
        for (const char* region : {"eu-west-1", "us-east-2", "ap-southeast-1"}) {
            for (const char* subject : {"account-state-changes", "audit-trail-entries", "settlement-batch-results",
                                        "order-line-adjustments", "notification-requests"}) {
                for (const char* version : {"v1", "v2"}) {
                    names.append(QString("com.acme.%1.%2.%3.%4").arg(team, region, subject, version));
                }
            }
        }
    }
    return names;
}

} // namespace topicscope::test
