#pragma once

#include "models/cluster/record.h"

#include <QByteArray>

/// Builds Kafka's stored formats by hand, for damage and for sizes that no producer would write.
namespace topicscope::test {

/// The records of a batch, before compression. They have these values, no keys, and consecutive offsets.
QByteArray recordsWith(const QList<QByteArray>& values);
QByteArray zstdOf(const QByteArray& bytes);
/// Puts a header with a correct checksum before the payload.
QByteArray batchAround(const QByteArray& payload, std::int64_t baseOffset, int records,
                       BatchCodec codec = BatchCodec::None);
/// Makes a batch's checksum fit its content again.
void sealBatch(QByteArray& batch);

} // namespace topicscope::test
