#pragma once

#include "app/options.h"
#include "models/lab/key_ranking.h"

#include <QJsonObject>

namespace topicscope::cli {

/// What `diagnose` is asked about other keys.
struct OtherKeyArguments {
    std::optional<KeyPath> keyBy;
    std::optional<int> salt;
    bool suggest = false;
    bool byBytes = false;
    std::optional<int> consumers;

    void declare(Options& options);
    [[nodiscard]] bool given() const { return keyBy || salt || suggest; }
};

struct OtherKeys {
    /// Each is a title and its lines.
    using Sections = QList<std::pair<QString, QStringList>>;

    Scenario scenario;
    KeyCandidate today;
    std::optional<KeyCandidate> asked;
    std::optional<std::vector<KeyCandidate>> ranked;
    /// About the ranking's choice of fields.
    QStringList notes;
    /// These hold for every other key.
    QStringList warnings;

    void addTo(QJsonObject& diagnosis) const;
    [[nodiscard]] Sections sections(int top) const;
};

/// Blocks.
Result<OtherKeys> tryOtherKeys(Scenario scenario, const OtherKeyArguments& given, const std::stop_token& stop);

} // namespace topicscope::cli
