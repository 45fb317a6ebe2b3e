#include "models/balance/plan_effect.h"
#include "models/balance/plan_file.h"
#include "models/balance/planner.h"
#include "models/balance/snapshot_file.h"
#include "models/base/bytes.h"
#include "models/base/name_parts.h"
#include "models/cluster/config_units.h"
#include "models/connect/config_text.h"
#include "models/copy/copy_journal.h"
#include "models/formats/broker_schemas.h"
#include "models/formats/codec.h"
#include "models/formats/masks.h"
#include "models/formats/subjects.h"
#include "models/groups/offset_file.h"
#include "models/kafka/wire/log_walker.h"
#include "models/kafka/wire/sasl.h"
#include "models/lab/csv_column.h"
#include "models/lab/key_fields.h"
#include "models/lab/scenario_file.h"
#include "models/messages/json_filter.h"
#include "models/messages/record_file.h"
#include "models/messages/record_json.h"
#include "models/messages/scan_request.h"
#include "models/messages/value_template.h"
#include "models/net/route.h"
#include "models/problems/watch_settings.h"
#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"
#include "models/pulsar/wire.h"
#include "models/query/field_uses.h"
#include "models/query/hints.h"
#include "models/workspace/workbench.h"
#include "tests/support/wire_messages.h"

#include <QDir>
#include <QTemporaryFile>

#include <isa-l/crc.h>
#include <zlib.h>

#include <map>

/// The libFuzzer targets. FUZZ_TARGET names the one to run.
using namespace topicscope;

namespace {

void require(bool holds)
{
    if (!holds) {
        std::abort();
    }
}

/// For a parser that takes two things: the first line, and the rest.
std::pair<std::string_view, std::string_view> halves(std::string_view input)
{
    const size_t end = std::min(input.find('\n'), input.size());
    return {input.substr(0, end), input.substr(std::min(end + 1, input.size()))};
}

QString asFile(std::string_view input)
{
    static QTemporaryFile file;
    require(file.open() && file.resize(0) && file.write(borrowed(input)) >= 0 && file.flush());
    return file.fileName();
}

void connections(std::string_view input)
{
    const QString text = toText(input);
    std::ignore = parseEndpoints(text);
    std::ignore = ProfileStore(asFile(input)).load();
    if (const auto config = parseClientConfig(text, QDir::root())) {
        Profile profile;
        config->applyTo(profile);
        const auto again = parseClientConfig(exportClientConfig(profile), QDir::root());
        require(!again || secretsOf(again->settings).isEmpty());
    }
}

void search(std::string_view input)
{
    const auto [query, document] = halves(input);
    std::ignore = parseTime(toText(query), Qt::UTC);
    std::ignore = parsePartitions(toText(query.substr(0, 24)));
    if (const auto filter = JsonFilter::parse(toText(query))) {
        std::ignore = filter->matches(document);
    }
    if (const auto json = Json::parse(document)) {
        require(Json::parse(indented(json->compact())).has_value());
    }
}

/// The steps that rewrite a statement before SQLite sees it.
void queries(std::string_view input)
{
    auto tokens = sql::Tokens::ofSelect(toText(input));
    if (!tokens) {
        return;
    }
    const auto again = sql::Tokens::ofSelect(tokens->joined());
    require(again && again->joined() == tokens->joined());
    const QStringList topics = tokens->quoteTopics([](const QString& name) { return name.startsWith("orders"); });
    if (!tokens->foldTimes({.nowMs = 1'700'000'000'000, .zone = Qt::UTC})) {
        return;
    }
    sql::Columns columns;
    const std::vector<sql::FieldUse> uses = sql::findFieldUses(*tokens, columns);
    require(columns.count() <= sql::mostColumns);
    std::ignore = sql::withReplacements(sql::withFieldsPassedOn(*tokens, uses, columns, topics), uses);
    std::ignore = sql::picksFromValue(*tokens, uses);
    std::ignore = sql::hintsOn(*tokens);
}

void files(std::string_view input)
{
    const QString path = asFile(input);
    for (const FileFormat format : {FileFormat::Lines, FileFormat::JsonLines, FileFormat::Csv}) {
        std::ignore = RecordFile{path, format, ":"}.read([](Draft&, double) { return Result<>(); });
    }
    std::ignore = readCsvColumn(borrowed(input), "key", [](std::string_view, qint64) { return Result<>(); });
    std::ignore = loadScenario(path);
    std::ignore = KeyPath::parse(toText(input));
    std::ignore = readKeyFields({std::make_shared<RecordContent>(RecordContent{std::string(input)})}, {});
    std::mt19937_64 engine(input.size());
    std::ignore =
        ValueTemplate::parse(toText(input)).map([&](const ValueTemplate& parsed) { return parsed.fill({engine}); });
    std::ignore = loadPlan(path);
    if (const auto snapshot = loadSnapshot(path)) {
        for (const Goal& goal : {Goal(), Goal{Goal::Kind::Drain, {1}}, Goal{Goal::Kind::Fill, {3}},
                                 Goal{Goal::Kind::Factor, {}, "t", 0, 2}}) {
            std::ignore = planMoves(*snapshot, goal);
        }
    }
}

/// What operators type or keep for their changes: configs, thresholds, routes, offsets and journals.
void settings(std::string_view input)
{
    const auto [first, rest] = halves(input);
    const QString line = toText(first);
    const QString text = toText(rest);
    std::ignore = parseThrottle(line);
    std::ignore = parseBrokerIds(line);
    std::ignore = parseConfigValue(line, text);
    std::ignore = parseConnectorConfig(toText(input));
    std::ignore = parseRegistryUrls(line);
    std::ignore = parseServiceUrl(line);
    std::ignore = parseHeadersJson(input);
    std::ignore = Masks::parse(text.split('\n'));
    std::ignore = SchemaReference::parseAll(text.split('\n'));
    std::ignore = NetworkRoute::parse(text, {}, {});
    std::ignore = NetworkRoute::parse({}, line, {});
    std::ignore = NetworkRoute::parse({}, {}, line);
    std::ignore = Threshold::parse(Threshold::Kind::LagSeconds, line, text);
    const QString path = asFile(input);
    std::ignore = readOffsetFile(path);
    std::ignore = readCopyJournal(path);
    std::ignore = WorkbenchSettings::read(path);
    const qsizetype shared = sharedNameParts(line, text);
    require(line.left(shared) == text.left(shared) && (shared == 0 || shared < std::min(line.size(), text.size())));
}

/// What is shown must be refused by the encoder, or be shown alike once it is encoded.
void requireRoundTrip(const Result<Decoded>& shown, const auto& encode, const auto& decode)
{
    const auto bytes = isWhole(shown) ? encode(shown->text) : cancelled();
    if (const auto again = bytes ? decode(*bytes) : shown; bytes && (!again || again->text != shown->text)) {
        qFatal("%s came back as %s", shown->text.c_str(),
               again ? again->text.c_str() : qPrintable(again.error().text()));
    }
}

void values(std::string_view input)
{
    static const auto codecs = [] {
        std::vector<std::shared_ptr<const Codec>> all;
        all.reserve(formatNames.size());
        for (int format = 0; format < static_cast<int>(Format::Avro); ++format) {
            all.push_back(std::make_shared<const Codec>(static_cast<Format>(format)));
        }
        const QString folder = SOURCE_DIR "/tests/oracles/serializers/";
        for (const FormatChoice& choice : {FormatChoice{Format::Avro, folder + "everything.avsc"},
                                           FormatChoice{Format::Protobuf, folder + "parcel.proto"},
                                           FormatChoice{Format::JsonSchema, folder + "payment.json"}}) {
            all.push_back(Codec::open(choice).value());
        }
        return all;
    }();
    for (const auto& codec : codecs) {
        std::ignore = codec->encode(input, std::nullopt, {});
        // An editor has the format that `editedAs` names, which under Automatic may be another.
        const bool edited = codec->editedAs(input) == codec->choice().format;
        requireRoundTrip(
            codec->inspect(input),
            [&](const std::string& text) { return edited ? codec->encode(text, input, {}) : cancelled(); },
            [&](const std::string& bytes) { return codec->decode(bytes); });
    }
    const auto [key, value] = halves(input);
    for (const InternalTopic topic : {InternalTopic::ConsumerOffsets, InternalTopic::TransactionState}) {
        for (const auto& decoded : {decodeInternalKey(topic, key), decodeInternalValue(topic, key, value)}) {
            require(!decoded || Json::parse(decoded->text));
        }
    }
}

void schemas(std::string_view input)
{
    const auto [text, value] = halves(input);
    for (const Schema::Type type : {Schema::Type::Avro, Schema::Type::Protobuf, Schema::Type::Json}) {
        if (const auto schema = Schema::compile({type, std::string(text)})) {
            const auto message = (*schema)->findMessage({}).value_or(Schema::MessagePath());
            const auto encode = [&](std::string_view json) { return (*schema)->encode(json, message); };
            const auto decode = [&](std::string_view bytes) { return (*schema)->decode(bytes, message); };
            for (const std::string& bytes :
                 {std::string(value), encode(value).value_or(""), encode((*schema)->skeleton(message)).value_or("")}) {
                requireRoundTrip(decode(bytes), encode, decode);
            }
        }
    }
    for (const char* type : {"KEY_VALUE", "PROTOBUF", "PROTOBUF_NATIVE", "JSON", "DOUBLE", "INSTANT"}) {
        if (const auto view = viewOf({.type = type, .definition = std::string(text)}, Part::Value)) {
            std::ignore = view->encode(value);
            requireRoundTrip(view->decode(value), view->encode, view->decode);
        }
    }
}

void pulsarReplies(std::string_view input)
{
    const QByteArray bytes = borrowed(input);
    std::ignore = pulsar::parseDelivery(bytes);
    std::ignore = pulsar::parseReceipt(bytes);
    std::ignore = MessageId::parse(toText(input));
    std::ignore = pulsar::parseEntry(
        {200, std::string(input), {{"x-pulsar-publish-time", ""}, {"x-pulsar-num-batch-message", "2"}}});
}

/// The first two bytes choose the request and the version.
void kafkaReplies(std::string_view input)
{
    using namespace kafka::wire;
    ByteReader reader(input);
    const int key = reader.bigEndian<std::uint8_t>();
    const int version = reader.bigEndian<std::uint8_t>() % 20;
    test::forEachRequest([&]<class Request>(const Request& /*request*/) {
        const bool flexible = version >= Request::api.flexibleFrom;
        auto reply = key == Request::api.key ? decode<typename Request::Response>(reader.rest(), version, flexible, "")
                                             : cancelled();
        if (const auto again = reply ? encode(*reply, version, flexible) : cancelled()) {
            require(again->size() <= input.size());
        }
    });
    std::ignore = decode<ConsumerProtocolAssignment>(input, 0, false, "");
    // A challenge with this nonce would have the fuzzer spend its time in PBKDF2.
    const auto scram = scramMechanism({.saslMechanism = "SCRAM-SHA-256"}, "a nonce that is hard to guess");
    for (int step = 0; step < 3; ++step) {
        std::ignore = scram->step(std::string(input), {});
    }
}

/// Each batch is tried as it is, and with its checksum made to fit, which no mutation would achieve.
void kafkaBatches(std::string_view input)
{
    using namespace kafka::wire;
    constexpr size_t magicAt = 16;
    constexpr size_t checksumAt = 17;
    constexpr size_t checksumEnd = 21;
    std::string sealed(input);
    size_t at = 0;
    while (const auto batch = StoredBatch::at(std::string_view(sealed).substr(at))) {
        auto* start = reinterpret_cast<unsigned char*>(&sealed[at]);
        if (batch->isOldFormat()) {
            qToBigEndian<std::uint32_t>(crc32_z(0, start + magicAt, batch->bytes.size() - magicAt),
                                        start + magicAt - 4);
        } else if (batch->bytes.size() > checksumEnd) {
            qToBigEndian(~crc32_iscsi(start + checksumEnd, static_cast<int>(batch->bytes.size() - checksumEnd), ~0U),
                         start + checksumAt);
        }
        at += batch->bytes.size();
    }
    static LogWalker walker(Isolation::Committed);
    for (const std::string_view log : {input, std::string_view(sealed)}) {
        const OffsetRange range{.from = 1, .to = 1000};
        std::int64_t next = range.from;
        const auto inOrder = [&](size_t, const RecordView& record) {
            require(record.offset >= std::exchange(next, record.offset + 1) && record.offset < range.to);
            return Record::copyOf({}, record).size() == record.size();
        };
        const FetchResponse::Partition reply{
            .highWatermark = range.to, .abortedTransactions = {{7, 2}}, .records = {log}};
        LogCursor cursor{range.from};
        std::ignore = LogWalker::predict(log, cursor);
        GapJudge gaps([&] { return input.size() % 2 == 0; });
        if (input.size() % 3 == 0) {
            gaps.noteDamage();
        }
        walker.walk({reply, gaps, true}, range, 0, cursor, {inOrder, {}, [](size_t, const Error&) {}}, {});
        require(cursor.offset >= next);
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size)
{
    static const auto target =
        std::map<QString, void (*)(std::string_view)>{
            {"connections", connections}, {"search", search},        {"files", files},
            {"values", values},           {"schemas", schemas},      {"pulsar", pulsarReplies},
            {"replies", kafkaReplies},    {"batches", kafkaBatches}, {"queries", queries},
            {"settings", settings}}
            .at(qEnvironmentVariable("FUZZ_TARGET"));
    target({reinterpret_cast<const char*>(data), size});
    return 0;
}
