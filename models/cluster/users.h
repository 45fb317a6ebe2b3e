#pragma once

#include "models/cluster/permit.h"

#include <stop_token>
#include <vector>

namespace topicscope {

/// In the order of Kafka's wire codes, which begin at 1.
inline const QStringList scramMechanisms{"SCRAM-SHA-256", "SCRAM-SHA-512"};

/// Kafka's own bounds.
constexpr int leastScramIterations = 4096;
constexpr int mostScramIterations = 16'384;

/// A user's password for one mechanism. Brokers never give out the password itself.
struct ScramCredential {
    QString user;
    QString mechanism;
    int iterations = leastScramIterations;

    [[nodiscard]] QString key() const { return mechanism + ' ' + user; }
    bool operator==(const ScramCredential&) const = default;
};

class ScramAdmin {
public:
    virtual ~ScramAdmin() = default;

    /// Sorted by user.
    virtual Result<std::vector<ScramCredential>> listCredentials(std::stop_token stop) = 0;
    virtual Result<> setCredential(const Permit& permit, const ScramCredential& credential, const QString& password,
                                   std::stop_token stop) = 0;
    virtual Result<> deleteCredential(const Permit& permit, const ScramCredential& credential,
                                      std::stop_token stop) = 0;
};

} // namespace topicscope
