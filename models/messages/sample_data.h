#pragma once

#include "models/messages/importer.h"

namespace topicscope {

namespace limits {
constexpr int generatedRecords = 50'000'000;
constexpr int generatedSeconds = 86'400;
constexpr qint64 generatedBytes = 10LL << 30;
} // namespace limits

/// As a whole template, this stands for one that is drafted from the topic's schema.
inline const QString schemaTemplateMark = "{{schema}}";

/// Sample records to send. The same seed gives the same records, apart from their times.
struct SampleData {
    /// If empty, the records have no key.
    QString keyTemplate;
    QString valueTemplate;
    /// Sending ends at whichever of the two comes first.
    std::optional<int> count;
    std::optional<int> seconds;
    int seed = 1;
};

// `request` gives the topic, the placement, the formats and the rate. Its file is not used. Both calls block.

/// Makes and checks the first records, and sends nothing. The preview has their text, before any encoding.
Result<ImportStatus> previewSampleData(const GatedCluster& cluster, const ImportRequest& request,
                                       const SampleData& data, const std::stop_token& stop);
/// Sends until the count or the time is reached, a delivery fails or a stop is requested. An error means that nothing
/// was sent.
Result<ImportStatus> sendSampleData(const GatedCluster& cluster, const ImportRequest& request, const SampleData& data,
                                    const ImportListener& listener, const std::stop_token& stop);

} // namespace topicscope
