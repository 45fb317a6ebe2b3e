#include "models/formats/internal_topics.h"

#include "models/formats/byte_cursor.h"
#include "models/formats/marks.h"
#include "models/formats/protobuf_wire.h"

#include <map>

namespace topicscope {
namespace {

enum class Stored { Int8, Int16, Int32, Int64, Text, Binary, Uuid, Members, TransactionStatus, Assignment };

struct StoredField {
    const char* name;
    Stored type;
    int since = 0;
    int until = INT16_MAX;
    bool list = false;
    std::vector<StoredField> members;
};

using StoredFields = std::vector<StoredField>;

StoredField listOf(const char* name, Stored type)
{
    return {.name = name, .type = type, .list = true};
}

StoredField listOf(const char* name, StoredFields members)
{
    return {.name = name, .type = Stored::Members, .list = true, .members = std::move(members)};
}

struct RecordKind {
    const char* name;
    StoredFields key;
    /// Empty if the value's layout is not known here.
    StoredFields value;
    int newestVersion = 0;
    /// From this version on, lengths are varints, and each structure ends in optional tagged fields.
    int flexibleFrom = 0;
};

/// By the number at the start of the key.
const std::map<int, RecordKind>& groupRecordKinds()
{
    using enum Stored;
    static const StoredFields group{{"group", Text}};
    static const StoredFields member{{"group", Text}, {"member", Text}};
    static const StoredFields partitionsById{{"topic_id", Uuid}, listOf("partitions", Int32)};
    static const RecordKind commit{"offset-commit",
                                   {{"group", Text}, {"topic", Text}, {"partition", Int32}},
                                   {{"offset", Int64},
                                    {"leader_epoch", Int32, 3},
                                    {"metadata", Text},
                                    {"commit_timestamp", Int64},
                                    {"expire_timestamp", Int64, 1, 1}},
                                   4,
                                   4};
    static const std::map<int, RecordKind> kinds{
        {0, commit},
        {1, commit},
        {2,
         {"group-metadata",
          group,
          {{"protocol_type", Text},
           {"generation", Int32},
           {"protocol", Text},
           {"leader", Text},
           {"state_timestamp", Int64, 2},
           listOf("members", {{"member", Text},
                              {"instance_id", Text, 3},
                              {"client_id", Text},
                              {"host", Text},
                              {"rebalance_timeout_ms", Int32, 1},
                              {"session_timeout_ms", Int32},
                              {"subscription", Binary},
                              {"assignment", Assignment}})},
          4,
          4}},
        {3, {"consumer-group", group, {{"epoch", Int32}}}},
        {4, {"consumer-group-partitions", group}},
        {5,
         {"consumer-group-member",
          member,
          {{"instance_id", Text},
           {"rack", Text},
           {"client_id", Text},
           {"host", Text},
           listOf("topics", Text),
           {"topic_pattern", Text},
           {"rebalance_timeout_ms", Int32},
           {"assignor", Text}}}},
        {6, {"consumer-group-target", group, {{"assignment_epoch", Int32}}}},
        {7, {"consumer-group-member-target", member, {listOf("assignment", partitionsById)}}},
        {8,
         {"consumer-group-member-assignment",
          member,
          {{"member_epoch", Int32},
           {"previous_member_epoch", Int32},
           {"state", Int8},
           listOf("assigned", partitionsById),
           listOf("pending_revocation", partitionsById)}}},
        {10, {"share-group-member", member}},
        {11, {"share-group", group}},
        {12, {"share-group-target", group}},
        {13, {"share-group-member-target", member}},
        {14, {"share-group-member-assignment", member}},
        {15, {"share-group-partitions", group}},
        {16,
         {"consumer-group-pattern",
          {{"group", Text}, {"topic_pattern", Text}},
          {listOf("topics", Text), {"metadata_version", Int64}, {"timestamp", Int64}}}},
        {17, {"streams-group", group}},
        {19, {"streams-group-member", member}},
        {20, {"streams-group-target", group}},
        {21, {"streams-group-member-target", member}},
        {22, {"streams-group-member-assignment", member}},
        {23, {"streams-group-topology", group}}};
    return kinds;
}

const std::map<int, RecordKind>& transactionRecordKinds()
{
    using enum Stored;
    static const std::map<int, RecordKind> kinds{{0,
                                                  {"transaction",
                                                   {{"transactional_id", Text}},
                                                   {{"producer_id", Int64},
                                                    {"producer_epoch", Int16},
                                                    {"timeout_ms", Int32},
                                                    {"state", TransactionStatus},
                                                    listOf("topics", {{"topic", Text}, listOf("partitions", Int32)}),
                                                    {"update_timestamp", Int64},
                                                    {"start_timestamp", Int64}},
                                                   1,
                                                   1}}};
    return kinds;
}

class StoredReader {
public:
    StoredReader(std::string_view bytes, int flexibleFrom)
        : m_input(bytes), m_version(static_cast<int>(m_input.takeSigned(2))), m_flexible(m_version >= flexibleFrom)
    {
    }

    [[nodiscard]] int version() const { return m_version; }

    void readInto(Json& object, const StoredFields& fields)
    {
        for (const StoredField& field : fields) {
            if (m_version >= field.since && m_version <= field.until) {
                object.add(field.name, field.list ? list(field) : single(field));
            }
        }
        for (std::uint64_t tagged = m_flexible ? varint() : 0; tagged > 0; --tagged) {
            const std::string name = "$tag" + std::to_string(varint());
            object.add(name, Json::string(toBase64(m_input.take(varint()))));
        }
    }

private:
    std::uint64_t varint()
    {
        std::string_view rest = m_input.rest();
        const auto number = protobuf::takeBits(rest, protobuf::WireType::Varint);
        m_input = ByteCursor(rest);
        return number ? *number : throw ByteCursor::Malformed();
    }

    /// Negative for null.
    std::int64_t length(int fixedSize)
    {
        return m_flexible ? static_cast<std::int64_t>(varint() - 1) : m_input.takeSigned(fixedSize);
    }

    Json list(const StoredField& field)
    {
        const std::int64_t count = length(4);
        Json items = count < 0 ? Json() : Json::array();
        for (std::int64_t index = 0; index < count; ++index) {
            items.items.push_back(single(field));
        }
        return items;
    }

    /// A consumer's assignment. Other kinds of groups, such as Connect's, keep bytes of their own there.
    static Json assignment(std::string_view bytes)
    {
        try {
            Json json = Json::object({});
            StoredReader reader(bytes, INT16_MAX);
            reader.readInto(json, {listOf("topics", {{"topic", Stored::Text}, listOf("partitions", Stored::Int32)}),
                                   {"user_data", Stored::Binary}});
            return reader.m_input.rest().empty() ? json : Json::string(toBase64(bytes));
        } catch (const ByteCursor::Malformed&) {
            return Json::string(toBase64(bytes));
        }
    }

    Json single(const StoredField& field)
    {
        static const std::vector<std::string> states{"Empty",        "Ongoing",          "PrepareCommit",
                                                     "PrepareAbort", "CompleteCommit",   "CompleteAbort",
                                                     "Dead",         "PrepareEpochFence"};
        if (field.type <= Stored::Int64) {
            return Json::number(m_input.takeSigned(1 << static_cast<int>(field.type)));
        }
        if (field.type == Stored::Members) {
            Json object = Json::object({});
            readInto(object, field.members);
            return object;
        }
        if (field.type == Stored::TransactionStatus) {
            const std::uint64_t state = m_input.takeUnsigned(1);
            return state < states.size() ? Json::string(states[state]) : Json::number(state);
        }
        if (field.type == Stored::Uuid) {
            return Json::string(borrowed(m_input.take(16))
                                    .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals)
                                    .toStdString());
        }
        const std::int64_t size = length(field.type == Stored::Text ? 2 : 4);
        if (size < 0) {
            return {};
        }
        const std::string_view bytes = m_input.take(size);
        if (field.type == Stored::Text) {
            return textOrMark(bytes);
        }
        return field.type == Stored::Assignment ? assignment(bytes) : Json::string(toBase64(bytes));
    }

    ByteCursor m_input;
    int m_version;
    bool m_flexible;
};

/// Reads the value if there is one, and else the key.
Result<Decoded> decodeInternal(InternalTopic topic, std::string_view key, Bytes value)
{
    const auto& kinds = topic == InternalTopic::ConsumerOffsets ? groupRecordKinds() : transactionRecordKinds();
    try {
        StoredReader keyReader(key, INT16_MAX);
        const auto found = kinds.find(keyReader.version());
        if (found == kinds.end()) {
            return invalid(QString("The coordinator's record type %1 is not known.").arg(keyReader.version()));
        }
        const RecordKind& kind = found->second;
        Json json = Json::object({{"type", Json::string(kind.name)}});
        if (!value) {
            keyReader.readInto(json, kind.key);
            return Decoded{json.compact(), "a key of Kafka's coordinator"};
        }
        StoredReader reader(*value, kind.flexibleFrom);
        if (kind.value.empty() || reader.version() > kind.newestVersion) {
            return invalid(
                QString("Version %1 of the value of a %2 record is not known.").arg(reader.version()).arg(kind.name));
        }
        reader.readInto(json, kind.value);
        return Decoded{json.compact(), QString("a record of Kafka's coordinator, version %1").arg(reader.version())};
    } catch (const ByteCursor::Malformed&) {
        return invalid("The bytes are not a record of Kafka's coordinator.");
    }
}

} // namespace

std::optional<InternalTopic> internalTopicNamed(const QString& topic)
{
    if (topic == "__consumer_offsets") {
        return InternalTopic::ConsumerOffsets;
    }
    return topic == "__transaction_state" ? std::optional(InternalTopic::TransactionState) : std::nullopt;
}

Result<Decoded> decodeInternalKey(InternalTopic topic, std::string_view key)
{
    return decodeInternal(topic, key, std::nullopt);
}

Result<Decoded> decodeInternalValue(InternalTopic topic, Bytes key, std::string_view value)
{
    return decodeInternal(topic, key.value_or(""), value);
}

} // namespace topicscope
